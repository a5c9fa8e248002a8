//! Where a result goes: a file, or standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use osteon::io::{Draft, Warning, Writer, write_whole};
pub use osteon::io::{extension, spare};
use osteon::prelude::*;
use osteon::structure::LengthUnit;

use crate::input::positive;

/// The flags that change the world as it is written.
#[derive(clap::Args)]
pub struct World {
    /// Turn the world so that this axis is up [default: +y for GLB and TRC]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub target_up: Option<SignedAxis>,
    /// Multiply a rig's lengths [default: to metres for GLB]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
    /// Convert lengths to mm, cm, dm, m or in; or, if the file states no unit, say that it is this
    #[arg(long)]
    unit: Option<LengthUnit>,
}

impl World {
    pub fn writer(&self) -> Writer {
        Writer::new().target_up(self.target_up).scale(self.scale).unit(self.unit)
    }
}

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
