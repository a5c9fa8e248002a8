//! A recording as a rig's motion.

use osteon_anim::Clip;
use osteon_bvh::Extracted;
use osteon_gltf::{Asset, Sampled, Sampling};
use osteon_motion::Take;
use osteon_rotation::SignedAxis;
use osteon_skeleton::Skeleton;

use super::{Content, Recording};
use crate::error::Error;
use crate::warning::Warned;

impl Recording {
    /// The names of the clips that move something, in a format that has several. Else none.
    pub fn clip_names(&self) -> Vec<&str> {
        let Content::Gltf(asset) = self.content() else { return Vec::new() };
        asset.clips().iter().filter(|clip| !clip.tracks().is_empty()).map(Clip::name).collect()
    }

    /// The rig's motion in evenly spaced frames: a BVH file's as Euler angles, and a glTF clip's as
    /// quaternions. Its root is [the body's](Take::rooted_at_body), as training needs it.
    ///
    /// # Errors
    ///
    /// For tracked points, an option that names nothing in the file, or too many frames.
    pub fn take(&self) -> Result<Warned<Take>, Error> {
        self.frames(false)
    }

    /// [`Self::take`] as the file has it, where a node that the hips hang from stays on the ground.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn grounded_take(&self) -> Result<Warned<Take>, Error> {
        self.frames(true)
    }

    fn frames(&self, keep_ground: bool) -> Result<Warned<Take>, Error> {
        self.naming(|| match self.content() {
            Content::Bvh(document) => {
                let Extracted { take, warnings, .. } =
                    document.extract(&self.reader.extraction(document).keep_ground(keep_ground))?;
                Ok(Warned::new(take, &warnings))
            }
            // Even scales are all that BVH can hold, and a tensor holds none.
            Content::Gltf(asset) => self
                .sampled(asset, &self.reader.sampling().even_scales(true).keep_ground(keep_ground)),
            Content::Amass(_) => self.amass_take(),
            Content::Take(take) => {
                let mut take =
                    self.paired(if keep_ground { take.clone() } else { take.rooted_at_body()? })?;
                if self.reader.up.is_some() {
                    take = take.clone().with_axes(take.guess_axes(self.reader.up)?.axes);
                }
                Ok(self.reader.fps.iter().try_fold(take, |take, &fps| take.resample(fps))?.into())
            }
            _ => Err(Error::unfit(
                "it holds tracked points, and this needs a rig; fit one to them first",
                None,
            )),
        })
    }

    /// The rig's motion as keyed curves, and the skeleton that they move. A glTF clip keeps its own
    /// keys unless a rate was given.
    ///
    /// # Errors
    ///
    /// Those of [`Self::take`].
    pub fn clip(&self) -> Result<Warned<(Skeleton, Clip)>, Error> {
        if let (Content::Gltf(asset), None) = (self.content(), self.reader.fps)
            && let Some(clip) = self.chosen_clip(asset)
        {
            let skeleton = Skeleton::clone(asset.skeleton());
            return Ok(Warned::new((skeleton, clip.clone()), asset.warnings()));
        }
        let Warned { value: take, warnings } = self.grounded_take()?.without("up_assumed");
        let clip = self.naming(|| Ok(Clip::from_take(self.clip_name(), &take)?))?;
        Ok(Warned { value: (Skeleton::clone(take.skeleton()), clip), warnings })
    }

    /// The name of the clip that was asked for, in a format that has several.
    pub fn chosen_clip_name(&self) -> Option<&str> {
        self.reader.clip.as_deref().filter(|_| self.uses("clip"))
    }

    /// The chosen clip's name, or else the file's.
    pub(crate) fn clip_name(&self) -> String {
        let stem = || Some(self.path()?.file_stem()?.to_string_lossy().into_owned());
        self.reader.clip.clone().or_else(stem).unwrap_or_else(|| "motion".to_owned())
    }

    pub(crate) fn chosen_clip<'a>(&self, asset: &'a Asset) -> Option<&'a Clip> {
        match &self.reader.clip {
            Some(name) => asset.clip(name).ok(),
            None => asset.clips().iter().find(|clip| !clip.tracks().is_empty()),
        }
    }

    /// The up axis that was given, or that the format states.
    pub fn stated_up(&self) -> Option<SignedAxis> {
        self.reader.up.or(match self.content() {
            Content::Gltf(asset) => Some(asset.skeleton().axes().up()),
            Content::Take(take) => Some(take.skeleton().axes().up()),
            Content::Amass(amass) => Some(amass.up()),
            _ => None,
        })
    }

    pub(crate) fn sampled(&self, asset: &Asset, how: &Sampling) -> Result<Warned<Take>, Error> {
        let Sampled { take, warnings, .. } = asset.to_take(how)?;
        Ok(Warned::new(self.paired(take)?, &warnings))
    }

    pub(super) fn paired(&self, take: Take) -> Result<Take, Error> {
        if self.reader.pairs.is_empty() {
            return Ok(take);
        }
        let skeleton = Skeleton::clone(take.skeleton()).with_named_pairs(&self.reader.pairs)?;
        Ok(take.with_skeleton(skeleton)?.with_fitted_mirror()?)
    }
}
