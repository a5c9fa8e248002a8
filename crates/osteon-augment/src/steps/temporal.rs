//! Steps that change the timing.

use osteon_motion::{KeyedRng, Stream, StreamSet, check_growth};

use super::{POSITIVE, one_parameter};
use crate::{Context, Draft, Error, FrameBlend, Param, Step};

/// Plays the clip faster or slower at the same frame rate: F frames become F / factor, rounded,
/// and at least 2. Rotations are slerped and all else is linear. A single frame stays.
///
/// # Invariants
///
/// - `speed_keeps_both_end_poses`: within 1e-9 at unit scale; a factor of 1 changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Speed {
    pub(crate) factor: Param,
}

impl Speed {
    /// By a positive `factor`; above 1 is faster.
    pub fn new(factor: impl Into<Param>) -> Self {
        Self { factor: factor.into() }
    }

    fn check_clip(&self, _: &Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn run(&self, clip: &mut Draft<'_>, factor: f64, _: &mut KeyedRng) -> Result<(), Error> {
        let old = clip.frame_count();
        let new = ((old as f64 / factor).round_ties_even() as usize).max(2);
        if old < 2 || new == old {
            return Ok(());
        }
        let points = Stream::ALL.iter().map(|&stream| clip.width(stream) / 3).max();
        check_growth(old, new, points.unwrap_or(1))?;
        clip.retime((0..new).map(|frame| {
            let at = frame as f64 * (old - 1) as f64 / (new - 1) as f64;
            let from = (at as usize).min(old - 2);
            FrameBlend { from, to: from + 1, t: at - from as f64 }
        }))
    }
}

impl Step for Speed {
    one_parameter!("speed", factor in POSITIVE);

    fn pace(&self, values: &[f64]) -> f64 {
        values.first().copied().unwrap_or(1.0)
    }

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}

/// Loses frames at random and fills them in from the nearest ones that were kept. The first and
/// last are always kept.
///
/// # Invariants
///
/// - `dropout_keeps_the_length_and_the_kept_poses`: F stays, and each frame is either as it was
///   or on the way between the kept frames around it, within 1e-9 at unit scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Dropout {
    pub(crate) rate: Param,
}

impl Dropout {
    /// Each frame is lost with probability `rate`, which is at least 0 and below 1.
    pub fn new(rate: impl Into<Param>) -> Self {
        Self { rate: rate.into() }
    }

    fn check_clip(&self, _: &Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn run(&self, clip: &mut Draft<'_>, rate: f64, rng: &mut KeyedRng) -> Result<(), Error> {
        let frames = clip.frame_count();
        let kept: Vec<_> = (0..frames)
            .filter(|&frame| rng.uniform() >= rate || frame == 0 || frame + 1 == frames)
            .collect();
        if kept.len() == frames {
            return Ok(());
        }
        clip.retime((0..frames).map(|frame| match kept.binary_search(&frame) {
            Ok(_) => FrameBlend { from: frame, to: frame, t: 0.0 },
            Err(next) => {
                let (from, to) = (kept[next - 1], kept[next]);
                FrameBlend { from, to, t: (frame - from) as f64 / (to - from) as f64 }
            }
        }))
    }
}

impl Step for Dropout {
    one_parameter!("dropout", rate in 0.0..1.0);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}
