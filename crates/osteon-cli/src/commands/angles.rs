//! `osteon angles`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::{Error, Sheet, Warned, write_mot};
use osteon::prelude::*;
use osteon::structure::AngleTable;

use crate::measured::Measured;
use crate::subject::Subject;

/// Write each joint's angle as CSV, in radians unless --degrees
#[derive(clap::Args)]
#[command(
    after_help = "A straight limb reads 0. A preset's angles are positive in flexion.\n\nExamples:\n  \
    osteon angles trial.trc --structure halpe-26 --degrees -o angles.csv\n  osteon angles walk.c3d --structure plug-in-gait --degrees -o walk.mot\n  osteon angles walk.bvh --degrees --summary"
)]
pub struct Args {
    /// The .csv file to write, or a .mot file for OpenSim [default: standard output]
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
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: &Args) -> Result<()> {
    let (measured, path) = (&args.measured, args.output.as_deref());
    let choices = if args.summary || args.velocity { &["csv"][..] } else { &["csv", "mot"] };
    let is_mot = measured.extension(path, choices)? == "mot";
    let reader = args.subject.add_to(measured.reader()?, path)?;
    let angles = |recording: Recording| -> Result<Warned<AngleTable>, Error> {
        let angles =
            recording.angles()?.map(|it| if measured.degrees { it.in_degrees() } else { it });
        Ok(angles.map(|it| if args.unwrap && !args.summary { it.unwrapped() } else { it }))
    };
    if args.velocity {
        let velocities = |recording| Ok(angles(recording)?.map(|angles| angles.velocities()));
        let (results, _) = measured.each(reader, path, velocities)?;
        return measured.write(path, |out| results.write_csv(out));
    }
    let (results, _) = measured.each(reader, path, angles)?;
    if is_mot {
        let angles = measured.only(results, "mot")?;
        return measured.write(path, |out| write_mot(&angles, out));
    }
    measured.write(path, |out| match args.summary {
        true => results.into_sheet(|angles| Sheet::of_ranges(&angles)).write_csv(out),
        false => results.write_csv(out),
    })
}
