//! Bulk numbers as the page reads them: little-endian `f32` in base64, which keeps NaN.

use base64::prelude::*;
use serde::Serializer;

use super::Point;

pub fn numbers<'a, S: Serializer>(
    values: impl IntoIterator<Item = &'a f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let bytes: Vec<_> =
        values.into_iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

pub fn points<S: Serializer>(points: &[Point], serializer: S) -> Result<S::Ok, S::Error> {
    numbers(points.iter().flatten(), serializer)
}

/// One point, as a plain array.
pub fn point<S: Serializer>(point: &Point, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(point)
}
