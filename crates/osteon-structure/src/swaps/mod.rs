//! Finds where a left and a right point trade places.
//!
//! Within a stretch of frames in which both are seen, only a change of sides shows. A whole stretch
//! between gaps is then judged by how it joins its neighbours, and by where the other pairs are.

mod across;
mod within;

use std::ops::Range;

use osteon_skeleton::Pair;

use crate::nalgebra::Vector3;
use crate::table::Track;

/// After more frames unseen than this, a new stretch begins.
const LONGEST_MEMORY: f64 = 4.5;

/// The left point, then the right.
type Both = [Vector3<f64>; 2];

fn apart(a: Both, b: Both) -> f64 {
    (a[0] - b[0]).norm() + (a[1] - b[1]).norm()
}

fn traded([left, right]: Both) -> Both {
    [right, left]
}

/// Rows in which a pair is the wrong way round.
pub(crate) struct Swap {
    pub(crate) pair: Pair,
    pub(crate) rows: Range<usize>,
    /// How far apart the two were at most.
    pub(crate) distance: f64,
}

/// One individual's points over time.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub(crate) tracks: &'a [Option<Track<'a>>],
    pub(crate) times: &'a [f64],
    pub(crate) step: f64,
    pub(crate) size: f64,
}

impl Body<'_> {
    fn both(&self, pair: Pair, row: usize) -> Option<Both> {
        let at = |point: usize| self.tracks[point].as_ref()?.position(row);
        Some([at(pair.left)?, at(pair.right)?])
    }

    pub(crate) fn swaps(&self, pairs: &[Pair]) -> Vec<Swap> {
        let (mut found, mut leftward) = (Vec::new(), None);
        for &pair in pairs {
            let rows = 0..self.times.len();
            let mut seen: Vec<_> =
                rows.filter_map(|row| Some((row, self.both(pair, row)?))).collect();
            let is_near = |a: &(usize, Both), b: &(usize, Both)| {
                self.times[b.0] - self.times[a.0] < LONGEST_MEMORY * self.step
            };
            let mut states: Vec<_> =
                seen.chunk_by(is_near).flat_map(|it| within::swapped(it, self.size)).collect();
            for ((_, both), _) in seen.iter_mut().zip(&states).filter(|(_, state)| **state) {
                *both = traded(*both);
            }
            let stretches: Vec<_> = seen.chunk_by(is_near).collect();
            let mut flips = vec![false; stretches.len()];
            if stretches.len() > 1 {
                let leftward = leftward.get_or_insert_with(|| across::leftward(self, pairs));
                flips = across::swapped(self, pair, &stretches, leftward);
            }
            let mut rest = &mut states[..];
            for (stretch, flip) in stretches.iter().zip(flips) {
                let own = rest.split_off_mut(..stretch.len()).unwrap_or_default();
                let states: Vec<_> = own.iter().map(|state| state ^ flip).zip(*stretch).collect();
                for swap in states.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0) {
                    let distances =
                        swap.iter().map(|(_, (_, [left, right]))| (left - right).norm());
                    let rows = swap[0].1.0..swap[swap.len() - 1].1.0 + 1;
                    found.push(Swap { pair, rows, distance: distances.fold(0.0, f64::max) });
                }
            }
        }
        found
    }
}

/// The cheapest history of two states, by the Viterbi algorithm: whether each step is swapped.
/// `stay` is each step's cost of being swapped, and `change` that of a change between two steps.
fn cheapest_history(stay: &[f64], change: &[f64]) -> Vec<bool> {
    let (mut costs, mut changed) = ([0.0, stay[0]], Vec::with_capacity(change.len()));
    for (change, stay) in change.iter().zip(&stay[1..]) {
        changed.push([0, 1].map(|state| costs[1 - state] + change < costs[state]));
        costs =
            [0, 1].map(|state| costs[state].min(costs[1 - state] + change) + stay * state as f64);
    }
    let mut states = vec![costs[1] < costs[0]; stay.len()];
    for (step, changed) in changed.iter().enumerate().rev() {
        states[step] = states[step + 1] ^ changed[usize::from(states[step + 1])];
    }
    states
}
