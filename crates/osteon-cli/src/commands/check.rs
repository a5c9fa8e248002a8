//! `osteon check`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::io::{Warned, Warning, report_json, write_findings};
use osteon::prelude::*;
use osteon::structure::Check;

use crate::input::positive;
use crate::output;
use crate::report::{self, Failed};
use crate::structure::Measured;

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

pub fn run(args: &Args) -> Result<()> {
    let (measured, path) = (&args.measured, args.output.as_deref());
    let is_csv = measured.extension(path, &["csv", "json"])? == "csv";
    let options = Check::new().allowed_gap(args.allowed_gap);
    let options = args.length_tolerance.into_iter().fold(options, Check::length_tolerance);
    let options = args.jump.into_iter().fold(options, Check::jump);
    let Warned { value: mut table, mut warnings } = measured.table(false)?;
    if table.structures().len() == 0 {
        let message = "with no --structure, lengths and limits are not checked";
        report::warnings(&measured.input.file, [message]);
        warnings.push(Warning::new("no_structure", message));
        table.attach(Structure::builder().points(table.point_key().levels()).build()?)?;
    }
    let attached = table.structure("keypoint")?;
    let report = attached.check(&options).with_context(|| measured.input.label())?;
    if report.findings.is_empty() && table.only_structure().is_ok() {
        measured.require_rows(report.lengths.len(), "segment")?;
    }
    let numbers = if measured.degrees { report.clone().in_degrees() } else { report.clone() };
    let keys = table.keys().iter().map(|key| key.name()).filter(|key| *key != "keypoint");
    if path.is_some() {
        measured.write(path, |out| match is_csv {
            true => write_findings(&numbers, &keys.collect::<Vec<_>>(), out),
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
