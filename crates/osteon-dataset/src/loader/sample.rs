//! One augmented clip, and the frames of it to pack.

use std::sync::PoisonError;

use osteon_motion::{KeyedRng, Motion, MotionArrays};
use osteon_pack::{SampleMode, uniform_sample};

use super::{Core, Length};
use crate::Error;

pub(super) struct Sample {
    pub(super) arrays: MotionArrays,
    pub(super) frames: Vec<usize>,
}

impl Core {
    pub(super) fn sample(&self, epoch: u64, index: usize) -> Result<Sample, Error> {
        let motion = self.options.shaped(&self.dataset, index)?;
        let mut rng = KeyedRng::new(self.options.seed, epoch, index as u64);
        let runners = || self.runners.lock().unwrap_or_else(PoisonError::into_inner);
        let mut runner = runners().pop().unwrap_or_default();
        let augmented = runner.apply(&self.pipeline, &motion, &mut rng).map(Motion::into_arrays);
        runners().push(runner);

        let arrays =
            augmented.map_err(|cause| Error::clip(&self.dataset.clips()[index].name, cause))?;
        let count = arrays.frame_count();
        let run = |start: usize, length: usize| (start..count).take(length).collect();
        let frames = match self.options.length {
            Length::Longest => run(0, count),
            Length::Pad(length) => run(0, length),
            Length::Crop(length) => run(count.saturating_sub(length) / 2, length),
            Length::Window(length) => run(rng.below(count.saturating_sub(length) + 1), length),
            Length::Sample(length) => uniform_sample(count, length, SampleMode::Train, &mut rng)?,
            Length::SampleTest(length) => {
                uniform_sample(count, length, SampleMode::Test, &mut KeyedRng::from_seed(0))?
            }
        };
        Ok(Sample { arrays, frames })
    }
}
