//! The exports of marker systems.

pub(super) mod motive;
pub(super) mod qualisys;
pub(super) mod vicon;

use osteon_structure::PointTable;

use super::wide::{Points, Records};
use super::{ONLY_INDIVIDUAL, renamed};
use crate::Error;
use crate::text::{Columns, Sheet};

/// A point's name, and the axis and column of each of its coordinates.
type Marker = (String, Vec<(usize, usize)>);

/// Gives a coordinate to the last marker or, if that has this axis or another name, to a new one.
fn add_coordinate(markers: &mut Vec<Marker>, name: &str, axis: usize, column: usize) {
    match markers.last_mut() {
        Some((own, columns)) if own == name && columns.iter().all(|(own, _)| *own != axis) => {
            columns.push((axis, column));
        }
        _ => markers.push((name.to_owned(), vec![(axis, column)])),
    }
}

/// The markers as points, and what to read of each row. If `has_subjects`, what stands before a
/// colon in a name is the individual.
fn points(
    sheet: &mut Sheet<'_>,
    markers: &[Marker],
    has_subjects: bool,
    headings: Vec<String>,
    index: &[usize],
) -> Result<(Points, Columns), Error> {
    let names: Vec<_> = markers.iter().map(|(name, _)| name.clone()).collect();
    let mut points = Points::default();
    for (name, (_, columns)) in renamed(&names, &mut sheet.warnings).iter().zip(markers) {
        let parts = name
            .split_once(':')
            .filter(|(subject, point)| has_subjects && !subject.is_empty() && !point.is_empty());
        let (individual, name) = parts.unwrap_or((ONLY_INDIVIDUAL, name));
        for &(axis, column) in columns {
            points.add(individual, name, axis, column).map_err(|problem| sheet.error(problem))?;
        }
    }
    let columns = points.columns(headings, index, false).map_err(|it| sheet.error(it))?;
    Ok((points, columns))
}

/// The table, whose earliest row is that of `first_frame`.
fn table(
    points: &Points,
    records: Records,
    (fps, first_frame): (f64, f64),
    unit: Option<String>,
) -> Result<PointTable, Error> {
    let table = points.table(records)?.with_clock(fps, first_frame as i64)?;
    Ok(unit.into_iter().fold(table, PointTable::with_unit))
}

fn rate(stated: Option<f64>, what: &str) -> Result<f64, Error> {
    stated
        .filter(|&fps| fps > 0.0)
        .ok_or_else(|| Error::invalid(format!("its header has no {what} above 0")))
}
