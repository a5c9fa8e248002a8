//! Clips that are to be sampled at a lower rate than their keys'.

use osteon_motion::LowPass;

use super::curve::align;
use crate::error::frame_rate;
use crate::{Clip, Curve, Error, Interpolation};

/// Fewer keys than this are poses, and no recording.
const FEWEST_KEYS: usize = 8;
/// Uneven keys are read on an even grid of at most this many steps to a key.
const FINEST: usize = 16;

impl Clip {
    /// The clip without the motion that is too fast for `fps` frames a second. Each curve whose
    /// keys are closer than that is [filtered](LowPass), and gets a linear key at each of those
    /// frames. Step curves and those of under eight keys stay as they are.
    ///
    /// # Errors
    ///
    /// Those of [`Self::frames_at`].
    pub fn low_passed(&self, fps: f64) -> Result<Self, Error> {
        let frames = self.frames_at(frame_rate(fps)?)?;
        let mut clip = self.clone();
        for track in &mut clip.tracks {
            let filter = |curve: Option<&Curve<3>>| curve.map(|it| it.low_passed(fps, frames));
            let rotation = track.rotation().map(|curve| curve.low_passed(fps, frames));
            *track = (track.clone().with_rotation(rotation.transpose()?))
                .with_translation(filter(track.translation()).transpose()?)
                .with_scale(filter(track.scale()).transpose()?);
        }
        Ok(clip)
    }
}

impl<const N: usize> Curve<N> {
    fn low_passed(&self, fps: f64, frames: usize) -> Result<Self, Error> {
        let times = self.times();
        if times.len() < FEWEST_KEYS || self.interpolation() == Interpolation::Step {
            return Ok(self.clone());
        }
        let mut steps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let usual = *steps.select_nth_unstable_by(times.len() / 2, f64::total_cmp).1;
        let (start, span) = (times[0], times[times.len() - 1] - times[0]);
        // Times stored as `f32` blur each step, so a count near the keys' own is theirs.
        let count = match span / usual / steps.len() as f64 {
            0.99..1.01 => steps.len(),
            _ => ((span / usual).round() as usize).clamp(1, FINEST * steps.len()),
        };
        let rate = count as f64 / span;
        let Some(filter) = LowPass::new(rate, fps) else { return Ok(self.clone()) };

        let mut dense: Vec<_> = (0..=count).map(|at| self.at(start + at as f64 / rate)).collect();
        if Self::IS_ROTATION {
            align(&mut dense);
        }
        let frame = |time: f64| ((time * fps).max(0.0) as usize).min(frames - 1);
        let kept = frame(start)..frames.min(frame(start + span) + 2);
        let times: Vec<_> = kept.map(|frame| frame as f64 / fps).collect();
        let places: Vec<_> =
            times.iter().map(|time| ((time - start) * rate).clamp(0.0, count as f64)).collect();
        let values = filter.sample(dense.as_flattened(), N, &places)?;
        Self::linear(times, values.as_chunks().0.to_vec())
    }
}
