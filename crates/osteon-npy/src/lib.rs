//! NumPy's `.npy` and `.npz` files, and on top of them [AMASS's clips](Amass).
//!
//! Numbers of any width, byte order and memory order are read. Nothing is ever unpickled, and the
//! memory used follows the bytes that are there, never a declared shape.
//!
//! ```
//! let mut file = Vec::new();
//! osteon_npy::write(&mut file, &[2, 3], &[0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
//!
//! let array = osteon_npy::read(&file)?;
//! assert_eq!((array.shape(), array.values::<f32>()[4]), (&[2, 3][..], 4.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, for a [`Body`].
#![forbid(unsafe_code)]

#[cfg(target_endian = "big")]
compile_error!("numbers are written as they lie in memory, and are declared little-endian");

mod amass;
mod archive;
mod archive_writer;
mod error;
mod fused;
mod read;
mod write;

pub use amass::{Amass, Body};
pub use archive::{Archive, is_npz};
pub use archive_writer::ArchiveWriter;
pub use error::Error;
// The lower crate in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use osteon_motion as motion;
pub use read::{is_npy, read};
pub use write::write;
