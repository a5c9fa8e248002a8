//! Why a solver or a limit was refused.

use crate::geometry::{Vector, is_usable};

/// Why a solver or a limit was refused. A target that cannot be met is not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name belongs to no node, or to several.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
    /// A chain has no bone to turn.
    #[error("a chain needs a base and a tip; pass at least 2 bones, not {found}")]
    #[non_exhaustive]
    TooFewBones {
        /// How many were named.
        found: usize,
    },
    /// A bone is not the child of the one before it.
    #[error("`{bone}` is not a child of `{previous}`; list every bone from the base to the tip")]
    #[non_exhaustive]
    NotAChild {
        /// The bone.
        bone: String,
        /// The one before it.
        previous: String,
    },
    /// A tip does not descend from its base.
    #[error("`{tip}` does not descend from `{base}`; pass the base first, then a bone below it")]
    #[non_exhaustive]
    NotADescendant {
        /// The base.
        base: String,
        /// The tip.
        tip: String,
    },
    /// A skeleton lacks a joint that a solver finds by its role.
    #[error(
        "no joint of the skeleton is the {role}; name the legs with `FootPlacement::with_legs`"
    )]
    #[non_exhaustive]
    NoRole {
        /// The role.
        role: osteon_skeleton::Role,
    },
    /// A limit was given for a bone that the solver does not turn.
    #[error("`{bone}` is not turned by this chain; limit one of its bones other than the tip")]
    #[non_exhaustive]
    NotTurned {
        /// The bone.
        bone: String,
    },
    /// A transform that the solver reads cannot be used.
    #[error(
        "the pose at node {node} is not finite, reaches beyond 1e30 or has a rotation that is not unit"
    )]
    #[non_exhaustive]
    Pose {
        /// The node's index.
        node: usize,
    },
    /// A point of a chain cannot be used.
    #[error("point {index} of the chain is not finite, or is beyond 1e30")]
    #[non_exhaustive]
    Point {
        /// Its index.
        index: usize,
    },
    /// An argument is out of range.
    #[error("{what} must be {rule}")]
    #[non_exhaustive]
    Argument {
        /// The argument.
        what: &'static str,
        /// What to pass.
        rule: &'static str,
    },
}

#[inline]
pub(crate) fn require(holds: bool, what: &'static str, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Argument { what, rule }) }
}

#[inline]
pub(crate) fn check_tolerance(tolerance: f64) -> Result<(), Error> {
    require((0.0..f64::INFINITY).contains(&tolerance), "the tolerance", "finite and not negative")
}

#[inline]
pub(crate) fn check_point(what: &'static str, point: Vector) -> Result<Vector, Error> {
    require(is_usable(&point), what, "finite, and within 1e30").map(|()| point)
}

/// The unit vector along `axis`.
pub(crate) fn check_axis(what: &'static str, axis: Vector) -> Result<Vector, Error> {
    let length = axis.norm();
    require(length.is_normal(), what, "finite and not zero")?;
    // Normalising one that is already unit would change its last digits.
    Ok(if (length - 1.0).abs() < 1e-15 { axis } else { axis / length })
}
