//! Changes of sides within a stretch of frames.
//!
//! One that happens while the two points are in one place cannot be seen. So each step gets a cost
//! for being such a change, and the cheapest history is found. That puts an unseen end of a swap
//! where the points last met.

use super::{Both, apart, cheapest_history, traded};
use crate::statistics::median;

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

/// Whether the points are swapped in each frame.
pub(super) fn swapped(stretch: &[(usize, Both)], size: f64) -> Vec<bool> {
    let mut stay = vec![THROUGHOUT * size / stretch.len() as f64; stretch.len()];
    for end in [0, stretch.len() - 1] {
        stay[end] += AT_AN_END * size;
    }
    cheapest_history(&stay, &change_costs(stretch, size))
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
