//! Smooths points as much as they are noisy, so that their jitter does not become the joints'.
//!
//! A bone cannot change its length, so the change that is measured from frame to frame is noise,
//! however fast the body moves. Points that came from a rig have none, and are left exactly as they
//! are.

use osteon_structure::Summary;

use super::{Model, Target, Vector};

/// The density of a body's random accelerations, in body sizes² a second³. With noise of 1% of body
/// size at 120 frames a second, it puts the cutoff near 6 Hz.
const LIVELINESS: f64 = 1.7;
/// Smoothing that is weaker than this is not worth doing.
const NEGLIGIBLE: f64 = 0.02;
/// A step that is this many deviations from both of its neighbours is a leap.
const LEAP: f64 = 12.0;
/// One point leaps when its tracking slips. When this many do, as after a calibration pose, it is a
/// cut, and nothing is smoothed across it.
const POINTS_IN_A_CUT: usize = 4;
/// A gap of up to this many seconds, or two frames, is smoothed across and so filled.
const LONGEST_GAP: f64 = 0.1;
/// The median size of a normal value, in deviations.
const MEDIAN_SIZE: f64 = 0.6745;

/// The deviation of what `error` makes of each bone's measured length in a frame, its length in the
/// frame before, and its true length.
fn deviation(
    model: &Model,
    targets: &[Option<Target>],
    error: impl Fn(f64, Option<f64>, f64) -> Option<f64>,
) -> f64 {
    const MOST_FRAMES: usize = 256;
    let mut errors = Vec::new();
    for (part, to) in
        model.nodes.iter().zip(targets).skip(1).filter(|(part, _)| part.offset.norm() > 0.0)
    {
        let Some((from, to)) = targets[part.parent].as_ref().zip(to.as_ref()) else { continue };
        let length = |frame: usize| Some((to.clear(frame)? - from.clear(frame)?).norm());
        let frames = (0..to.weights.len()).step_by(to.weights.len() / MOST_FRAMES + 1);
        errors.extend(frames.filter_map(|frame| {
            error(length(frame)?, frame.checked_sub(1).and_then(length), part.offset.norm())
                .map(f64::abs)
        }));
    }
    Summary::of(&errors).map_or(0.0, |summary| summary.median / MEDIAN_SIZE)
}

/// The deviation of each coordinate's noise.
pub(crate) fn noise(model: &Model, targets: &[Option<Target>]) -> f64 {
    // Each change holds the noise of two points in two frames.
    deviation(model, targets, |length, before, _| Some(length - before?)) / 2.0
}

/// The deviation of each coordinate from where the rig could put it: noise, slow errors of tracking
/// and other proportions alike.
pub(super) fn misfit(model: &Model, targets: &[Option<Target>]) -> f64 {
    deviation(model, targets, |length, _, own| Some(length - own)) / std::f64::consts::SQRT_2
}

/// The targets, smoothed for noise of this deviation; `None` if it is negligible.
pub(super) fn smoothed(
    model: &Model,
    targets: &[Option<Target>],
    noise: f64,
    fps: f64,
) -> Option<Vec<Option<Target>>> {
    let stiffness = Some((noise / model.size).powi(2) * fps.powi(3) / LIVELINESS)
        .filter(|&stiffness| stiffness > NEGLIGIBLE)?
        .min(1e9);
    let frames: Vec<_> = (0..targets.iter().flatten().next()?.weights.len()).collect();
    let leaps = |target: &&Target, to: usize| {
        let step = |to: usize| {
            Some(
                target.clear(Some(to).filter(|&to| to < frames.len())?)?
                    - target.clear(to.checked_sub(1)?)?,
            )
        };
        step(to).is_some_and(|own| {
            let changes = [to - 1, to + 1].into_iter().filter_map(step).map(|other| own - other);
            changes.map(|change| change.norm()).reduce(f64::min) > Some(LEAP * noise)
        })
    };
    let cuts: Vec<_> = frames
        .iter()
        .map(|&to| {
            targets.iter().flatten().filter(|target| leaps(target, to)).count() >= POINTS_IN_A_CUT
        })
        .collect();
    let smooth = |target: &Target| {
        let mut smooth = target.clone();
        let is_seen = |frame: usize| target.weights[frame] > 0.0;
        // The clip's ends close a gap as a seen frame does.
        let marks: Vec<_> = (frames.iter().copied())
            .filter(|&frame| is_seen(frame) || frame == 0 || frame + 1 == frames.len())
            .collect();
        let is_joined = |&from: &usize, &to: &usize| {
            (to - from - 1) as f64 <= (LONGEST_GAP * fps).max(2.0)
                && !cuts[from + 1..=to].contains(&true)
        };
        for run in marks.chunk_by(is_joined) {
            let mut seen = run.iter().copied().filter(|&frame| is_seen(frame));
            let (Some(mut last), Some(_)) = (seen.next(), seen.nth(1)) else { continue };
            let run = run[0]..=run[run.len() - 1];
            for frame in run.clone() {
                last = if is_seen(frame) { frame } else { last };
                smooth.positions[frame] = target.positions[last];
                smooth.weights[frame] = target.weights[last];
            }
            smooth_run(&mut smooth.positions[run.clone()], &target.weights[run], stiffness);
        }
        smooth
    };
    Some(targets.iter().map(|target| target.as_ref().map(smooth)).collect())
}

/// Minimises the weighted squared moves plus `stiffness` times the squared second differences,
/// which is a banded system. It is solved for the moves, which keeps digits far from the origin.
fn smooth_run(positions: &mut [Vector], weights: &[f64], stiffness: f64) {
    const STENCIL: [f64; 3] = [1.0, -2.0, 1.0];
    let count = positions.len();
    // Each row's diagonal and the two entries to its right.
    let mut bands: Vec<_> = weights.iter().map(|weight| [weight.max(1e-6), 0.0, 0.0]).collect();
    let mut moves = vec![Vector::zeros(); count + 2];
    for first in 0..count - 2 {
        let bend = positions[first] - positions[first + 1] * 2.0 + positions[first + 2];
        for row in 0..3 {
            moves[first + row] -= bend * (stiffness * STENCIL[row]);
            (row..3).for_each(|column| {
                bands[first + row][column - row] += stiffness * STENCIL[row] * STENCIL[column]
            });
        }
    }
    for row in 0..count {
        let (band, value) = (bands[row], moves[row]);
        for below in (1..3).filter(|below| row + below < count) {
            let factor = band[below] / band[0];
            moves[row + below] -= value * factor;
            (below..3)
                .for_each(|column| bands[row + below][column - below] -= factor * band[column]);
        }
    }
    for (row, band) in bands.iter().enumerate().rev() {
        moves[row] = (moves[row] - moves[row + 1] * band[1] - moves[row + 2] * band[2]) / band[0];
        positions[row] += moves[row];
    }
}
