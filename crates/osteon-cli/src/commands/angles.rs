//! `osteon angles`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::structure::AngleTable;
use osteon::tracks::guarded;

use crate::output;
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
    let target = output::Target::new(args.output.as_deref(), &["csv"], &args.measured)?;
    let mut angles = args
        .measured
        .table(true)?
        .structure("keypoint")?
        .angles()
        .with_context(|| args.measured.input.label())?;
    args.measured.require_rows(angles.row_count(), "joint")?;
    if args.measured.degrees {
        angles = angles.in_degrees();
    }
    if args.summary {
        target.write(|out| summarise(&angles, out))
    } else if args.velocity {
        target.write_table(&angles.velocities())
    } else {
        target.write_table(&if args.unwrap { angles.unwrapped() } else { angles })
    }
}

fn summarise(angles: &AngleTable, out: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(
        angles
            .keys()
            .iter()
            .map(|key| key.name())
            .chain(["frames", "min", "max", "range", "mean", "std"]),
    )?;
    for series in angles.series() {
        let summary = series.range_of_motion();
        let numbers = summary.map_or([None; 5], |summary| {
            [
                Some(summary.min),
                Some(summary.max),
                Some(summary.range()),
                Some(summary.mean),
                summary.std,
            ]
        });
        table.serialize((
            series.labels().map(guarded).collect::<Vec<_>>(),
            summary.map_or(0, |summary| summary.count),
            numbers,
        ))?;
    }
    Ok(table.flush()?)
}
