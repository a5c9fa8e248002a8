//! Cutting, joining and resampling takes.

use std::ops::RangeBounds;

use osteon_skeleton::Space;

use super::{Take, check_fps};
use crate::{Centering, Error, LowPass, MotionArrays, checked_len};

impl Take {
    /// Some of the frames, without copying, except that positions centred `first` are centred on
    /// the new first frame.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for a range that is backwards or past the end.
    pub fn slice(&self, frames: impl RangeBounds<usize>) -> Result<Self, Error> {
        self.replaced(self.arrays.slice(frames)?).on_new_first_frame()
    }

    /// The frames from `start` to `end` seconds, both included. The end may be past the take's.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if no frame lies between them.
    pub fn trim(&self, start: f64, end: f64) -> Result<Self, Error> {
        // A frame time that was written with few digits must not lose a frame at either end.
        const SLACK: f64 = 0.05;
        let (first, last) = ((start * self.fps - SLACK).ceil(), (end * self.fps + SLACK).floor());
        if first <= last && last >= 0.0 && first < self.frame_count() as f64 {
            return self.slice(first as usize..=(last as usize).min(self.frame_count().max(1) - 1));
        }
        let what = format!("the span from {start} s to {end} s");
        Err(Error::OutOfRange { what, frames: self.frame_count() })
    }

    /// The takes one after another, with nothing blended at the seams.
    ///
    /// # Errors
    ///
    /// [`Error::Concat`] if there are none, or they differ in skeleton, frame rate, streams,
    /// rotation format or centering.
    pub fn concat<'a>(takes: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let takes: Vec<_> = takes.into_iter().collect();
        for (index, take) in takes.iter().enumerate() {
            if take.skeleton != takes[0].skeleton || take.fps != takes[0].fps {
                let what = if take.fps == takes[0].fps {
                    "skeleton"
                } else {
                    "frame rate; resample it first"
                };
                return Err(Error::Concat {
                    problem: format!("clip {index} differs from clip 0 in its {what}"),
                });
            }
        }
        let joined =
            MotionArrays::join(&takes.iter().map(|take| &take.arrays).collect::<Vec<_>>())?;
        takes[0].replaced(joined).on_new_first_frame()
    }

    fn on_new_first_frame(self) -> Result<Self, Error> {
        match self.arrays.position_centering() {
            Some(Centering::First) => self.with_centering(Centering::First),
            _ => Ok(self),
        }
    }

    /// The take at another frame rate: frame k is the old one at k / `fps` seconds, for as long
    /// as it lasts. A lower rate is [filtered](LowPass). Positions are recomputed by FK if
    /// there are rotations, so bones keep their lengths.
    ///
    /// # Invariants
    ///
    /// - `resampling_keeps_shared_instants`: at a whole multiple of the rate, every old frame
    ///   comes back within 1e-9 at unit scale; at any rate, the take gets shorter by less than
    ///   one new frame.
    ///
    /// # Errors
    ///
    /// If `fps` is not positive or makes the result too large, or for numbers that are no
    /// rotation.
    pub fn resample(&self, fps: f64) -> Result<Self, Error> {
        if check_fps(fps)? == self.fps || self.frame_count() < 2 {
            return Ok(Self { fps, ..self.clone() });
        }
        Self { fps, ..self.replaced(self.arrays.resampled(self.fps, fps)?) }.refreshed()
    }
}

impl MotionArrays {
    /// From one positive rate to another.
    pub(crate) fn resampled(&self, from: f64, to: f64) -> Result<Self, Error> {
        if from == to || self.frame_count() < 2 {
            return Ok(self.clone());
        }
        let last = (self.frame_count() - 1) as f64;
        // The margin keeps a last frame that rounding alone would lose.
        let count = ((last / from * to * (1.0 + 1e-12)) as usize).saturating_add(1);
        let points = Space::ALL.iter().filter_map(|&space| self.count(space)).max();
        crate::check_growth(self.frame_count(), count, points.unwrap_or(1))?;
        for (_, array) in self.streams() {
            checked_len(&array.shape_for(count))?;
        }
        let frames: Vec<_> = (0..count).map(|frame| (frame as f64 * from / to).min(last)).collect();
        match LowPass::new(from, to) {
            Some(filter) => self.filtered(filter, &frames),
            None => self.interpolate(&frames),
        }
    }
}
