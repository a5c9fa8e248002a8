//! Long CSV.

use std::io::{self, BufWriter, Write};

use osteon_structure::Table;

use super::write_number;
use crate::{Error, guarded};

/// Names as the cells that start a row, with the comma after the last.
fn leading_cells<'a>(names: impl Iterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(names.map(|name| guarded(name).into_owned()).chain([String::new()]))?;
    let mut cells = row.into_inner().map_err(csv::IntoInnerError::into_error)?;
    cells.pop();
    Ok(cells)
}

/// Writes points, segments or angles with a row for each time of each series: the keys, `time`, the
/// numeric columns, any `confidence`, and `unit` if there are lengths of a known one. Missing values are empty. It needs no buffering.
///
/// A name that a spreadsheet would run as a formula gets an apostrophe before it, which
/// [reading](crate::Tracks) removes.
///
/// # Invariants
///
/// - `long_csv_reads_back_exactly`: whatever the names, every label, time, number and gap of a
///   point table comes back to the bit, with the unit, and no cell of text starts like a formula. Only a
///   point at all 0 or all -1 with no confidence above 0 becomes a gap, as trackers mean it.
///
/// # Errors
///
/// If a value is infinite, or `out` cannot be written.
pub fn write_csv<K>(table: &Table<K>, out: impl Write) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let numbers: Vec<_> = table
        .column_names()
        .iter()
        .copied()
        .chain(table.has_confidence().then_some("confidence"))
        .collect();
    out.write_all(&leading_cells(table.keys().iter().map(|key| key.name()))?)?;
    let has_lengths = numbers.iter().any(|name| matches!(*name, "x" | "length" | "speed"));
    let unit = table.unit().filter(|unit| has_lengths && !unit.is_empty());
    let filled = if table.has_filled_rows() { ",filled" } else { "" };
    writeln!(out, "time,{}{filled}{}", numbers.join(","), unit.map_or("", |_| ",unit"))?;
    let mut line_end = leading_cells(std::iter::once("").chain(unit))?;
    line_end.pop();
    line_end.push(b'\n');
    for series in table.series() {
        let (labels, columns) = (
            leading_cells(series.labels())?,
            series.columns().chain(series.confidence()).collect::<Vec<_>>(),
        );
        for (row, &time) in series.times().iter().enumerate() {
            out.write_all(&labels)?;
            match time as i64 {
                frame if table.fps().is_none() && frame as f64 == time => write!(out, "{frame}")?,
                _ => write_number(&mut out, time, "")?,
            }
            for column in &columns {
                out.write_all(b",")?;
                write_number(&mut out, column[row], "")?;
            }
            if !filled.is_empty() {
                out.write_all(if series.is_filled(row) { b",1" } else { b",0" })?;
            }
            out.write_all(&line_end)?;
        }
    }
    Ok(out.flush()?)
}
