//! Frames, seconds, and which rows follow each other.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use osteon_motion::LowPass;

use super::align::{least, union};
use super::{Data, Group, Header, PointTable, Table};
use crate::Error;
use crate::error::{check_positive, check_spread, check_value};
use crate::statistics::median;

/// Whether no frame is absent between two times, allowing for times that were rounded.
#[inline]
pub(crate) fn adjacent(earlier: f64, later: f64, step: f64) -> bool {
    later - earlier < 1.5 * step
}

/// The longest ranges of adjacent rows that are all `wanted`.
pub(crate) fn runs(times: &[f64], step: f64, wanted: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for row in (0..times.len()).filter(|&row| wanted(row)) {
        match runs.last_mut() {
            Some(run) if run.end == row && adjacent(times[row - 1], times[row], step) => {
                run.end += 1
            }
            _ => runs.push(row..row + 1),
        }
    }
    runs
}

impl Header {
    pub(crate) fn frame_at(&self, time: f64) -> i64 {
        self.fps.map_or(time, |fps| time * fps + self.frame_at_zero).round() as i64
    }
}

impl<K> Table<K> {
    /// Frames a second, if that is known. Times are then seconds.
    pub fn fps(&self) -> Option<f64> {
        self.header.fps
    }

    /// The rate of the rows, which is below [`Self::fps`] if only some frames were kept.
    pub fn row_rate(&self) -> Option<f64> {
        self.fps().map(|fps| fps / (self.time_step() * fps).round().max(1.0))
    }

    /// The number of the frame at `time`, as its file counted them.
    pub fn frame_at(&self, time: f64) -> i64 {
        self.header.frame_at(time)
    }

    /// Every time that a row has, in order.
    pub fn times(&self) -> Arc<[f64]> {
        union(self.data.iter().map(|series| &series.times))
    }

    /// The time from one row of a series to the next, if none is absent between them.
    ///
    /// If the rows are whole frames apart, it is the most frames that all those distances are
    /// multiples of. Otherwise it is the median distance, and rows 1.5 times as far apart have
    /// absent ones between.
    pub fn time_step(&self) -> f64 {
        let mut distinct: Vec<_> = self.data.iter().map(|series| &series.times).collect();
        distinct.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let (fps, steps) = (self.fps().unwrap_or(1.0), || {
            distinct.iter().flat_map(|times| times.windows(2).map(|pair| pair[1] - pair[0]))
        });
        let common_frames = steps().try_fold(0, |mut common: u64, step| {
            // Times may have been rounded.
            let mut frames = Some((step * fps + 0.5) as u64)
                .filter(|&frames| frames > 0 && (step * fps - frames as f64).abs() <= 0.25)?;
            while common != 1 && frames > 0 {
                (common, frames) = (frames, common % frames);
            }
            Some(common)
        });
        common_frames.map_or_else(|| median(steps()), |frames| frames.max(1) as f64 / fps)
    }
}

impl Data {
    /// The value of `column` at `time`, between the rows `a` and `b`.
    pub(crate) fn between(&self, column: &[f64], [a, b]: [usize; 2], time: f64) -> f64 {
        if a == b {
            return column[a];
        }
        let part = (time - self.times[a]) / (self.times[b] - self.times[a]);
        column[a] + part * (column[b] - column[a])
    }

    /// The filtered `column` at each time, which lies between its two rows.
    fn filtered(
        &self,
        column: &[f64],
        filter: LowPass,
        step: f64,
        mut picks: &[(f64, [usize; 2])],
    ) -> Result<Vec<f64>, Error> {
        let mut values = Vec::with_capacity(picks.len());
        for run in runs(&self.times, step, |_| true) {
            let count = picks.partition_point(|(_, [a, _])| *a < run.end);
            let row = |&(time, [a, b]): &(f64, [usize; 2])| {
                let part = (time - self.times[a]) / (self.times[b] - self.times[a]);
                (a - run.start) as f64 + if a == b { 0.0 } else { part }
            };
            let rows: Vec<_> =
                picks.split_off(..count).unwrap_or_default().iter().map(row).collect();
            values.extend(filter.sample(&column[run], 1, &rows)?);
        }
        Ok(values)
    }
}

impl PointTable {
    /// Declares that the times are seconds already, at `fps` frames a second, and that the first is
    /// that of frame number `first_frame`. No time changes.
    ///
    /// # Errors
    ///
    /// Unless the rate is positive.
    pub fn with_clock(mut self, fps: f64, first_frame: i64) -> Result<Self, Error> {
        check_positive("the frame rate", fps)?;
        let start = self.data.iter().map(|series| series.times[0]).reduce(f64::min).unwrap_or(0.0);
        check_value("the frame rate", fps, (start * fps).is_finite(), "a smaller one")?;
        (self.header.fps, self.header.frame_at_zero) =
            (Some(fps), first_frame as f64 - start * fps);
        Ok(self)
    }

    /// The table at another frame rate, from its first time, interpolated linearly and never across
    /// a gap. A lower rate is [filtered](LowPass) first. A new row has the lesser confidence of the two beside it.
    ///
    /// # Errors
    ///
    /// If it has no [rate](Self::with_fps), unless the new one is positive, or if it would make far
    /// more rows than there are.
    pub fn resample(self, fps: f64) -> Result<Self, Error> {
        check_positive("the frame rate", fps)?;
        let own = self.header.fps.ok_or(Error::NoFrameRate { what: "resampling" })?;
        if own == fps { Ok(self) } else { self.resampled(fps) }
    }

    /// Declares the frame rate of a table that has none: its frame numbers become seconds, and
    /// nothing else changes.
    ///
    /// # Errors
    ///
    /// Unless the rate is positive, or if the table has another: see [`Self::resample`].
    pub fn with_fps(mut self, fps: f64) -> Result<Self, Error> {
        check_positive("the frame rate", fps)?;
        if let Some(own) = self.header.fps.replace(fps) {
            let expected = format!("the table's own, {own}, or resample it");
            return check_value("the frame rate", fps, own == fps, &expected).map(|_| self);
        }
        let mut converted = HashMap::new();
        for series in &mut self.data {
            // The old times are kept so that their address is not used again.
            let (_, seconds) = converted.entry(series.times.as_ptr()).or_insert_with(|| {
                (
                    series.times.clone(),
                    series.times.iter().map(|frame| frame / fps).collect::<Arc<[f64]>>(),
                )
            });
            let usable =
                seconds.iter().all(|time| time.is_finite()) && seconds.is_sorted_by(|a, b| a < b);
            check_value(
                "the frame rate",
                fps,
                usable,
                "one that keeps the times apart and finite",
            )?;
            series.times = seconds.clone();
        }
        Ok(self)
    }

    fn resampled(self, fps: f64) -> Result<Self, Error> {
        let (step, start) = (self.time_step(), self.times().first().copied().unwrap_or(0.0));
        // A new time that only rounding keeps from an old one takes that row as it is.
        let slack = 1e-6 * step.min(1.0 / fps);
        let frames = |series: &Data| {
            ((series.times[0] - slack - start) * fps).ceil()
                ..((series.times[series.times.len() - 1] + slack - start) * fps).floor() + 1.0
        };
        check_spread(
            self.row_count(),
            self.data.iter().map(frames).map(|range| range.end - range.start).sum(),
        )?;
        let filter = LowPass::new(1.0 / step, fps);
        let resample = |series: &Data| {
            let (range, mut picks) = (frames(series), Vec::new());
            for time in
                (range.start as u64..range.end as u64).map(|frame| start + frame as f64 / fps)
            {
                let next = series
                    .times
                    .partition_point(|&own| own < time - slack)
                    .min(series.times.len() - 1);
                if next == 0 || series.times[next] <= time + slack {
                    picks.push((time, [next; 2]));
                } else if adjacent(series.times[next - 1], series.times[next], step) {
                    picks.push((time, [next - 1, next]));
                }
            }
            picks.dedup_by_key(|(time, _)| *time);
            let column = |column: &Vec<f64>| match filter {
                Some(filter) => series.filtered(column, filter, step, &picks),
                None => Ok(picks
                    .iter()
                    .map(|&(time, rows)| series.between(column, rows, time))
                    .collect()),
            };
            Ok(Data {
                levels: series.levels.clone(),
                filled: picks
                    .iter()
                    .filter_map(|(_, [a, b])| Some(series.filled.get(*a)? | series.filled[*b]))
                    .collect(),
                times: picks.iter().map(|(time, _)| *time).collect(),
                columns: series.columns.iter().map(column).collect::<Result<_, Error>>()?,
                confidence: series.confidence.as_ref().map(|column| {
                    picks.iter().map(|(_, [a, b])| least(column[*a], column[*b])).collect()
                }),
            })
        };
        let header = Header {
            fps: Some(fps),
            frame_at_zero: self.frame_at(start) as f64 - start * fps,
            ..self.header.clone()
        };
        Ok(Self::new(header, self.data.iter().map(resample).collect::<Result<_, Error>>()?))
    }
}

/// `times` with evenly spaced ones in each stretch of at most `longest` absent frames.
/// [`Table::check_completion`] comes first.
pub(crate) fn completed(times: &Arc<[f64]>, step: f64, longest: f64) -> Arc<[f64]> {
    let steps = |pair: &[f64]| steps_between(pair, step, longest);
    if times.windows(2).all(|pair| steps(pair) == 1.0) {
        return times.clone();
    }
    let stretch = |pair: &[f64]| {
        let (start, span, steps) = (pair[0], pair[1] - pair[0], steps(pair));
        (0..steps as usize).map(move |index| start + span * index as f64 / steps)
    };
    let mut all: Vec<_> = times.windows(2).flat_map(stretch).chain(times.last().copied()).collect();
    all.dedup();
    all.into()
}

/// The steps from one time to the next, or 1 if more than `longest` rows would go between them.
fn steps_between(pair: &[f64], step: f64, longest: f64) -> f64 {
    Some(((pair[1] - pair[0]) / step).round().max(1.0))
        .filter(|steps| steps - 1.0 <= longest)
        .unwrap_or(1.0)
}

impl<K> Table<K> {
    /// Refuses groups that would together have far too many cells once [`completed`].
    pub(crate) fn check_completion<'a>(
        &self,
        groups: &[Group<'a>],
        step: f64,
        longest: f64,
        width: fn(&Group<'a>) -> usize,
    ) -> Result<(), Error> {
        let cells = |group: &Group<'a>| {
            let steps = group.times.windows(2).map(|pair| steps_between(pair, step, longest));
            (steps.sum::<f64>() + 1.0) * width(group) as f64
        };
        check_spread(self.row_count(), groups.iter().map(cells).sum())
    }
}
