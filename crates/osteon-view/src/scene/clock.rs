//! Which of a file's frames are a panel's rows.

use std::ops::Range;

use osteon_io::structure::PointTable;
use serde::Serialize;

/// More rows than this could not be told apart on a timeline.
const MOST_ROWS: usize = 50_000;
/// A time belongs to a frame that is within this many steps, since times may have been rounded.
const SLACK: f64 = 0.6;

/// The index of the nearest of `times`, which are in order and not empty.
pub fn nearest(times: &[f64], time: f64) -> usize {
    let after = times.partition_point(|&own| own < time).min(times.len() - 1);
    after - usize::from(after > 0 && time - times[after - 1] < times[after] - time)
}

#[derive(Serialize)]
pub struct Clock {
    /// The file's own time at row 0.
    pub origin: f64,
    /// The seconds from row 0 to each row.
    pub times: Vec<f64>,
    /// The file's own number for each row.
    pub frames: Vec<i64>,
    /// The seconds from one of the file's frames to the next.
    pub step: f64,
    /// One frame in this many is a row, besides those that were asked for.
    #[serde(skip)]
    pub stride: usize,
}

impl Clock {
    /// A row for every frame. In a long file, a run of absent frames gets only its first and last.
    pub fn new(table: &PointTable) -> Self {
        let (recorded, step) = (table.times(), table.time_step());
        let origin = recorded[0];
        let is_long = (recorded[recorded.len() - 1] - origin) / step > MOST_ROWS as f64;
        let mut times = vec![origin];
        for pair in recorded.windows(2) {
            let steps = ((pair[1] - pair[0]) / step).round() as usize;
            let absent = (1..steps).step_by(if is_long { steps.max(3) - 2 } else { 1 });
            times.extend(absent.map(|at| pair[0] + (pair[1] - pair[0]) * at as f64 / steps as f64));
            times.push(pair[1]);
        }
        let frames = times.iter().map(|&time| table.frame_at(time)).collect();
        times.iter_mut().for_each(|time| *time -= origin);
        Self { origin, times, frames, step, stride: 1 }
    }

    /// The stride that brings `points`, counted over all rows, within `budget`.
    pub fn stride_for(&self, points: usize, budget: usize) -> usize {
        points.div_ceil(budget.max(1)).max(self.times.len().div_ceil(MOST_ROWS))
    }

    /// Keeps one row in `stride`, the last, and those at the file's `wanted` times.
    pub fn thinned(self, stride: usize, wanted: impl IntoIterator<Item = f64>) -> Self {
        let count = self.times.len();
        let mut rows: Vec<_> = (0..count).step_by(stride).chain([count - 1]).collect();
        rows.extend(wanted.into_iter().map(|time| self.row_of(time)));
        rows.sort_unstable();
        rows.dedup();
        let (times, frames) = rows.iter().map(|&row| (self.times[row], self.frames[row])).unzip();
        Self { times, frames, stride, ..self }
    }

    pub fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The usual seconds from one row to the next.
    pub fn pace(&self) -> f64 {
        self.step * self.stride as f64
    }

    /// The row nearest to one of the file's times.
    pub fn row_of(&self, time: f64) -> usize {
        nearest(&self.times, time - self.origin)
    }

    /// The rows from one of the file's times to another.
    pub fn rows_in(&self, [first, last]: [f64; 2]) -> Range<usize> {
        let before = |time: f64| self.times.partition_point(|&own| own < time - self.origin);
        before(first - SLACK * self.step)..before(last + SLACK * self.step)
    }

    /// Which of a series' `times` is shown in a row, if any is.
    pub fn pick(&self, row: usize, times: &[f64]) -> Option<usize> {
        let time = self.origin + self.times[row];
        Some(nearest(times, time)).filter(|&at| (times[at] - time).abs() < SLACK * self.step)
    }

    /// The row at some seconds from row 0. It is fractional only between frames that follow each
    /// other, as others are too far apart to blend.
    pub fn row_at(&self, seconds: f64) -> f64 {
        let before = self.times.partition_point(|&time| time <= seconds).saturating_sub(1);
        match self.times[before..] {
            [from, to, ..] if to - from < 1.5 * self.step => {
                before as f64 + (seconds - from) / (to - from)
            }
            _ => nearest(&self.times, seconds) as f64,
        }
    }
}
