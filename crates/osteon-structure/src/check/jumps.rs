//! Finds where a point leaves its path.

use std::ops::Range;

use crate::nalgebra::Vector3;
use crate::statistics::{median, median_in_place};
use crate::table::Track;

/// The steps on each side that say how the point was moving.
const HALF_WINDOW: usize = 3;
/// A jump is at least this many times the point's usual surprise.
const TIMES_USUAL: f64 = 8.0;
/// A jump back within this many frames ends the same finding.
const LONGEST_EXCURSION: usize = 30;

/// How far the step into each row of `run` after its first is from the median of the steps around it,
/// and how far that is from the step before or after, whichever is nearer.
fn surprises(track: &Track<'_>, run: &Range<usize>) -> Vec<(Vector3<f64>, f64)> {
    let steps: Vec<_> = (run.start + 1..run.end)
        .map(|row| track.vector(0, row) - track.vector(0, row - 1))
        .collect();
    let mut values = Vec::new();
    let surprise = |index: usize| {
        let window = index.saturating_sub(HALF_WINDOW)..steps.len().min(index + HALF_WINDOW + 1);
        let around = |axis: usize, _| {
            values.clear();
            values.extend(steps[window.clone()].iter().map(|step| step[axis]));
            median_in_place(&mut values)
        };
        let surprise = steps[index] - Vector3::from_fn(around);
        let beside = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .filter_map(|other| steps.get(other?));
        (
            surprise,
            beside.map(|other| (steps[index] - other).norm()).fold(surprise.norm(), f64::min),
        )
    };
    (0..steps.len()).map(surprise).collect()
}

/// The rows of each jump with its size, and the threshold, which is at least `least`. A jump into a row
/// that is `explained` is passed over.
pub(super) fn find(
    track: &Track<'_>,
    runs: &[Range<usize>],
    least: f64,
    explained: impl Fn(usize) -> bool,
) -> (Vec<(Range<usize>, f64)>, f64) {
    let all: Vec<_> = runs.iter().map(|run| surprises(track, run)).collect();
    let usual = median(
        all.iter()
            .flatten()
            .map(|(surprise, _)| surprise.norm())
            .filter(|&size| size > 0.0 || least > 0.0),
    );
    let (allowed, mut found) = ((TIMES_USUAL * usual).max(least), Vec::new());
    for (run, surprises) in runs.iter().zip(all) {
        // A fast but smooth movement surprises its window, yet is like the step beside it.
        let jumps = (run.start + 1..).zip(surprises).filter(|&(row, (surprise, abrupt))| {
            surprise.norm() > allowed && abrupt > surprise.norm() / 2.0 && !explained(row)
        });
        let mut jumps = jumps.map(|(row, (surprise, _))| (row, surprise)).peekable();
        while let Some((row, away)) = jumps.next() {
            let returns = |(later, back): &(usize, Vector3<f64>)| {
                later - row <= LONGEST_EXCURSION && (away + back).norm() < away.norm() / 2.0
            };
            let rows = match jumps.next_if(returns) {
                Some((later, _)) => row..later,
                // With one frame before the jump and many after, the one is at fault.
                None if row == run.start + 1 && run.len() > 2 => run.start..row,
                None => row..row + 1,
            };
            found.push((rows, away.norm()));
        }
    }
    (found, allowed)
}
