//! Windows and fixed lengths, along a tensor's time axis in any layout.

use osteon_motion::{KeyedRng, checked_len};
use osteon_rotation::Real;

use crate::error::nonzero;
use crate::{Error, Length, SampleMode, Tensor, uniform_sample};

/// How to bring a clip to a fixed length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resize {
    /// Keeps the first frames, and pads a short clip at its end.
    #[default]
    Pad,
    /// Keeps the middle frames, and pads a short clip at its end.
    Crop,
    /// Stretches the clip, blending the raw numbers. Blended rotations are not rotations:
    /// for those, use [`MotionArrays::interpolate`](osteon_motion::MotionArrays::interpolate).
    ResampleLinear,
}

osteon_rotation::named_enum!(Resize, "way to fit a length", { Pad => "pad", Crop => "crop", ResampleLinear => "resample_linear", });

impl<T: Real> Tensor<T> {
    /// A tensor of `length` frames. `push(frames, step, out)` appends one step's share of one run
    /// of the time axis.
    fn along_time(
        &self,
        length: usize,
        push: impl Fn(&[T], usize, &mut Vec<T>),
    ) -> Result<Self, Error> {
        let mut shape = self.shape.clone();
        shape[self.time_axis] = length;
        let mut values = Vec::with_capacity(checked_len(&shape)?);
        let (outer, inner) = self.around_time();
        let run = self.frame_count() * inner;
        for index in (0..outer).filter(|_| inner > 0) {
            (0..length)
                .for_each(|step| push(&self.values[index * run..][..run], step, &mut values));
        }
        Ok(Self { values, shape, ..*self })
    }

    /// Frame `source(step)` at each step, or `padding` past the end.
    fn picked(
        &self,
        length: usize,
        padding: T,
        source: impl Fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let inner = self.around_time().1;
        self.along_time(length, |frames, step, out| {
            match frames.chunks_exact(inner).nth(source(step)) {
                Some(frame) => out.extend_from_slice(frame),
                None => out.resize(out.len() + inner, padding),
            }
        })
    }

    fn require_frames(&self, needed: usize) -> Result<(), Error> {
        let frames = self.frame_count();
        if needed > frames { Err(Error::TooShort { needed, frames }) } else { Ok(()) }
    }

    /// The frames before those at the end that are all zeros.
    pub fn unpadded_length(&self) -> usize {
        let (inner, frames) = (self.around_time().1, self.frame_count());
        let filled = self.values.iter().enumerate().filter(|(_, value)| **value != T::default());
        filled.map(|(at, _)| at / inner % frames + 1).max().unwrap_or(0)
    }

    /// Without the frames of zeros at the end, unless there are no others.
    ///
    /// # Errors
    ///
    /// Those of [`Self::select_frames`].
    pub fn unpadded(&self) -> Result<Self, Error> {
        match self.unpadded_length() {
            0 => Ok(self.clone()),
            length => self.select_frames(&Vec::from_iter(0..length)),
        }
    }

    /// The listed frames.
    ///
    /// # Errors
    ///
    /// [`Error::TooShort`] for a frame past the end.
    pub fn select_frames(&self, frames: &[usize]) -> Result<Self, Error> {
        self.require_frames(frames.iter().max().map_or(0, |last| last.saturating_add(1)))?;
        self.picked(frames.len(), T::default(), |step| frames[step])
    }

    /// The frames that [`uniform_sample`] picks.
    ///
    /// # Errors
    ///
    /// Those of [`uniform_sample`].
    pub fn sample(
        &self,
        length: usize,
        mode: SampleMode,
        rng: &mut KeyedRng,
    ) -> Result<Self, Error> {
        // Before the frames are drawn, which takes memory too.
        checked_len(&[length, self.values.len() / self.frame_count().max(1)])?;
        self.select_frames(&uniform_sample(self.frame_count(), length, mode, rng)?)
    }

    /// Every window of `size` frames that starts at a multiple of `stride`, stacked along a new
    /// first axis. Frames after the last are left out; [`Self::cut`] covers them too.
    ///
    /// # Invariants
    ///
    /// - `windows_are_slices_of_the_clip`: there are ⌊(F − size) / stride⌋ + 1, and window i is
    ///   the frames from i · stride, in any layout.
    ///
    /// # Errors
    ///
    /// If `size` or `stride` is zero, the clip is shorter than a window, or the result is too
    /// large.
    pub fn windows(&self, size: usize, stride: usize) -> Result<Self, Error> {
        nonzero("window size", size)?;
        nonzero("stride", stride)?;
        self.require_frames(size)?;
        let count = (self.frame_count() - size) / stride + 1;
        self.stacked(Length::Windows { frames: size, stride }, count, &mut KeyedRng::from_seed(0))
    }

    /// The clip at exactly `length` frames, padded with zeros.
    ///
    /// # Invariants
    ///
    /// - `standardizing_gives_the_length_asked`: every method does, the clip's own length changes
    ///   nothing, and resampling keeps the first and last frames.
    ///
    /// # Errors
    ///
    /// If `length` is zero or too large, or an empty clip is to be resampled.
    pub fn standardize_length(&self, length: usize, resize: Resize) -> Result<Self, Error> {
        self.standardize_length_with(length, resize, T::default())
    }

    /// [`Self::standardize_length`] with another padding value.
    ///
    /// # Errors
    ///
    /// Those of [`Self::standardize_length`].
    pub fn standardize_length_with(
        &self,
        length: usize,
        resize: Resize,
        padding: T,
    ) -> Result<Self, Error> {
        nonzero("length", length)?;
        let fixed = match resize {
            Resize::Pad => Length::Pad(length),
            Resize::Crop => Length::Crop(length),
            Resize::ResampleLinear => return self.stretched(length),
        };
        let start = fixed.cut(self.frame_count(), 0, &mut KeyedRng::from_seed(0))?.start();
        self.picked(length, padding, |step| start + step)
    }

    /// The samples that `length` cuts, padded with zeros and stacked along a new first axis.
    ///
    /// # Errors
    ///
    /// Those of [`Length::cut`], or if the result is too large.
    pub fn cut(&self, length: Length, rng: &mut KeyedRng) -> Result<Self, Error> {
        self.stacked(length, length.count(self.frame_count()), rng)
    }

    fn stacked(&self, length: Length, count: usize, rng: &mut KeyedRng) -> Result<Self, Error> {
        let size = length.frames().unwrap_or(self.frame_count());
        let mut shape = [&[count], self.shape()].concat();
        shape[self.time_axis + 1] = size;
        let mut values = Vec::with_capacity(checked_len(&shape)?);
        for index in 0..count {
            let frames: Vec<_> = length.cut(self.frame_count(), index, rng)?.frames().collect();
            let source = |step: usize| frames.get(step).copied().unwrap_or(usize::MAX);
            values.append(&mut self.picked(size, T::default(), source)?.values);
        }
        Ok(Self { values, shape, time_axis: self.time_axis + 1, batch_axes: self.batch_axes + 1 })
    }

    fn stretched(&self, length: usize) -> Result<Self, Error> {
        self.require_frames(1)?;
        let (inner, last) = (self.around_time().1, (self.frame_count() - 1) as f64);
        self.along_time(length, |frames, step, out| {
            let at = (step as f64 * last / (length - 1).max(1) as f64).min(last);
            let (before, after) =
                (&frames[at as usize * inner..][..inner], &frames[at.ceil() as usize * inner..]);
            out.extend(before.iter().zip(after).map(|(a, b)| match at.fract() {
                0.0 => *a,
                t => T::narrow(a.widen() + (b.widen() - a.widen()) * t),
            }));
        })
    }
}
