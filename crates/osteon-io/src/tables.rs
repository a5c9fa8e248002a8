//! Measurements as CSV and JSON.

use std::io::{self, Write};

use osteon_structure::{AngleTable, Report};
use osteon_tracks::guarded;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::error::Error;

/// So that a closed pipe or a full disk is seen for what it is.
pub(crate) fn plain(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}

/// Writes a CSV row for each joint: its keys, then `frames,min,max,range,mean,std`.
///
/// # Errors
///
/// If `out` cannot be written.
pub fn write_ranges(angles: &AngleTable, out: impl Write) -> Result<(), Error> {
    let (mut table, keys) = (csv::Writer::from_writer(out), angles.keys().iter());
    let columns = ["frames", "min", "max", "range", "mean", "std"];
    table.write_record(keys.map(|key| key.name()).chain(columns)).map_err(plain)?;
    for series in angles.series() {
        let summary = series.range_of_motion();
        let numbers = summary.map(|it| [it.min, it.max, it.range(), it.mean].map(Some));
        let labels: Vec<_> = series.labels().map(guarded).collect();
        let (count, std) = summary.map_or((0, None), |summary| (summary.count, summary.std));
        table.serialize((labels, count, numbers.unwrap_or_default(), std)).map_err(plain)?;
    }
    Ok(table.flush()?)
}

/// Writes a CSV row for each finding, under a header that starts with `keys`, such as `individual`.
///
/// # Errors
///
/// If `out` cannot be written.
pub fn write_findings(report: &Report, keys: &[&str], out: impl Write) -> Result<(), Error> {
    let mut table = csv::Writer::from_writer(out);
    let columns = ["kind", "name", "first_frame", "last_frame", "start", "end", "value", "allowed"];
    table.write_record(keys.iter().chain(&columns)).map_err(plain)?;
    for found in &report.findings {
        let label = |key: &&str| found.labels.iter().find(|(own, _)| own == key);
        let labels: Vec<_> =
            keys.iter().map(|key| label(key).map(|(_, label)| guarded(label))).collect();
        let frames = [found.first_frame, found.last_frame];
        let numbers = [found.start, found.end, found.value, found.allowed];
        table
            .serialize((labels, found.kind, guarded(&found.name), frames, numbers))
            .map_err(plain)?;
    }
    Ok(table.flush()?)
}

/// A report as `passed`, `findings` and `segments`, with each label as a field of its own.
pub fn report_json(report: &Report) -> Value {
    let findings: Vec<_> = report.findings.iter().map(|row| flat(row, &row.labels)).collect();
    let segments: Vec<_> = report.lengths.iter().map(|row| flat(row, &row.labels)).collect();
    json!({ "passed": findings.is_empty(), "findings": findings, "segments": segments })
}

fn flat(row: &impl Serialize, labels: &[(String, String)]) -> Map<String, Value> {
    let mut fields = json!(row).as_object().cloned().unwrap_or_default();
    fields.remove("labels");
    if let Some(Value::Object(summary)) = fields.remove("summary") {
        fields.extend(summary);
    }
    fields.extend(labels.iter().map(|(key, label)| (key.clone(), label.as_str().into())));
    fields
}
