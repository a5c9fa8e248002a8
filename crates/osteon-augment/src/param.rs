//! Parameters that are fixed or drawn.

use std::ops::{Bound, Range, RangeBounds, RangeInclusive};

use osteon_motion::KeyedRng;

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        rename_all = "snake_case",
        expecting = "a number, or one of `uniform`, `log_uniform`, `normal` and `one_of` with its numbers"
    )
)]
enum Distribution {
    Uniform(f64, f64),
    LogUniform(f64, f64),
    Normal(f64, f64),
    OneOf(Vec<f64>),
    #[cfg_attr(feature = "serde", serde(untagged))]
    Fixed(f64),
}

/// A number, or a distribution that it is drawn from once for each sample.
///
/// Steps take `impl Into<Param>`: pass a number for a fixed value and a range for a uniform one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Param(Distribution);

impl Param {
    /// Always `value`. It draws nothing.
    pub fn fixed(value: f64) -> Self {
        Self(Distribution::Fixed(value))
    }

    /// Uniform from `low` to `high`.
    pub fn uniform(low: f64, high: f64) -> Self {
        Self(Distribution::Uniform(low, high))
    }

    /// Uniform in the logarithm, so that halving is as likely as doubling. Both must be positive.
    pub fn log_uniform(low: f64, high: f64) -> Self {
        Self(Distribution::LogUniform(low, high))
    }

    /// Normal. It can be any number, so it suits only parameters that can.
    pub fn normal(mean: f64, deviation: f64) -> Self {
        Self(Distribution::Normal(mean, deviation))
    }

    /// One of `values`, each as likely as the others.
    pub fn one_of(values: impl Into<Vec<f64>>) -> Self {
        Self(Distribution::OneOf(values.into()))
    }

    /// Draws a value.
    pub fn draw(&self, rng: &mut KeyedRng) -> f64 {
        match &self.0 {
            Distribution::Fixed(value) => *value,
            Distribution::Uniform(low, high) => low + (high - low) * rng.uniform(),
            Distribution::LogUniform(low, high) => low * (high / low).powf(rng.uniform()),
            Distribution::Normal(mean, deviation) => mean + deviation * rng.normal(),
            Distribution::OneOf(values) => {
                values.get(rng.below(values.len())).copied().unwrap_or(f64::NAN)
            }
        }
    }

    /// The least and greatest value; `None` if the distribution makes no sense.
    fn extremes(&self) -> Option<[f64; 2]> {
        let ordered =
            |low: f64, high: f64| (low <= high && (high - low).is_finite()).then_some([low, high]);
        match self.0 {
            Distribution::Fixed(value) => ordered(value, value),
            Distribution::Uniform(low, high) => ordered(low, high),
            Distribution::LogUniform(low, high) => ordered(low, high).filter(|_| low > 0.0),
            Distribution::Normal(mean, deviation) => {
                ordered(mean, mean + deviation).map(|_| [f64::MIN, f64::MAX])
            }
            Distribution::OneOf(ref values) => {
                let (low, high) =
                    values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| {
                        (low.min(value), high.max(value))
                    });
                ordered(low, high).filter(|_| values.iter().all(|value| value.is_finite()))
            }
        }
    }

    /// Checks that every value that it can take is finite and in `allowed`.
    pub(crate) fn check(
        &self,
        step: &str,
        name: &str,
        allowed: impl RangeBounds<f64>,
    ) -> Result<(), Error> {
        if self
            .extremes()
            .is_some_and(|extremes| extremes.iter().all(|value| allowed.contains(value)))
        {
            return Ok(());
        }
        let limit = |bound: Bound<&f64>, closed: &str, open: &str| match bound {
            Bound::Included(limit) => format!(", {closed} {limit}"),
            Bound::Excluded(limit) => format!(", {open} {limit}"),
            Bound::Unbounded => String::new(),
        };
        let expected = format!(
            "finite values{}{}",
            limit(allowed.start_bound(), "at least", "above"),
            limit(allowed.end_bound(), "at most", "below")
        );
        let found = match &self.0 {
            Distribution::Fixed(value) => value.to_string(),
            other => format!("{other:?}"),
        };
        Err(Error::Parameter { step: step.to_owned(), name: name.to_owned(), found, expected })
    }
}

impl From<f64> for Param {
    fn from(value: f64) -> Self {
        Self::fixed(value)
    }
}

impl From<Range<f64>> for Param {
    fn from(range: Range<f64>) -> Self {
        Self::uniform(range.start, range.end)
    }
}

impl From<RangeInclusive<f64>> for Param {
    fn from(range: RangeInclusive<f64>) -> Self {
        Self::uniform(*range.start(), *range.end())
    }
}
