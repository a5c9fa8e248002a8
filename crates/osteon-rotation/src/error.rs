//! Why rotations were refused.

/// Why a rotation operation was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Some numbers do not describe a rotation.
    #[error("rotation {index} is {defect}")]
    #[non_exhaustive]
    Invalid {
        /// Which rotation of the slice, counting from 0.
        index: usize,
        /// What is wrong with it.
        defect: Defect,
    },
    /// A slice ends part-way through a rotation or a frame.
    #[error("`{buffer}` has {found} values; pass a multiple of {step}")]
    #[non_exhaustive]
    Ragged {
        /// The offending argument.
        buffer: &'static str,
        /// The values in one rotation or frame.
        step: usize,
        /// The length received.
        found: usize,
    },
    /// A slice does not match the others.
    #[error("`{buffer}` has {found} values; pass {expected}")]
    #[non_exhaustive]
    Length {
        /// The offending argument.
        buffer: &'static str,
        /// The length needed.
        expected: usize,
        /// The length received.
        found: usize,
    },
    /// Euler angles came without an order.
    #[error(
        "Euler angles need an order; pass an `EulerOrder`, or `RotationFormat::euler` with one per joint"
    )]
    MissingOrders,
    /// An interpolation parameter is NaN or infinite.
    #[error("the interpolation parameter is not finite; pass a number, usually from 0 to 1")]
    Parameter,
}

/// Why some numbers do not describe a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// A value is NaN or infinite, or so large that its square is.
    #[error("not finite")]
    NotFinite,
    /// A quaternion no longer than 1e-12.
    #[error("a zero quaternion; the identity is [1, 0, 0, 0]")]
    ZeroQuaternion,
    /// One of the two vectors is no longer than 1e-12, or they are within 1e-6 rad of parallel.
    #[error("a degenerate 6D value; its two vectors must be non-zero and not parallel")]
    Degenerate6d,
    /// A matrix whose determinant is at most 1e-12.
    #[error("a singular or mirroring matrix; its determinant must be positive")]
    ImproperMatrix,
}

pub(crate) fn check_multiple(buffer: &'static str, found: usize, step: usize) -> Result<(), Error> {
    if found.is_multiple_of(step) { Ok(()) } else { Err(Error::Ragged { buffer, step, found }) }
}

pub(crate) fn check_length(
    buffer: &'static str,
    found: usize,
    expected: usize,
) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { buffer, expected, found }) }
}
