//! Measures samples as a model will see them.

use osteon_pack::{Moments, Normalization, Statistics};
use rayon::prelude::*;

use super::sample::Sampler;
use crate::{Error, threads};

/// A small dataset is measured over enough epochs for this many augmented samples.
const ENOUGH: usize = 1024;
const AT_ONCE: usize = 256;

impl Sampler {
    /// Gives `add` what `measure` makes of each sample's values and frames, in order.
    fn measure<R: Send>(
        &self,
        samples: &[usize],
        epochs: u64,
        threads: usize,
        measure: impl Fn(Vec<f64>, usize) -> Result<R, Error> + Sync,
        mut add: impl FnMut(R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let one = |epoch: u64, sample: usize| {
            let sample = self.sample::<f64>(epoch, sample)?;
            let frames = sample.motion.arrays().frame_count();
            let mut values = vec![0.0; osteon_motion::checked_len(&self.descriptor.shape(frames))?];
            self.pack(&sample, None, &mut values)?;
            measure(values, frames)
        };
        let pool = threads::pool(threads)?;
        for epoch in 0..epochs {
            for samples in samples.chunks(AT_ONCE) {
                let parts: Vec<_> =
                    pool.install(|| samples.par_iter().map(|&sample| one(epoch, sample)).collect());
                parts.into_iter().try_for_each(|part| add(part?))?;
            }
        }
        Ok(())
    }

    pub(super) fn statistics(
        &self,
        samples: &[usize],
        epochs: u64,
        threads: usize,
    ) -> Result<Statistics, Error> {
        let measure = |mut values: Vec<f64>, frames| {
            self.descriptor.close_gaps(&mut values);
            Ok(Statistics::of(&self.descriptor.tensor(values, &[], frames)?)?)
        };
        let mut total = Statistics::new();
        self.measure(samples, epochs, threads, measure, |part| Ok(total.merge(&part)?))?;
        Ok(total)
    }

    pub(super) fn normalization(
        &self,
        samples: &[usize],
        threads: usize,
    ) -> Result<Normalization, Error> {
        let is_augmented = self.pipeline.steps().len() > 0;
        let epochs = if is_augmented { ENOUGH.div_ceil(samples.len()) } else { 1 };
        let mut total = Moments::new(&self.descriptor);
        let measure = |values: Vec<f64>, frames| Ok(Moments::of(&self.descriptor, &values, frames));
        self.measure(samples, epochs as u64, threads, measure, |part| {
            total.merge(&part);
            Ok(())
        })?;
        Ok(Normalization::of(&self.descriptor, &total)?)
    }
}
