//! The vectorised kernels. They see only `f64`, so each is compiled once per instruction set.

mod conversion;
mod decode;
mod encode;
mod orders;
mod slerp;

pub(crate) use conversion::Conversion;
pub(crate) use slerp::slerp;

/// Rotations in one block, which stays in the first-level cache between its two passes.
pub(crate) const BLOCK: usize = 64;
/// The width of the widest representation.
pub(crate) const MAX_WIDTH: usize = 9;
