//! What augmentation refuses, and what it warns of.

use std::fmt;

use osteon_motion::StreamSet;
use osteon_skeleton::Space;

/// Why a pipeline refused a clip.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The clip has streams that a step would leave behind, out of step with the others.
    #[error(
        "step `{step}` handles {handled}, but the clip also carries {unhandled}; drop those or use another step"
    )]
    #[non_exhaustive]
    UnhandledStreams {
        /// The step.
        step: String,
        /// What it declares.
        handled: StreamSet,
        /// What else the clip carries.
        unhandled: StreamSet,
    },
    /// A parameter or a probability can take a value that makes no sense.
    #[error("`{name}` of step `{step}` is {found}; pass {expected}")]
    #[non_exhaustive]
    Parameter {
        /// The step.
        step: String,
        /// The parameter.
        name: String,
        /// What it is.
        found: String,
        /// What it may be.
        expected: String,
    },
    /// A clip with no skeleton was not told something that a step needs.
    #[error(
        "step `{step}` needs {what}; augment a `Take`, or give the pipeline an `Anatomy` that has it"
    )]
    #[non_exhaustive]
    MissingAnatomy {
        /// The step.
        step: String,
        /// What it needs.
        what: &'static str,
    },
    /// Positions have to be recomputed, which takes a skeleton.
    #[error(
        "step `{step}` must recompute positions by FK; augment a `Take`, or drop the position streams"
    )]
    #[non_exhaustive]
    MissingSkeleton {
        /// The step.
        step: String,
    },
    /// Mirroring without swapping would put the left limbs on the right.
    #[error(
        "mirroring needs left/right pairs of {space}s, and there are none; give them explicitly"
    )]
    #[non_exhaustive]
    NoPairs {
        /// The space that has none.
        space: Space,
    },
    /// A trace is not of this pipeline.
    #[error("the trace does not match the pipeline at step {index}")]
    #[non_exhaustive]
    TraceMismatch {
        /// The first step that differs, from 0.
        index: usize,
    },
    /// A step of your own failed.
    #[error(transparent)]
    Custom(Box<dyn std::error::Error + Send + Sync>),
    /// The clip lacks something, or a result would be too large.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// A rotation operation failed.
    #[error(transparent)]
    Rotation(#[from] osteon_rotation::Error),
    /// A skeleton operation failed.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

impl Error {
    /// An error of your own step, from any error or a message.
    pub fn custom(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Custom(error.into())
    }
}

/// Something to know about a pipeline and the clips that it was built for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// There are no left/right pairs, so the standard pipeline does not mirror.
    MirrorLeftOut,
    /// The skeleton's two sides differ, so mirrored rotations only roughly mirror the body.
    #[non_exhaustive]
    RoughMirror {
        /// The mean error, as a share of body size.
        residual: f64,
    },
}

impl Warning {
    /// A stable name for what kind of warning it is.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::MirrorLeftOut => "mirror_left_out",
            Self::RoughMirror { .. } => "rough_mirror",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MirrorLeftOut => write!(
                f,
                "mirroring is left out: there are no left/right pairs; give them explicitly"
            ),
            Self::RoughMirror { residual } => {
                write!(
                    f,
                    "mirroring is off by {:.1}% of body size: the skeleton's two sides differ, or pairs are missing",
                    residual * 100.0
                )
            }
        }
    }
}
