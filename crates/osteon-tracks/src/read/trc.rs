//! TRC marker files.

use osteon_structure::PointTable;

use super::facts::Facts;
use super::wide::Points;
use super::{ONLY_INDIVIDUAL, clock, renamed};
use crate::text::Sheet;
use crate::{Error, Format, Warning};

fn frame_column(row: &[String]) -> Option<usize> {
    row.iter()
        .position(|cell| !cell.is_empty())
        .filter(|&first| row[first].to_lowercase().starts_with("frame"))
}

/// The facts, the column of the frame numbers, and the markers' names.
fn header(sheet: &mut Sheet<'_>) -> Result<(Facts, usize, Vec<String>), Error> {
    let (mut facts, mut row) = (Facts::default(), sheet.heading("its header")?);
    if frame_column(&row).is_none() {
        facts = row.iter().zip(&sheet.heading("the values of its header")?).collect();
        row = sheet.heading("the markers' names")?;
    }
    let frame = frame_column(&row)
        .ok_or_else(|| sheet.error("expected `Frame#`, `Time` and the markers' names"))?;
    let cells = row.get(frame + 2..).unwrap_or_default();
    // Where each name has its two empty cells, an empty name is a marker too.
    let is_spaced =
        cells.iter().enumerate().all(|(column, cell)| column % 3 == 0 || cell.is_empty());
    let mut names: Vec<_> = cells
        .iter()
        .enumerate()
        .filter(|(column, cell)| if is_spaced { column % 3 == 0 } else { !cell.is_empty() })
        .map(|(_, cell)| cell.clone())
        .collect();
    let axes = sheet.heading("its first frame")?;
    if axes.iter().find(|cell| !cell.is_empty()).is_some_and(|first| first.starts_with(['X', 'x']))
    {
        let labelled = axes.iter().filter(|cell| !cell.is_empty()).count() / 3;
        // Some programs label more columns than they fill.
        let markers =
            facts.number("nummarkers").map_or(labelled, |declared| labelled.min(declared as usize));
        names.resize(names.len().max(markers), String::new());
    } else {
        sheet.put_back();
    }
    Ok((facts, frame, renamed(&names, &mut sheet.warnings)))
}

pub(super) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let (facts, frame, markers) = header(sheet)?;
    let (mut points, mut names) =
        (Points::default(), vec![String::new(); frame + 2 + 3 * markers.len()]);
    names[frame..frame + 2].clone_from_slice(&["Frame#".to_owned(), "Time".to_owned()]);
    for column in 0..3 * markers.len() {
        points
            .add(ONLY_INDIVIDUAL, &markers[column / 3], column % 3, frame + 2 + column)
            .map_err(|problem| sheet.error(problem))?;
    }
    let columns = points
        .columns(names, &[frame, frame + 1], false)
        .map_err(|problem| sheet.error(problem))?;
    let mut frames = Vec::new();
    let mut records = points.read(sheet, &columns, |sheet| {
        frames.push(sheet.values[frame]);
        if sheet.values[frame].is_nan() {
            sheet.required(&columns, frame + 1)
        } else {
            Ok(sheet.values[frame + 1])
        }
    })?;

    sheet.check_count("frames", facts.number("numframes"), frames.len())?;
    sheet.check_count("markers", facts.number("nummarkers"), markers.len())?;
    let declared = facts.number("datarate").filter(|&rate| rate > 0.0);
    let fps = settle_times(&mut records.times, &frames, declared, &mut sheet.warnings)?;
    let mut table = points.table(records)?;
    if let Some(fps) = fps {
        let first = frames.iter().copied().reduce(f64::min).filter(|first| !first.is_nan());
        table = table.with_clock(fps, first.map_or(1, |first| first as i64))?;
    }
    let unit = facts.unit("units");
    Ok((unit.into_iter().fold(table, PointTable::with_unit), Format::Trc))
}

/// Mends times that are absent or too rounded to tell apart, and gives the rate.
fn settle_times(
    times: &mut [f64],
    frames: &[f64],
    declared: Option<f64>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<f64>, Error> {
    let in_order = |values: &[f64]| {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        (sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|value| !value.is_nan()))
            .then_some(sorted)
    };
    match (in_order(times), in_order(frames), declared) {
        (Some(sorted), frames, Some(declared)) => {
            let span = |values: &[f64]| {
                values.last().zip(values.first()).map_or(0.0, |(last, first)| last - first)
            };
            // Rows may be absent, but the header's rate should count them as the frame numbers do.
            let counted =
                frames.map_or(sorted.len().saturating_sub(1) as f64, |frames| span(&frames));
            let agrees = (span(&sorted) * declared - counted).abs() <= 0.5 + 0.01 * counted;
            let found = clock::rate(&sorted)
                .filter(|found| !agrees && (found / declared - 1.0).abs() > 0.01);
            warnings.extend(found.map(|found| Warning::Rate { declared, found }));
            Ok(found.or(Some(declared)))
        }
        (Some(sorted), _, None) => Ok(clock::rate(&sorted)),
        (None, Some(sorted), Some(declared)) => {
            let start = times
                .iter()
                .copied()
                .reduce(f64::min)
                .filter(|start| !start.is_nan())
                .unwrap_or(0.0);
            times
                .iter_mut()
                .zip(frames)
                .for_each(|(time, frame)| *time = start + (frame - sorted[0]) / declared);
            warnings.push(Warning::TimesFromFrames);
            Ok(Some(declared))
        }
        _ => Err(Error::invalid(
            "some rows have the same time or none, and the frame numbers and `DataRate` do not tell them apart; remove the repeated rows",
        )),
    }
}
