//! `osteon speeds`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::prelude::*;

use crate::input::Egocentric;
use crate::measured::Measured;

/// Write each point's speed and the direction that it moves in, as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Heading is from +x: toward +y in 2D, and right-handed about the up axis in 3D.\n\nExamples:\n  \
    osteon speeds mouse.csv --fps 30 --degrees -o speeds.csv\n  osteon speeds mouse.csv --egocentric tailbase,nose"
)]
#[command(mut_arg("structure", |flag| flag.hide(true)))]
pub struct Args {
    /// The .csv file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    egocentric: Egocentric,
    #[command(flatten)]
    measured: Measured,
}

pub fn run(Args { output, egocentric, measured }: &Args) -> Result<()> {
    let (path, reader) =
        (output.as_deref(), measured.reader()?.egocentric(egocentric.points.clone()));
    measured.extension(path, &["csv"])?;
    let (results, _) = measured.each(reader, path, |recording: Recording| {
        Ok(recording.speeds()?.map(|it| if measured.degrees { it.in_degrees() } else { it }))
    })?;
    measured.write(path, |out| results.write_csv(out))
}
