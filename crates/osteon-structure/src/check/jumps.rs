//! Finds where a point leaves its path.

use std::ops::Range;

use crate::nalgebra::Vector3;
use crate::statistics::{median, median_in_place};
use crate::table::Track;

/// The steps on each side that say how the point was moving.
const HALF_WINDOW: usize = 3;
/// A jump is at least this many times the point's usual surprise.
const TIMES_USUAL: f64 = 8.0;
/// The same, for a lone point, which has no body size to compare with.
const TIMES_USUAL_ALONE: f64 = 30.0;
/// A jump back within this many frames ends the same finding.
const LONGEST_EXCURSION: usize = 30;
/// With only this many frames on one side of a jump and more on the other, they are at fault.
const FEW: usize = 5;
/// The most frames that one step may span.
const LONGEST_STEP: f64 = 4.5;

/// A row in which the point is seen, with its time in frames.
struct Seen {
    row: usize,
    frame: f64,
    position: Vector3<f64>,
}

struct Step {
    /// How far it lands from where the steps around it would have taken it.
    surprise: Vector3<f64>,
    /// Whether it is also unlike the steps beside it, as a fast but smooth movement is not.
    is_abrupt: bool,
    frames: f64,
}

fn steps(stretch: &[Seen]) -> Vec<Step> {
    let frames = |index: usize| stretch[index + 1].frame - stretch[index].frame;
    let velocities: Vec<_> = (0..stretch.len() - 1)
        .map(|index| (stretch[index + 1].position - stretch[index].position) / frames(index))
        .collect();
    let mut values = Vec::new();
    let step = |index: usize| {
        let window = &velocities
            [index.saturating_sub(HALF_WINDOW)..velocities.len().min(index + HALF_WINDOW + 1)];
        let around = |axis: usize, _| {
            values.clear();
            values.extend(window.iter().map(|velocity| velocity[axis]));
            median_in_place(&mut values)
        };
        let surprise = velocities[index] - Vector3::from_fn(around);
        let mut beside = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .filter_map(|other| velocities.get(other?));
        let is_abrupt =
            beside.all(|other| (velocities[index] - other).norm() > surprise.norm() / 2.0);
        Step { surprise: surprise * frames(index), is_abrupt, frames: frames(index) }
    };
    (0..velocities.len()).map(step).collect()
}

/// The rows of each jump with its size, and the threshold, which is at least `least`. A jump into a
/// row that is `explained` is passed over.
pub(super) fn find(
    track: &Track<'_>,
    times: &[f64],
    step: f64,
    least: f64,
    explained: impl Fn(usize) -> bool,
) -> (Vec<(Range<usize>, f64)>, f64) {
    let seen: Vec<_> = (0..times.len())
        .filter_map(|row| {
            Some(Seen { row, frame: times[row] / step, position: track.position(row)? })
        })
        .collect();
    let stretches: Vec<_> = seen
        .chunk_by(|a, b| b.frame - a.frame < LONGEST_STEP)
        .map(|stretch| (stretch, steps(stretch)))
        .collect();
    let sizes = stretches.iter().flat_map(|(_, steps)| steps).map(|step| step.surprise.norm());
    let allowed = if least > 0.0 {
        (TIMES_USUAL * median(sizes)).max(least)
    } else {
        TIMES_USUAL_ALONE * median(sizes.filter(|&size| size > 0.0))
    };
    let mut found = Vec::new();
    for (stretch, steps) in stretches {
        let is_jump = |(to, step): &(usize, Step)| {
            step.is_abrupt
                && step.surprise.norm() > allowed * step.frames
                && !explained(stretch[*to].row)
        };
        let mut jumps =
            (1..).zip(steps).filter(is_jump).map(|(to, step)| (to, step.surprise)).peekable();
        while let Some((to, away)) = jumps.next() {
            let returns = |(later, back): &(usize, Vector3<f64>)| {
                later - to <= LONGEST_EXCURSION && (away + back).norm() < away.norm() / 2.0
            };
            let (after, last) = (stretch.len() - to, stretch.len() - 1);
            let [first, last] = match jumps.next_if(returns) {
                Some((later, _)) => [to, later - 1],
                None if to <= FEW && to < after => [0, to - 1],
                None if after <= FEW => [to, last],
                None => [to, to],
            };
            found.push((stretch[first].row..stretch[last].row + 1, away.norm()));
        }
    }
    (found, allowed)
}
