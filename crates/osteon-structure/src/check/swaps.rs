//! Finds where a left and a right point trade places.
//!
//! Only a change of sides can be seen, and not one that happens while the two are in one place. So
//! each step gets a cost for being such a change, and the cheapest history is found. That puts an
//! unseen end of a swap where the points last met.

use std::ops::Range;

use crate::nalgebra::Vector3;
use crate::statistics::median;
use crate::table::Track;

/// Trading must at least halve how far the two are from where they were heading.
const CLEARLY_NEARER: f64 = 2.0;
/// In parts of body size, the cost of any change of sides, which also pays [`TIMES_NOISE`].
const CHANGE: f64 = 0.02;
/// How many times the usual distance from where they were heading.
const TIMES_NOISE: f64 = 1.5;
/// The cost of being swapped in the first or last frame.
const AT_AN_END: f64 = 0.08;
/// The cost of being swapped throughout, which makes the shorter of two histories the likelier.
const THROUGHOUT: f64 = 0.05;
/// After more frames unseen than this, where the two were says nothing.
const LONGEST_MEMORY: f64 = 4.5;

type Both = [Vector3<f64>; 2];

fn apart(a: Both, b: Both) -> f64 {
    (a[0] - b[0]).norm() + (a[1] - b[1]).norm()
}

fn traded([left, right]: Both) -> Both {
    [right, left]
}

/// The rows of each swap, and how far apart the points were at most.
pub(super) fn find(
    tracks: [&Track<'_>; 2],
    times: &[f64],
    step: f64,
    size: f64,
) -> Vec<(Range<usize>, f64)> {
    let seen: Vec<_> = (0..times.len())
        .filter_map(|row| Some((row, [tracks[0].position(row)?, tracks[1].position(row)?])))
        .collect();
    let mut found = Vec::new();
    for stretch in seen.chunk_by(|a, b| times[b.0] - times[a.0] < LONGEST_MEMORY * step) {
        let states: Vec<_> =
            cheapest_history(&change_costs(stretch, size), size).into_iter().zip(stretch).collect();
        for swap in states.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0) {
            let distance = swap
                .iter()
                .map(|(_, (_, [left, right]))| (left - right).norm())
                .fold(0.0, f64::max);
            found.push((swap[0].1.0..swap[swap.len() - 1].1.0 + 1, distance));
        }
    }
    found
}

/// The cost of a change of sides in each step, which is negative where there seems to be one.
fn change_costs(stretch: &[(usize, Both)], size: f64) -> Vec<f64> {
    let misses = |to: usize| {
        let [before, last, now] = [to.saturating_sub(2), to - 1, to].map(|row| stretch[row].1);
        // The step before may have been a change too.
        let before = if CLEARLY_NEARER * apart(traded(before), last) < apart(before, last) {
            traded(before)
        } else {
            before
        };
        let heading = [0, 1].map(|side| 2.0 * last[side] - before[side]);
        [now, traded(now)].map(|now| apart(now, heading).min(apart(now, last)))
    };
    let misses: Vec<_> = (1..stretch.len()).map(misses).collect();
    let least =
        CHANGE * size + TIMES_NOISE * median(misses.iter().map(|[kept, traded]| kept.min(*traded)));
    misses.iter().map(|[kept, traded]| CLEARLY_NEARER * traded - kept + least).collect()
}

/// Whether the points are swapped in each frame, by the Viterbi algorithm.
fn cheapest_history(changes: &[f64], size: f64) -> Vec<bool> {
    let (each_frame, mut costs) =
        (THROUGHOUT * size / (changes.len() + 1) as f64, [0.0, AT_AN_END * size]);
    let mut changed = Vec::with_capacity(changes.len());
    for change in changes {
        changed.push([0, 1].map(|state| costs[1 - state] + change < costs[state]));
        costs = [0, 1]
            .map(|state| costs[state].min(costs[1 - state] + change) + each_frame * state as f64);
    }
    let mut states = vec![costs[1] + AT_AN_END * size < costs[0]; changes.len() + 1];
    for (step, changed) in changed.iter().enumerate().rev() {
        states[step] = states[step + 1] ^ changed[usize::from(states[step + 1])];
    }
    states
}
