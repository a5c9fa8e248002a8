//! What a file holds, whatever its format.

mod amass;
mod lab;
mod points;
mod rig;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use amass::open_body;
use osteon_bvh::Document;
use osteon_gltf::Asset;
use osteon_motion::{Array, Take};
use osteon_structure::PointTable;
use osteon_tracks::Tracks;

use crate::error::{Error, Problem};
use crate::reader::Reader;
pub use lab::Lab;
#[cfg(feature = "fit")]
pub(crate) use points::array_size;
pub(crate) use points::up_of;

/// A recording's motion, in the form that its format has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// A BVH file.
    Bvh(Document),
    /// A glTF file, or the skeleton and takes of an FBX file.
    Gltf(Asset),
    /// A tracker's or a laboratory's file.
    Tracks(Tracks),
    /// A `.npy` file, which holds points if its shape is (F, V, 3).
    Array(Array),
    /// An AMASS clip.
    Amass(osteon_npy::Amass),
    /// A rig's motion that a program made.
    Take(Take),
    /// Points that a program made.
    Points(PointTable),
}

/// A rig with its clips, or tracked points. It is cheap to clone.
///
/// It keeps the [`Reader`] that opened it, whose options apply to each conversion. `from` makes one
/// of a [`Take`] or a [`PointTable`], to [save](Self::save) or to view.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) content: Arc<Content>,
    pub(crate) reader: Reader,
    path: Option<PathBuf>,
    /// The unit of a take, which has no place for one.
    unit: Option<String>,
    /// The character that a take is for, which a GLB keeps.
    pub(crate) character: Option<Wearer>,
}

/// A glTF file, and the name that a take has among its clips.
#[derive(Clone, Debug)]
pub(crate) struct Wearer {
    pub(crate) asset: Asset,
    pub(crate) clip: String,
    /// Where the take starts in that clip, if it is a part of it.
    pub(crate) start: Option<f64>,
}

impl From<Content> for Recording {
    fn from(content: Content) -> Self {
        let (content, reader) = (Arc::new(content), Reader::new());
        Self { content, reader, path: None, unit: None, character: None }
    }
}

impl From<Take> for Recording {
    fn from(take: Take) -> Self {
        Content::Take(take).into()
    }
}

impl From<PointTable> for Recording {
    fn from(table: PointTable) -> Self {
        Content::Points(table).into()
    }
}

impl Recording {
    /// The motion as its format has it, before any option applies.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The file that it came from, which [saving](Self::save) never overwrites.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Says which file it came from.
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// The options that apply to it.
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// The same file under other options, as for another of its clips. The skin stays as read.
    #[must_use]
    pub fn with_reader(&self, reader: Reader) -> Self {
        Self { reader, ..self.clone() }
    }

    /// Other motion in this one's place, with the same file, clip name and unit. If it is this
    /// rig's, a node that the hips hang from goes [back to the ground](Take::with_ground_of). Saved as
    /// GLB, a glTF character keeps its meshes and its other clips.
    ///
    /// # Errors
    ///
    /// If this rig's skeleton cannot be made.
    pub fn with_take(&self, take: Take) -> Result<Self, Error> {
        if let Some(amass) = self.naming(|| self.amass_with(&take))? {
            return Ok(amass);
        }
        let take = self.naming(|| {
            Ok(match self.content() {
                Content::Bvh(document) => take.with_ground_of(&document.skeleton()?)?,
                Content::Gltf(asset) => take.with_ground_of(asset.skeleton())?,
                Content::Take(own) => take.with_ground_of(own.skeleton())?,
                _ => take,
            })
        })?;
        let mut replaced = self.replaced(take);
        if let (Content::Gltf(asset), Some(character)) = (self.content(), &mut replaced.character) {
            self.chosen_clip(asset).inspect(|old| old.name().clone_into(&mut character.clip));
        }
        Ok(replaced)
    }

    /// [`Self::with_take`], for a part of this motion from `start` seconds on. A character's morph
    /// animation is cut alike.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn with_excerpt(&self, take: Take, start: f64) -> Result<Self, Error> {
        let mut excerpt = self.with_take(take)?;
        excerpt.character.iter_mut().for_each(|character| character.start = Some(start));
        Ok(excerpt)
    }

    /// [`Self::with_take`], for a take that is already as it should be saved. It is a further
    /// clip of a character.
    pub(crate) fn replaced(&self, take: Take) -> Self {
        Self {
            content: Arc::new(Content::Take(take)),
            reader: Reader::new().clip(self.reader.clip.as_deref()),
            path: self.path.clone(),
            unit: self.unit().map(str::to_owned),
            character: self.wearer(),
        }
    }

    /// This character, with a name for a new clip that none of its own has.
    pub(crate) fn wearer(&self) -> Option<Wearer> {
        let Content::Gltf(asset) = self.content() else { return self.character.clone() };
        let name = self.clip_name();
        let mut names = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}_{n}")));
        Some(Wearer {
            asset: asset.clone(),
            start: None,
            clip: names.find(|name| asset.clip(name).is_err())?,
        })
    }

    /// Other points in this one's place, with the same file, format and up axis.
    #[must_use]
    pub fn with_points(&self, table: PointTable) -> Self {
        let content = match self.content() {
            Content::Tracks(tracks) => {
                let mut tracks = tracks.clone();
                (tracks.table, tracks.warnings) = (table, Vec::new());
                Content::Tracks(tracks)
            }
            _ => Content::Points(table),
        };
        let reader = Reader::new().up(self.stated_up());
        Self { reader, path: self.path.clone(), ..content.into() }
    }

    /// The format's name, such as `bvh`, `gltf` or `c3d`.
    pub fn format(&self) -> &'static str {
        match self.content() {
            Content::Bvh(_) => "bvh",
            Content::Gltf(asset) => asset.format(),
            Content::Tracks(tracks) => tracks.format.name(),
            Content::Array(_) => "npy",
            Content::Amass(_) => "amass",
            Content::Take(_) => "take",
            Content::Points(_) => "points",
        }
    }

    /// Whether it has a skeleton and rotations, and not only points.
    pub fn is_rig(&self) -> bool {
        !matches!(self.content(), Content::Tracks(_) | Content::Array(_) | Content::Points(_))
    }

    /// The unit of length that the file states, such as `mm`. glTF and FBX are read in `m`.
    pub fn unit(&self) -> Option<&str> {
        match self.content() {
            Content::Gltf(_) | Content::Amass(_) => Some("m"),
            Content::Tracks(Tracks { table, .. }) | Content::Points(table) => table.unit(),
            _ => self.unit.as_deref(),
        }
    }

    /// Frames a second, in the file or its chosen clip, before any resampling.
    pub fn fps(&self) -> Option<f64> {
        match self.content() {
            Content::Bvh(document) => Some(document.fps()),
            Content::Gltf(asset) => self.chosen_clip(asset)?.fps(),
            Content::Tracks(Tracks { table, .. }) | Content::Points(table) => table.row_rate(),
            Content::Take(take) => Some(take.fps()),
            Content::Amass(amass) => amass.fps(),
            Content::Array(_) => None,
        }
    }

    /// Refuses an option that none of these recordings has a use for.
    pub(crate) fn check_options(recordings: &[&Self]) -> Result<(), Error> {
        let mut options = recordings.iter().flat_map(|it| it.reader.format_options());
        let Some(option) = options.find(|option| !recordings.iter().any(|it| it.uses(option)))
        else {
            return Ok(());
        };
        let refusal = |since| Error::from(Problem::DoesNotApply { option, since });
        Err(match recordings {
            [only] => refusal(format!("it {}", only.description())).about(only.path()),
            _ => refusal("none of the files has a use for it".to_owned()),
        })
    }

    pub(crate) fn uses(&self, option: &str) -> bool {
        match option {
            "root" | "position_channels" => matches!(self.content(), Content::Bvh(_)),
            "skin" => self.format() == "gltf",
            "clip" => matches!(self.content(), Content::Gltf(_)),
            "pair" => self.is_rig(),
            _ => !self.is_rig(),
        }
    }

    fn description(&self) -> &'static str {
        match self.content() {
            Content::Bvh(_) => "is BVH",
            Content::Gltf(_) if self.format() == "fbx" => "is FBX",
            Content::Gltf(_) => "is glTF",
            _ if self.is_rig() => "holds a rig",
            _ => "holds tracked points, whose root and pairs come from a structure",
        }
    }

    /// Runs `work`, and names this file in its error.
    ///
    /// # Errors
    ///
    /// Those of `work`.
    pub fn naming<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        work().map_err(|error| error.about(self.path()))
    }
}
