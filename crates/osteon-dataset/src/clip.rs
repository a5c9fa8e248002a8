//! One clip of a dataset.

use osteon_motion::{Array, Keypoints, Motion, Stream};
use serde::{Deserialize, Serialize};

/// What is known of a clip without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its file's path within the source folder, with `/` between the parts. If the file has
    /// several clips, `#` and this one's name follow.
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
    /// The [kind](crate::Warning::kind) of each warning. Datasets of version 1 have none.
    #[serde(default)]
    pub warning_kinds: Vec<String>,
    /// The people in it.
    #[serde(default = "one")]
    pub people: usize,
    /// Whether some point is not seen in some frame.
    #[serde(default)]
    pub has_gaps: bool,
}

pub(crate) fn one() -> usize {
    1
}

impl ClipInfo {
    pub(crate) fn warn(&mut self, kind: &str, message: impl Into<String>) {
        self.warning_kinds.push(kind.to_owned());
        self.warnings.push(message.into());
    }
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
            warning_kinds: Vec::new(),
            people: motion.as_keypoints().map_or(1, Keypoints::people),
            has_gaps: false,
        };
        Self { info, motion, foot_contacts: None }
    }

    pub(crate) fn with_gaps_noted(mut self) -> Self {
        let positions = self.motion.as_keypoints().map(Keypoints::positions);
        self.info.has_gaps =
            positions.is_some_and(|all| all.values::<f32>().iter().any(|value| value.is_nan()));
        if self.info.has_gaps {
            self.info.warn(
                "gaps",
                "some points are not seen; batches have zeros there, and `seen` says where",
            );
        }
        self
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

/// `name` without a known extension, if it has one.
fn bare(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    osteon_io::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// A clip's name without the `#` and what follows, for one of a file's several clips.
pub(crate) fn file_of(name: &str) -> &str {
    let mut files = name.match_indices('#').map(|(at, _)| &name[..at]);
    files.find(|file| bare(file).is_some()).unwrap_or(name)
}

/// A clip's name without its extension.
pub(crate) fn stem(name: &str) -> &str {
    bare(name).unwrap_or(name)
}
