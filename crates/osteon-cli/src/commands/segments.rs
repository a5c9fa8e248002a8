//! `osteon segments`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::prelude::*;

use crate::measured::Measured;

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
    let path = output.as_deref();
    measured.extension(path, &["csv"])?;
    let (results, _) = measured.each(measured.reader()?, path, Recording::segments)?;
    measured.write(path, |out| results.write_csv(out))
}
