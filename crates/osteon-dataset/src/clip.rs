//! One clip of a dataset.

use osteon_motion::{Array, Stream, Take};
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
pub struct Clip {
    /// Its name, label and so on.
    pub info: ClipInfo,
    /// Its motion, on its own skeleton.
    pub take: Take,
    /// (F, feet), 1 or 0, for the [feet](crate::Dataset::feet), if contacts were asked for.
    pub foot_contacts: Option<Array>,
}

impl Clip {
    pub(crate) fn new(name: String, take: Take) -> Self {
        let has_offsets = take.arrays().present_streams().contains(Stream::JointOffset);
        let info = ClipInfo {
            name,
            frames: take.frame_count(),
            label: None,
            has_offsets,
            calibration_pose: false,
            warnings: Vec::new(),
        };
        Self { info, take, foot_contacts: None }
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

/// A clip's name without `.bvh`.
pub(crate) fn stem(name: &str) -> &str {
    let split =
        name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("bvh"));
    split.map_or(name, |(stem, _)| stem)
}
