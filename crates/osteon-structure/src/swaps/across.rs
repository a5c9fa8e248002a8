//! Whole stretches between gaps that are the wrong way round.

use osteon_skeleton::Pair;

use super::{Body, Both, cheapest_history};
use crate::nalgebra::Vector3;
use crate::statistics::median;

/// In parts of body size, the cost of taking a stretch for swapped, and of each change of sides.
const DOUBT: f64 = 0.02;
/// The cost of a stretch that lies wholly on the wrong side of the body.
const WRONG_SIDE: f64 = 0.2;
/// A gap of this many frames halves what the two ends say of each other.
const HALF_LIFE: f64 = 12.0;
/// The frames that give a stretch's velocity at its end.
const BASE: usize = 3;

fn across([left, right]: Both) -> Vector3<f64> {
    left - right
}

fn direction(body: &Body<'_>, pair: Pair, row: usize) -> Option<Vector3<f64>> {
    across(body.both(pair, row)?).try_normalize(0.0)
}

/// In each row, the sum of every pair's direction from right to left.
pub(super) fn leftward(body: &Body<'_>, pairs: &[Pair]) -> Vec<Vector3<f64>> {
    let sum = |row| pairs.iter().filter_map(|&pair| direction(body, pair, row)).sum();
    (0..body.times.len()).map(sum).collect()
}

/// Whether each stretch is swapped.
pub(super) fn swapped(
    body: &Body<'_>,
    pair: Pair,
    stretches: &[&[(usize, Both)]],
    leftward: &[Vector3<f64>],
) -> Vec<bool> {
    // How far the left point is to the left of the right one, by the other pairs.
    let offset = |&(row, both): &(usize, Both)| {
        let others = leftward[row] - direction(body, pair, row).unwrap_or_default();
        others.try_normalize(0.5).map_or(f64::NAN, |left| across(both).dot(&left))
    };
    let offsets: Vec<Vec<_>> = stretches.iter().map(|it| it.iter().map(offset).collect()).collect();
    let usual = median(offsets.iter().flatten().map(|offset| offset.abs()));
    // A pair that keeps changing sides, as legs seen from the side do, says nothing by its side.
    let agreement = |offsets: &Vec<f64>| {
        let votes = offsets.iter().map(|offset| (offset / usual).clamp(-1.0, 1.0));
        votes.filter(|vote| !vote.is_nan()).sum::<f64>() / offsets.len().max(BASE) as f64
    };
    let rows = offsets.iter().map(Vec::len).sum::<usize>() as f64;
    let steadiness: f64 =
        offsets.iter().map(|it| agreement(it).abs() * it.len() as f64 / rows).sum();
    let stay = offsets.iter().map(|own| {
        let length = own.len() as f64 / rows;
        body.size * (DOUBT * (1.0 + length) + WRONG_SIDE * steadiness.powi(2) * agreement(own))
    });
    let change =
        stretches.windows(2).map(|pair| DOUBT * body.size + change(body, pair[0], pair[1]));
    cheapest_history(&stay.collect::<Vec<_>>(), &change.collect::<Vec<_>>())
}

/// The cost of a change of sides in a gap, from how the two stretches would meet in its middle.
fn change(body: &Body<'_>, before: &[(usize, Both)], after: &[(usize, Both)]) -> f64 {
    let (last, first) = (before[before.len() - 1], after[0]);
    let middle = body.times[last.0].midpoint(body.times[first.0]);
    let carried = |(row, end): (usize, Both), (inner_row, inner): (usize, Both)| {
        let part = (middle - body.times[row]) / (body.times[row] - body.times[inner_row]);
        across(end) + (across(end) - across(inner)) * if part.is_finite() { part } else { 0.0 }
    };
    let ahead = carried(last, before[before.len().saturating_sub(BASE + 1)]);
    let behind = carried(first, after[BASE.min(after.len() - 1)]);
    let frames = (body.times[first.0] - body.times[last.0]) / body.step;
    ((ahead + behind).norm() - (ahead - behind).norm()) / (1.0 + (frames / HALF_LIFE).powi(2))
}
