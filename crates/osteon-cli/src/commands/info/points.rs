//! What there is to say about tracked points.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};
use osteon::prelude::*;
use osteon::skeleton::find_pairs;
use osteon::structure::listed;
use serde::Serialize;

use super::Args;
use crate::output;
use crate::report::{self, printable};

#[derive(Serialize)]
struct Info<'a> {
    format: &'static str,
    individuals: &'a [String],
    keypoints: &'a [String],
    dimensions: usize,
    frames: usize,
    first_frame: i64,
    last_frame: i64,
    fps: Option<f64>,
    unit: Option<&'a str>,
    confidence: bool,
    rows: usize,
    missing: usize,
    rows_by_keypoint: Vec<usize>,
    missing_by_keypoint: Vec<usize>,
    lr_pairs: Vec<[usize; 2]>,
    warnings: Vec<String>,
}

pub fn describe(args: &Args, Tracks { mut table, format, warnings, .. }: Tracks) -> Result<()> {
    if let Some(individual) = &args.input.reading.individual {
        table = table.select("individual", &[individual]).with_context(|| args.input.label())?;
    }
    let (times, keypoints, mut counts) =
        (table.times(), table.point_key().levels(), HashMap::<_, [usize; 2]>::new());
    for series in table.series() {
        let [rows, missing] =
            counts.entry(series.label("keypoint").unwrap_or_default()).or_default();
        (*rows, *missing) = (*rows + series.times().len(), *missing + series.missing_count());
    }
    let [rows_by_keypoint, missing_by_keypoint] = [0, 1]
        .map(|which| keypoints.iter().map(|name| counts[name.as_str()][which]).collect::<Vec<_>>());
    let [first_frame, last_frame] =
        [times.first(), times.last()].map(|time| time.map_or(0, |&time| table.frame_at(time)));
    let info = Info {
        format: format.name(),
        individuals: table.key("individual").map_or(&[], |key| key.levels()),
        keypoints,
        dimensions: table.dimensions(),
        frames: times.len(),
        first_frame,
        last_frame,
        fps: table.fps(),
        unit: table.unit(),
        confidence: table.has_confidence(),
        rows: table.row_count(),
        missing: missing_by_keypoint.iter().sum(),
        rows_by_keypoint,
        missing_by_keypoint,
        lr_pairs: find_pairs(keypoints).iter().map(|pair| [pair.left, pair.right]).collect(),
        warnings: warnings.iter().map(ToString::to_string).collect(),
    };
    if args.json {
        return output::print(|out| Ok(writeln!(out, "{}", serde_json::to_string(&info)?)?));
    }
    report::warnings(&args.input.file, warnings);
    output::print(|out| summarise(&info, out))
}

fn summarise(info: &Info<'_>, out: &mut dyn Write) -> Result<()> {
    let unit = info.unit.map(|unit| format!(" in {}", printable(unit))).unwrap_or_default();
    writeln!(
        out,
        "format       {}, {}D{unit}{}",
        info.format,
        info.dimensions,
        if info.confidence { ", with confidence" } else { "" }
    )?;
    writeln!(out, "individuals  {}", printable(&listed(info.individuals).replace('`', "")))?;
    writeln!(
        out,
        "keypoints    {} ({} left/right pairs)",
        info.keypoints.len(),
        info.lr_pairs.len()
    )?;
    let rate = info.fps.map_or("with no frame rate".to_owned(), |fps| {
        format!("at {} fps", (fps * 1e3).round() / 1e3)
    });
    writeln!(
        out,
        "frames       {} ({} to {}) {rate}",
        info.frames, info.first_frame, info.last_frame
    )?;
    writeln!(out, "missing      {} of {}\n", info.missing, info.rows)?;
    let width = info.keypoints.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(60);
    for (index, name) in info.keypoints.iter().enumerate() {
        let (missing, rows) = (info.missing_by_keypoint[index], info.rows_by_keypoint[index]);
        let gaps = if missing > 0 { format!("{missing} of {rows} missing") } else { String::new() };
        writeln!(out, "{}", format!("{index:>3}  {:width$}  {gaps}", printable(name)).trim_end())?;
    }
    Ok(())
}
