//! From a table to a file.

mod long;
mod trc;

use std::io::Write;

pub use long::write_csv;
pub use trc::write_trc;

use crate::Error;

fn unwritable(problem: impl Into<String>) -> Error {
    Error::Unwritable { problem: problem.into() }
}

/// Writes the fewest digits that read back exactly, or `missing`.
#[inline]
fn write_number(out: &mut impl Write, value: f64, missing: &str) -> Result<(), Error> {
    let mut digits = zmij::Buffer::new();
    let text = match value {
        value if value.is_finite() => digits.format_finite(value),
        value if value.is_nan() => missing,
        _ => return Err(unwritable("a value is too large to write")),
    };
    Ok(out.write_all(text.as_bytes())?)
}
