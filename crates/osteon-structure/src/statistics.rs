//! Statistics that pass over gaps.

/// Makes the median absolute deviation of normal data its standard deviation.
const MAD_TO_SD: f64 = 1.4826;

/// NaN if there are no values. Reorders them.
pub(crate) fn median_in_place(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        middle
    } else {
        below.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(middle)
    }
}

pub(crate) fn present(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().filter(|value| !value.is_nan()).collect()
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    median_in_place(&mut present(values))
}

/// The median, and a standard deviation that outliers do not move. Overwrites the values.
pub(crate) fn center_and_spread(values: &mut [f64]) -> (f64, f64) {
    let center = median_in_place(values);
    values.iter_mut().for_each(|value| *value = (*value - center).abs());
    (center, MAD_TO_SD * median_in_place(values))
}

/// The spread of the values that are not missing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// How many there are: at least one.
    pub count: usize,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The median.
    pub median: f64,
    /// The standard deviation, with divisor `count − 1`; `None` for one value.
    pub std: Option<f64>,
}

impl Summary {
    /// `None` if every value is missing.
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut values = present(values.iter().copied());
        let (count, min, max) = (
            values.len(),
            values.iter().copied().reduce(f64::min)?,
            values.iter().copied().reduce(f64::max)?,
        );
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let std = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Some(Self { count, min, max, mean, median: median_in_place(&mut values), std })
    }

    /// `max − min`.
    pub fn range(&self) -> f64 {
        self.max - self.min
    }
}
