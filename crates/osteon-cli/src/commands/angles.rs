//! `osteon angles`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::io::write_ranges;
use osteon::tracks::write_csv;

use crate::structure::Measured;

/// Write each joint's angle as CSV, in radians unless --degrees
#[derive(clap::Args)]
#[command(
    after_help = "A straight limb reads 0. In 2D, positive is from +x toward +y: clockwise in an image.\n\nExamples:\n  \
    osteon angles trial.trc --structure halpe-26 --degrees -o angles.csv\n  osteon angles walk.bvh --degrees --summary"
)]
pub struct Args {
    /// The .csv file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Add whole turns, so that an angle does not jump at half a turn
    #[arg(long)]
    unwrap: bool,
    /// Write each angle's rate of change instead: a second, or a frame if there is no frame rate
    #[arg(long, conflicts_with = "summary")]
    velocity: bool,
    /// Write a row for each joint instead, with its range of motion
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    measured: Measured,
}

pub fn run(args: &Args) -> Result<()> {
    let (measured, path) = (&args.measured, args.output.as_deref());
    measured.extension(path, &["csv"])?;
    let mut angles = measured
        .table(true)?
        .value
        .structure("keypoint")?
        .angles()
        .with_context(|| measured.input.label())?;
    measured.require_rows(angles.row_count(), "joint")?;
    if measured.degrees {
        angles = angles.in_degrees();
    }
    measured.write(path, |out| match args {
        Args { summary: true, .. } => write_ranges(&angles, out),
        Args { velocity: true, .. } => Ok(write_csv(&angles.velocities(), out)?),
        Args { unwrap: true, .. } => Ok(write_csv(&angles.unwrapped(), out)?),
        _ => Ok(write_csv(&angles, out)?),
    })
}
