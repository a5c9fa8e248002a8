//! From events to strides.

use osteon_skeleton::Side;

use crate::error::Warning;
use crate::events::{Event, EventKind, Legs};
use crate::walker::{Point, is_seen, median};

/// In seconds. Anything longer has a halt in it.
const LONGEST_STRIDE: f64 = 4.0;
/// In leg lengths. Anything shorter is stepping on the spot.
const SHORTEST_STRIDE: f64 = 0.25;
/// Where in a stride the other foot strikes, even in a bad limp.
const OTHER_STRIKE: std::ops::Range<f64> = 0.25..0.75;
/// The least cosine between a stride and the way that the pelvis faces.
const AHEAD: f64 = 0.8;
/// How far the pelvis's travel may differ from the foot's, as a part of the stride.
const LAG: f64 = 0.3;
/// In leg lengths a second. A floor that seems slower than this is still.
const SLOWEST_BELT: f64 = 0.1;
/// The seconds within which a stored strike and one that was found are the same.
const SAME_STRIKE: f64 = 0.2;

/// From one strike of a foot to its next. Lengths are in metres along the floor, or along the belt
/// of a treadmill, and are NaN where a gap hides them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// Which foot.
    pub side: Side,
    /// The time of the first strike.
    pub start: f64,
    /// The time that the foot leaves the ground.
    pub off: f64,
    /// The time of the second strike.
    pub end: f64,
    /// From where the heel strikes first to where it strikes second.
    pub length: f64,
    /// From the other foot's strike to the second one.
    pub step_time: f64,
    /// How far the second strike is beyond the other foot's, along the stride.
    pub step_length: f64,
    /// How far the other foot's strike is from the line of the stride.
    pub step_width: f64,
}

/// One individual's walk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// Whose it is, such as `("individual", "subject1")`.
    pub labels: Vec<(String, String)>,
    /// The strikes and offs, in order of time.
    pub events: Vec<Event>,
    /// Whether those are the file's own.
    pub events_are_stored: bool,
    /// The whole strides, in order of their starts. There is at least one.
    pub strides: Vec<Stride>,
    /// A treadmill's speed in metres a second, from the standing foot. Zero over ground.
    pub belt_speed: f64,
    /// What was assumed.
    pub warnings: Vec<Warning>,
}

fn index(side: Side) -> usize {
    usize::from(side != Side::Left)
}

/// The times of one foot's events of a kind.
fn times(events: &[Event], foot: usize, kind: EventKind) -> Vec<f64> {
    let own = events.iter().filter(|event| index(event.side) == foot && event.kind == kind);
    own.map(|event| event.time).collect()
}

fn within(times: &[f64], start: f64, end: f64) -> &[f64] {
    let first = times.partition_point(|&time| time <= start);
    &times[first..times.partition_point(|&time| time < end).max(first)]
}

impl Legs {
    /// A point's place on the floor at a time.
    fn at(&self, path: &[Point], time: f64) -> Point {
        let place = path.get(self.rows_in(time - self.times[0])).copied();
        place.map_or(Point::repeat(f64::NAN), |place| place - self.up * place.dot(&self.up))
    }

    /// The floor's velocity: that of the toes while their foot is flat, early in each stride.
    pub(crate) fn belt(&self, events: &[Event]) -> Point {
        let mut velocities = Vec::new();
        for foot in 0..2 {
            let strikes = times(events, foot, EventKind::Strike);
            for pair in strikes.windows(2).filter(|pair| pair[1] - pair[0] <= LONGEST_STRIDE) {
                let [from, to] = [0.15, 0.3].map(|part| {
                    let row = self.rows_in(pair[0] + part * (pair[1] - pair[0]) - self.times[0]);
                    self.times[0] + row as f64 * self.step
                });
                let toe = &self.toes[foot];
                velocities.push((self.at(toe, to) - self.at(toe, from)) / (to - from));
            }
        }
        let usual = Point::from_fn(|axis, _| median(velocities.iter().map(|it| it[axis])));
        if usual.norm() > SLOWEST_BELT * self.length { usual } else { Point::zeros() }
    }

    /// Whether a foot's move is a stride, and no shuffle, sidestep or kick: the feet take turns, and
    /// carry the body the way that it faces. The times are the three strikes'.
    fn is_walking(&self, [start, other, end]: [f64; 3], stride: Point, belt: Point) -> bool {
        let travel =
            self.at(&self.pelvis, end) - self.at(&self.pelvis, start) - belt * (end - start);
        let facing = (self.at(&self.forward, start) + self.at(&self.forward, end)).normalize();
        stride.norm() > SHORTEST_STRIDE * self.length
            && OTHER_STRIKE.contains(&((other - start) / (end - start)))
            && facing.dot(&stride.normalize()) > AHEAD
            && (travel - stride).norm() < LAG * stride.norm()
    }

    /// The strides that `events` mark out. `found` are the events that the markers show, if those
    /// are other ones: a laboratory may have marked only some strides, or only one foot.
    pub(crate) fn strides(
        &self,
        events: &[Event],
        found: Option<&[Event]>,
        metres: f64,
    ) -> Vec<Stride> {
        let (belt, mut strides) = (self.belt(events), Vec::new());
        for (foot, side) in [Side::Left, Side::Right].into_iter().enumerate() {
            let (offs, others) =
                (times(events, foot, EventKind::Off), times(events, 1 - foot, EventKind::Strike));
            let unmarked = times(found.unwrap_or_default(), foot, EventKind::Strike);
            for pair in times(events, foot, EventKind::Strike).windows(2) {
                let (start, end) = (pair[0], pair[1]);
                let only = |times: &[f64]| match within(times, start, end) {
                    [only] => *only,
                    _ => f64::NAN,
                };
                let (off, other) = (only(&offs), only(&others));
                // Where a footprint has been carried to by the end of the stride.
                let print = |foot: usize, time: f64| match time.is_nan() {
                    true => Point::repeat(f64::NAN),
                    false => self.at(&self.heels[foot], time) + belt * (end - time),
                };
                let (stride, step) = (
                    print(foot, end) - print(foot, start),
                    print(foot, end) - print(1 - foot, other),
                );
                let is_whole = match found {
                    Some(_) => within(&unmarked, start + SAME_STRIKE, end - SAME_STRIKE).is_empty(),
                    None => off.is_finite() && self.is_walking([start, other, end], stride, belt),
                };
                strides.extend((is_whole && start < end && end - start <= LONGEST_STRIDE).then(
                    || Stride {
                        side,
                        start,
                        off,
                        end,
                        length: stride.norm() * metres,
                        step_time: end - other,
                        step_length: step.dot(&stride.normalize()) * metres,
                        step_width: step.cross(&stride.normalize()).norm() * metres,
                    },
                ));
            }
        }
        strides.sort_by(|a, b| a.start.total_cmp(&b.start));
        if found.is_none() {
            // A walk goes on. One stride alone is a lunge or a dance step, unless there is no room for more.
            let seen = self.pelvis.iter().filter(|at| is_seen(at)).count() as f64 * self.step;
            let joins = |a: usize, b: usize| {
                strides.get(b).zip(strides.get(a)).is_some_and(|(b, a)| b.start <= a.end)
            };
            let is_kept = |&at: &usize| {
                joins(at.wrapping_sub(1), at)
                    || joins(at, at + 1)
                    || seen < 3.5 * (strides[at].end - strides[at].start)
            };
            return (0..strides.len()).filter(is_kept).map(|at| strides[at]).collect();
        }
        strides
    }
}
