//! OptiTrack Motive's CSV export.

use std::collections::HashSet;

use osteon_structure::PointTable;

use super::{add_coordinate, points, rate, table};
use crate::read::facts::Facts;
use crate::read::wide::axis;
use crate::text::Sheet;
use crate::{Error, Format};

/// Type, name, ID, parent and what the column measures, with room for what later versions add.
const MOST_HEADER_ROWS: usize = 8;

pub(in crate::read) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let first = sheet.heading("its header")?;
    let first = &first[first.iter().take_while(|cell| cell.is_empty()).count()..];
    let facts: Facts = first.as_chunks().0.iter().map(|[key, value]| (key, value)).collect();
    let mut rows = Vec::new();
    let (headings, frame) = loop {
        let row = sheet.heading("its `Frame` row")?;
        let frame = row.iter().take(2).position(|cell| cell.eq_ignore_ascii_case("frame"));
        match frame {
            Some(frame) if rows.len() >= 3 && row.len() > frame + 2 => break (row, frame),
            None if rows.len() < MOST_HEADER_ROWS => rows.push(row),
            _ => return Err(sheet.error("expected rows of types, names and `Position`, and then `Frame` and `Time`; export it with its header")),
        }
    };
    // A spreadsheet leaves merged cells empty after the first.
    let filled = |row: &'_ [String]| -> Vec<usize> {
        let last_stated = |last: &mut usize, column: usize| {
            *last = row.get(column).filter(|cell| !cell.is_empty()).map_or(*last, |_| column);
            Some(*last)
        };
        (0..headings.len()).scan(0, last_stated).collect()
    };
    let [kinds, names, measures] = [0, 1, rows.len() - 1]
        .map(|row| filled(&rows[row]).into_iter().map(|at| &*rows[row][at]).collect::<Vec<_>>());
    let positions = headings.iter().enumerate().filter_map(|(column, heading)| {
        axis(heading)
            .filter(|_| measures[column].eq_ignore_ascii_case("position"))
            .zip(Some(column))
    });
    let positions: Vec<_> = positions.collect();
    for &(_, column) in &positions {
        crate::text::check_name(names[column]).map_err(|problem| sheet.error(problem))?;
    }
    let is = |column: usize, kind: &str| kinds[column].eq_ignore_ascii_case(kind);
    if facts.text("coordinate space").is_some_and(|space| space.eq_ignore_ascii_case("local"))
        && positions.iter().any(|&(_, column)| is(column, "bone"))
    {
        return Err(Error::invalid(
            "its bones' positions are relative to their parents; export it with global coordinates",
        ));
    }
    let seen = positions.iter().filter(|&&(_, column)| is(column, "marker"));
    let seen: HashSet<_> = seen.map(|&(_, column)| names[column]).collect();
    let mut markers = Vec::new();
    for &(axis, column) in &positions {
        // Where a body's model puts a marker may have the name of the marker that was seen.
        let is_twin = !is(column, "marker") && seen.contains(names[column]);
        let name = format!("{}{}", names[column], if is_twin { "_solved" } else { "" });
        add_coordinate(&mut markers, &name, axis, column);
    }

    let stated = facts.number("export frame rate").or(facts.number("capture frame rate"));
    let fps = rate(stated, "`Export Frame Rate`")?;
    let (points, columns) = points(sheet, &markers, true, headings.clone(), &[frame, frame + 1])?;
    let mut first = f64::NAN;
    let records = points.read(sheet, &columns, |sheet| {
        first = first.min(sheet.frame(&columns, frame)?);
        sheet.required(&columns, frame + 1)
    })?;
    sheet.check_count("frames", facts.number("total exported frames"), records.times.len())?;
    Ok((table(&points, records, (fps, first), facts.unit("length units"))?, Format::Motive))
}
