//! The loader, and how options and a dataset make one.

use std::sync::Arc;

use osteon_augment::{Pipeline, Standard, Trace};
use osteon_motion::{Centering, KeyedRng, Motion, Stream, StreamSet};
use osteon_pack::{Descriptor, Length, Normalization, Statistics, Tensor};
use osteon_rotation::Real;
use osteon_skeleton::{Pair, Space};

use super::batch::Batch;
use super::options::Batches;
use super::sample::{Sampler, Shaping};
use crate::labels::sides::mirrored_classes;
use crate::split::shuffle;
use crate::{Dataset, Error, Part, Warning, humanml3d};

/// The sample number that keys an epoch's order. No sample has it.
const ORDER_KEY: u64 = u64::MAX;

/// Makes the batches of any epoch. Build one with [`Batches`].
///
/// Cloning is cheap. It holds no threads and no locks, so a forked process can use it.
///
/// A dataset's samples are numbered clip by clip. Each clip has one, except with
/// [windows](Length::Windows).
///
/// # Invariants
///
/// - `samples_depend_only_on_their_key`: a sample has the same bits for the same seed and epoch,
///   whatever the threads, batch size, order or rank, and after the options were stored.
/// - `ranks_share_an_epoch_evenly`: every sample goes to a rank, all ranks get the same number of
///   batches, and fewer samples than ranks are used twice to make it so.
#[derive(Clone, Debug)]
pub struct Loader(pub(super) Arc<Parts>);

#[derive(Debug)]
pub(super) struct Parts {
    pub(super) sampler: Sampler,
    pub(super) options: Batches,
    /// The numbers of the samples in an epoch, over all ranks.
    samples: Vec<usize>,
    warnings: Vec<Warning>,
}

impl Batches {
    /// The loader, after trying the options on the first clip. To [normalise](Self::normalize), it
    /// goes through the training samples now.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`] and [`Split::indices`](crate::Split::indices), or for a pipeline or
    /// packer that does not suit the clips.
    pub fn build(&self, dataset: &Dataset) -> Result<Loader, Error> {
        self.check()?;
        let [training, chosen] = self.chosen(dataset)?;
        let (dataset, mut warnings) = (self.ready(dataset)?, Vec::new());
        let mut sampler = self.sampler(dataset, &chosen, &mut warnings)?;
        let mut options = self.clone();
        if self.normalize && self.normalization.is_none() {
            options.normalization =
                Some(sampler.normalization(&numbers(&sampler, &training), self.threads)?);
        }
        options.normalization.iter().try_for_each(|it| it.check(&sampler.descriptor))?;
        if self.split.is_some() && self.part == Part::Val {
            sampler.pipeline = Pipeline::new();
            warnings.retain(|warning| matches!(warning, Warning::Pack(_)));
        }
        let samples = numbers(&sampler, &chosen);
        Ok(Loader(Arc::new(Parts { sampler, options, samples, warnings })))
    }

    /// The dataset as it is cut, which for HumanML3D is another body at another rate.
    fn ready(&self, dataset: &Dataset) -> Result<Dataset, Error> {
        match self.packer.is_humanml3d() {
            true => humanml3d::of_dataset(dataset, self.threads),
            false => Ok(dataset.clone()),
        }
    }

    fn sampler(
        &self,
        dataset: Dataset,
        chosen: &[usize],
        warnings: &mut Vec<Warning>,
    ) -> Result<Sampler, Error> {
        let first = dataset.motion(chosen[0])?.0;
        let (shaping, descriptor) = self.shaping(&dataset, &first)?;
        let name = &dataset.clips()[chosen[0]].name;
        let example = shaping.whole(first).and_then(|whole| shaping.part(whole));
        let pipeline =
            self.pipeline_for(&example.map_err(|cause| Error::clip(name, cause))?, warnings)?;
        let mirrors = pipeline
            .steps()
            .any(|(probability, step)| probability > 0.0 && step.name() == "mirror");

        let mirrored_classes = mirrored_classes(dataset.classes());
        let one_sided = dataset
            .classes()
            .iter()
            .zip(&mirrored_classes)
            .filter(|(_, partner)| mirrors && partner.is_none());
        let classes: Vec<_> = one_sided.map(|(class, _)| class.clone()).collect();
        warnings.extend((!classes.is_empty()).then_some(Warning::NotMirrored { classes }));
        let clips = || chosen.iter().map(|&index| (index, &dataset.clips()[index]));
        if let Some((index, _)) =
            clips().find(|(_, clip)| clip.has_offsets || clip.people > descriptor.people())
        {
            let left_out = descriptor.warnings(&shaping.packer.viewed(dataset.motion(index)?.0)?);
            warnings
                .extend(left_out.into_iter().filter(|it| it.kind() != "gaps").map(Warning::Pack));
        }
        warnings.extend(self.own_packer().warnings(&descriptor).into_iter().map(Warning::Pack));

        let counts = dataset
            .clips()
            .iter()
            .map(|clip| self.length.count(Sampler::usable_frames(&descriptor, clip.frames)));
        let ends = counts.scan(0usize, |total, count| {
            *total = total.saturating_add(count);
            Some(*total)
        });
        let firsts: Vec<_> = std::iter::once(0).chain(ends).collect();
        osteon_motion::checked_len(&firsts[firsts.len() - 1..])?;
        osteon_motion::checked_len(&descriptor.shape(self.length.frames().unwrap_or(1)))?;
        let finds_contacts = !descriptor.feet().is_empty() && descriptor.feet() != dataset.feet();
        Ok(Sampler {
            length: self.length,
            seed: self.seed,
            firsts,
            foot_pairs: if mirrors { foot_pairs(&dataset, &descriptor)? } else { Vec::new() },
            contacts: dataset
                .clips()
                .iter()
                .filter(|_| finds_contacts)
                .map(|_| Default::default())
                .collect(),
            mirrored_classes,
            dataset,
            shaping,
            pipeline,
            descriptor,
        })
    }

    fn shaping(&self, dataset: &Dataset, example: &Motion) -> Result<(Shaping, Descriptor), Error> {
        let mut packer = dataset.packer(self.own_packer());
        let mut descriptor = packer.describe(example)?;
        let mut working = descriptor.clone();
        if descriptor.position_centering() == Some(Centering::First) {
            packer = packer.centering(Centering::World);
            working = packer.describe(example)?;
            // Root centering does all that `first` would, and both would shift positions twice.
            if descriptor.centers_root() {
                descriptor = working.clone();
            }
        }
        // Rotations stay for the steps that turn joints, unless some step, such as jitter, refuses
        // them.
        let standard = self.standard.as_ref().map_or(StreamSet::ALL, Standard::streams);
        let for_fk = StreamSet::of(&[Stream::JointRot, Stream::JointOffset]);
        let handled = standard.intersection(self.pipeline.streams()).intersection(for_fk);
        let mut carried = working.streams().union(handled).union(StreamSet::of(&[Stream::RootPos]));
        // The standard noise works positions out again, so there is no use in having them before.
        let is_noisy = self.standard.as_ref().is_some_and(Standard::turns_joints);
        let can_wait = is_noisy && handled == for_fk && self.pipeline.steps().len() == 0;
        if can_wait
            && Sampler::cuts_first(self.length, &descriptor)
            && packer.viewed(example.clone())?.as_take().is_some()
        {
            carried = carried.iter().filter(|stream| !stream.is_position()).collect();
        }
        Ok((Shaping { packer, working, carried }, descriptor))
    }

    fn pipeline_for(
        &self,
        example: &Motion,
        warnings: &mut Vec<Warning>,
    ) -> Result<Pipeline, Error> {
        let mut standard = self.standard.clone();
        if self.packer.normalizes_view(example) {
            standard = standard.map(Standard::keeping_view);
        }
        let built = standard.map(|standard| standard.build(example)).transpose()?;
        let (first, mut own) =
            built.map(|built| (built.pipeline, built.warnings)).unwrap_or_default();
        let pipeline = first.followed_by(self.pipeline.clone());
        pipeline.check(example)?;
        own.extend(self.pipeline.warnings(example)?);
        own.dedup();
        warnings.extend(own.into_iter().map(Warning::Augment));
        Ok(pipeline)
    }
}

/// The numbers of these clips' samples.
fn numbers(sampler: &Sampler, clips: &[usize]) -> Vec<usize> {
    clips.iter().flat_map(|&clip| sampler.firsts[clip]..sampler.firsts[clip + 1]).collect()
}

fn foot_pairs(dataset: &Dataset, descriptor: &Descriptor) -> Result<Vec<Pair>, Error> {
    let feet = descriptor.feet();
    let column = |joint: usize| feet.iter().position(|foot| foot.index() == joint);
    let pairs = dataset.skeleton().map(|skeleton| skeleton.pairs(Space::Joint)).unwrap_or_default();
    let of_feet = |pair: Pair| match (column(pair.left), column(pair.right)) {
        (Some(left), Some(right)) => Some(Ok(Pair { left, right })),
        (None, None) => None,
        _ => Some(Err(Error::option(
            "mirroring foot contacts needs each foot's partner among the feet",
        ))),
    };
    pairs.into_iter().filter_map(of_feet).collect()
}

impl Loader {
    /// The numbers of the samples in an epoch, over all ranks and before shuffling.
    pub fn samples(&self) -> &[usize] {
        &self.0.samples
    }

    /// The numbers of the samples that this rank gets in one epoch, in order.
    pub fn order(&self, epoch: u64) -> Vec<usize> {
        let (options, mut order) = (&self.0.options, self.0.samples.clone());
        if options.shuffle {
            shuffle(&mut order, &mut KeyedRng::new(options.seed, epoch, ORDER_KEY));
        }
        let place = |turn: usize| (options.rank + turn * options.world_size) % order.len();
        (0..self.sample_count()).map(|turn| order[place(turn)]).collect()
    }

    /// The samples that this rank gets in one epoch.
    pub fn sample_count(&self) -> usize {
        let options = &self.0.options;
        let share = self.0.samples.len().div_ceil(options.world_size);
        if options.drop_last { share - share % options.batch_size } else { share }
    }

    /// The batches that this rank gets in one epoch.
    pub fn batch_count(&self) -> usize {
        self.sample_count().div_ceil(self.0.options.batch_size)
    }

    /// The batch of the samples with these [numbers](Self::samples), as they come in `epoch`: for a
    /// sampler of your own. It is made on the calling thread.
    ///
    /// # Errors
    ///
    /// If there are no samples or no such one, or a clip cannot be fetched, augmented or packed.
    pub fn batch<T: Real>(&self, epoch: u64, samples: &[usize]) -> Result<Batch<T>, Error> {
        self.0.sampler.batch(epoch, samples, self.normalization(), false)
    }

    /// What the pipeline draws for a sample in an epoch.
    ///
    /// # Errors
    ///
    /// If there is no such sample.
    pub fn trace(&self, epoch: u64, sample: usize) -> Result<Trace, Error> {
        let (clip, window) = self.0.sampler.locate(sample)?;
        Ok(self.0.sampler.draw(epoch, clip, window).0)
    }

    /// The plain statistics of the samples' real frames, through the pipeline and before any
    /// normalising, over `epochs` epochs from 0. Every rank gets the same. To normalise, prefer
    /// [`Batches::normalize`], which spares padding and gaps.
    ///
    /// # Errors
    ///
    /// Those of [`Self::batch`].
    pub fn statistics(&self, epochs: u64) -> Result<Statistics, Error> {
        self.0.sampler.statistics(self.samples(), epochs, self.0.options.threads)
    }

    /// What normalises the samples, if anything does. Keep it with the model.
    pub fn normalization(&self) -> Option<&Normalization> {
        self.0.options.normalization.as_ref()
    }

    /// The clip of one sample, such as a model's output, without padding or normalising. It is on the
    /// first clip's bones, and starts where that does if centering lost its place.
    ///
    /// # Errors
    ///
    /// Those of [`Descriptor::decode`].
    pub fn decode<T: Real>(&self, sample: &Tensor<T>) -> Result<Motion, Error> {
        let (sampler, mut sample) = (&self.0.sampler, sample.unpadded()?);
        self.normalization().iter().try_for_each(|it| it.undo(&sampler.descriptor, &mut sample))?;
        let first = sampler.dataset.motion(sampler.locate(self.samples()[0])?.0)?.0;
        Ok(sampler.descriptor.decode(&sample, &sampler.shaping.packer.viewed(first)?)?)
    }

    /// Its options, with any normalisation that was measured. They build the same loader again
    /// without measuring.
    pub fn options(&self) -> &Batches {
        &self.0.options
    }

    /// The dataset. For HumanML3D's features it has SMPL's joints at 20 frames a second.
    pub fn dataset(&self) -> &Dataset {
        &self.0.sampler.dataset
    }

    /// The steps.
    pub fn pipeline(&self) -> &Pipeline {
        &self.0.sampler.pipeline
    }

    /// Where each feature lies in a sample.
    pub fn descriptor(&self) -> &Descriptor {
        &self.0.sampler.descriptor
    }

    /// How clips are cut to samples.
    pub fn length(&self) -> Length {
        self.0.options.length
    }

    /// What the pipeline and the packer leave out.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }
}
