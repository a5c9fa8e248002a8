//! What packing refuses, and what it warns of.

use std::fmt;

use crate::Feature;

/// Why packing or a tensor operation was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The list of features is empty.
    #[error("no streams to pack; pass at least one, such as `joint_rot`")]
    NoFeatures,
    /// A feature is listed twice.
    #[error("`{0}` is listed twice; pass each stream once")]
    RepeatedFeature(Feature),
    /// Joints and nodes are different vertices.
    #[error("`{joint}` is per joint but `{node}` is per node; pack them separately")]
    #[non_exhaustive]
    MixedSpaces {
        /// A feature in joint space.
        joint: Feature,
        /// A feature in node space.
        node: Feature,
    },
    /// Bones need to know each vertex's parent.
    #[error(
        "`{0}` needs each vertex's parent; pack a take or keypoints with a structure, or pass the edges with `Packer::graph`"
    )]
    MissingGraph(Feature),
    /// A clip, graph or tensor is not what was described or measured.
    #[error("the {what} is {found}, but should be {expected}")]
    #[non_exhaustive]
    Mismatch {
        /// What differs.
        what: &'static str,
        /// What it should be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// A buffer or a tensor has the wrong size.
    #[error("`{buffer}` has shape {found:?}; pass {expected:?}")]
    #[non_exhaustive]
    Shape {
        /// The offending argument.
        buffer: &'static str,
        /// The shape needed.
        expected: Vec<usize>,
        /// The shape received.
        found: Vec<usize>,
    },
    /// The time axis is not one of the tensor's.
    #[error("a tensor of rank {rank} has no axis {axis} to be time, after its batch axes")]
    #[non_exhaustive]
    TimeAxis {
        /// The axis received.
        axis: usize,
        /// The number of axes.
        rank: usize,
    },
    /// The tensor does not hold a feature.
    #[error("`{0}` was not packed")]
    NotPacked(Feature),
    /// A length, size or stride is zero.
    #[error("the {0} is 0; pass at least 1")]
    Zero(&'static str),
    /// A window or a frame index does not fit the clip.
    #[error("{needed} frames are needed, but the clip has {frames}")]
    #[non_exhaustive]
    TooShort {
        /// The frames needed.
        needed: usize,
        /// The frames that there are.
        frames: usize,
    },
    /// Statistics cannot take NaN or infinity.
    #[error("frame {frame}, column {column} is not finite; fill gaps before taking statistics")]
    #[non_exhaustive]
    NotFinite {
        /// The frame, from 0.
        frame: usize,
        /// The column, from 0.
        column: usize,
    },
    /// The values are finite, but their variance is not.
    #[error("the values are too large to take statistics of; scale them down")]
    Overflow,
    /// Positions were asked of [a skeleton that has no bones](osteon_skeleton::Skeleton::is_boneless).
    #[error(
        "positions need bones, and AMASS's clips have none; read them with a body (--body): a model's .npz, or a .npy of rest joints"
    )]
    NoBones,
    /// A value does not fit the tensor's float type.
    #[error("a value is too large for f{bits}")]
    #[non_exhaustive]
    TooLargeFor {
        /// 32 or 64.
        bits: usize,
    },
    /// An option does not suit the clip, the tensor or another option.
    #[error("{problem}")]
    #[non_exhaustive]
    Unsuited {
        /// Why not.
        problem: String,
    },
    /// The clip lacks something, or a result would be too large.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// The graph is not a tree.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

impl Error {
    pub(crate) fn unsuited(problem: impl Into<String>) -> Self {
        Self::Unsuited { problem: problem.into() }
    }
}

pub(crate) fn nonzero(what: &'static str, value: usize) -> Result<(), Error> {
    if value == 0 { Err(Error::Zero(what)) } else { Ok(()) }
}

pub(crate) fn check_shape(
    buffer: &'static str,
    found: &[usize],
    expected: &[usize],
) -> Result<(), Error> {
    if found == expected {
        Ok(())
    } else {
        Err(Error::Shape { buffer, expected: expected.to_vec(), found: found.to_vec() })
    }
}

/// Something that a tensor does not hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Rotations were packed without the translations that go with them.
    #[non_exhaustive]
    OffsetsLeftOut {
        /// The joints whose translation leaves the rest pose's, or for a clip with no skeleton,
        /// the first frame's.
        joints: usize,
        /// The furthest that one does, in the clip's units.
        largest: f64,
    },
    /// A centering was asked for, but no positions are packed.
    #[non_exhaustive]
    NothingToCenter {
        /// Which.
        centering: osteon_motion::Centering,
    },
    /// Some points are not seen, and are packed as zeros.
    #[non_exhaustive]
    Gaps {
        /// Their share of all positions.
        share: f64,
    },
    /// The tensor has room for fewer people than the clip has.
    #[non_exhaustive]
    PeopleLeftOut {
        /// Those in the clip.
        present: usize,
        /// Those in the tensor.
        packed: usize,
    },
}

impl Warning {
    /// A stable name for what kind of warning it is.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::OffsetsLeftOut { .. } => "offsets_left_out",
            Self::NothingToCenter { .. } => "nothing_to_center",
            Self::Gaps { .. } => "gaps",
            Self::PeopleLeftOut { .. } => "people_left_out",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
        match *self {
            Self::OffsetsLeftOut { joints, largest } => write!(
                f,
                "`joint_rot` is packed without `joint_offset`, which leaves out the translation of {joints} {}, by up to {} units",
                if joints == 1 { "joint" } else { "joints" },
                rounded(largest)
            ),
            Self::NothingToCenter { centering } => write!(
                f,
                "centering on `{centering}` moves only positions, and none are packed; root centering moves `root_pos`"
            ),
            Self::Gaps { share } => write!(
                f,
                "{}% of the points are gaps and are packed as zeros; the stream `confidence` is 0 there",
                rounded(share * 100.0)
            ),
            Self::PeopleLeftOut { present, packed } => {
                write!(f, "there are {present} people, of whom the first {packed} are packed")
            }
        }
    }
}
