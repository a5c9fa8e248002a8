//! Why a skeleton operation was refused.

use osteon_rotation::{Defect, SignedAxis};

/// Why a skeleton operation was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no nodes.
    #[error("a skeleton needs at least one joint")]
    Empty,
    /// A node cannot be part of a skeleton.
    #[error("node {index} (`{name}`) {problem}")]
    #[non_exhaustive]
    Node {
        /// Its place in the list.
        index: usize,
        /// Its name.
        name: String,
        /// What is wrong, and what to pass.
        problem: &'static str,
    },
    /// Nothing has this name.
    #[error("no {what} is named `{name}`")]
    #[non_exhaustive]
    UnknownName {
        /// `joint` or `node`.
        what: &'static str,
        /// The name asked for.
        name: String,
    },
    /// Several nodes have this name.
    #[error("more than one {what} is named `{name}`; refer to it by index")]
    #[non_exhaustive]
    RepeatedName {
        /// `joint` or `node`.
        what: &'static str,
        /// The name asked for.
        name: String,
    },
    /// An index is past the end.
    #[error("there is no {what} {index}; pass an index below {count}")]
    #[non_exhaustive]
    Index {
        /// What was being indexed.
        what: &'static str,
        /// The index received.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A buffer does not match the skeleton.
    #[error("`{buffer}` has {found} entries; pass {expected}, {rule}")]
    #[non_exhaustive]
    Length {
        /// The offending argument.
        buffer: &'static str,
        /// The length needed.
        expected: usize,
        /// The length received.
        found: usize,
        /// How the length is counted.
        rule: &'static str,
    },
    /// A quaternion of a clip is no rotation.
    #[error("the rotation of joint {joint} in frame {frame} is {defect}")]
    #[non_exhaustive]
    Rotation {
        /// The frame, from 0.
        frame: usize,
        /// The joint, from 0.
        joint: usize,
        /// What is wrong with it.
        defect: Defect,
    },
    /// A transform is not a translation, rotation and scale.
    #[error(
        "the transform is sheared, flattened or not finite; pass a translation, rotation and non-zero scale"
    )]
    Shear,
    /// A 4×4 matrix is not an affine transform.
    #[error(
        "the matrix is not finite or its last row is not [0, 0, 0, 1]; put the translation in the last column"
    )]
    NotAffine,
    /// A joint is in two left/right pairs, or on both sides of one.
    #[error("joint `{name}` is paired more than once; give each joint one partner")]
    #[non_exhaustive]
    PairedTwice {
        /// The joint.
        name: String,
    },
    /// The mirror plane would not be vertical.
    #[error("the lateral axis {lateral} lies along the up axis {up}; pass a horizontal one")]
    #[non_exhaustive]
    VerticalLateral {
        /// The up axis.
        up: SignedAxis,
        /// The lateral axis.
        lateral: SignedAxis,
    },
    /// A graph is too large for a dense matrix.
    #[error(
        "a dense matrix of {vertices} vertices is beyond the limit of {limit}; use the edge list"
    )]
    #[non_exhaustive]
    TooManyVertices {
        /// The size of the graph.
        vertices: usize,
        /// The limit.
        limit: usize,
    },
    /// A vertex has two parents.
    #[error("vertex {vertex} is the child of more than one edge; pass a tree")]
    #[non_exhaustive]
    SeveralParents {
        /// The vertex.
        vertex: usize,
    },
}

/// Checks the length of the argument named `buffer`, for code that takes a slice per node or joint.
/// `rule` says how it is counted, as in "one per node".
///
/// # Errors
///
/// [`Error::Length`] unless `found` is `expected`.
#[inline]
pub fn check_length(
    buffer: &'static str,
    found: usize,
    expected: usize,
    rule: &'static str,
) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { buffer, expected, found, rule }) }
}

/// Checks an index among `count` of `what`, such as "node".
///
/// # Errors
///
/// [`Error::Index`] if it is past the end.
#[inline]
pub fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    if index < count { Ok(()) } else { Err(Error::Index { what, index, count }) }
}
