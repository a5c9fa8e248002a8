//! How to read a file.

use std::path::PathBuf;

use osteon_bvh::{Document, Extract, PositionChannels};
use osteon_gait::Measurements;
use osteon_gltf::Sampling;
use osteon_rotation::SignedAxis;
use osteon_structure::Structure;
use serde::{Deserialize, Serialize};

/// How to read a file of any format. The options are named as the command's flags are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Reader {
    pub(crate) clip: Option<String>,
    pub(crate) skin: Option<usize>,
    pub(crate) root: Option<String>,
    pub(crate) up: Option<SignedAxis>,
    pub(crate) position_channels: PositionChannels,
    pub(crate) pairs: Vec<(String, String)>,
    pub(crate) individual: Option<String>,
    pub(crate) fps: Option<f64>,
    pub(crate) structure: Option<Structure>,
    pub(crate) end_sites: bool,
    pub(crate) min_confidence: Option<f64>,
    pub(crate) measurements: Measurements,
    pub(crate) standing: Option<PathBuf>,
    pub(crate) egocentric: Option<[String; 2]>,
    pub(crate) body: Option<osteon_npy::Body>,
    pub(crate) lenient: bool,
    bvh: Extract,
}

impl Reader {
    /// Reads a file as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// The clip to use, in a file that has several (default the first that moves).
    pub fn clip<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { clip: name.into().map(str::to_owned), ..self }
    }

    /// The skin to use, in a glTF file, from 0 (default all).
    pub fn skin(self, index: impl Into<Option<usize>>) -> Self {
        Self { skin: index.into(), ..self }
    }

    /// The root to use, in a BVH file that has several: its name, or its number from 0.
    pub fn root<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { root: name.into().map(str::to_owned), ..self }
    }

    /// Says which way is up in the file (default found from the motion). Nothing is turned.
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// What a BVH file's non-root position channels do to `OFFSET` (default decided from the file).
    pub fn position_channels(self, position_channels: PositionChannels) -> Self {
        Self { position_channels, ..self }
    }

    /// A rig's `(left, right)` joints (default found by name).
    pub fn pairs(self, pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { pairs: pairs.into_iter().collect(), ..self }
    }

    /// The individual to use, in a file of tracked points (default all).
    pub fn individual<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { individual: name.into().map(str::to_owned), ..self }
    }

    /// Resamples to this rate, or gives it to a file that has none (default the file's own).
    pub fn fps(self, fps: impl Into<Option<f64>>) -> Self {
        Self { fps: fps.into(), ..self }
    }

    /// The structure of the points, in place of the file's own. It also names an array's points.
    pub fn structure(self, structure: impl Into<Option<Structure>>) -> Self {
        Self { structure: structure.into(), ..self }
    }

    /// Gives a rig's end sites points too (default only if the structure names one).
    pub fn end_sites(self, end_sites: bool) -> Self {
        Self { end_sites, ..self }
    }

    /// Makes points missing where their confidence is below this (default none, but 0.1 where they
    /// are measured).
    pub fn min_confidence(self, least: impl Into<Option<f64>>) -> Self {
        Self { min_confidence: least.into(), ..self }
    }

    /// The subject's measurements for Plug-in Gait, in place of those that a C3D file states.
    pub fn measurements(self, measurements: Measurements) -> Self {
        Self { measurements, ..self }
    }

    /// A trial in which the subject stands, to [calibrate](osteon_gait::Calibration) the structure.
    pub fn standing(self, path: impl Into<Option<PathBuf>>) -> Self {
        Self { standing: path.into(), ..self }
    }

    /// Gives points [about the individual](osteon_structure::PointTable::egocentric): the first of
    /// these is at zero, and the second toward +x.
    pub fn egocentric(self, points: impl Into<Option<[String; 2]>>) -> Self {
        Self { egocentric: points.into(), ..self }
    }

    /// [The bones](crate::open_body) of AMASS's clips (default none). Other files pass over them.
    pub fn body(self, body: impl Into<Option<osteon_npy::Body>>) -> Self {
        Self { body: body.into(), ..self }
    }

    /// Passes over options that a file's format has no use for, as in a folder of mixed files
    /// (default they are errors).
    pub fn lenient(self, lenient: bool) -> Self {
        Self { lenient, ..self }
    }

    /// What to take from a BVH file, where the options above do not say otherwise.
    pub fn bvh(self, bvh: Extract) -> Self {
        Self { bvh, ..self }
    }

    /// The options that were set and that only some formats have a use for.
    pub fn format_options(&self) -> impl Iterator<Item = &'static str> + use<> {
        let set = [
            ("root", self.root.is_some()),
            ("position_channels", self.position_channels != PositionChannels::Auto),
            ("pair", !self.pairs.is_empty()),
            ("clip", self.clip.is_some()),
            ("skin", self.skin.is_some()),
            ("individual", self.individual.is_some()),
        ];
        set.into_iter().filter_map(|(option, is_set)| is_set.then_some(option))
    }

    pub(crate) fn extraction(&self, document: &Document) -> Extract {
        let mut options = self.up.into_iter().fold(self.bvh.clone(), Extract::up);
        options = self.fps.into_iter().fold(options, Extract::fps);
        if self.position_channels != PositionChannels::Auto {
            options = options.position_channels(self.position_channels);
        }
        if let Some(root) = &self.root {
            let mut roots = document.nodes().iter().filter(|node| node.parent().is_none());
            options = match root.parse() {
                Ok(index) if !roots.any(|node| node.name() == root) => options.root_index(index),
                _ => options.root(root),
            };
        }
        if self.pairs.is_empty() { options } else { options.pairs(self.pairs.clone()) }
    }

    pub(crate) fn sampling(&self) -> Sampling {
        Sampling::new().clip(self.clip.as_deref()).fps(self.fps).up(self.up)
    }
}
