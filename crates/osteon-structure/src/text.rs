//! Numbers and columns for people to read.

use std::fmt;
use std::ops::Range;

/// About four significant digits, or `NA`.
pub(crate) fn short(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "NA".to_owned(),
        0.0 => "0".to_owned(),
        size @ 1e-3..1e7 => {
            let text = format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize);
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            } else {
                text
            }
        }
        _ => format!("{value:.2e}"),
    }
}

/// Lines of aligned cells, with no line end after the last. Those in `numeric` go to the right.
pub(crate) fn columns(
    f: &mut fmt::Formatter<'_>,
    rows: &[Vec<String>],
    numeric: Range<usize>,
) -> fmt::Result {
    // One long name should not push every row off the screen.
    const WIDEST: usize = 40;
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST)
    };
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for (index, row) in rows.iter().enumerate() {
        let cell = |(column, (cell, &width)): (usize, (&String, &usize))| {
            let cell = cell.replace(char::is_control, " ");
            if numeric.contains(&column) {
                format!("{cell:>width$}")
            } else {
                format!("{cell:width$}")
            }
        };
        let line = row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ");
        write!(f, "{}{}", if index == 0 { "" } else { "\n" }, line.trim_end())?;
    }
    Ok(())
}
