//! Where a result goes: a file, or standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use osteon::io::{Draft, Warning, write_whole};
pub use osteon::io::{extension, spare};

/// Writes to standard output.
pub fn print(contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    contents(&mut out)?;
    Ok(out.flush()?)
}

/// Prints a JSON object, with the messages and the kinds of the warnings added to it.
pub fn print_json(mut object: serde_json::Value, warnings: &[Warning]) -> Result<()> {
    object["warnings"] = warnings.iter().map(|warning| warning.message.as_str()).collect();
    object["warning_kinds"] = warnings.iter().map(|warning| warning.kind).collect();
    print(|out| Ok(writeln!(out, "{object}")?))
}

/// Writes a file whole or not at all, and refuses to replace `input`.
pub fn write(
    path: &Path,
    input: &Path,
    contents: impl FnOnce(&mut Draft) -> Result<()>,
) -> Result<()> {
    spare(path, input)?;
    // Unwrapped, so that the remedy or the system's error in it is still found.
    let cause = |error: anyhow::Error| {
        error.downcast::<osteon::io::Error>().map_or_else(Into::into, Into::into)
    };
    Ok(write_whole(path, |out| contents(out).map_err(cause))?)
}
