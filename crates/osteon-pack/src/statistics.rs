//! Normalisation statistics.

use osteon_motion::Real;

use crate::error::check_shape;
use crate::{Error, Tensor};

/// A column whose deviation is below this is constant.
const CONSTANT: f64 = 1e-8;

/// The mean and standard deviation of each column, pooled over every frame of any number of clips.
///
/// A column is one value of a frame, in row-major order with the time axis left out. Partial
/// statistics [merge](Self::merge), so clips can be measured in parallel.
///
/// ```
/// use osteon_pack::{Statistics, Tensor};
///
/// let mut clip = Tensor::new(vec![1.0, 7.0, 3.0, 7.0], [2, 2], 0)?;
/// let statistics = Statistics::of(&clip)?;
/// assert_eq!(statistics.constant(), [false, true]);
/// statistics.normalize(&mut clip)?;
/// assert_eq!(clip.as_slice(), [-1.0, 0.0, 1.0, 0.0]);
/// # Ok::<(), osteon_pack::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawStatistics")
)]
pub struct Statistics {
    pub(crate) frames: u64,
    pub(crate) mean: Vec<f64>,
    /// The sum of squared distances from the mean.
    pub(crate) spread: Vec<f64>,
}

impl Statistics {
    /// The statistics of no frames, to add to.
    pub fn new() -> Self {
        Self::default()
    }

    /// The statistics of one clip.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`] for NaN or infinity.
    pub fn of<T: Real>(tensor: &Tensor<T>) -> Result<Self, Error> {
        if tensor.values.is_empty() {
            return Ok(Self::new());
        }
        let ((outer, inner), frames) = (tensor.around_time(), tensor.frame_count());
        if let Some(index) = tensor.values.iter().position(|value| !value.is_finite()) {
            return Err(Error::NotFinite {
                frame: index / inner % frames,
                column: index / inner / frames * inner + index % inner,
            });
        }
        let (mut mean, mut spread) = (vec![0.0; outer * inner], vec![0.0; outer * inner]);
        let columns = mean.chunks_mut(inner).zip(spread.chunks_mut(inner));
        for (run, (mean, spread)) in tensor.values.chunks(frames * inner).zip(columns) {
            // Summing distances from the first frame keeps a constant column exactly constant.
            for row in run.chunks(inner) {
                mean.iter_mut()
                    .zip(row.iter().zip(run))
                    .for_each(|(sum, (value, first))| *sum += value.widen() - first.widen());
            }
            mean.iter_mut()
                .zip(run)
                .for_each(|(sum, first)| *sum = first.widen() + *sum / frames as f64);
            for row in run.chunks(inner) {
                spread
                    .iter_mut()
                    .zip(row.iter().zip(&*mean))
                    .for_each(|(sum, (value, mean))| *sum += (value.widen() - mean).powi(2));
            }
        }
        Ok(Self { frames: frames as u64, mean, spread })
    }

    /// Adds a clip's frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::of`] and [`Self::merge`]; the statistics stay as they were.
    pub fn add<T: Real>(&mut self, tensor: &Tensor<T>) -> Result<(), Error> {
        self.merge(&Self::of(tensor)?)
    }

    /// Adds the frames that `other` has seen.
    ///
    /// # Invariants
    ///
    /// - `merged_statistics_equal_pooled_ones`: however the frames are split, means and
    ///   deviations are those of a plain two-pass sum within 1e-9, even a million units from zero.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] if both have frames but not the same number of columns.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if self.frames == 0 {
            self.clone_from(other);
        } else if other.frames > 0 {
            check_shape("other", &[other.mean.len()], &[self.mean.len()])?;
            let share = other.frames as f64 / (self.frames as f64 + other.frames as f64);
            for (column, (mean, spread)) in self.mean.iter_mut().zip(&mut self.spread).enumerate() {
                let gap = other.mean[column] - *mean;
                *spread += other.spread[column] + gap * gap * share * self.frames as f64;
                *mean += gap * share;
            }
            self.frames = self.frames.saturating_add(other.frames);
        }
        Ok(())
    }

    /// The frames seen.
    pub fn frame_count(&self) -> u64 {
        self.frames
    }

    /// Each column's mean.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    fn deviations(&self) -> impl Iterator<Item = f64> {
        self.spread.iter().map(|spread| (spread / self.frames as f64).sqrt())
    }

    /// Each column's population standard deviation, or 1 if it is [constant](Self::constant).
    pub fn std(&self) -> Vec<f64> {
        self.deviations()
            .map(|deviation| if deviation < CONSTANT { 1.0 } else { deviation })
            .collect()
    }

    /// Whether each column's deviation is below 1e-8.
    pub fn constant(&self) -> Vec<bool> {
        self.deviations().map(|deviation| deviation < CONSTANT).collect()
    }

    /// Makes each value `(x − mean) / std`. The tensor may be a stack of windows or a batch.
    ///
    /// # Invariants
    ///
    /// - `denormalize_inverts_normalize`: within 1e-9 at unit scale, in any layout.
    /// - `normalized_columns_are_standard`: over the frames measured, each column that is not
    ///   constant has mean 0 and deviation 1, within 1e-6; a constant one is only centred.
    ///
    /// # Errors
    ///
    /// If no frames have been seen, or the tensor has another number of columns.
    pub fn normalize<T: Real>(&self, tensor: &mut Tensor<T>) -> Result<(), Error> {
        self.apply(tensor, |value, mean, std| (value - mean) / std)
    }

    /// Makes each value `x · std + mean`.
    ///
    /// # Errors
    ///
    /// Those of [`Self::normalize`].
    pub fn denormalize<T: Real>(&self, tensor: &mut Tensor<T>) -> Result<(), Error> {
        self.apply(tensor, |value, mean, std| value * std + mean)
    }

    fn apply<T: Real>(
        &self,
        tensor: &mut Tensor<T>,
        change: impl Fn(f64, f64, f64) -> f64,
    ) -> Result<(), Error> {
        crate::error::nonzero("number of frames in the statistics", self.mean.len())?;
        let ((outer, inner), frames, std) =
            (tensor.around_time(), tensor.frame_count(), self.std());
        // Axes before time that the statistics do not cover, such as windows, repeat them.
        let repeats = self.mean.len().is_multiple_of(inner)
            && (0..=tensor.time_axis).any(|axis| {
                tensor.shape[axis..tensor.time_axis].iter().product::<usize>() * inner
                    == self.mean.len()
            });
        if !repeats {
            return check_shape("tensor", &[outer * inner], &[self.mean.len()]);
        }
        let columns = self.mean.chunks(inner).zip(std.chunks(inner)).cycle();
        for (run, (mean, std)) in tensor.values.chunks_mut((frames * inner).max(1)).zip(columns) {
            for row in run.chunks_mut(inner) {
                for (value, (mean, std)) in row.iter_mut().zip(mean.iter().zip(std)) {
                    *value = T::narrow(change(value.widen(), *mean, *std));
                }
            }
        }
        Ok(())
    }
}
