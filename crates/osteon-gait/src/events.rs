//! When each foot strikes the ground and leaves it, by the method of Zeni and others (2008).

use osteon_skeleton::Side;

use crate::walker::{Point, is_seen, median, upward};

/// In leg lengths, how far a foot must come back for its furthest reach to count.
const PROMINENCE: f64 = 0.1;
/// How far it must have moved past the other foot. In a squat or a jump they move together.
const SWING: f64 = 0.2;
/// The seconds on each side of an event in which that must happen.
const LONGEST_SWING: f64 = 1.5;
/// The seconds after its furthest reach in which a heel comes down.
const LANDING: f64 = 0.15;
/// In leg lengths, how near to its lowest a point is once it is down.
const DOWN: f64 = 0.0005;

/// What happens to a foot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It meets the ground.
    Strike,
    /// It leaves the ground.
    Off,
}

osteon_rotation::named_enum!(EventKind, "event", {
    Strike => "strike" | "foot strike" | "heel strike" | "initial contact" | "hs" | "fs" | "ic" | "on",
    Off => "off" | "foot off" | "toe off" | "to" | "fo",
});

/// A foot's strike or off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event {
    /// Which foot.
    pub side: Side,
    /// What it does.
    pub kind: EventKind,
    /// When, in seconds on the table's clock.
    pub time: f64,
}

impl Event {
    /// The event that a C3D file means by a context and a label: `Left` and `Foot Strike`, or no
    /// context and `LHS`. `None` for any other kind of event.
    pub fn from_labels(context: &str, label: &str, time: f64) -> Option<Self> {
        let label = label.trim().replace(['_', '-'], " ");
        let (side, what) = match (context.parse(), label.split_at_checked(1)?) {
            (Ok(side), _) if label.parse::<EventKind>().is_ok() => (side, label.as_str()),
            (_, ("L" | "l", what)) => (Side::Left, what),
            (_, ("R" | "r", what)) => (Side::Right, what),
            _ => return None,
        };
        Some(Self { side, kind: what.parse().ok()?, time })
    }
}

/// The paths that show the steps, each `[left, right]`, in evenly spaced rows.
pub(crate) struct Legs {
    pub(crate) times: Vec<f64>,
    pub(crate) step: f64,
    pub(crate) heels: [Vec<Point>; 2],
    pub(crate) toes: [Vec<Point>; 2],
    pub(crate) up: Point,
    /// From the pelvis to a heel.
    pub(crate) length: f64,
    pub(crate) pelvis: Vec<Point>,
    pub(crate) forward: Vec<Point>,
}

/// The rows at which `values` peak, and fall by `least` on one side or both before they are as high
/// again. Nothing is known beyond a gap or an end, so a peak must be short of those.
fn peaks(values: &[f64], least: f64) -> Vec<usize> {
    // How far they fall, and whether they then rise higher.
    let fall = |peak: f64, beyond: &mut dyn Iterator<Item = &f64>, ties: bool| {
        let mut lowest = peak;
        for &value in beyond.take_while(|value| !value.is_nan()) {
            if value > peak || (ties && value == peak) {
                return (peak - lowest, true);
            } else if peak - value >= least {
                return (least, false);
            }
            lowest = lowest.min(value);
        }
        (peak - lowest, false)
    };
    let is_peak = |&row: &usize| {
        let before = fall(values[row], &mut values[..row].iter().rev(), true);
        let after = fall(values[row], &mut values[row + 1..].iter(), false);
        !before.1 && !after.1 && before.0.min(after.0) > 0.0 && before.0.max(after.0) >= least
    };
    let inner = 1..values.len().saturating_sub(1);
    inner
        .filter(|&row| values[row] > values[row - 1] && values[row] >= values[row + 1])
        .filter(is_peak)
        .collect()
}

impl Legs {
    pub(crate) fn new(
        times: Vec<f64>,
        step: f64,
        [hips, heels, toes]: [[Vec<Point>; 2]; 3],
        up: Option<Point>,
    ) -> Self {
        let rows = || 0..times.len();
        let pelvis: Vec<_> = rows().map(|row| (hips[0][row] + hips[1][row]) / 2.0).collect();
        let rises = || rows().flat_map(|row| heels.each_ref().map(|heel| pelvis[row] - heel[row]));
        let (up, length) =
            (up.unwrap_or_else(|| upward(rises())), median(rises().map(|it| it.norm())));
        let forward =
            rows().map(|row| (hips[0][row] - hips[1][row]).cross(&up).normalize()).collect();
        let mut legs = Self { times, step, heels, toes, up, length, pelvis, forward };
        if legs.lift() < -0.005 * length {
            legs.forward.iter_mut().for_each(|forward| *forward = -*forward);
        }
        legs
    }

    /// How far ahead of the pelvis a point is, in each row.
    fn ahead(&self, path: &[Point]) -> Vec<f64> {
        (0..path.len()).map(|row| (path[row] - self.pelvis[row]).dot(&self.forward[row])).collect()
    }

    /// How much higher the feet are going forward than going back. It is negative in walking
    /// backward, and in data that is a mirror image.
    fn lift(&self) -> f64 {
        let mut sums = [[0.0; 2]; 2];
        for path in self.heels.iter().chain(&self.toes) {
            for (pair, at) in self.ahead(path).windows(2).zip(path) {
                let moved = pair[1] - pair[0];
                if moved.is_finite() {
                    let [height, distance] = &mut sums[usize::from(moved > 0.0)];
                    (*height, *distance) =
                        (*height + at.dot(&self.up) * moved.abs(), *distance + moved.abs());
                }
            }
        }
        sums[1][0] / sums[1][1] - sums[0][0] / sums[0][1]
    }

    pub(crate) fn rows_in(&self, seconds: f64) -> usize {
        (seconds / self.step).round() as usize
    }

    /// The row in which a foot that reached furthest at `reach` is down: its heel, or its toe if
    /// that comes first. `None` if a gap hides it.
    fn landing(&self, side: usize, reach: usize) -> Option<usize> {
        let rows = reach..self.times.len().min(reach + self.rows_in(LANDING) + 1);
        let down = |path: &[Point]| {
            let heights = || path[rows.clone()].iter().map(|at| at.dot(&self.up));
            let lowest = heights().fold(f64::INFINITY, f64::min);
            let row = heights().position(|height| height <= lowest + DOWN * self.length)?;
            path[rows.clone()][..=row].iter().all(is_seen).then_some(reach + row)
        };
        let heel = down(&self.heels[side])?;
        // A toe that only rises from there is being lifted for a heel strike.
        Some(down(&self.toes[side]).filter(|&toe| toe > reach).map_or(heel, |toe| toe.min(heel)))
    }

    /// A heel is furthest ahead of the pelvis just before it strikes, and a toe furthest behind as
    /// it leaves.
    pub(crate) fn events(&self) -> Vec<Event> {
        let (mut events, near) = (Vec::new(), self.rows_in(LONGEST_SWING));
        for (index, side) in [Side::Left, Side::Right].into_iter().enumerate() {
            for (kind, paths, sign) in
                [(EventKind::Strike, &self.heels, 1.0), (EventKind::Off, &self.toes, -1.0)]
            {
                let [own, other] = [index, 1 - index].map(|side| {
                    self.ahead(&paths[side]).into_iter().map(|it| sign * it).collect::<Vec<_>>()
                });
                let swings = |&row: &usize| {
                    let around = row.saturating_sub(near)..own.len().min(row + near);
                    let lead = |row: usize| own[row] - other[row];
                    around.into_iter().any(|then| lead(row) - lead(then) > SWING * self.length)
                };
                let rows = peaks(&own, PROMINENCE * self.length).into_iter().filter(swings);
                let rows = rows.filter_map(|row| match kind {
                    EventKind::Strike => self.landing(index, row),
                    EventKind::Off => Some(row),
                });
                events.extend(rows.map(|row| Event { side, kind, time: self.times[row] }));
            }
        }
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        events
    }
}
