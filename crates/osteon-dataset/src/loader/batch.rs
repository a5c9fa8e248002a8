//! Samples, collated.

use osteon_motion::checked_len;
use osteon_pack::{Normalization, Tensor};
use osteon_rotation::Real;
use rayon::prelude::*;

use super::sample::{Sample, Sampler};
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
    /// (B, T, D), (B, C, T, V) or (B, T, V, C). Several people add an axis M after B.
    pub data: Tensor<T>,
    /// Each sample's real frames.
    pub lengths: Vec<usize>,
    /// (B, T): true for a real frame, false for padding.
    pub mask: Vec<bool>,
    /// (B, M, T, V): true where a point is seen, and false where `data` has zeros for a gap, an
    /// absent person or padding. `None` unless the dataset has gaps or there are several people.
    pub seen: Option<Vec<bool>>,
    /// Each sample's label, if the dataset has them. A mirrored one has its partner class's.
    pub labels: Option<Vec<i64>>,
    /// The index of each sample's clip in the dataset.
    pub indices: Vec<usize>,
    /// The name of each sample's clip.
    pub names: Vec<String>,
    /// Each sample's first frame in its clip. A window that is sped up near the clip's end also
    /// takes in frames before this.
    pub starts: Vec<usize>,
    /// Whether each sample is mirrored.
    pub mirrored: Vec<bool>,
}

/// What is kept of a sample once it is packed.
struct Packed {
    clip: usize,
    start: usize,
    length: usize,
    mirrored: bool,
    seen: Vec<bool>,
}

impl Sampler {
    /// The points of one person in `Batch::seen`, if there is one.
    pub(super) fn seen_points(&self) -> Option<usize> {
        let set = self.dataset.keypoint_set()?;
        (self.descriptor.people() > 1 || self.dataset.has_gaps()).then(|| set.names().len())
    }

    fn seen(&self, sample: &Sample, length: usize) -> Vec<bool> {
        let Some((count, points)) = self.seen_points().zip(sample.motion.as_keypoints()) else {
            return Vec::new();
        };
        let mut seen = vec![false; self.descriptor.people() * length * count];
        for (at, point) in points.positions().values::<f64>().chunks(3).enumerate() {
            let (frame, person) = (at / count / points.people(), at / count % points.people());
            if let Some(cell) = seen.get_mut((person * length + frame) * count + at % count) {
                *cell = !point[0].is_nan();
            }
        }
        seen
    }

    /// On the current thread or, if `in_parallel`, on all those of its pool.
    pub(super) fn batch<T: Real>(
        &self,
        epoch: u64,
        samples: &[usize],
        normalization: Option<&Normalization>,
        in_parallel: bool,
    ) -> Result<Batch<T>, Error> {
        if samples.is_empty() {
            return Err(Error::option("a batch needs at least one sample"));
        }
        // With a fixed length, each sample is packed and freed while it is still in the cache.
        let fixed = self.length.frames();
        let ahead = if fixed.is_none() { samples } else { &[] };
        let make = |&sample: &usize| self.sample::<T>(epoch, sample);
        let whole: Vec<_> = if in_parallel {
            ahead.par_iter().map(make).collect()
        } else {
            ahead.iter().map(make).collect()
        };
        let whole = whole.into_iter().collect::<Result<Vec<_>, _>>()?;
        let frames_of = |sample: &Sample| sample.motion.arrays().frame_count();
        let length = fixed.or(whole.iter().map(frames_of).max()).unwrap_or(0).max(1);
        let size = checked_len(&[length, self.descriptor.frame_len()])?;
        let len = checked_len(&[samples.len(), size])?;

        let fill = |(slot, out): (usize, &mut [T])| -> Result<Packed, Error> {
            let made = fixed.map(|_| make(&samples[slot])).transpose()?;
            let sample = made.as_ref().unwrap_or_else(|| &whole[slot]);
            self.pack(sample, normalization, out)?;
            let seen = self.seen(sample, length);
            if !seen.is_empty() || self.descriptor.people() > 1 {
                self.descriptor.close_gaps(out);
            }
            let Sample { clip, start, mirrored, .. } = *sample;
            Ok(Packed { clip, start, length: frames_of(sample), mirrored, seen })
        };
        // All are gathered first, so that the error is the same whatever the threads.
        let mut values = Vec::with_capacity(len);
        let packed: Vec<_> = if in_parallel {
            values.resize(len, T::default());
            values.par_chunks_mut(size).enumerate().with_max_len(1).map(fill).collect()
        } else {
            // Zeroing a sample at a time keeps it in the cache until it is written.
            let next = |slot: usize| {
                values.resize((slot + 1) * size, T::default());
                fill((slot, &mut values[slot * size..]))
            };
            (0..samples.len()).map(next).collect()
        };
        let packed = packed.into_iter().collect::<Result<Vec<_>, _>>()?;

        let each = || packed.iter();
        Ok(Batch {
            data: self.descriptor.tensor(values, &[samples.len()], length)?,
            lengths: each().map(|it| it.length).collect(),
            mask: each().flat_map(|it| (0..length).map(|frame| frame < it.length)).collect(),
            seen: self.seen_points().map(|_| each().flat_map(|it| &it.seen).copied().collect()),
            labels: each().map(|it| self.label(it.clip, it.mirrored)).collect(),
            indices: each().map(|it| it.clip).collect(),
            names: each().map(|it| self.dataset.clips()[it.clip].name.clone()).collect(),
            starts: each().map(|it| it.start).collect(),
            mirrored: each().map(|it| it.mirrored).collect(),
        })
    }
}
