//! Ranges of motion, findings and gait reports, as sheets and as JSON.

use osteon_gait::Gait;
use osteon_structure::{AngleTable, Report, Summary};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::sheet::{Column, Sheet};

/// Every key that the rows' labels have, in order.
fn keys<'a>(rows: impl Iterator<Item = &'a Vec<(String, String)>>) -> Vec<&'a str> {
    let mut keys = Vec::new();
    for (key, _) in rows.flatten() {
        if !keys.contains(&key.as_str()) {
            keys.push(key);
        }
    }
    if keys.is_empty() { vec!["individual"] } else { keys }
}

/// A sheet that starts with whose each row is, and the rows themselves.
fn by_walker<T>(gaits: &[Gait], rows: impl Fn(&Gait) -> Vec<T>) -> (Sheet, Vec<T>) {
    let all = gaits.iter().flat_map(|gait| rows(gait).into_iter().map(|row| (&gait.labels, row)));
    let (labels, rows): (Vec<_>, Vec<_>) = all.unzip();
    (Sheet::keyed(keys(labels.iter().copied()), labels.iter().copied()), rows)
}

impl Sheet {
    /// A row for each joint: its keys, then `frames,min,max,range,mean,std`.
    pub fn of_ranges(angles: &AngleTable) -> Self {
        let sheet = angles.keys().iter().fold(Self::default(), |sheet, key| {
            sheet.with(
                key.name(),
                Column::text(angles.series().filter_map(|it| it.label(key.name()))),
            )
        });
        let ranges: Vec<_> = angles.series().map(|series| series.range_of_motion()).collect();
        let each = |figure: fn(&Summary) -> f64| {
            ranges.iter().map(move |it| it.as_ref().map_or(f64::NAN, figure))
        };
        sheet
            .whole("frames", ranges.iter().map(|it| it.map_or(0, |it| it.count) as f64))
            .numbers("min", each(|it| it.min))
            .numbers("max", each(|it| it.max))
            .numbers("range", each(Summary::range))
            .numbers("mean", each(|it| it.mean))
            .numbers("std", each(|it| it.std.unwrap_or(f64::NAN)))
    }

    /// A row for each finding: its keys, then
    /// `kind,name,first_frame,last_frame,start,end,value,allowed`.
    pub fn of_findings(report: &Report) -> Self {
        let (found, lengths) = (report.findings.iter(), report.lengths.iter());
        let labels = found.clone().map(|it| &it.labels);
        Self::keyed(keys(labels.clone().chain(lengths.map(|it| &it.labels))), labels)
            .with("kind", Column::text(found.clone().map(|it| it.kind.name())))
            .with("name", Column::text(found.clone().map(|it| &it.name)))
            .whole("first_frame", found.clone().map(|it| it.first_frame as f64))
            .whole("last_frame", found.clone().map(|it| it.last_frame as f64))
            .numbers("start", found.clone().map(|it| it.start))
            .numbers("end", found.clone().map(|it| it.end))
            .numbers("value", found.clone().map(|it| it.value))
            .numbers("allowed", found.map(|it| it.allowed))
    }

    /// A row for each strike and off: its keys, then `side,event,time`.
    pub fn of_events(gaits: &[Gait]) -> Self {
        let (sheet, events) = by_walker(gaits, |gait| gait.events.clone());
        sheet
            .with("side", Column::text(events.iter().map(|it| it.side.name())))
            .with("event", Column::text(events.iter().map(|it| it.kind.name())))
            .numbers("time", events.iter().map(|it| it.time))
    }

    /// A row for each [parameter](Gait::parameters): its keys, then
    /// `side,parameter,mean,std,strides,unit`. The side is `left`, `right` or `both`.
    pub fn of_parameters(gaits: &[Gait]) -> Self {
        let (sheet, rows) = by_walker(gaits, Gait::parameters);
        sheet
            .with(
                "side",
                Column::text(rows.iter().map(|it| it.side.map_or("both", |side| side.name()))),
            )
            .with("parameter", Column::text(rows.iter().map(|it| it.name)))
            .numbers("mean", rows.iter().map(|it| it.mean))
            .numbers("std", rows.iter().map(|it| it.std.unwrap_or(f64::NAN)))
            .whole("strides", rows.iter().map(|it| it.strides as f64))
            .with("unit", Column::text(rows.iter().map(|it| it.unit)))
    }

    /// A row for each percent of each joint's [cycle](Gait::cycles): its keys, then
    /// `side,joint,percent,mean,std,strides,unit`.
    pub fn of_cycles(gaits: &[Gait], angles: &AngleTable) -> Self {
        let (sheet, rows) = by_walker(gaits, |gait| {
            let rows = gait.cycles(angles).into_iter().flat_map(|cycle| {
                let (side, joint) = (cycle.side, cycle.joint);
                cycle
                    .angles
                    .into_iter()
                    .zip(0u8..)
                    .map(move |(at, percent)| (side, joint.clone(), percent, at))
            });
            rows.collect()
        });
        sheet
            .with("side", Column::text(rows.iter().map(|it| it.0.name())))
            .with("joint", Column::text(rows.iter().map(|it| &it.1)))
            .whole("percent", rows.iter().map(|it| it.2.into()))
            .numbers("mean", rows.iter().map(|it| it.3.map_or(f64::NAN, |at| at.mean)))
            .numbers("std", rows.iter().map(|it| it.3.and_then(|at| at.std).unwrap_or(f64::NAN)))
            .whole("strides", rows.iter().map(|it| it.3.map_or(0, |at| at.count) as f64))
            .with("unit", Column::Text(vec![angles.angle_unit().name().into(); rows.len()]))
    }
}

/// One report of several, with each one's name as the label `trial`. `None` if there are none.
pub fn stack_reports(trials: impl IntoIterator<Item = (String, Report)>) -> Option<Report> {
    let labelled = trials.into_iter().map(|(trial, mut report)| {
        let findings = report.findings.iter_mut().map(|it| &mut it.labels);
        for labels in findings.chain(report.lengths.iter_mut().map(|it| &mut it.labels)) {
            let inner =
                labels.iter().position(|(key, _)| key == "trial").map(|at| labels.remove(at).1);
            let name = inner.map_or(trial.clone(), |inner| format!("{trial}/{inner}"));
            labels.insert(0, ("trial".to_owned(), name));
        }
        report
    });
    labelled.reduce(|mut all, report| {
        all.findings.extend(report.findings);
        all.lengths.extend(report.lengths);
        all
    })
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
