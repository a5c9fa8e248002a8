//! Makes one sample: cuts it, augments it and packs it.

use std::cell::Cell;

use once_cell::race::OnceBox;
use osteon_augment::{Pipeline, Provenance, Runner, Trace};
use osteon_motion::{Array, Centering, Dtype, KeyedRng, Motion, Stream, StreamSet};
use osteon_pack::{Cut, Descriptor, Feature, Length, Normalization, Packer};
use osteon_rotation::{Real, Representation};
use osteon_skeleton::Pair;

use crate::error::Cause;
use crate::{Dataset, Error};

thread_local! {
    /// A thread's own, and so never locked: a lock that is held during a fork stays held in the child.
    static RUNNER: Cell<Runner> = Cell::default();
}

/// What makes a sample, shared with the threads.
#[derive(Debug)]
pub(super) struct Sampler {
    pub(super) dataset: Dataset,
    pub(super) length: Length,
    pub(super) seed: u64,
    /// The number of each clip's first sample, and then the number of samples.
    pub(super) firsts: Vec<usize>,
    pub(super) shaping: Shaping,
    pub(super) pipeline: Pipeline,
    pub(super) descriptor: Descriptor,
    /// The class that each becomes in a mirror; `None` for one that must not be mirrored.
    pub(super) mirrored_classes: Vec<Option<usize>>,
    /// The columns of `foot_contacts` that trade places in a mirror.
    pub(super) foot_pairs: Vec<Pair>,
    /// Each clip's foot contacts, once they are found; empty if they are stored or not wanted.
    pub(super) contacts: Vec<OnceBox<Array>>,
}

/// Gives a stored clip the form that goes through the pipeline.
#[derive(Debug)]
pub(super) struct Shaping {
    pub(super) packer: Packer,
    /// What is packed, in a centering that does not depend on where the sample starts.
    pub(super) working: Descriptor,
    /// The streams that go through the pipeline.
    pub(super) carried: StreamSet,
}

/// The clip with none but the `kept` streams.
fn keeping(motion: Motion, kept: StreamSet) -> Result<Motion, Cause> {
    let unwanted = motion.arrays().present_streams().difference(kept);
    let Some(take) = motion.as_take().filter(|_| !unwanted.is_empty()) else { return Ok(motion) };
    let has_positions =
        take.arrays().present_streams().intersection(kept).iter().any(Stream::is_position);
    let builder =
        unwanted.iter().fold(take.arrays().to_builder(), |builder, stream| builder.without(stream));
    let centering = take.arrays().position_centering().filter(|_| has_positions);
    Ok(take.with_arrays(builder.position_centering(centering).build()?)?.into())
}

impl Shaping {
    /// What has to be done to the whole clip.
    pub(super) fn whole(&self, stored: Motion) -> Result<Motion, Cause> {
        let for_fk = StreamSet::of(&[Stream::JointRot, Stream::JointOffset]);
        let motion = keeping(self.packer.viewed(stored)?, self.carried.union(for_fk))?;
        match motion.arrays().position_centering() {
            Some(Centering::First) => Ok(self.working.completed(motion)?),
            _ => Ok(motion),
        }
    }

    /// What can wait until it is cut.
    pub(super) fn part(&self, mut motion: Motion) -> Result<Motion, Cause> {
        if self.working.streams().difference(self.carried).is_empty() {
            motion = self.working.completed(motion)?;
        }
        keeping(motion, self.carried)
    }
}

/// A sample that is ready to pack.
pub(super) struct Sample {
    pub(super) motion: Motion,
    rows: Option<Array>,
    pub(super) clip: usize,
    pub(super) start: usize,
    pub(super) mirrored: bool,
}

impl Sampler {
    /// The frames of a clip that samples can hold.
    pub(super) fn usable_frames(descriptor: &Descriptor, frames: usize) -> usize {
        frames.saturating_sub(usize::from(descriptor.is_humanml3d()))
    }

    /// Whether a sample is cut before it is augmented. The other kinds are defined on the whole clip.
    pub(super) fn cuts_first(length: Length, descriptor: &Descriptor) -> bool {
        matches!(length, Length::Windows { .. } | Length::Window(_)) && !descriptor.is_humanml3d()
    }

    /// The clip of a sample, and which of its samples that is.
    pub(super) fn locate(&self, sample: usize) -> Result<(usize, usize), Error> {
        let clip = self.firsts.partition_point(|&first| first <= sample) - 1;
        if clip < self.dataset.clips().len() {
            return Ok((clip, sample - self.firsts[clip]));
        }
        let count = self.firsts[clip];
        Err(Error::option(format!("there is no sample {sample}; pass an index below {count}")))
    }

    /// The label of a clip, or of its mirror image.
    pub(super) fn label(&self, clip: usize, mirrored: bool) -> Option<i64> {
        let label = self.dataset.clips()[clip].label?;
        match self.mirrored_classes.get(label as usize).filter(|_| mirrored) {
            Some(partner) => partner.map(|class| class as i64),
            None => Some(label),
        }
    }

    pub(super) fn draw(&self, epoch: u64, clip: usize, window: usize) -> (Trace, KeyedRng) {
        let mut rng = KeyedRng::new(self.seed, epoch, clip as u64 | (window as u64) << 32);
        let trace = self.pipeline.draw(&mut rng);
        let has_no_mirror_image =
            self.label(clip, false).is_some() && self.label(clip, true).is_none();
        (if has_no_mirror_image { trace.without("mirror") } else { trace }, rng)
    }

    /// For a tensor of `T`. It is worked on in `f32` only if it is stored so too.
    pub(super) fn sample<T: Real>(&self, epoch: u64, sample: usize) -> Result<Sample, Error> {
        let (clip, window) = self.locate(sample)?;
        let (stored, contacts) = self.dataset.motion(clip)?;
        let made = self.make::<T>(stored, contacts, epoch, clip, window);
        made.map_err(|cause| Error::clip(&self.dataset.clips()[clip].name, cause))
    }

    fn make<T: Real>(
        &self,
        stored: Motion,
        contacts: Option<Array>,
        epoch: u64,
        clip: usize,
        window: usize,
    ) -> Result<Sample, Cause> {
        let contacts = self.contacts_of(clip, &stored, contacts)?;
        let (whole, (trace, mut rng)) =
            (self.shaping.whole(stored)?, self.draw(epoch, clip, window));
        let frames = whole.arrays().frame_count();
        let cuts_first = Self::cuts_first(self.length, &self.descriptor);
        let (source, start) = match cuts_first {
            true => self.source_of_window(frames, window, self.pipeline.pace(&trace), &mut rng)?,
            false => (Cut::Run(0..frames), 0),
        };
        let part = match source.of_clip(&whole)? {
            Motion::Take(take) if size_of::<T>() == size_of::<f64>() => {
                take.cast(Dtype::F64).into()
            }
            part => part,
        };
        let (motion, provenance) = self.augment(&self.shaping.part(part)?, &trace)?;
        let rows = match contacts {
            Some(contacts) => {
                Some(provenance.follow(&source.of_array(&contacts)?, &self.foot_pairs)?)
            }
            None => self.descriptor.rows_of(&motion)?,
        };

        let left = Self::usable_frames(&self.descriptor, motion.arrays().frame_count());
        let cut = match self.length {
            _ if cuts_first => Cut::Run(0..left.min(self.length.frames().unwrap_or(left))),
            // There are as many windows as before the speed changed, so they are spaced anew.
            Length::Windows { frames: length, .. } if provenance.frames.is_some() => {
                let gaps = (self.firsts[clip + 1] - self.firsts[clip] - 1).max(1);
                let start = left.saturating_sub(length) * window / gaps;
                Cut::Run(start..left.min(start + length))
            }
            length => length.cut(left, window, &mut rng)?,
        };
        let first = provenance.frames.as_ref().and_then(|frames| frames.get(cut.start()));
        let is_all = cut == Cut::Run(0..motion.arrays().frame_count());
        Ok(Sample {
            motion: self.descriptor.completed(if is_all {
                motion
            } else {
                cut.of_clip(&motion)?
            })?,
            rows: rows.map(|rows| cut.of_array(&rows)).transpose()?,
            clip,
            start: start + first.map_or(cut.start(), |frame| frame.round() as usize),
            mirrored: provenance.mirrored,
        })
    }

    /// The frames that fill a window once they are played at `pace`, and the window's start.
    fn source_of_window(
        &self,
        frames: usize,
        window: usize,
        pace: f64,
        rng: &mut KeyedRng,
    ) -> Result<(Cut, usize), Cause> {
        let length = self.length.frames().unwrap_or(frames);
        let needed = ((length as f64 * pace).ceil() as usize).max(length.min(2)).min(frames);
        let start = match self.length {
            Length::Window(_) => Length::Window(needed).cut(frames, 0, rng)?.start(),
            windows => windows.cut(frames, window, rng)?.start(),
        };
        let first = start.min(frames - needed);
        Ok((Cut::Run(first..first + needed), start))
    }

    fn contacts_of(
        &self,
        clip: usize,
        whole: &Motion,
        stored: Option<Array>,
    ) -> Result<Option<Array>, Cause> {
        let Some(found) = self.contacts.get(clip) else {
            return Ok(
                stored.filter(|_| self.descriptor.features().contains(&Feature::FootContacts))
            );
        };
        let find =
            || Ok::<_, Cause>(Box::new(self.descriptor.rows_of(whole)?.ok_or("it has no feet")?));
        Ok(Some(found.get_or_try_init(find)?.clone()))
    }

    fn augment(&self, motion: &Motion, trace: &Trace) -> Result<(Motion, Provenance), Cause> {
        let mut runner = RUNNER.take();
        let result = runner.replay_in_place(&self.pipeline, motion, trace);
        RUNNER.set(runner);
        let (augmented, provenance) = result?;
        let quaternions = Representation::Quaternion;
        let wants_quaternions =
            self.descriptor.rotation_format().is_some_and(|to| to.representation() == quaternions);
        let is_changed = |new: &&osteon_motion::Rotations| {
            wants_quaternions
                && motion
                    .arrays()
                    .joint_rot()
                    .is_some_and(|old| !old.array().shares_storage(new.array()))
        };
        // Steps leave a quaternion with either sign, and packing would only copy it.
        let Some((take, rotations)) =
            augmented.as_take().zip(augmented.arrays().joint_rot().filter(is_changed))
        else {
            return Ok((augmented, provenance));
        };
        let values =
            osteon_rotation::convert(&rotations.array().values::<f64>(), quaternions, quaternions)?;
        let arrays = take
            .arrays()
            .to_builder()
            .set(Stream::JointRot, Array::new(values, rotations.array().shape())?);
        Ok((take.with_arrays(arrays.build()?)?.into(), provenance))
    }

    /// Packs and pads a sample. Its gaps are left NaN.
    pub(super) fn pack<T: Real>(
        &self,
        sample: &Sample,
        normalization: Option<&Normalization>,
        out: &mut [T],
    ) -> Result<(), Error> {
        let (descriptor, frames) = (&self.descriptor, sample.motion.arrays().frame_count());
        let length = out.len() / descriptor.frame_len();
        (descriptor.pack_sample_into(&sample.motion, sample.rows.as_ref(), length, out))
            .and_then(|()| normalization.map_or(Ok(()), |it| it.apply(descriptor, out, frames)))
            .map_err(|cause| Error::clip(&self.dataset.clips()[sample.clip].name, cause))
    }
}
