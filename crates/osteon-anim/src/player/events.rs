//! Which events a step passed.
//!
//! Every occurrence of a clip's events, in every loop, has a number. A step fires the numbers
//! between those at its two ends, so consecutive steps can neither skip nor repeat one.

use osteon_rotation::Real;

use crate::wrap::Place;
use crate::{BoundClip, Clip, Event, Wrap};

/// An event that the last [advance](crate::Player::advance) reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fired<'a> {
    /// The event.
    pub event: &'a Event,
    /// The clip that it is in, without its tracks, which binding does not keep.
    pub clip: &'a Clip,
    /// How many times it was reached: 1, unless the step was longer than a loop.
    pub count: u64,
    /// How much its clip shows, from 0 to 1, after blending, fading and its layer's weight.
    pub weight: f64,
    /// The index of its layer; `None` for what the player itself plays.
    pub layer: Option<usize>,
}

/// One clip's move during a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub(super) from: Place,
    pub(super) to: Place,
    pub(super) wrap: Wrap,
    pub(super) forward: bool,
    /// Whether it was put at `from`, and so has not yet reached the events there.
    pub(super) fresh: bool,
}

/// The occurrences that one clip passed.
#[derive(Clone, Debug)]
pub(super) struct Passed<T: Real> {
    clip: BoundClip<T>,
    numbers: std::ops::Range<i128>,
    forward: bool,
    weight: f64,
    layer: Option<usize>,
}

impl<T: Real> Passed<T> {
    pub(super) fn new(
        clip: &BoundClip<T>,
        sweep: Sweep,
        weight: f64,
        layer: Option<usize>,
    ) -> Option<Self> {
        let (events, duration) = (clip.events(), clip.duration());
        if events.is_empty() {
            return None;
        }
        let number = |cycle: i128, within: usize| cycle * events.len() as i128 + within as i128;
        let earlier = |time: f64| events.partition_point(|event| event.time() < time);
        let after = |at: Place| {
            number(at.cycle.into(), events.partition_point(|event| event.time() <= at.time))
        };
        // The end of one loop and the start of the next are the same instant.
        let before = |at: Place| match sweep.wrap == Wrap::Loop && at.time == 0.0 && duration > 0.0
        {
            true => number(i128::from(at.cycle) - 1, earlier(duration)),
            false => number(at.cycle.into(), earlier(at.time)),
        };
        let Sweep { from, to, forward, fresh, .. } = sweep;
        let numbers = match (forward, fresh) {
            (true, true) => number(from.cycle.into(), earlier(from.time))..after(to),
            (true, false) => after(from)..after(to),
            (false, true) => before(to)..after(from),
            (false, false) => before(to)..before(from),
        };
        (!numbers.is_empty()).then(|| Self { clip: clip.clone(), numbers, forward, weight, layer })
    }

    /// Each event once, in the order first reached.
    pub(super) fn fired(&self) -> impl Iterator<Item = Fired<'_>> {
        let (clip, total) = (self.clip.outline(), self.numbers.end - self.numbers.start);
        let per_loop = clip.events().len() as i128;
        (0..total.min(per_loop)).map(move |nth| {
            let number =
                if self.forward { self.numbers.start + nth } else { self.numbers.end - 1 - nth };
            Fired {
                event: &clip.events()[number.rem_euclid(per_loop) as usize],
                clip,
                count: ((total - nth - 1) / per_loop + 1).try_into().unwrap_or(u64::MAX),
                weight: self.weight,
                layer: self.layer,
            }
        })
    }
}
