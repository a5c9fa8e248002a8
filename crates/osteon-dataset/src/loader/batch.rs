//! Samples, collated.

use osteon_motion::checked_len;
use osteon_pack::Tensor;
use osteon_rotation::Real;
use rayon::prelude::*;

use super::Core;
use super::sample::Sample;
use crate::Error;

/// B samples of T frames.
///
/// # Invariants
///
/// - `mask_rows_sum_to_lengths`: a row of the mask is true for exactly its sample's first `length`
///   frames, and the data after them is zero, in every layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch<T> {
    /// (B, T, D), (B, C, T, V) or (B, T, V, C).
    pub data: Tensor<T>,
    /// Each sample's real frames.
    pub lengths: Vec<usize>,
    /// (B, T): true for a real frame, false for padding.
    pub mask: Vec<bool>,
    /// Each sample's label, if the dataset has them.
    pub labels: Option<Vec<i64>>,
    /// Each sample's index in the dataset.
    pub indices: Vec<usize>,
    /// Each sample's name.
    pub names: Vec<String>,
}

/// Gathers in order, so that the error is the same whatever the threads.
fn in_order<R: Send>(
    results: impl ParallelIterator<Item = Result<R, Error>>,
) -> Result<Vec<R>, Error> {
    results.collect::<Vec<_>>().into_iter().collect()
}

impl Core {
    pub(super) fn batch<T: Real>(&self, epoch: u64, indices: &[usize]) -> Result<Batch<T>, Error> {
        if indices.is_empty() {
            return Err(Error::option("a batch needs at least one clip"));
        }
        // With a fixed length, each clip is packed and freed while it is still in the cache.
        let fixed = self.options.length.frames();
        let whole = in_order(
            indices.par_iter().filter(|_| fixed.is_none()).map(|&index| self.sample(epoch, index)),
        )?;
        let length =
            fixed.or(whole.iter().map(|sample| sample.frames.len()).max()).unwrap_or(0).max(1);
        let shape = [&[indices.len()], &self.descriptor.shape(length)[..]].concat();
        let mut values = vec![T::default(); checked_len(&shape)?];

        let slots =
            values.par_chunks_mut(length * self.descriptor.frame_len()).zip(indices).enumerate();
        let lengths = in_order(slots.with_max_len(1).map(|(slot, (out, &index))| {
            let mut pack = |Sample { arrays, frames }: &Sample| {
                let packed = self.descriptor.pack_frames_into(arrays, frames, length, out);
                packed
                    .map(|()| frames.len())
                    .map_err(|cause| Error::clip(&self.dataset.clips()[index].name, cause))
            };
            match whole.get(slot) {
                Some(sample) => pack(sample),
                None => pack(&self.sample(epoch, index)?),
            }
        }))?;

        let infos = || indices.iter().map(|&index| &self.dataset.clips()[index]);
        Ok(Batch {
            data: Tensor::new(values, shape, self.descriptor.time_axis() + 1)?
                .with_batch_axes(1)?,
            mask: lengths
                .iter()
                .flat_map(|&real| (0..length).map(move |frame| frame < real))
                .collect(),
            lengths,
            labels: infos().map(|info| info.label).collect(),
            indices: indices.to_vec(),
            names: infos().map(|info| info.name.clone()).collect(),
        })
    }
}
