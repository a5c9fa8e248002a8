//! `osteon check`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::io::{Recording, Sheet, report_json, stack_reports};
use osteon::structure::Check;

use crate::input::positive;
use crate::measured::{Measured, Results};
use crate::output;
use crate::report::Failed;

/// Report on tracking quality: lengths, limits, jumps, left/right swaps and gaps
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if there is any finding.\n\nExamples:\n  osteon check mouse.csv --structure mouse.toml --min-confidence 0.6\n  \
    osteon check trial.trc --structure halpe-26 --json"
)]
pub struct Args {
    /// Also write the findings to this .csv file, or the whole report to a .json one
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// List every finding, not only the first 40
    #[arg(long)]
    all: bool,
    /// How far a length may stray, as a share of the expected or median one [default: 0.1]
    #[arg(long, value_name = "SHARE", value_parser = positive)]
    length_tolerance: Option<f64>,
    /// The least jump to report, as a share of body size [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = positive)]
    jump: Option<f64>,
    /// The longest gap not to report
    #[arg(long, value_name = "FRAMES", default_value_t)]
    allowed_gap: usize,
    #[command(flatten)]
    measured: Measured,
}

impl Args {
    pub fn options(&self) -> Check {
        let options = Check::new().allowed_gap(self.allowed_gap);
        let options = self.length_tolerance.into_iter().fold(options, Check::length_tolerance);
        self.jump.into_iter().fold(options, Check::jump)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (measured, path) = (&args.measured, args.output.as_deref());
    let is_csv = measured.extension(path, &["csv", "json"])? == "csv";
    let options = args.options();
    let check = |recording: Recording| recording.check(&options);
    let (results, warnings) = measured.each(measured.reader()?, path, check)?;
    let report = match results {
        Results::One(report) => report,
        Results::Many(all) => stack_reports(all).context("there are no trials")?,
    };
    let numbers = if measured.degrees { report.clone().in_degrees() } else { report.clone() };
    if path.is_some() {
        measured.write(path, |out| match is_csv {
            true => Sheet::of_findings(&numbers).write_csv(out),
            false => Ok(writeln!(out, "{}", report_json(&numbers))?),
        })?;
    }
    let printed = match (args.json, args.all) {
        (true, _) => output::print_json(report_json(&numbers), &warnings),
        (_, true) => output::print(|out| Ok(writeln!(out, "{report:#}")?)),
        _ => output::print(|out| Ok(writeln!(out, "{report}")?)),
    };
    // A closed pipe must not turn a failed check into a success.
    if report.findings.is_empty() { printed } else { Err(Failed.into()) }
}
