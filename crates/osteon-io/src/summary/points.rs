//! What there is to say about tracked points.

use std::collections::HashMap;
use std::fmt;

use osteon_skeleton::find_pairs;
use osteon_structure::{PointTable, listed};
use serde::Serialize;

use super::{column_width, printable, rounded};

/// The facts of tracked points. A row is one point in one frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PointSummary {
    /// The [format](crate::Recording::format).
    pub format: &'static str,
    /// The individuals' names.
    pub individuals: Vec<String>,
    /// The points' names.
    pub keypoints: Vec<String>,
    /// 2 or 3.
    pub dimensions: usize,
    /// The distinct times.
    pub frames: usize,
    /// The file's own number for the first.
    pub first_frame: i64,
    /// And for the last.
    pub last_frame: i64,
    /// The rate, if the file states one.
    pub fps: Option<f64>,
    /// The unit of length, if it states one.
    pub unit: Option<String>,
    /// Whether points have a confidence.
    pub confidence: bool,
    /// All rows.
    pub rows: usize,
    /// The rows with no position.
    pub missing: usize,
    /// The rows of each point.
    pub rows_by_keypoint: Vec<usize>,
    /// The rows of each point with no position.
    pub missing_by_keypoint: Vec<usize>,
    /// `[left, right]` indices of points.
    pub lr_pairs: Vec<[usize; 2]>,
}

impl PointSummary {
    pub(super) fn new(format: &'static str, table: &PointTable) -> Self {
        let (times, key) = (table.times(), table.point_key());
        let mut counts = HashMap::<_, [usize; 2]>::new();
        for series in table.series() {
            let [rows, missing] = counts.entry(series.label(key.name())).or_default();
            (*rows, *missing) = (*rows + series.times().len(), *missing + series.missing_count());
        }
        let [rows_by_keypoint, missing_by_keypoint] = [0, 1].map(|which| {
            let count = |name: &String| counts.get(&Some(name.as_str())).map_or(0, |it| it[which]);
            key.levels().iter().map(count).collect::<Vec<_>>()
        });
        let [first_frame, last_frame] =
            [times.first(), times.last()].map(|time| time.map_or(0, |&time| table.frame_at(time)));
        Self {
            format,
            individuals: table.key("individual").map_or(Vec::new(), |key| key.levels().to_vec()),
            keypoints: key.levels().to_vec(),
            dimensions: table.dimensions(),
            frames: times.len(),
            first_frame,
            last_frame,
            fps: table.fps(),
            unit: table.unit().map(str::to_owned),
            confidence: table.has_confidence(),
            rows: table.row_count(),
            missing: missing_by_keypoint.iter().sum(),
            rows_by_keypoint,
            missing_by_keypoint,
            lr_pairs: find_pairs(key.levels()).iter().map(|pair| [pair.left, pair.right]).collect(),
        }
    }
}

impl fmt::Display for PointSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, dimensions, frames, first_frame, last_frame, keypoints, .. } = self;
        let unit = self.unit.as_ref().map(|unit| format!(" in {}", printable(unit)));
        let confidence = if self.confidence { ", with confidence" } else { "" };
        writeln!(
            f,
            "format       {format}, {dimensions}D{}{confidence}",
            unit.unwrap_or_default()
        )?;
        writeln!(f, "individuals  {}", printable(&listed(&self.individuals).replace('`', "")))?;
        writeln!(f, "keypoints    {} ({} left/right pairs)", keypoints.len(), self.lr_pairs.len())?;
        let rate = self.fps.map(|fps| format!("at {} fps", rounded(fps)));
        let rate = rate.as_deref().unwrap_or("with no frame rate");
        writeln!(f, "frames       {frames} ({first_frame} to {last_frame}) {rate}")?;
        writeln!(f, "missing      {} of {}\n", self.missing, self.rows)?;
        let width = column_width(keypoints);
        for (index, name) in keypoints.iter().enumerate() {
            let (missing, rows) = (self.missing_by_keypoint[index], self.rows_by_keypoint[index]);
            let gaps = (missing > 0).then(|| format!("{missing} of {rows} missing"));
            let line =
                format!("{index:>3}  {:width$}  {}", printable(name), gaps.unwrap_or_default());
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
