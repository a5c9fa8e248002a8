//! Where the floor is, and where the camera stands.

use serde::Serialize;

use super::outline::{self, Bounds};
use super::{Body, Clock, Point, Side, between, is_seen, median, packed, quantile};
use crate::options::Tracking;

/// The camera's path is averaged over this many seconds each way, twice.
const SMOOTHING: f64 = 0.4;

/// The upright cylinder, or in 2D the rectangle, that a camera keeps in view.
#[derive(Serialize)]
pub struct Shot {
    /// Half its width.
    pub reach: f64,
    /// Half its height.
    pub rise: f64,
    /// The side of a square of the floor or the grid.
    pub square: f64,
    /// The same in the file's unit.
    pub legend: String,
}

impl Shot {
    fn new(reach: f64, rise: f64, size: f64, unit: &str) -> Self {
        let side = round_number(size * reach.max(rise) / 2.3);
        Self { reach, rise, square: side / size, legend: format!("{} {unit}", side as f32) }
    }
}

#[derive(Serialize)]
pub struct Framing {
    pub yaw: f64,
    /// Whether the figures would be too small in the whole shot.
    travels: bool,
    /// Around `focus`.
    near: Shot,
    #[serde(serialize_with = "packed::points")]
    focus: Vec<Point>,
    /// Around `middle`.
    whole: Shot,
    #[serde(serialize_with = "packed::point")]
    middle: Point,
    /// What became the scene's zero.
    #[serde(skip)]
    origin: Point,
    /// Body size, in `unit`.
    #[serde(skip)]
    size: f64,
    #[serde(skip)]
    unit: String,
    #[serde(skip)]
    flat: bool,
}

impl Framing {
    /// Scales the bodies to size 1, moves them to the origin with the floor at y = 0, and frames
    /// them.
    pub(super) fn normalise(
        bodies: &mut [Body],
        clock: &Clock,
        flat: bool,
        unit: Option<&str>,
    ) -> Self {
        let mut rows = outline::rows(bodies, clock.times.len());
        let all = |rows: &[Bounds]| rows.iter().copied().fold(rows[0], Bounds::union);
        let sizes = [
            bodies.iter().map(outline::size).fold(0.0, f64::max),
            all(&rows).extent().amax() / 2.0,
        ];
        let size = sizes.into_iter().find(|size| size.is_normal()).unwrap_or(1.0);
        let mut origin = all(&rows).middle();
        if !flat {
            origin.y = quantile(rows.iter().map(|row| row.low.y), 0.05).unwrap_or(0.0);
        }
        let scaled = |point: Point| (point - origin) / size;
        bodies.iter_mut().for_each(|body| body.transform(scaled));
        for row in &mut rows {
            *row = Bounds { low: scaled(row.low), high: scaled(row.high) };
        }

        let (whole, half) = (all(&rows), (SMOOTHING / clock.pace()).round() as usize);
        let middles: Vec<_> = rows.iter().map(Bounds::middle).collect();
        let mut focus = smoothed(&smoothed(&middles, half), half);
        // A camera that rose with a jump would hide it, but one must rise with a climb.
        if !flat && whole.extent().y < 2.0 {
            focus.iter_mut().for_each(|focus| focus.y = whole.middle().y);
        }
        let unit = unit.unwrap_or(if flat { "px" } else { "units" }).to_owned();
        let shot = |half: Point| {
            // Bodies seldom reach the corners of their bounds.
            let reach = half.x.max(half.z).midpoint(half.x.hypot(half.z));
            Shot::new(reach.max(0.3), half.y.max(0.15), size, &unit)
        };
        let out = |(row, focus): (&Bounds, &Point)| (row.high - focus).sup(&(focus - row.low));
        // An image has no floor to show the motion, so a close shot needs room for the trail.
        let least = if flat { Point::new(0.9, 0.9, 0.0) } else { Point::zeros() };
        let near = shot(least.sup(&Point::from_fn(|axis, _| {
            quantile(rows.iter().zip(&focus).map(|row| out(row)[axis]), 0.995).unwrap_or(0.0)
        })));
        let (middle, whole) = (whole.middle(), shot(whole.extent() / 2.0));
        let shrinkage = whole.reach.max(whole.rise) / near.reach.max(near.rise);
        let travels = shrinkage > if flat { 3.0 } else { 1.4 };
        let yaw = three_quarter_view(&bodies[0]);
        Self { yaw, travels, near, focus, whole, middle, origin, size, unit, flat }
    }

    /// A point, scaled and moved as the bodies were.
    pub(super) fn scaled(&self, point: Point) -> Point {
        (point - self.origin) / self.size
    }

    /// False if coordinates near the largest `f64` made its sums overflow.
    pub(super) fn is_finite(&self) -> bool {
        self.whole.square.is_finite()
            && self.near.square.is_finite()
            && self.focus.iter().all(is_seen)
    }

    /// Widens the shots to another's, unless the bodies differ too much to be in one unit.
    pub(super) fn take_in(&mut self, other: &Self) {
        let ratio = other.size / self.size;
        if !(0.5..=2.0).contains(&ratio) {
            return;
        }
        // Gives how far the camera rises, so that the floors stay level with each other.
        let widen = |own: &mut Shot, other: &Shot| {
            let (reach, rise) =
                (own.reach.max(ratio * other.reach), own.rise.max(ratio * other.rise));
            let lift = if self.flat { 0.0 } else { rise - own.rise };
            *own = Shot::new(reach, rise, self.size, &self.unit);
            lift
        };
        let lift = widen(&mut self.near, &other.near);
        self.focus.iter_mut().for_each(|focus| focus.y += lift);
        self.middle.y += widen(&mut self.whole, &other.whole);
        self.travels |= other.travels;
    }

    /// What to keep in view at a row, and its middle.
    pub fn shot(&self, follow: Tracking, row: f64) -> (&Shot, Point) {
        if follow == Tracking::Follow || (follow == Tracking::Auto && self.travels) {
            (&self.near, between(row, self.focus.len(), |row| self.focus[row]))
        } else {
            (&self.whole, self.middle)
        }
    }
}

/// The nearest of 1, 2 and 5 times a power of ten.
fn round_number(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    let steps = [(1.42, 1.0), (3.17, 2.0), (7.08, 5.0)];
    power * steps.iter().find(|(below, _)| value / power < *below).map_or(10.0, |(_, step)| *step)
}

/// A moving mean, which narrows toward the ends so as not to lag there.
fn smoothed(path: &[Point], half: usize) -> Vec<Point> {
    let mut sums = vec![Point::zeros()];
    path.iter().for_each(|point| sums.push(sums[sums.len() - 1] + point));
    let mean = |at: usize| {
        let half = half.min(at).min(path.len() - 1 - at);
        (sums[at + half + 1] - sums[at - half]) / (2 * half + 1) as f64
    };
    (0..path.len()).map(mean).collect()
}

/// A yaw between the body's front and its right, and nearer the one that shows more of it.
fn three_quarter_view(body: &Body) -> f64 {
    let side = |pose: &[Point], side| {
        let points = body.dots.iter().zip(pose).filter(|(dot, _)| dot.side == side);
        median(points.map(|(_, point)| *point))
    };
    let across = outline::sample(body).map(|pose| side(pose, Side::Left) - side(pose, Side::Right));
    let left: Point = across.filter(is_seen).sum();
    let left = Point::new(left.x, 0.0, left.z).try_normalize(1e-9).unwrap_or(Point::x());
    let forward = left.cross(&Point::y());
    let spread = |axis: Point| {
        let width = |pose| {
            let along = outline::core(pose).into_iter().map(|point| point.dot(&axis));
            Some(quantile(along.clone(), 1.0)? - quantile(along, 0.0)?)
        };
        quantile(outline::sample(body).filter_map(width), 0.75).unwrap_or(0.0)
    };
    let turn = spread(forward).atan2(spread(left)).clamp(25f64.to_radians(), 62f64.to_radians());
    forward.x.atan2(forward.z) - turn
}
