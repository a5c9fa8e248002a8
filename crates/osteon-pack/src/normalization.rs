//! Normalisation that is safe for padding, gaps and columns that barely move.

use osteon_rotation::{FloatsMut, Real};

use crate::error::check_shape;
use crate::{Descriptor, Error, Feature, Layout, Tensor};

/// A column is constant if its deviation is under this share of its feature's.
const CONSTANT: f64 = 1e-4;
/// No column is divided by less than this share of its feature's deviation.
const FLOOR: f64 = 1e-2;
/// A deviation under this share of the values' size is only `f32` rounding.
const ROUNDING: f64 = 1e-6;

impl Descriptor {
    /// Calls `visit` with each run of one sample's real values, and the run's first column. People
    /// share their columns.
    fn runs(
        &self,
        len: usize,
        frames: usize,
        mut visit: impl FnMut(std::ops::Range<usize>, usize),
    ) {
        let columns = self.frame_len() / self.people();
        let inner = if self.layout() == Layout::Ctv { self.vertex_count() } else { columns };
        let length = len / self.frame_len();
        for (outer, first) in
            (0..columns).step_by(inner).cycle().take(self.frame_len() / inner).enumerate()
        {
            for frame in 0..frames.min(length) {
                let start = (outer * length + frame) * inner;
                visit(start..start + inner, first);
            }
        }
    }

    /// The shape of a [`Normalization`]'s values, which broadcasts over a sample or a batch.
    pub fn column_shape(&self) -> Vec<usize> {
        self.shape(1).split_off(usize::from(self.people() > 1))
    }
}

/// Each column's count, mean and spread, over real frames and seen points alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments(Vec<[f64; 3]>);

impl Moments {
    /// Of no frames.
    pub fn new(descriptor: &Descriptor) -> Self {
        Self(vec![[0.0; 3]; descriptor.frame_len() / descriptor.people()])
    }

    /// Of the first `frames` frames of a sample from [`Descriptor::pack_sample_into`].
    pub fn of<T: Real>(descriptor: &Descriptor, sample: &[T], frames: usize) -> Self {
        let mut columns = Self::new(descriptor).0;
        let mut pass = |add: fn(&mut [f64; 3], f64)| {
            descriptor.runs(sample.len(), frames, |run, first| {
                let values = columns[first..].iter_mut().zip(&sample[run]);
                values
                    .filter(|(_, value)| value.is_finite())
                    .for_each(|(sums, value)| add(sums, value.widen()));
            });
        };
        pass(|[count, sum, _], value| (*count, *sum) = (*count + 1.0, *sum + value));
        pass(|[count, sum, spread], value| *spread += (value - *sum / *count).powi(2));
        columns.iter_mut().for_each(|[count, sum, _]| *sum /= count.max(1.0));
        Self(columns)
    }

    /// Adds what `other` has seen.
    pub fn merge(&mut self, other: &Self) {
        for ([count, mean, spread], [more, its_mean, its_spread]) in self.0.iter_mut().zip(&other.0)
        {
            let (gap, share) = (its_mean - *mean, more / (*count + more).max(1.0));
            *spread += its_spread + gap * gap * share * *count;
            (*mean, *count) = (*mean + gap * share, *count + more);
        }
    }
}

/// A mean and a deviation for each column, which make `(x − mean) / std` of a sample and undo it.
///
/// A column that barely moves would turn rounding or a slightly different clip into huge values.
/// So none is divided by less than a hundredth of its feature's typical deviation, and a constant
/// one is divided by that deviation itself. Contacts and confidences stay as they are.
///
/// # Invariants
///
/// - `normalizing_spares_padding_and_is_undone`: in any layout padding stays zero, real values
///   come back within 1e-9 at unit scale, and a column that moves has mean 0 and deviation 1.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawNormalization")
)]
pub struct Normalization {
    mean: Vec<f64>,
    std: Vec<f64>,
    /// For `f32`: each mean as a sum of two, and the inverse of each deviation.
    #[cfg_attr(feature = "serde", serde(skip))]
    narrow: [Vec<f32>; 3],
}

impl Normalization {
    /// From numbers that were saved, in the order of [`Descriptor::column_shape`].
    ///
    /// # Errors
    ///
    /// Unless there are as many of each, all finite, and each deviation is positive.
    pub fn new(mean: Vec<f64>, std: Vec<f64>) -> Result<Self, Error> {
        check_shape("std", &[std.len()], &[mean.len()])?;
        if mean.iter().all(|mean| mean.is_finite())
            && std.iter().all(|std| *std > 0.0 && std.is_normal())
        {
            let narrow = [
                mean.iter().map(|&mean| mean as f32).collect(),
                mean.iter().map(|&mean| (mean - f64::from(mean as f32)) as f32).collect(),
                std.iter().map(|std| std.recip() as f32).collect(),
            ];
            return Ok(Self { mean, std, narrow });
        }
        Err(Error::unsuited("`mean` must be finite, and `std` finite and positive"))
    }

    /// From what was measured of samples that `descriptor` describes.
    ///
    /// # Errors
    ///
    /// If the moments are another descriptor's, or too large.
    pub fn of(descriptor: &Descriptor, moments: &Moments) -> Result<Self, Error> {
        let count = descriptor.frame_len() / descriptor.people();
        check_shape("moments", &[moments.0.len()], &[count])?;
        let (mut means, mut stds) = (vec![0.0; count], vec![1.0; count]);
        let is_flag = |feature| matches!(feature, Feature::Confidence | Feature::FootContacts);
        for block in descriptor.blocks.iter().filter(|block| !is_flag(block.feature)) {
            let strides = descriptor.strides(block, 1);
            let columns: Vec<_> = (0..block.vertices * block.width)
                .map(|at| strides.at(0, at / block.width) + at % block.width * strides.channel)
                .collect();
            let variance = |column: usize| moments.0[column][2] / moments.0[column][0].max(1.0);
            let typical = (columns.iter().map(|&column| variance(column)).sum::<f64>()
                / columns.len() as f64)
                .sqrt();
            let size = columns.iter().map(|&column| moments.0[column][1].abs()).fold(0.0, f64::max);
            for column in columns {
                let own = variance(column).sqrt();
                means[column] = moments.0[column][1];
                stds[column] = if typical <= ROUNDING * size.max(ROUNDING) {
                    1.0
                } else if own < CONSTANT * typical {
                    typical
                } else {
                    own.max(FLOOR * typical)
                };
            }
        }
        Self::new(means, stds).map_err(|_| Error::Overflow)
    }

    /// Each column's mean.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// What each column is divided by.
    pub fn std(&self) -> &[f64] {
        &self.std
    }

    /// Checks that it has the descriptor's columns.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] if not.
    pub fn check(&self, descriptor: &Descriptor) -> Result<(), Error> {
        check_shape("mean", &[self.mean.len()], &[descriptor.frame_len() / descriptor.people()])
    }

    /// Normalises the first `frames` frames of one sample.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`].
    pub fn apply<T: Real>(
        &self,
        descriptor: &Descriptor,
        sample: &mut [T],
        frames: usize,
    ) -> Result<(), Error> {
        let FloatsMut::F32(sample) = T::floats_mut(sample) else {
            return self
                .change(descriptor, sample, frames, |value, mean, std| (value - mean) / std);
        };
        self.check(descriptor)?;
        descriptor.runs(sample.len(), frames, |run, first| {
            let [mean, rest, inverse] =
                self.narrow.each_ref().map(|all| &all[first..][..run.len()]);
            for (at, value) in sample[run].iter_mut().enumerate() {
                *value = (*value - mean[at] - rest[at]) * inverse[at];
            }
        });
        Ok(())
    }

    /// Undoes it for a sample or a batch, such as a model's output. Padding becomes the mean.
    ///
    /// # Errors
    ///
    /// If the tensor's last axes are not the descriptor's, or those of [`Self::check`].
    pub fn undo<T: Real>(
        &self,
        descriptor: &Descriptor,
        tensor: &mut Tensor<T>,
    ) -> Result<(), Error> {
        let (_, frames) = descriptor.read_shape(tensor.shape())?;
        let samples = tensor.as_mut_slice().chunks_mut((frames * descriptor.frame_len()).max(1));
        samples.into_iter().try_for_each(|sample| {
            self.change(descriptor, sample, frames, |value, mean, std| value * std + mean)
        })
    }

    fn change<T: Real>(
        &self,
        descriptor: &Descriptor,
        sample: &mut [T],
        frames: usize,
        change: impl Fn(f64, f64, f64) -> f64,
    ) -> Result<(), Error> {
        self.check(descriptor)?;
        descriptor.runs(sample.len(), frames, |run, first| {
            let columns = self.mean[first..].iter().zip(&self.std[first..]);
            for (value, (mean, std)) in sample[run].iter_mut().zip(columns) {
                *value = T::narrow(change(value.widen(), *mean, *std));
            }
        });
        Ok(())
    }
}
