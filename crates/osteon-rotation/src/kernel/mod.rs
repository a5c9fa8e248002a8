//! The vectorised kernels. Each sees one float type, so it is compiled once per instruction set.

mod conversion;
mod decode;
mod encode;
mod narrow;
mod orders;
mod slerp;

pub(crate) use conversion::Conversion;
pub(crate) use narrow::{ToSixD, narrow};
pub(crate) use slerp::slerp;

/// Rotations in one block, which stays in the first-level cache between its two passes.
pub(crate) const BLOCK: usize = 64;
/// The width of the widest representation.
pub(crate) const MAX_WIDTH: usize = 9;
