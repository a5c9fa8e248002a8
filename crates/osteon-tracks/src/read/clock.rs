//! Whether times are frames or seconds, and at what rate.

use osteon_structure::PointTable;

use crate::Error;
use crate::text::{Columns, Sheet};

/// The column that orders a table's rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Index {
    Frames,
    /// With this many to the second.
    Seconds(f64),
    /// Frames if every value is whole, and otherwise seconds.
    Unstated,
}

impl Index {
    /// What a column's heading says, with how much to prefer it to others; `None` if it is no
    /// index.
    pub(super) fn of(name: &str, unit: Option<&str>) -> Option<(u8, Self)> {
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
    pub(super) fn time(
        self,
        sheet: &Sheet<'_>,
        columns: &Columns,
        column: usize,
    ) -> Result<f64, Error> {
        match self {
            Self::Frames => sheet.frame(columns, column),
            Self::Seconds(parts) => Ok(sheet.required(columns, column)? / parts),
            Self::Unstated => sheet.required(columns, column),
        }
    }

    /// Gives a table whose times are seconds their rate, and frame numbers that count from
    /// `first_frame`, or else from time 0.
    pub(super) fn apply(
        self,
        table: PointTable,
        first_frame: Option<f64>,
    ) -> Result<PointTable, Error> {
        let times = table.times();
        let in_frames = self == Self::Frames
            || (self == Self::Unstated && times.iter().all(|time| time.fract() == 0.0));
        let longest = table.series().map(|series| series.times()).max_by_key(|times| times.len());
        match longest.and_then(rate).or_else(|| rate(&times)).filter(|_| !in_frames) {
            Some(fps) => {
                Ok(table.with_clock(fps, first_frame.unwrap_or(times[0] * fps).round() as i64)?)
            }
            None => Ok(table),
        }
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
