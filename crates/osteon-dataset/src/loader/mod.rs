//! From a dataset to batches.

mod batch;
mod epoch;
mod options;
mod sample;

use std::sync::{Arc, Mutex};

pub use batch::Batch;
pub use epoch::Epoch;
pub use options::{Batches, Length};
use osteon_augment::{Pipeline, Runner, Standard};
use osteon_motion::{KeyedRng, Motion, Stream, StreamSet, Take};
use osteon_pack::{Descriptor, Feature, Packer, Statistics, Tensor};
use osteon_rotation::Real;
use rayon::prelude::*;

use crate::{Dataset, Error, Warning};

/// The sample number that keys an epoch's order. No clip has it.
const ORDER_KEY: u64 = u64::MAX;

/// What makes a sample, shared with the threads.
#[derive(Debug)]
struct Core {
    dataset: Dataset,
    /// The indices of the clips in an epoch, over all ranks.
    chosen: Vec<usize>,
    options: Batches,
    pipeline: Pipeline,
    descriptor: Descriptor,
    /// Buffers that no thread is using just now.
    runners: Mutex<Vec<Runner>>,
}

/// Makes the batches of any epoch. Build one with [`Batches`]. Cloning is cheap.
///
/// Each sample is root-centred, converted, augmented, given its velocities, fitted to the length
/// and packed, in that order.
///
/// # Invariants
///
/// - `samples_depend_only_on_their_key`: a clip's sample has the same bits for the same seed and
///   epoch, whatever the threads, batch size, order or rank.
/// - `ranks_share_an_epoch_evenly`: no clip goes to two ranks, all ranks get the same number of
///   batches, and fewer clips than ranks are left out.
#[derive(Clone, Debug)]
pub struct Loader {
    core: Arc<Core>,
    pool: Arc<rayon::ThreadPool>,
    warnings: Vec<Warning>,
}

impl Batches {
    /// The loader, after trying the options on the first clip.
    ///
    /// # Errors
    ///
    /// For a size of zero, a rank outside the world, more ranks than clips, or a pipeline or
    /// packer that does not suit the clips.
    pub fn build(&self, dataset: &Dataset) -> Result<Loader, Error> {
        let chosen = self.chosen(dataset.clips().len())?;
        self.check(chosen.len())?;
        let example = self.shaped(dataset, chosen[0])?;
        let (standard, mut augment_warnings) = match &self.standard {
            Some(standard) => {
                standard.build(&example).map(|built| (built.pipeline, built.warnings))?
            }
            None => Default::default(),
        };
        let pipeline = standard.followed_by(self.pipeline.clone());
        pipeline.check(&example)?;
        for warning in self.pipeline.warnings(&example)? {
            if !augment_warnings.contains(&warning) {
                augment_warnings.push(warning);
            }
        }
        let descriptor = self.packer_for(dataset).describe(&example)?;
        let mut warnings: Vec<_> = augment_warnings.into_iter().map(Warning::Augment).collect();
        if let Some(&index) = chosen.iter().find(|&&index| dataset.clips()[index].has_offsets) {
            let left_out = self.packer_for(dataset).warnings(&dataset.clip(index)?.motion);
            warnings.extend(left_out.into_iter().map(Warning::Pack));
        }
        osteon_motion::checked_len(&descriptor.shape(self.length.frames().unwrap_or(1)))?;
        let core = Core {
            dataset: dataset.clone(),
            chosen,
            options: self.clone(),
            pipeline,
            descriptor,
            runners: Mutex::default(),
        };
        Ok(Loader {
            core: Arc::new(core),
            pool: Arc::new(crate::thread_pool(self.threads)?),
            warnings,
        })
    }

    fn packer_for(&self, dataset: &Dataset) -> Packer {
        match (&self.packer, dataset.keypoint_set()) {
            (Some(packer), _) => packer.clone(),
            (None, Some(_)) => Packer::new().features([Feature::JointPos]),
            (None, None) => Packer::new(),
        }
    }

    fn shaped(&self, dataset: &Dataset, index: usize) -> Result<Motion, Error> {
        Ok(match dataset.clip(index)?.motion {
            Motion::Take(take) => self.shaped_take(dataset, take)?.into(),
            Motion::Keypoints(keypoints) => {
                let centered =
                    keypoints.with_centering(self.centering.unwrap_or(dataset.centering()))?;
                if self.center_root { centered.center_root()? } else { centered }.into()
            }
            other => other,
        })
    }

    /// A take with the streams that the packer needs and the pipeline can handle.
    fn shaped_take(&self, dataset: &Dataset, mut take: Take) -> Result<Take, Error> {
        let needed = self.packer_for(dataset).streams();
        let (positions, centering) = (
            needed.iter().find(|stream| stream.is_position()),
            self.centering.unwrap_or(dataset.centering()),
        );
        if let Some(space) = positions.and_then(Stream::space) {
            take = match dataset.positions() {
                Some(stored) if stored == space && centering == dataset.centering() => take,
                _ => take.with_positions(space, centering)?,
            };
        }
        if needed.contains(Stream::JointOffset) {
            take = take.with_offsets()?;
        }
        // Rotations stay for the steps that turn joints, unless some step, such as jitter, refuses
        // them.
        let standard = self.standard.as_ref().map_or(StreamSet::ALL, Standard::streams);
        let handled = standard.intersection(self.pipeline.streams());
        let unwanted = |stream: &Stream| {
            *stream != Stream::RootPos
                && !needed.contains(*stream)
                && (stream.is_position() || !handled.contains(*stream))
        };
        let builder = take
            .arrays()
            .present_streams()
            .iter()
            .filter(unwanted)
            .fold(take.arrays().to_builder(), |builder, stream| builder.without(stream));
        take =
            take.with_arrays(builder.position_centering(positions.map(|_| centering)).build()?)?;
        if self.center_root {
            take = take.center_root()?;
        }
        match self.representation.filter(|_| needed.contains(Stream::JointRot)) {
            Some(representation) => Ok(take.with_representation(representation)?),
            None => Ok(take),
        }
    }
}

impl Loader {
    /// The batches of one epoch, made ahead on the loader's threads.
    pub fn epoch<T: Real>(&self, epoch: u64) -> Epoch<T> {
        Epoch::new(self.clone(), epoch)
    }

    /// The clips that this rank gets in one epoch, in order.
    pub fn order(&self, epoch: u64) -> Vec<usize> {
        let options = &self.core.options;
        let mut order = self.core.chosen.clone();
        if options.shuffle {
            let mut rng = KeyedRng::new(options.seed, epoch, ORDER_KEY);
            (1..order.len()).rev().for_each(|last| order.swap(last, rng.below(last + 1)));
        }
        order
            .into_iter()
            .skip(options.rank)
            .step_by(options.world_size)
            .take(self.sample_count())
            .collect()
    }

    /// The samples that this rank gets in one epoch.
    pub fn sample_count(&self) -> usize {
        let options = &self.core.options;
        let share = self.core.chosen.len() / options.world_size;
        if options.drop_last { share - share % options.batch_size } else { share }
    }

    /// The batches that this rank gets in one epoch.
    pub fn batch_count(&self) -> usize {
        self.sample_count().div_ceil(self.core.options.batch_size)
    }

    /// The batch of these clips, as they come in `epoch`: for a sampler of your own.
    ///
    /// # Errors
    ///
    /// If there are no indices, or a clip cannot be fetched, augmented or packed.
    pub fn batch<T: Real>(&self, epoch: u64, indices: &[usize]) -> Result<Batch<T>, Error> {
        self.pool.install(|| self.core.batch(epoch, indices))
    }

    /// The statistics of the loader's clips' real frames, through the pipeline and packer, over
    /// `epochs` epochs from 0. Every rank gets the same.
    ///
    /// Use these and not the dataset's to normalise augmented batches: turning and noise move
    /// columns that were nearly constant by hundreds of their stored deviations.
    ///
    /// # Errors
    ///
    /// Those of [`Self::batch`].
    pub fn statistics(&self, epochs: u64) -> Result<Statistics, Error> {
        const AT_ONCE: usize = 256;
        let measure = |epoch: u64, index: usize| -> Result<_, Error> {
            let sample = self.core.sample(epoch, index)?;
            let (descriptor, frames) = (self.descriptor(), sample.frames.len());
            let mut values = vec![0.0; osteon_motion::checked_len(&descriptor.shape(frames))?];
            descriptor.pack_frames_into(&sample.arrays, &sample.frames, frames, &mut values)?;
            Ok(Statistics::of(&Tensor::<f64>::new(
                values,
                descriptor.shape(frames),
                descriptor.time_axis(),
            )?)?)
        };
        let mut total = Statistics::new();
        for epoch in 0..epochs {
            for indices in self.core.chosen.chunks(AT_ONCE) {
                let parts: Vec<_> = self
                    .pool
                    .install(|| indices.par_iter().map(|&index| measure(epoch, index)).collect());
                parts.into_iter().try_for_each(|part| Ok::<_, Error>(total.merge(&part?)?))?;
            }
        }
        Ok(total)
    }

    /// The dataset.
    pub fn dataset(&self) -> &Dataset {
        &self.core.dataset
    }

    /// The steps. [`Pipeline::draw`] with `KeyedRng::new(seed, epoch, index)` gives a sample's
    /// trace.
    pub fn pipeline(&self) -> &Pipeline {
        &self.core.pipeline
    }

    /// Where each feature lies in a sample.
    pub fn descriptor(&self) -> &Descriptor {
        &self.core.descriptor
    }

    /// How samples are fitted to one length.
    pub fn length(&self) -> Length {
        self.core.options.length
    }

    /// What the pipeline and the packer leave out.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
