//! Cleaning that respects gaps.

mod butterworth;
mod fill;
mod hampel;
mod swaps;

use std::collections::HashMap;

use crate::Finding;
use crate::table::size_of;
pub use butterworth::Butterworth;
pub use hampel::Hampel;

use crate::error::check_value;
use crate::table::runs;
use crate::{Error, PointTable, Table};

/// What [`PointTable::clean`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cleaned {
    /// The points.
    pub table: PointTable,
    /// The rows that were made missing for their low confidence.
    pub masked: usize,
    /// The left/right swaps that were undone.
    pub swaps: Vec<Finding>,
    /// The rows in which the Hampel filter replaced a coordinate.
    pub despiked: usize,
    /// The missing or absent rows that were filled.
    pub filled: usize,
}

/// Which steps clean a table. They run in the order mask, swaps, Hampel, fill, Butterworth, and each is
/// off until it is asked for.
///
/// ```
/// use osteon_structure::{Butterworth, Cleaning, ExampleTable, Hampel};
///
/// let table = ExampleTable::new().build()?.with_fps(30.0)?;
/// let steps = Cleaning::new().min_confidence(0.2).hampel(Hampel::new()).fill(5).butterworth(Butterworth::new(6.0));
/// let cleaned = table.clean(&steps)?;
/// assert!(cleaned.masked > 0 && cleaned.filled > 0);
/// # Ok::<(), osteon_structure::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Cleaning {
    min_confidence: Option<f64>,
    swaps: bool,
    hampel: Option<Hampel>,
    fill: usize,
    hold_ends: bool,
    butterworth: Option<Butterworth>,
}

impl Cleaning {
    /// Below this confidence, a tracker has all but guessed.
    pub const USUAL_CONFIDENCE: f64 = 0.1;

    /// No steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// What suits most trackers: a least confidence of 0.1, undoing swaps, the Hampel filter, and filling gaps of
    /// up to 10 frames.
    pub fn usual() -> Self {
        Self::new()
            .min_confidence(Self::USUAL_CONFIDENCE)
            .swaps(true)
            .hampel(Hampel::new())
            .fill(10)
    }

    /// Makes points missing where their confidence is below this. Those with none are kept.
    pub fn min_confidence(self, least: impl Into<Option<f64>>) -> Self {
        Self { min_confidence: least.into(), ..self }
    }

    /// Trades a left and a right point back wherever a [check](crate::Check) finds them swapped.
    pub fn swaps(self, swaps: bool) -> Self {
        Self { swaps, ..self }
    }

    /// Replaces spikes.
    pub fn hampel(self, filter: impl Into<Option<Hampel>>) -> Self {
        Self { hampel: filter.into(), ..self }
    }

    /// Fills gaps of up to this many frames along a straight line, adding any rows that are absent.
    /// A longer gap is left whole. A filled row keeps its confidence, and an added one has none.
    pub fn fill(self, longest: usize) -> Self {
        Self { fill: longest, ..self }
    }

    /// Lets [`Self::fill`] also fill a gap at the start or end of an individual's frames, with the
    /// nearest position (default off).
    pub fn hold_ends(self, hold_ends: bool) -> Self {
        Self { hold_ends, ..self }
    }

    /// Smooths.
    pub fn butterworth(self, filter: impl Into<Option<Butterworth>>) -> Self {
        Self { butterworth: filter.into(), ..self }
    }
}

impl PointTable {
    /// Makes points missing where their confidence is below `least`, and counts them.
    pub fn mask(&mut self, least: f64) -> usize {
        let mut masked = 0;
        for series in &mut self.data {
            for row in 0..series.confidence.as_ref().map_or(0, Vec::len) {
                if series.confidence.as_ref().is_some_and(|confidence| confidence[row] < least) {
                    masked += usize::from(!series.is_missing(row));
                    series.columns.iter_mut().for_each(|column| column[row] = f64::NAN);
                }
            }
        }
        masked
    }

    /// The table after these steps. The filters treat each stretch between gaps on its own.
    ///
    /// # Invariants
    ///
    /// - `filters_never_reach_across_a_gap`: Hampel and Butterworth keep every gap, and what is on
    ///   one side of it has no effect on the other.
    /// - `filling_is_bounded_and_changes_no_measurement`: exactly the inner gaps of up to the given
    ///   length are filled, and every value that was present stays as it was.
    ///
    /// # Errors
    ///
    /// For a setting out of range, or Butterworth on a table with no frame rate.
    pub fn clean(&self, steps: &Cleaning) -> Result<Cleaned, Error> {
        let (step, mut table) = (self.time_step(), self.clone());
        let (mut masked, mut despiked, mut filled) = (0, 0, 0);
        let smoothing = steps.butterworth.map(|filter| {
            self.fps()
                .ok_or(Error::NoFrameRate { what: "a Butterworth filter" })
                .and_then(|_| filter.design(1.0 / step))
        });
        let smoothing = smoothing.transpose()?;
        if let Some(least) = steps.min_confidence {
            check_value("the least confidence", least, !least.is_nan(), "a number")?;
            masked = table.mask(least);
        }
        let mut swaps = Vec::new();
        if steps.swaps {
            (table, swaps) = swaps::repaired(&table)?;
        }
        if let Some(filter) = steps.hampel {
            filter.check()?;
            let (points, mut sizes) = (table.point_key_index(), HashMap::new());
            for group in table.groups(points, &table.point_key().levels)? {
                sizes.insert(group.levels.clone(), size_of(&group.tracks(), group.times.len()));
            }
            for series in &mut table.data {
                let mut whose = series.levels.clone();
                whose[points] = 0;
                let size = sizes.get(&whose).copied().unwrap_or(0.0);
                for run in runs(&series.times, step, |row| !series.is_missing(row)) {
                    let mut replaced = vec![false; run.len()];
                    series.columns.iter_mut().for_each(|column| {
                        filter.apply(size, &mut column[run.clone()], &mut replaced)
                    });
                    despiked += replaced.iter().filter(|&&replaced| replaced).count();
                }
            }
        }
        if steps.fill > 0 {
            let mut data = Vec::new();
            let groups = table.groups(table.point_key_index(), &table.point_key().levels)?;
            table.check_completion(
                &groups,
                step,
                steps.fill as f64,
                crate::table::Group::recorded_count,
            )?;
            for group in groups {
                filled += fill::group(group, step, steps, &mut data);
            }
            table = Table::new(table.header, data);
        }
        if let Some(sections) = smoothing {
            for series in &mut table.data {
                for run in runs(&series.times, step, |row| !series.is_missing(row)) {
                    series
                        .columns
                        .iter_mut()
                        .for_each(|column| sections.filter_both_ways(&mut column[run.clone()]));
                }
            }
        }
        Ok(Cleaned { table, masked, swaps, despiked, filled })
    }
}
