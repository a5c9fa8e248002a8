//! `osteon check`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::prelude::*;
use osteon::structure::{Check, FindingKind, Report};
use osteon::tracks::guarded;
use serde::Serialize;
use serde_json::{Value, json};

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
    let file = output::Target::new(args.output.as_deref(), &["csv", "json"], &args.measured)?;
    let options = args
        .length_tolerance
        .into_iter()
        .fold(Check::new().allowed_gap(args.allowed_gap), Check::length_tolerance);
    let (options, mut table) =
        (args.jump.into_iter().fold(options, Check::jump), args.measured.table(false)?);
    if table.structures().len() == 0 {
        report::warnings(
            &args.measured.input.file,
            ["with no --structure, lengths and limits are not checked"],
        );
        table.attach(Structure::builder().points(table.point_key().levels()).build()?)?;
    }
    let report = table
        .structure("keypoint")?
        .check(&options)
        .with_context(|| args.measured.input.label())?;
    if report.findings.is_empty() && table.only_structure().is_ok() {
        args.measured.require_rows(report.lengths.len(), "segment")?;
    }
    let mut numbers = report.clone();
    for finding in numbers
        .findings
        .iter_mut()
        .filter(|finding| args.measured.degrees && finding.kind == FindingKind::Limit)
    {
        (finding.value, finding.allowed) =
            (finding.value.to_degrees(), finding.allowed.to_degrees());
    }
    match file.extension {
        Some("csv") => file.write(|out| write_csv(&numbers, &table, out))?,
        Some(_) => file.write(|out| write_json(&numbers, out))?,
        None => {}
    }
    let printed = output::print(|out| match (args.json, args.all) {
        (true, _) => write_json(&numbers, out),
        (_, true) => Ok(writeln!(out, "{report:#}")?),
        _ => Ok(writeln!(out, "{report}")?),
    });
    // A closed pipe must not turn a failed check into a success.
    if report.findings.is_empty() { printed } else { Err(Failed.into()) }
}

/// With each label as a field of its own.
fn flat(row: &impl Serialize, labels: &[(String, String)]) -> Result<Value> {
    let mut fields: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(row)?)?;
    fields.remove("labels");
    if let Some(Value::Object(summary)) = fields.remove("summary") {
        fields.extend(summary);
    }
    fields.extend(labels.iter().map(|(key, label)| (key.clone(), label.as_str().into())));
    Ok(fields.into())
}

fn write_json(report: &Report, out: &mut dyn Write) -> Result<()> {
    let findings = report
        .findings
        .iter()
        .map(|finding| flat(finding, &finding.labels))
        .collect::<Result<Vec<_>>>()?;
    let segments = report
        .lengths
        .iter()
        .map(|lengths| flat(lengths, &lengths.labels))
        .collect::<Result<Vec<_>>>()?;
    Ok(writeln!(
        out,
        "{}",
        json!({ "passed": findings.is_empty(), "findings": findings, "segments": segments })
    )?)
}

fn write_csv(report: &Report, points: &PointTable, out: &mut dyn Write) -> Result<()> {
    let keys = points.keys().iter().map(|key| key.name()).filter(|key| *key != "keypoint");
    let mut table = csv::Writer::from_writer(out);
    table.write_record(keys.chain([
        "kind",
        "name",
        "first_frame",
        "last_frame",
        "start",
        "end",
        "value",
        "allowed",
    ]))?;
    for finding in &report.findings {
        let labels: Vec<_> = finding.labels.iter().map(|(_, label)| guarded(label)).collect();
        let numbers = [finding.start, finding.end, finding.value, finding.allowed];
        table.serialize((
            labels,
            finding.kind,
            guarded(&finding.name),
            finding.first_frame,
            finding.last_frame,
            numbers,
        ))?;
    }
    Ok(table.flush()?)
}
