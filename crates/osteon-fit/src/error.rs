//! Refusals and remarks.

use std::fmt;

use osteon_structure::listed;

/// Why points could not be converted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mapping names a point that is not there.
    #[error("there is no point `{name}`; there are {}", listed(.known))]
    #[non_exhaustive]
    UnknownPoint {
        /// The name in the mapping.
        name: String,
        /// Those that there are.
        known: Vec<String>,
    },
    /// Too few joints have a point that is ever seen.
    #[error("too few joints match a point ({}); map them, since the rig has {} and the points are {}", listed(.matched), listed(.joints), listed(.points))]
    #[non_exhaustive]
    TooFewMatches {
        /// Those that do.
        matched: Vec<String>,
        /// The rig's joints.
        joints: Vec<String>,
        /// The table's points.
        points: Vec<String>,
    },
    /// A structure's point cannot be given a bone.
    #[error(
        "too few points: `{point}` is never seen together with a point that a segment joins it to"
    )]
    #[non_exhaustive]
    Unplaced {
        /// Which.
        point: String,
    },
    /// The rig is not one that can be fitted.
    #[error("the rig's `{joint}` {problem}; fitting needs one tree with even scales")]
    #[non_exhaustive]
    Rig {
        /// Where.
        joint: String,
        /// What is wrong.
        problem: &'static str,
    },
    /// A scale is not positive.
    #[error("the scale is {factor}; pass a positive number")]
    #[non_exhaustive]
    Scale {
        /// The scale.
        factor: f64,
    },
    /// The arithmetic overflowed.
    #[error("the points or the rig are too large to compute with; scale them down")]
    TooLarge,
    /// A limit is not valid.
    #[error(transparent)]
    Ik(#[from] osteon_ik::Error),
    /// An operation on a table failed.
    #[error(transparent)]
    Structure(#[from] osteon_structure::Error),
    /// An operation on a clip failed.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// An operation on a skeleton failed.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

/// Something to know about a conversion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Nothing shows which way is up, so it is taken to be +y.
    UpAssumed,
    /// Joints have no point, and turn only as those below them need.
    #[non_exhaustive]
    JointsUnmatched {
        /// Which.
        joints: Vec<String>,
    },
    /// The points were scaled to the rig's size.
    #[non_exhaustive]
    Scaled {
        /// By how much.
        factor: f64,
    },
    /// The rig is far from the points, which are probably matched wrongly.
    #[non_exhaustive]
    PoorFit {
        /// The mean error, as a part of body size.
        part: f64,
    },
    /// The points have no frame rate.
    #[non_exhaustive]
    RateAssumed {
        /// The one that is used.
        fps: f64,
    },
    /// From attaching the structure, or choosing the individual.
    Structure(osteon_structure::Warning),
}

impl Warning {
    /// A name for this kind of warning, which later releases keep.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::UpAssumed => "up_assumed",
            Self::JointsUnmatched { .. } => "joints_unmatched",
            Self::Scaled { .. } => "scaled",
            Self::PoorFit { .. } => "poor_fit",
            Self::RateAssumed { .. } => "rate_assumed",
            Self::Structure(warning) => warning.kind(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpAssumed => {
                write!(f, "the points do not show which way is up, so it is taken to be +y")
            }
            Self::JointsUnmatched { joints } => write!(f, "no point matches {}", listed(joints)),
            Self::Scaled { factor } => {
                write!(f, "the points are multiplied by {factor:.4} to match the rig's size")
            }
            Self::PoorFit { part } => write!(
                f,
                "the rig is {:.0}% of its size from the points on average; check which point each joint follows",
                part * 100.0
            ),
            Self::RateAssumed { fps } => {
                write!(f, "the points have no frame rate, so it is taken to be {fps}")
            }
            Self::Structure(warning @ osteon_structure::Warning::PointsAbsent { .. }) => {
                write!(f, "{warning}; such points are left out")
            }
            Self::Structure(warning) => warning.fmt(f),
        }
    }
}
