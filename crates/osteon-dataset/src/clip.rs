//! One clip of a dataset.

use osteon_motion::{Array, Motion, Stream};
use serde::{Deserialize, Serialize};

/// What is known of a clip without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its file's path within the source folder, with `/` between the parts.
    pub name: String,
    /// Its frames.
    pub frames: usize,
    /// Its label: an index into [`Dataset::classes`](crate::Dataset::classes), if there are any.
    pub label: Option<i64>,
    /// Whether it has a `joint_offset` stream.
    pub has_offsets: bool,
    /// Whether its first frame is a calibration pose.
    pub calibration_pose: bool,
    /// What was odd about its file, or was changed to make it like the others.
    pub warnings: Vec<String>,
}

/// A clip with its motion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadedClip {
    /// Its name, label and so on.
    pub info: ClipInfo,
    /// Its motion. All of a dataset's are of one kind.
    pub motion: Motion,
    /// (F, feet), 1 or 0, for the [feet](crate::Dataset::feet), if contacts were asked for.
    pub foot_contacts: Option<Array>,
}

impl LoadedClip {
    pub(crate) fn new(name: String, motion: Motion) -> Self {
        let has_offsets = motion.arrays().present_streams().contains(Stream::JointOffset);
        let info = ClipInfo {
            name,
            frames: motion.arrays().frame_count(),
            label: None,
            has_offsets,
            calibration_pose: false,
            warnings: Vec::new(),
        };
        Self { info, motion, foot_contacts: None }
    }
}

/// A file that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path within the source folder.
    pub name: String,
    /// Why.
    pub cause: String,
}

pub(crate) const RIG_EXTENSIONS: [&str; 1] = ["bvh"];
pub(crate) const KEYPOINT_EXTENSIONS: [&str; 7] =
    ["c3d", "csv", "h5", "hdf5", "skeleton", "trc", "tsv"];

/// A clip's name without its extension.
pub(crate) fn stem(name: &str) -> &str {
    let is_known = |extension: &str| {
        RIG_EXTENSIONS
            .iter()
            .chain(&KEYPOINT_EXTENSIONS)
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    name.rsplit_once('.')
        .filter(|(_, extension)| is_known(extension))
        .map_or(name, |(stem, _)| stem)
}
