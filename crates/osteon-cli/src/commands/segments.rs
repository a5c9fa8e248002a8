//! `osteon segments`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::output;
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

pub fn run(args: &Args) -> Result<()> {
    let target = output::Target::new(args.output.as_deref(), &["csv"], &args.measured)?;
    let segments = args
        .measured
        .table(true)?
        .structure("keypoint")?
        .segments()
        .with_context(|| args.measured.input.label())?;
    args.measured.require_rows(segments.row_count(), "segment")?;
    target.write_table(&segments)
}
