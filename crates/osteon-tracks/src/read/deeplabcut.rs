//! DeepLabCut's CSV, which Lightning Pose writes too.

use std::collections::{HashMap, HashSet};

use osteon_structure::PointTable;

use super::ONLY_INDIVIDUAL;
use super::wide::{Points, role};
use crate::text::{Numbers, Sheet};
use crate::{Error, Format, Warning};

const ROWS: [&str; 4] = ["scorer", "individuals", "bodyparts", "coords"];

/// The header's rows by their names, and the column that holds the names.
fn header(sheet: &mut Sheet<'_>) -> Result<(HashMap<String, Vec<String>>, usize), Error> {
    let (mut rows, mut column) = (HashMap::new(), 0);
    while !rows.contains_key("coords") {
        let mut row = sheet.heading("the `coords` row of its header")?;
        let named =
            row.iter().position(|cell| ROWS.iter().any(|name| cell.eq_ignore_ascii_case(name)));
        column = named.unwrap_or(0);
        if named.is_none()
            || rows.insert(std::mem::take(&mut row[column]).to_lowercase(), row).is_some()
        {
            return Err(sheet.error("expected the next of the header's rows: `scorer`, perhaps `individuals`, `bodyparts` and `coords`"));
        }
    }
    Ok((rows, column))
}

/// The number that ends an image's name, as in `img012.png`.
pub(super) fn image_number(name: &str) -> Option<f64> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem[stem.trim_end_matches(|character: char| character.is_ascii_digit()).len()..]
        .parse::<u32>()
        .ok()
        .map(f64::from)
}

/// Numbers the rows from 0, unless each has an image's number of its own.
pub(super) fn number_rows_if_needed(frames: &mut [f64], warnings: &mut Vec<Warning>) {
    let mut seen = HashSet::new();
    if !frames.iter().all(|frame| !frame.is_nan() && seen.insert(frame.to_bits())) {
        frames.iter_mut().enumerate().for_each(|(row, frame)| *frame = row as f64);
        warnings.push(Warning::RowsNumbered);
    }
}

pub(super) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let (rows, named) = header(sheet)?;
    let (coords, bodyparts) = (
        &rows["coords"],
        rows.get("bodyparts").ok_or_else(|| sheet.error("the header has no `bodyparts` row"))?,
    );
    let first = coords
        .iter()
        .position(|coord| role(coord).is_some())
        .ok_or_else(|| sheet.error("the `coords` row has no `x` or `y`"))?;
    let (mut points, mut individual, mut name) = (Points::default(), ONLY_INDIVIDUAL, "");
    for (column, coord) in coords.iter().enumerate().skip(first) {
        // A spreadsheet leaves merged cells empty after the first.
        let stated = |row: &'_ Vec<String>| row.get(column).is_some_and(|cell| !cell.is_empty());
        individual = rows
            .get("individuals")
            .filter(|row| stated(row))
            .map_or(individual, |row| &row[column]);
        name = if stated(bodyparts) { &bodyparts[column] } else { name };
        if let Some(role) = role(coord) {
            points.add(individual, name, role, column).map_err(|problem| sheet.error(problem))?;
        }
    }
    let (header_line, index) = (sheet.line(), named.max(first.saturating_sub(1)));
    let mut names = vec![String::new(); rows.values().map(Vec::len).max().unwrap_or(0)];
    "frame".clone_into(&mut names[index]);

    // pandas adds a row for the index's name, if it has one.
    let is_index_name = |sheet: &Sheet<'_>| {
        sheet.cells.labels().len() <= first
            && !sheet
                .cells
                .label(index)
                .contains(|character: char| character.is_numeric() || character == '.')
    };
    let has_rows = sheet.next_row()? && (!is_index_name(sheet) || sheet.next_row()?);
    let by_image = has_rows
        && Numbers::default().read(sheet.cells.get(index)).is_err()
        && sheet.cells.label(index).contains(char::is_alphabetic);
    if has_rows {
        sheet.put_back();
    }
    let numeric_index = if by_image { &[][..] } else { &[index] };
    let columns = points
        .columns(names, numeric_index, by_image)
        .map_err(|problem| Error::line(header_line, problem))?;
    let mut records = points.read(sheet, &columns, |sheet| match by_image {
        true => Ok(image_number(sheet.cells.label(index)).unwrap_or(f64::NAN)),
        false => sheet.frame(&columns, index),
    })?;
    if by_image {
        number_rows_if_needed(&mut records.times, &mut sheet.warnings);
    }
    let is_lightning = rows
        .get("scorer")
        .and_then(|row| row.get(first))
        .is_some_and(|scorer| scorer.to_lowercase().ends_with("_tracker"));
    Ok((
        points.table(records)?,
        if is_lightning { Format::LightningPose } else { Format::DeepLabCut },
    ))
}
