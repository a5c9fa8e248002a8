//! `osteon segments`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::structure::Measured;

/// Write each segment's length and direction as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  osteon segments mouse.csv --structure mouse.toml -o segments.csv"
)]
#[command(mut_arg("degrees", |flag| flag.hide(true)))]
pub struct Args {
    /// The .csv file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    measured: Measured,
}

pub fn run(Args { output, measured }: &Args) -> Result<()> {
    measured.extension(output.as_deref(), &["csv"])?;
    let table = measured.table(true)?.value;
    let segments =
        table.structure("keypoint")?.segments().with_context(|| measured.input.label())?;
    measured.require_rows(segments.row_count(), "segment")?;
    measured.write(output.as_deref(), |out| Ok(osteon::tracks::write_csv(&segments, out)?))
}
