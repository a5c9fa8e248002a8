//! Building and comparing tables of tracked points.

use std::collections::BTreeMap;

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::structure::Table;

/// Each row's numbers, then any confidence, by its labels and time.
pub fn rows<K>(table: &Table<K>) -> BTreeMap<(Vec<String>, u64), Vec<f64>> {
    let mut rows = BTreeMap::new();
    for series in table.series() {
        for (row, time) in series.times().iter().enumerate() {
            let numbers = series.columns().chain(series.confidence()).map(|column| column[row]);
            rows.insert(
                (series.labels().map(String::from).collect(), time.to_bits()),
                numbers.collect(),
            );
        }
    }
    rows
}

/// Whether the numbers are within `tolerance`, with a gap matching only a gap.
pub fn close(a: &[f64], b: &[f64], tolerance: f64) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance || (a.is_nan() && b.is_nan()))
}

pub fn same_rows<K>(a: &Table<K>, b: &Table<K>, tolerance: f64) -> bool {
    let (a, b) = (rows(a), rows(b));
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| close(a, b, tolerance))
}

/// The table with each position changed, given its keypoint and frame.
pub fn moved(
    table: &PointTable,
    change: impl Fn(&str, i64, Vector3<f64>) -> Vector3<f64>,
) -> PointTable {
    let mut moved = table.clone();
    for (mut series, old) in moved.series_mut().zip(table.series()) {
        for (row, &time) in old.times().iter().enumerate() {
            let Some(position) = old.position(row) else { continue };
            let position = change(old.label("keypoint").unwrap(), table.frame_at(time), position);
            series
                .columns_mut()
                .zip(position.iter())
                .for_each(|(column, value)| column[row] = *value);
        }
    }
    moved
}

/// The first individual's point in one frame.
pub fn position(table: &PointTable, point: &str, frame: i64) -> Vector3<f64> {
    let series = table.series().find(|series| series.label("keypoint") == Some(point)).unwrap();
    series
        .position(series.times().iter().position(|&time| table.frame_at(time) == frame).unwrap())
        .unwrap()
}

/// One point at these frames, with x as given and y its negative.
pub fn path(samples: impl IntoIterator<Item = (usize, f64)>) -> PointTable {
    let mut table = PointTable::builder(["keypoint"]);
    for (frame, x) in samples {
        table.push(&["p"], frame as f64, &[x, -x], None).unwrap();
    }
    table.build().unwrap()
}
