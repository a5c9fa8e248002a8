//! The decoding of text and numbers that Osteon's readers share.
//!
//! [`decode`] is the one place where a file's bytes become text, and [`Decoded`] does the same for
//! a stream. [`read_words`] and [`read_cells`] read a line of numbers. Nothing here knows a format.
//!
//! ```
//! let text = osteon_text::decode(b"\xff\xfe1\0 \02\0");
//! let mut values = Vec::new();
//! osteon_text::read_words(text.as_bytes(), &mut values);
//! assert_eq!(values, [1.0, 2.0]);
//! ```
#![forbid(unsafe_code)]

mod decode;
mod numbers;

pub use decode::{Decoded, decode};
pub use numbers::{read_cells, read_words};
