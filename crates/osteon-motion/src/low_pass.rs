//! The filter that keeps fast motion from posing as slow motion when the frame rate falls.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use osteon_rotation::nalgebra::{Matrix3, Vector3};

use crate::{Error, checked_len};

/// A rate that falls by less than this factor, as from 30 to 29.97, has nothing to fold down.
const LEAST_FALL: f64 = 1.05;
/// Where half of a wave is left, in cycles a new frame.
const CUTOFF: f64 = 0.39;
/// How far the filter reaches to each side, in new frames.
const REACH: f64 = 4.0;
/// A step is a cut if it is this many times as long as any other within [`AROUND`] steps.
const CUT: f64 = 5.0;
const AROUND: usize = 10;
/// Shorter runs of frames are only interpolated.
const SHORTEST_RUN: usize = 4;

/// Reads evenly spaced frames at a lower rate, without what that rate cannot hold. Picking every
/// fourth frame of 120 a second would turn a 29 Hz tremor into a 1 Hz sway.
///
/// It is a windowed sinc with no delay. Waves under a sixth of the new rate keep their size within
/// 1%, and under a tenth is left of those over 0.52 of it. The clip is continued past each end by
/// point reflection, so the first and last frames stay as they are. A gap (NaN) and a cut, such as
/// the one after a calibration pose, are ends too, so nothing is smeared across them.
///
/// ```
/// use osteon_motion::LowPass;
///
/// let tremor: Vec<_> = (0..240).map(|frame| (f64::from(frame) / 120.0 * 29.0 * 6.283).sin()).collect();
/// let filter = LowPass::new(120.0, 30.0).expect("the rate falls");
/// assert!(filter.sample(&tremor, 1, &[100.0, 104.0, 108.0])?.iter().all(|left| left.abs() < 0.01));
/// # Ok::<(), osteon_motion::Error>(())
/// ```
///
/// # Invariants
///
/// - `low_pass_keeps_steady_motion`: at any two rates and any instant, ends and gaps included,
///   constant velocity comes back within 1e-9 at unit scale.
/// - `low_pass_removes_what_would_alias`: four new frames from the ends, under a tenth is left of a
///   wave of over 0.52 times the new rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LowPass {
    /// Old frames to a new one.
    ratio: f64,
}

/// The weights of the frames from `first` on, for one instant.
#[derive(Default)]
struct Taps {
    first: usize,
    weights: Vec<f64>,
    /// The weights before they are folded at the ends, and the phase and reach that they are for.
    kernel: Vec<f64>,
    key: [f64; 2],
}

impl LowPass {
    /// The filter between two rates; `None` unless the rate falls by over a twentieth.
    pub fn new(from_fps: f64, to_fps: f64) -> Option<Self> {
        let ratio = from_fps / to_fps;
        (ratio > LEAST_FALL && ratio.is_finite()).then_some(Self { ratio })
    }

    /// The filtered rows of `values`, (F, `width`), at fractional frame numbers from 0 to F − 1.
    /// A value is a gap where a frame next to its instant is.
    ///
    /// # Errors
    ///
    /// If the values are not whole rows, a frame number is outside them, or the result is too
    /// large.
    pub fn sample(&self, values: &[f64], width: usize, frames: &[f64]) -> Result<Vec<f64>, Error> {
        let count = values.len().checked_div(width).unwrap_or(0);
        if count * width != values.len() {
            return Err(Error::ValueCount { shape: vec![count, width], found: values.len() });
        }
        check_frames(frames, count)?;
        let mut out = vec![0.0; checked_len(&[frames.len(), width])?];
        let (bounds, mut taps) = (bounds(values, width.max(1)), Taps::default());
        for (&frame, out) in frames.iter().zip(out.chunks_mut(width.max(1))) {
            let next = bounds.partition_point(|&start| start <= frame as usize);
            let run = bounds[next - 1]..bounds[next];
            self.place(frame, run.clone(), &mut taps);
            for (weight, row) in taps.weights.iter().zip(values[taps.first * width..].chunks(width))
            {
                out.iter_mut().zip(row).for_each(|(out, value)| *out += weight * value);
            }
            for (column, out) in out.iter_mut().enumerate().filter(|(_, out)| !out.is_finite()) {
                let value = |frame: usize| values[frame * width + column];
                let (here, most) =
                    (frame as usize, (2.0 * REACH * self.ratio).min(1e9) as usize + 2);
                let is_seen = |frame: &usize| value(*frame).is_finite();
                let before = (run.start..=here).rev().take(most).take_while(is_seen).count();
                let after = (here..run.end).take(most).take_while(is_seen).count();
                self.place(frame, here + 1 - before.max(1)..here + after, &mut taps);
                *out = taps.weights.iter().zip(taps.first..).map(|(w, at)| w * value(at)).sum();
            }
        }
        Ok(out)
    }

    /// Finds the taps at `frame` that read only `run`, or else just the frames on either side.
    fn place(&self, frame: f64, run: Range<usize>, taps: &mut Taps) {
        let (here, phase) = (frame as usize, frame.fract());
        taps.weights.clear();
        let is_end = phase == 0.0 && (here == run.start || here + 1 == run.end);
        if run.len() < SHORTEST_RUN || frame > (run.end - 1) as f64 || is_end {
            taps.first = here;
            taps.weights.extend([1.0 - phase, phase].into_iter().filter(|&weight| weight > 0.0));
            return;
        }
        let reach = (REACH * self.ratio).min((run.len() - 1) as f64);
        if taps.key != [phase, reach] {
            (taps.key, taps.kernel) = ([phase, reach], self.kernel(phase, reach));
        }
        let (start, last, half) = (run.start as isize, run.end as isize - 1, reach.ceil() as isize);
        let from = here as isize + 1 - half;
        let first = from.max(start);
        taps.first = first as usize;
        taps.weights.resize(((here as isize + half).min(last) + 1 - first) as usize, 0.0);
        for (at, weight) in (from..).zip(&taps.kernel) {
            // Past an end, a frame is twice the end less its image; within, that is itself.
            let end = at.clamp(start, last);
            taps.weights[(end - first) as usize] += 2.0 * weight;
            taps.weights[(2 * end - at - first) as usize] -= weight;
        }
    }

    /// The weights of the frames within `reach` of an instant `phase` past a frame. They are
    /// corrected to give back any parabola exactly, which keeps slow motion its size.
    fn kernel(&self, phase: f64, reach: f64) -> Vec<f64> {
        let half = reach.ceil() as isize;
        let places = || (1 - half..=half).map(|at| (at as f64 - phase) / reach);
        let window = |x: f64| if x.abs() < 1.0 { 0.5 + 0.5 * (PI * x).cos() } else { 0.0 };
        let powers = |x: f64| Vector3::new(1.0, x, x * x);
        let sinc = |x: f64| {
            let angle = TAU * CUTOFF / self.ratio * x * reach;
            2.0 * CUTOFF / self.ratio * if angle == 0.0 { 1.0 } else { angle.sin() / angle }
        };
        let plain: Vec<_> = places().map(|x| (x, window(x), sinc(x))).collect();
        let moments: Vector3<f64> = plain.iter().map(|&(x, w, sinc)| powers(x) * w * sinc).sum();
        let gram: Matrix3<f64> =
            plain.iter().map(|&(x, w, _)| powers(x) * powers(x).transpose() * w).sum();
        let correction = gram.try_inverse().unwrap_or_default() * (Vector3::x() - moments);
        plain.iter().map(|&(x, w, sinc)| w * (sinc + correction.dot(&powers(x)))).collect()
    }
}

/// Refuses a fractional frame number that is outside `count` frames.
pub(crate) fn check_frames(frames: &[f64], count: usize) -> Result<(), Error> {
    match frames.iter().find(|frame| !(0.0..=count as f64 - 1.0).contains(*frame)) {
        Some(outside) => Err(Error::OutOfRange { what: format!("frame {outside}"), frames: count }),
        None => Ok(()),
    }
}

/// The first frame, each frame after a cut, and F.
fn bounds(values: &[f64], width: usize) -> Vec<usize> {
    let rows = || values.chunks(width);
    let step = |(from, to): (&[f64], &[f64])| {
        // Four sums run side by side, and `max` passes over gaps.
        let mut sums = [0.0; 4];
        for (from, to) in from.chunks(4).zip(to.chunks(4)) {
            let pairs = sums.iter_mut().zip(from.iter().zip(to));
            pairs.for_each(|(sum, (from, to))| *sum += (to - from).abs().max(0.0));
        }
        sums.iter().sum()
    };
    let steps: Vec<f64> = rows().zip(rows().skip(1)).map(step).collect();
    let is_cut = |&at: &usize| {
        let mut around = at.saturating_sub(AROUND)..steps.len().min(at + AROUND + 1);
        around.all(|other| other == at || steps[at] > CUT * steps[other])
    };
    let cuts = (0..steps.len()).filter(is_cut).map(|step| step + 1);
    [0].into_iter().chain(cuts).chain([values.len() / width]).collect()
}
