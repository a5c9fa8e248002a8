//! How clips are cut to samples.

use std::ops::Range;

use osteon_motion::{Array, KeyedRng, Motion, MotionArrays, checked_len};
use osteon_rotation::with_floats;

use crate::error::nonzero;
use crate::{Error, SampleMode, uniform_sample};

/// Which of a clip's frames make a sample. One that is too short is padded with zeros at its end.
///
/// ```
/// use osteon_pack::motion::KeyedRng;
/// use osteon_pack::{Cut, Length};
///
/// let (windows, mut rng) = (Length::windows(64), KeyedRng::from_seed(0));
/// assert_eq!(windows.count(150), 3);
/// assert_eq!(windows.cut(150, 2, &mut rng)?, Cut::Run(86..150));
/// # Ok::<(), osteon_pack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Length {
    /// Whole clips, padded to the longest in the batch.
    #[default]
    Longest,
    /// A window at every `stride`. The last is moved back to end with the clip.
    ///
    /// # Invariants
    ///
    /// - `windows_cover_every_frame`: with a stride of at most their length, every frame is in a
    ///   window, no two start alike, and none is padded unless the clip is shorter than one.
    Windows {
        /// The frames in each.
        frames: usize,
        /// The frames from one start to the next.
        stride: usize,
    },
    /// Consecutive frames from a random start.
    Window(usize),
    /// The first frames.
    Pad(usize),
    /// The middle frames.
    Crop(usize),
    /// Frames [spread over the clip](uniform_sample) at random; a short clip repeats.
    Sample(usize),
    /// As `Sample`, but always the same frames, for evaluation.
    SampleTest(usize),
}

/// The kinds of [`Length`] by name, for [`Length::of_mode`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LengthMode {
    /// [`Length::Windows`].
    #[default]
    Windows,
    /// [`Length::Window`].
    Window,
    /// [`Length::Pad`].
    Pad,
    /// [`Length::Crop`].
    Crop,
    /// [`Length::Sample`].
    Sample,
    /// [`Length::SampleTest`].
    SampleTest,
    /// [`Length::Longest`].
    Longest,
}

osteon_rotation::named_enum!(LengthMode, "length mode", {
    Windows => "windows",
    Window => "window",
    Pad => "pad",
    Crop => "crop",
    Sample => "sample",
    SampleTest => "sample-test" | "sample_test",
    Longest => "longest",
});

impl Length {
    /// The frames in a sample where none are asked for.
    pub const DEFAULT_FRAMES: usize = 64;

    /// Windows of `frames` frames, end to end.
    pub fn windows(frames: usize) -> Self {
        Self::Windows { frames, stride: frames }
    }

    /// From flags or keywords. Windows with no stride lie end to end.
    ///
    /// # Errors
    ///
    /// For a stride with any mode but windows, or those of [`Self::check`].
    pub fn of_mode(mode: LengthMode, frames: usize, stride: Option<usize>) -> Result<Self, Error> {
        let length = match mode {
            LengthMode::Windows => Self::Windows { frames, stride: stride.unwrap_or(frames) },
            _ if stride.is_some() => {
                return Err(Error::unsuited(format!("a stride is for `windows`, not `{mode}`")));
            }
            LengthMode::Window => Self::Window(frames),
            LengthMode::Pad => Self::Pad(frames),
            LengthMode::Crop => Self::Crop(frames),
            LengthMode::Sample => Self::Sample(frames),
            LengthMode::SampleTest => Self::SampleTest(frames),
            LengthMode::Longest => Self::Longest,
        };
        length.check().map(|()| length)
    }

    /// The frames in every sample, unless that depends on the batch.
    pub fn frames(self) -> Option<usize> {
        match self {
            Self::Longest => None,
            Self::Windows { frames, .. }
            | Self::Window(frames)
            | Self::Pad(frames)
            | Self::Crop(frames)
            | Self::Sample(frames)
            | Self::SampleTest(frames) => Some(frames),
        }
    }

    /// Checks the numbers before there is a clip to cut.
    ///
    /// # Errors
    ///
    /// If the length or stride is zero, or the length is too large.
    pub fn check(self) -> Result<(), Error> {
        nonzero("length", checked_len(&[self.frames().unwrap_or(1)])?)?;
        if let Self::Windows { stride, .. } = self { nonzero("stride", stride) } else { Ok(()) }
    }

    /// The samples that a clip of `clip_frames` frames gives: one, unless there are windows.
    pub fn count(self, clip_frames: usize) -> usize {
        match self {
            Self::Windows { frames, stride } => {
                clip_frames.saturating_sub(frames).div_ceil(stride.max(1)) + 1
            }
            _ => 1,
        }
    }

    /// The frames of sample `index` of a clip of `clip_frames` frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`], or if frames are to be spread over an empty clip.
    pub fn cut(self, clip_frames: usize, index: usize, rng: &mut KeyedRng) -> Result<Cut, Error> {
        self.check()?;
        let length = self.frames().unwrap_or(clip_frames);
        let spare = clip_frames.saturating_sub(length);
        let spread =
            |mode, rng: &mut _| uniform_sample(clip_frames, length, mode, rng).map(Cut::Picked);
        let start = match self {
            Self::Longest | Self::Pad(_) => 0,
            Self::Windows { stride, .. } => index.saturating_mul(stride).min(spare),
            Self::Window(_) => rng.below(spare + 1),
            Self::Crop(_) => spare / 2,
            Self::Sample(_) => return spread(SampleMode::Train, rng),
            Self::SampleTest(_) => return spread(SampleMode::Test, &mut KeyedRng::from_seed(0)),
        };
        Ok(Cut::Run(start..clip_frames.min(start + length)))
    }
}

/// The frames of one sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Consecutive ones.
    Run(Range<usize>),
    /// Any.
    Picked(Vec<usize>),
}

impl Cut {
    /// The frames, in order.
    pub fn frames(&self) -> impl Iterator<Item = usize> + Clone {
        let (run, picked) = match self {
            Self::Run(run) => (run.clone(), &[][..]),
            Self::Picked(picked) => (0..0, &picked[..]),
        };
        run.chain(picked.iter().copied())
    }

    /// The first frame.
    pub fn start(&self) -> usize {
        self.frames().next().unwrap_or(0)
    }

    /// These rows of an array. A run is not copied.
    ///
    /// # Errors
    ///
    /// For a frame outside it, or a result that is too large.
    pub fn of_array(&self, array: &Array) -> Result<Array, Error> {
        let picked = match self {
            Self::Run(run) => return Ok(array.slice(run.clone())?),
            Self::Picked(picked) => picked,
        };
        let (frames, width) = (array.frame_count(), array.frame_len());
        if let Some(frame) = picked.iter().find(|&&frame| frame >= frames) {
            return Err(Error::TooShort { needed: frame.saturating_add(1), frames });
        }
        let shape = [&[picked.len()], &array.shape()[1..]].concat();
        let len = checked_len(&shape)?;
        with_floats!(array.floats(), |values| {
            let mut rows = Vec::with_capacity(len);
            picked
                .iter()
                .for_each(|frame| rows.extend_from_slice(&values[frame * width..][..width]));
            Ok(Array::new(rows, shape)?)
        })
    }

    /// These frames of a clip. Positions centred `first` keep the whole clip's origin.
    ///
    /// # Errors
    ///
    /// Those of [`Self::of_array`].
    pub fn of_clip(&self, clip: &Motion) -> Result<Motion, Error> {
        let arrays = self.of_arrays(clip.arrays())?;
        Ok(match clip {
            Motion::Take(take) => take.with_arrays(arrays)?.into(),
            Motion::Keypoints(points) => {
                let confidence = points.confidence().map(|all| self.of_array(all)).transpose()?;
                points.with_arrays(arrays)?.with_confidence(confidence)?.into()
            }
            _ => return Err(Error::unsuited("this kind of motion cannot be cut")),
        })
    }

    fn of_arrays(&self, arrays: &MotionArrays) -> Result<MotionArrays, Error> {
        if let Self::Run(run) = self {
            return Ok(arrays.slice(run.clone())?);
        }
        let mut builder = arrays.to_builder();
        for (stream, array) in arrays.streams() {
            builder = builder.set(stream, self.of_array(array)?);
        }
        Ok(builder.build()?)
    }
}
