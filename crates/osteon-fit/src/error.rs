//! Refusals and remarks.

use std::fmt;

use osteon_structure::listed;

/// Why points could not be converted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The points have no depth.
    #[error("the points are 2D, and {what} needs 3D ones")]
    #[non_exhaustive]
    Flat {
        /// What needs depth.
        what: &'static str,
    },
    /// No point is ever seen.
    #[error("every point is missing in every frame")]
    NothingSeen,
    /// The individual that was asked for is not there.
    #[error("there is no individual `{name}`; there are {}", listed(.known))]
    #[non_exhaustive]
    NoSuchIndividual {
        /// The name that was asked for.
        name: String,
        /// Those that there are.
        known: Vec<String>,
    },
    /// A tensor has no place for a gap.
    #[error("there are gaps in {}, the first at frame {first_frame}; clean the points first, or leave those out of the structure", listed(.points))]
    #[non_exhaustive]
    Gaps {
        /// The points that have any.
        points: Vec<String>,
        /// The number of the first frame with one.
        first_frame: i64,
    },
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
    /// There are several individuals, and only the one that is seen most, or else moves most, is used.
    OthersLeftOut,
    /// Nothing shows which way is up, so it is taken to be +y.
    UpAssumed,
    /// From attaching the structure.
    Structure(osteon_structure::Warning),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OthersLeftOut => write!(
                f,
                "there are several individuals; only the one that is seen most, or else moves most, is used"
            ),
            Self::UpAssumed => {
                write!(f, "the points do not show which way is up, so it is taken to be +y")
            }
            Self::Structure(warning) => write!(f, "{warning}; such points are left out"),
        }
    }
}
