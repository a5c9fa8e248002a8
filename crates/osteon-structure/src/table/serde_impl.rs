//! A point table for serde, with missing values as `None`, since JSON has no NaN.

use std::collections::HashMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Attachment, PointTable};
use crate::Error;
use crate::error::check_value;

type Column = Vec<Option<f64>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawKey {
    name: String,
    context: bool,
    levels: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawSeries {
    labels: Vec<String>,
    times: Vec<f64>,
    coordinates: Vec<Column>,
    confidence: Option<Column>,
    /// The times of the rows that were filled in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    filled: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTable {
    keys: Vec<RawKey>,
    dimensions: usize,
    fps: Option<f64>,
    frame_at_zero: f64,
    unit: Option<String>,
    structures: Vec<Attachment>,
    series: Vec<RawSeries>,
}

impl Serialize for PointTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let column = |values: &[f64]| {
            values.iter().map(|value| (!value.is_nan()).then_some(*value)).collect()
        };
        let series = self.series().map(|series| RawSeries {
            labels: series.labels().map(str::to_owned).collect(),
            times: series.times().to_vec(),
            coordinates: series.columns().map(column).collect(),
            confidence: series.confidence().map(column),
            filled: (0..series.times().len())
                .filter(|&row| series.is_filled(row))
                .map(|row| series.times()[row])
                .collect(),
        });
        let header = self.header.clone();
        RawTable {
            keys: header
                .keys
                .into_iter()
                .map(|key| RawKey { name: key.name, context: key.context, levels: key.levels })
                .collect(),
            dimensions: header.dimensions,
            fps: header.fps,
            frame_at_zero: header.frame_at_zero,
            unit: header.unit,
            structures: header.structures,
            series: series.collect(),
        }
        .serialize(serializer)
    }
}

impl RawTable {
    fn build(self) -> Result<PointTable, Error> {
        let mut builder = PointTable::builder(self.keys.iter().map(|key| &key.name));
        builder.dimensions(self.dimensions)?;
        for key in &self.keys {
            builder.levels(&key.name, &key.levels)?;
            if key.context {
                builder.context(&key.name)?;
            }
        }
        let column =
            |values: Column| values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
        let mut marks = HashMap::new();
        for RawSeries { labels, times, coordinates, confidence, filled } in self.series {
            marks.extend((!filled.is_empty()).then(|| (labels.clone(), filled)));
            let labels: Vec<_> = labels.iter().map(String::as_str).collect();
            builder.push_series(
                &labels,
                times,
                coordinates.into_iter().map(column).collect(),
                confidence.map(column),
            )?;
        }
        let mut table = builder.build()?;
        for series in &mut table.data {
            let keys = table.header.keys.iter().zip(&series.levels);
            let labels: Vec<_> = keys.map(|(key, &level)| key.levels[level].clone()).collect();
            if let Some(filled) = marks.get(&labels) {
                let is_filled =
                    |time: &f64| filled.binary_search_by(|own| own.total_cmp(time)).is_ok();
                series.filled = series.times.iter().map(is_filled).collect();
            }
        }
        if let Some(fps) = self.fps {
            table = table.with_clock(fps, 0)?;
        }
        check_value(
            "the frame at time 0",
            self.frame_at_zero,
            self.frame_at_zero.is_finite(),
            "a finite number",
        )?;
        (table.header.unit, table.header.frame_at_zero) = (self.unit, self.frame_at_zero);
        for Attachment { name, variable, structure } in self.structures {
            table.attach_to(std::sync::Arc::unwrap_or_clone(structure), &variable, &name)?;
        }
        Ok(table)
    }
}

impl<'de> Deserialize<'de> for PointTable {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        RawTable::deserialize(from)?.build().map_err(D::Error::custom)
    }
}
