//! `osteon gait`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::Sheet;
use osteon::prelude::*;

use crate::measured::Measured;
use crate::subject::Subject;

/// Find the steps of a walk, and write its speed, cadence, lengths, stance and symmetry as CSV
#[derive(clap::Args)]
#[command(after_help = "A C3D file's own events are used if it has any.\n\nExamples:\n  \
    osteon gait walk.c3d --structure plug-in-gait\n  \
    osteon gait trials --structure plug-in-gait --cycles --degrees -o cycles.csv")]
pub struct Args {
    /// The .csv file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write each foot strike and foot off instead
    #[arg(long, conflicts_with = "cycles")]
    events: bool,
    /// Write each angle over 0 to 100% of the gait cycle instead, with its mean and deviation
    #[arg(long)]
    cycles: bool,
    #[command(flatten)]
    measured: Measured,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(Args { output, events, cycles, measured, subject }: &Args) -> Result<()> {
    let path = output.as_deref();
    measured.extension(path, &["csv"])?;
    let sheet = |recording: Recording| match (cycles, events) {
        (true, _) => Ok(recording.gait_and_angles()?.map(|(gaits, angles)| {
            Sheet::of_cycles(&gaits, &if measured.degrees { angles.in_degrees() } else { angles })
        })),
        (_, true) => Ok(recording.gait()?.map(|gaits| Sheet::of_events(&gaits))),
        _ => Ok(recording.gait()?.map(|gaits| Sheet::of_parameters(&gaits))),
    };
    let (results, _) = measured.each(subject.add_to(measured.reader()?, path)?, path, sheet)?;
    measured.write(path, |out| results.into_sheet(|sheet| sheet).write_csv(out))
}
