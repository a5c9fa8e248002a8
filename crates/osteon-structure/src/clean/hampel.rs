//! The Hampel filter.

use crate::Error;
use crate::error::{check_positive, check_value};
use crate::statistics::center_and_spread;

const WIDEST: usize = 500;

/// Replaces a coordinate with the median of the frames around it, if it is too far from that.
///
/// The deviation is 1.4826 times the median absolute deviation in the same window, which is cut
/// short at a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Hampel {
    half_window: usize,
    threshold: f64,
    least: f64,
}

impl Default for Hampel {
    fn default() -> Self {
        Self { half_window: 3, threshold: 3.0, least: 0.02 }
    }
}

impl Hampel {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The frames on each side, from 1 to 500 (default 3). It is also the longest spike that is
    /// found.
    pub fn half_window(self, frames: usize) -> Self {
        Self { half_window: frames, ..self }
    }

    /// How many deviations are too far (default 3).
    pub fn threshold(self, deviations: f64) -> Self {
        Self { threshold: deviations, ..self }
    }

    /// The least spike, as a part of body size (default 0.02). Without it, a point that hardly moves
    /// has spikes in its own noise.
    pub fn least(self, part: f64) -> Self {
        Self { least: part, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_value("the least spike", self.least, self.least >= 0.0, "zero or more")?;
        check_value(
            "Hampel's half window",
            self.half_window as f64,
            (1..=WIDEST).contains(&self.half_window),
            "1 to 500 frames",
        )?;
        check_positive("Hampel's threshold", self.threshold)
    }

    pub(super) fn apply(&self, size: f64, values: &mut [f64], replaced: &mut [bool]) {
        let (original, mut window) = (values.to_vec(), Vec::new());
        for (row, value) in values.iter_mut().enumerate() {
            original[row.saturating_sub(self.half_window)
                ..original.len().min(row + self.half_window + 1)]
                .clone_into(&mut window);
            let (median, deviation) = center_and_spread(&mut window);
            if (*value - median).abs() > (self.threshold * deviation).max(self.least * size) {
                (*value, replaced[row]) = (median, true);
            }
        }
    }
}
