//! Finds where a left and a right point trade places.

use std::ops::Range;

use crate::nalgebra::Vector3;
use crate::table::Track;

/// Trading must at least halve how far the two are from where they were heading.
const CLEARLY_NEARER: f64 = 0.5;
/// And gain this part of body size, so that two points in one place do not trade on noise.
const LEAST_GAIN: f64 = 0.04;
/// After more frames unseen than this, where the two were says nothing.
const LONGEST_MEMORY: f64 = 4.5;

type Both = [Vector3<f64>; 2];

/// The rows of each swap, and how far apart the points were when it began.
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
        let mut states: Vec<_> = swapped_states(stretch, size).into_iter().zip(stretch).collect();
        // Only changes can be seen, so whichever way round they mostly are is taken to be right.
        if 2 * states.iter().filter(|(swapped, _)| *swapped).count() > states.len() {
            states.iter_mut().for_each(|(swapped, _)| *swapped ^= true);
        }
        for swap in states.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0) {
            let (&(first, [left, right]), (last, _)) = (swap[0].1, swap[swap.len() - 1].1);
            found.push((first..last + 1, (left - right).norm()));
        }
    }
    found
}

/// Whether each frame is the other way round from the first.
fn swapped_states(stretch: &[(usize, Both)], size: f64) -> Vec<bool> {
    let (mut swapped, mut last, mut before) = (false, stretch[0].1, stretch[0].1);
    let state = |&(_, [left, right]): &(usize, Both)| {
        let heading = [0, 1].map(|side| 2.0 * last[side] - before[side]);
        let cost = |now: Both| {
            [last, heading]
                .map(|expected| (now[0] - expected[0]).norm() + (now[1] - expected[1]).norm())
                .into_iter()
                .fold(f64::INFINITY, f64::min)
        };
        let (mut now, mut traded) =
            if swapped { ([right, left], [left, right]) } else { ([left, right], [right, left]) };
        // Any sign that a swap is over is believed: one that starts is rare, but all of them end.
        let (ratio, gain) = if swapped { (1.0, 0.0) } else { (CLEARLY_NEARER, LEAST_GAIN * size) };
        if cost(traded) < ratio * cost(now) && cost(now) - cost(traded) > gain {
            std::mem::swap(&mut now, &mut traded);
            swapped ^= true;
        }
        // A leap says nothing of where they are heading.
        let leapt = (now[0] - last[0]).norm() + (now[1] - last[1]).norm() > size;
        (before, last) = (if leapt { now } else { last }, now);
        swapped
    };
    stretch.iter().map(state).collect()
}
