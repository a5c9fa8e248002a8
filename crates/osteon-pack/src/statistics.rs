//! Normalisation statistics.

use osteon_rotation::Real;
use osteon_simd::Kernel;
use osteon_simd::prelude::Simd;

use crate::{Error, Tensor};

/// A column whose deviation is below this is constant.
const CONSTANT: f64 = 1e-8;

/// The mean and standard deviation of each column, pooled over every frame of any number of clips.
///
/// A column is one value of a frame, in row-major order with the time axis left out. Partial
/// statistics [merge](Self::merge), so clips can be measured in parallel. They remember the layout
/// that they were measured in, and refuse another.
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
    /// A clip's shape without time, and where in it time belongs.
    pub(crate) frame_shape: Vec<usize>,
    pub(crate) time_axis: usize,
    pub(crate) mean: Vec<f64>,
    /// The sum of squared distances from the mean.
    pub(crate) spread: Vec<f64>,
}

impl Statistics {
    /// The statistics of no frames, to add to.
    pub fn new() -> Self {
        Self::default()
    }

    /// The statistics of one clip, or pooled over a stack of windows or a batch, padding included.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`] for NaN or infinity, and [`Error::Overflow`].
    pub fn of<T: Real>(tensor: &Tensor<T>) -> Result<Self, Error> {
        let ((frame_shape, time_axis), frames) = (layout_of(tensor), tensor.frame_count());
        let (columns, inner) = (frame_shape.iter().product::<usize>(), tensor.around_time().1);
        let mut pooled = Self::new();
        for clip in tensor.values.chunks((frames * columns).max(1)) {
            let (mut mean, mut spread) = (vec![0.0; columns], vec![0.0; columns]);
            for (run, (mean, spread)) in clip
                .chunks(frames * inner)
                .zip(mean.chunks_mut(inner).zip(spread.chunks_mut(inner)))
            {
                osteon_simd::run(Measure { rows: run, mean, spread });
            }
            pooled.pool(&Self {
                frames: frames as u64,
                frame_shape: frame_shape.clone(),
                time_axis,
                mean,
                spread,
            })?;
        }
        // Any value that is not finite shows in its column's mean.
        if !pooled.is_finite() {
            let index =
                tensor.values.iter().position(|value| !value.is_finite()).ok_or(Error::Overflow)?;
            let column = (index / inner / frames * inner + index % inner) % columns;
            return Err(Error::NotFinite { frame: index / inner % frames, column });
        }
        Ok(pooled)
    }

    fn check_layout(&self, frame_shape: &[usize], time_axis: usize) -> Result<(), Error> {
        if (frame_shape, time_axis) == (&self.frame_shape, self.time_axis) {
            return Ok(());
        }
        let spell = |shape: &[usize], time_axis| {
            let mut sizes: Vec<_> = shape.iter().map(ToString::to_string).collect();
            sizes.insert(time_axis, "T".to_owned());
            format!("({})", sizes.join(", "))
        };
        Err(Error::Mismatch {
            what: "shape",
            expected: spell(&self.frame_shape, self.time_axis),
            found: spell(frame_shape, time_axis),
        })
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
    /// [`Error::Mismatch`] if both have frames but not the same layout, and [`Error::Overflow`].
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let mut merged = self.clone();
        merged.pool(other)?;
        *self = Some(merged).filter(Self::is_finite).ok_or(Error::Overflow)?;
        Ok(())
    }

    fn is_finite(&self) -> bool {
        self.mean.iter().chain(&self.spread).all(|value| value.is_finite())
    }

    fn pool(&mut self, other: &Self) -> Result<(), Error> {
        if self.frames == 0 {
            self.clone_from(other);
        } else if other.frames > 0 {
            self.check_layout(&other.frame_shape, other.time_axis)?;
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
    /// If no frames have been seen, or the tensor has another layout.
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
        let (frame_shape, time_axis) = layout_of(tensor);
        self.check_layout(&frame_shape, time_axis)?;
        let (inner, frames, std) = (tensor.around_time().1, tensor.frame_count(), self.std());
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

/// One clip's shape without time, and where in it time belongs.
fn layout_of<T: Real>(tensor: &Tensor<T>) -> (Vec<usize>, usize) {
    let (before, after) =
        (&tensor.shape[tensor.batch_axes..tensor.time_axis], &tensor.shape[tensor.time_axis + 1..]);
    ([before, after].concat(), before.len())
}

/// Lets the compiler use the widest instructions for [`measure`], which gives the same bits.
struct Measure<'a, T> {
    rows: &'a [T],
    mean: &'a mut [f64],
    spread: &'a mut [f64],
}

impl<T: Real> Kernel for Measure<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        measure(self.rows, self.mean, self.spread);
    }
}

/// Fills in the mean and spread of each column of `rows`, from zero.
#[inline(always)]
fn measure<T: Real>(rows: &[T], mean: &mut [f64], spread: &mut [f64]) {
    let (width, count) = (mean.len(), rows.len() / mean.len());
    // Summing distances from the first row keeps a constant column exactly constant.
    for row in rows.chunks(width) {
        for (sum, (value, first)) in mean.iter_mut().zip(row.iter().zip(rows)) {
            *sum += value.widen() - first.widen();
        }
    }
    mean.iter_mut().zip(rows).for_each(|(sum, first)| *sum = first.widen() + *sum / count as f64);
    for row in rows.chunks(width) {
        for (sum, (value, mean)) in spread.iter_mut().zip(row.iter().zip(&*mean)) {
            *sum += (value.widen() - mean).powi(2);
        }
    }
}
