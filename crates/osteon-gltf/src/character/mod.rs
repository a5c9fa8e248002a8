//! A whole file, with its clips changed.

mod animations;
mod excerpt;
mod file;
mod pose;
mod storage;

use osteon_anim::Clip;
use osteon_motion::Take;
use osteon_rotation::SignedAxis;
use osteon_skeleton::{Axes, Skeleton};

use crate::asset::Source;
use crate::{Asset, Error, Warning, Writer, Written};

/// All that an [`Asset`]'s file has, with clips to add, replace or leave out.
///
/// [`Writer::write_character`] keeps whatever was not changed: meshes, materials, images, cameras,
/// other clips, morph animation and extensions.
///
/// ```
/// use osteon_gltf::{Asset, Character, Sampling, Writer};
/// # use osteon_gltf::anim::{Clip, Curve, Track};
/// # let body = osteon_gltf::skeleton::Skeleton::named_chain(&[[0.0; 3], [0.0, 0.5, 0.0]], &["hips", "head"])?;
/// # let rise = Curve::linear([0.0, 1.0], [[0.0; 3], [0.0, 2.0, 0.0]])?;
/// # let jump = Clip::from_tracks("Jump", [Track::new("hips").with_translation(rise)])?;
/// # let glb = Writer::new().write(&body, &[jump])?.bytes;
///
/// let hero = Asset::from_bytes(&glb)?;
/// let hop = hero.to_take(&Sampling::new().clip("Jump"))?.take.slice(..10)?;
/// let glb = Writer::new().write_character(&Character::new(&hero).with_take("Hop", &hop)?)?.bytes;
///
/// let hero = Asset::from_bytes(&glb)?;
/// assert_eq!(hero.clips().iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["Hop", "Jump"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Character<'a> {
    asset: &'a Asset,
    axes: Axes,
    /// The clips to write anew, in order, each with where it starts if it is a part of an old one.
    new: Vec<(Clip, Option<f64>)>,
    /// Whether each of the asset's clips stays as it is.
    kept: Vec<bool>,
    warnings: Vec<Warning>,
}

impl<'a> Character<'a> {
    /// The file as it is.
    pub fn new(asset: &'a Asset) -> Self {
        let (axes, kept) = (asset.skeleton.axes(), vec![true; asset.clips.len()]);
        Self { asset, axes, new: Vec::new(), kept, warnings: Vec::new() }
    }

    /// Says which way is up in the file (default as it was read), for the writer to turn.
    pub fn up(mut self, up: impl Into<Option<SignedAxis>>) -> Self {
        self.axes = up.into().filter(|&up| up != self.axes.up()).map_or(self.axes, Axes::from_up);
        self
    }

    /// Leaves out the file's clips but for these.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownClip`].
    pub fn only_clips(mut self, names: &[&str]) -> Result<Self, Error> {
        let names = names.iter().map(|name| self.asset.clip(name).map(Clip::name));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        for (kept, clip) in self.kept.iter_mut().zip(&self.asset.clips) {
            *kept &= names.contains(&clip.name());
        }
        Ok(self)
    }

    /// Adds a clip for the asset's skeleton. New clips come first, as viewers play the first.
    ///
    /// It replaces a clip of its name, and takes over that clip's other channels, such as morph
    /// weights. If the two differ in length by over a frame, those are stretched to fit.
    pub fn with_clip(self, clip: Clip) -> Self {
        self.with(clip, None)
    }

    fn with(mut self, clip: Clip, start: Option<f64>) -> Self {
        self.replaced(clip.name()).inspect(|&old| self.kept[old] = false);
        self.new.retain(|(earlier, _)| earlier.name() != clip.name());
        self.new.push((clip, start));
        self
    }

    /// [Adds](Self::with_clip) a take, whose joints are matched to the character's by name.
    ///
    /// Each joint gets the take's world position and rotation, so the take should be on this rig,
    /// as those of [`Asset::to_take`] are. The joints keep their own scale, which a take cannot
    /// hold, and if the take's body is larger or smaller the meshes follow.
    ///
    /// # Invariants
    ///
    /// - `characters_take_a_take_s_positions`: read back, the new clip has the take's joint
    ///   positions within 1e-3 at unit scale, and the file's other clips are as they were.
    ///
    /// # Errors
    ///
    /// If the take has no rotations, a gap, or none of the character's joints.
    pub fn with_take(self, name: &str, take: &Take) -> Result<Self, Error> {
        self.posed(name, take, None)
    }

    /// [`Self::with_take`], for a take that is a part of the clip of that name, from `start` seconds
    /// on. That clip's other channels are cut alike, and not stretched.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn with_excerpt(self, name: &str, take: &Take, start: f64) -> Result<Self, Error> {
        self.posed(name, take, Some(start))
    }

    fn posed(mut self, name: &str, take: &Take, start: Option<f64>) -> Result<Self, Error> {
        let old = self.replaced(name).map(|old| &self.asset.clips[old]);
        let clip = pose::clip(&self.asset.skeleton, old, start, name, take, &mut self.warnings)?;
        Ok(self.with(clip, start))
    }

    fn replaced(&self, name: &str) -> Option<usize> {
        self.asset.clips.iter().position(|clip| clip.name() == name)
    }
}

impl Writer {
    /// A character as one GLB, with its buffers and the images in its folder inside. Any turn or
    /// scale is a node above its scenes. An asset [from another format](Asset::from_rig) has only
    /// its skeleton and clips to write.
    ///
    /// # Errors
    ///
    /// If a buffer cannot be read, and those of [`Self::write`].
    pub fn write_character(&self, character: &Character<'_>) -> Result<Written, Error> {
        let Character { asset, axes, new, kept, warnings } = character;
        let mut written = match &asset.source {
            Source::File(file) => file::write(self, character, file)?,
            Source::Other(_) => {
                let old = asset.clips.iter().zip(kept).filter_map(|(it, kept)| kept.then_some(it));
                let clips: Vec<_> = new.iter().map(|(clip, _)| clip).chain(old).cloned().collect();
                self.write(&Skeleton::clone(&asset.skeleton).with_axes(*axes), &clips)?
            }
        };
        written.warnings.extend_from_slice(warnings);
        Ok(written)
    }
}
