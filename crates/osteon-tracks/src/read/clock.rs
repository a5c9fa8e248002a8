//! Whether times are frames or seconds, and at what rate.

use osteon_structure::PointTable;

use super::heading::Heading;
use crate::Error;
use crate::text::{Columns, Sheet};

/// The column that orders a table's rows.
#[derive(Clone, Copy, PartialEq)]
enum Index {
    Frames,
    /// With this many to the second.
    Seconds(f64),
    /// Frames if every value is whole, and otherwise seconds.
    Unstated,
}

impl Index {
    /// What a column's heading says, with how much to prefer it to others; `None` if it is no
    /// index.
    fn of(name: &str, unit: Option<&str>) -> Option<(u8, Self)> {
        match (name, unit) {
            ("time" | "t" | "timestamp", Some("s" | "sec" | "seconds"))
            | ("time_s" | "seconds", _) => Some((3, Self::Seconds(1.0))),
            ("time" | "t" | "timestamp", Some("ms")) | ("time_ms", _) => {
                Some((3, Self::Seconds(1e3)))
            }
            ("time" | "t", _) => Some((3, Self::Unstated)),
            (
                "frame" | "frames" | "frame#" | "frame_idx" | "frame_index" | "frame_number"
                | "frame_no" | "frame_num" | "frame_id" | "fnum",
                _,
            ) => Some((2, Self::Frames)),
            ("timestamp", _) => Some((1, Self::Unstated)),
            _ => None,
        }
    }

    /// The current record's time.
    fn time(self, sheet: &Sheet<'_>, columns: &Columns, column: usize) -> Result<f64, Error> {
        match self {
            Self::Frames => sheet.frame(columns, column),
            Self::Seconds(parts) => Ok(sheet.required(columns, column)? / parts),
            Self::Unstated => sheet.required(columns, column),
        }
    }

    /// Gives a table whose times are seconds their rate, and frame numbers that run from
    /// the first to the last given or, if those are NaN, that count from time 0.
    fn apply(
        self,
        table: PointTable,
        [first_frame, last_frame]: [f64; 2],
    ) -> Result<PointTable, Error> {
        let times = table.times();
        let in_frames = self == Self::Frames
            || (self == Self::Unstated && times.iter().all(|time| time.fract() == 0.0));
        let longest = table.series().map(|series| series.times()).max_by_key(|times| times.len());
        match longest.and_then(rate).or_else(|| rate(&times)).filter(|_| !in_frames) {
            Some(fps) => {
                // Only every second or tenth frame may have a row.
                let rows = (times[times.len() - 1] - times[0]) * fps;
                let fps = fps * ((last_frame - first_frame) / rows).round().max(1.0);
                let first = if first_frame.is_nan() { times[0] * fps } else { first_frame };
                Ok(table.with_clock(fps, first.round() as i64)?)
            }
            None => Ok(table),
        }
    }
}

/// A table's time column, and any frame numbers beside it.
pub(super) struct Clock {
    column: usize,
    index: Index,
    is_timestamp: bool,
    frame_column: Option<usize>,
    /// The least and greatest frame numbers so far.
    frames: [f64; 2],
}

impl Clock {
    pub(super) fn frames_in(column: usize) -> Self {
        let (index, frames) = (Index::Frames, [f64::NAN; 2]);
        Self { column, index, is_timestamp: false, frame_column: None, frames }
    }

    /// From the column that best orders the rows, if there is one.
    pub(super) fn of(headings: &[Heading]) -> Option<Self> {
        let all = headings.iter().enumerate().filter_map(|(column, heading)| {
            Some((column, Index::of(&heading.name, heading.unit.as_deref())?))
        });
        let (column, (_, index)) = all.clone().rev().max_by_key(|(_, (liking, _))| *liking)?;
        let frames = all.clone().find(|(_, (_, index))| *index == Index::Frames);
        let frame_column = frames.map(|(at, _)| at).filter(|&at| at != column);
        let is_timestamp = headings[column].name == "timestamp";
        Some(Self { index, is_timestamp, frame_column, ..Self::frames_in(column) })
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> + use<> {
        [self.column].into_iter().chain(self.frame_column)
    }

    /// The current record's time.
    pub(super) fn time(&mut self, sheet: &Sheet<'_>, columns: &Columns) -> Result<f64, Error> {
        if let Some(frame) = self.frame_column.map(|column| sheet.values[column]) {
            self.frames = [self.frames[0].min(frame), self.frames[1].max(frame)];
        }
        self.index.time(sheet, columns, self.column)
    }

    /// Gives the table of the records that were read its rate and frame numbers.
    pub(super) fn apply(&self, table: PointTable) -> Result<PointTable, Error> {
        if self.index == Index::Frames || table.row_count() == 0 {
            return Ok(table);
        }
        let (times, frame_span) = (table.times(), self.frames[1] - self.frames[0]);
        let least_step = || times.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
        let is_unstated = self.index == Index::Unstated;
        if is_unstated && frame_span > 0.0 && times[times.len() - 1] - times[0] > 1.5 * frame_span {
            return Err(Error::invalid(
                "the times are too far apart to be seconds; head the column `time (ms)` or `time (s)`, or remove it",
            ));
        } else if is_unstated && self.is_timestamp && least_step().is_some_and(|least| least > 1.0)
        {
            return Err(Error::invalid(
                "the timestamps have no unit; head the column `time (ms)`, `time (s)` or `frame`",
            ));
        }
        self.index.apply(table, self.frames)
    }
}

/// The rate of increasing times, some of which may be absent or rounded; `None` for fewer than two.
pub(super) fn rate(times: &[f64]) -> Option<f64> {
    let mut steps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    steps.sort_by(f64::total_cmp);
    let rough = *steps.get(steps.len().checked_sub(1)? / 2)?;
    // Rounding biases the median step, but not the mean of the single ones.
    let single = &steps[steps.partition_point(|step| *step < rough / 2.0)
        ..steps.partition_point(|step| *step <= 1.5 * rough)];
    let fps = single.len() as f64 / single.iter().sum::<f64>();
    let rounding = single[single.len() - 1] - single[0];
    // A whole rate is believed if it stays within the rounding over all the frames.
    let drift = (1.0 / fps - 1.0 / fps.round()).abs() * (single.len() as f64).sqrt();
    let tidy =
        if drift <= rounding { Some(fps.round()) } else { format!("{fps:.9e}").parse().ok() };
    tidy.filter(|fps| fps.is_normal())
}
