//! What a panel shows, in the terms that every output shares: +y is up, lengths are body sizes, and
//! time runs in rows from 0. A gap is NaN.

mod anatomy;
mod body;
mod charts;
mod clock;
mod findings;
mod framing;
mod measures;
mod outline;
mod owned;
mod packed;
mod walks;
mod worst;

use crate::Result;
pub use anatomy::Side;
pub use body::Body;
pub use clock::Clock;
pub use framing::{Framing, Shot};
use measures::{Measured, Measures};
use osteon_io::Error;
use osteon_io::nalgebra::Vector3;
use osteon_io::rotation::{AxisTurn, SignedAxis};
use owned::Individual;
use serde::Serialize;

use crate::subject::Subject;

pub type Point = Vector3<f64>;

pub fn is_seen(point: &Point) -> bool {
    point.iter().all(|value| value.is_finite())
}

/// The value that `part` of the finite ones lie below.
fn quantile(values: impl IntoIterator<Item = f64>, part: f64) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().filter(|value| value.is_finite()).collect();
    let at = (values.len().checked_sub(1)? as f64 * part).round() as usize;
    Some(*values.select_nth_unstable_by(at, f64::total_cmp).1)
}

/// The median on each axis, which is NaN if there are no points.
fn median(points: impl Iterator<Item = Point> + Clone) -> Point {
    Point::from_fn(|axis, _| {
        quantile(points.clone().map(|point| point[axis]), 0.5).unwrap_or(f64::NAN)
    })
}

/// The place at a fractional `row` of `count`, or at the nearest row beside a gap.
fn between(row: f64, count: usize, at: impl Fn(usize) -> Point) -> Point {
    let row = row.clamp(0.0, (count - 1) as f64);
    let mixed = at(row.floor() as usize).lerp(&at(row.ceil() as usize), row.fract());
    if is_seen(&mixed) { mixed } else { at(row.round() as usize) }
}

#[derive(Serialize)]
pub struct Panel {
    pub title: String,
    /// A 2D image, in the plane z = 0.
    pub flat: bool,
    pub clock: Clock,
    pub bodies: Vec<Body>,
    pub framing: Framing,
    #[serde(flatten)]
    measures: Measures,
    /// What the page leaves out.
    pub notes: Vec<String>,
    /// What it took of its budget.
    #[serde(skip)]
    pub cost: usize,
    #[serde(skip)]
    up: SignedAxis,
}

impl Panel {
    /// Keeps about `budget` points, counted over all frames.
    pub fn new(subject: &Subject, budget: usize, with_measures: bool) -> Result<Self> {
        let (table, mut notes) = (&*subject.trusted(), Vec::new());
        let (individuals, flat) = (Individual::all(table), table.dimensions() == 2);
        let attached = table.structure("keypoint").ok().map(|attached| attached.structure());
        let charted = attached.filter(|_| subject.measured && with_measures);
        // A body's path counts as a point, and three angles do.
        let extra = 1 + charted.map_or(0, |structure| structure.joints().len().div_ceil(3));
        let clock = Clock::new(table);
        let cost =
            |own: &Individual<'_>| clock.rows_in(own.span()).len() * (own.points.len() + extra);
        let cost: usize = individuals.iter().map(cost).sum();
        let stride = clock.stride_for(cost, budget);
        if stride > 1 {
            let also = if charted.is_some() { ", and each listed finding's worst" } else { "" };
            notes.push(format!(
                "1 frame in {stride} is shown{also}, to keep the page small; --start and --end choose a part"
            ));
        }
        let rows = (stride > 1).then(|| clock.times.len() / stride);
        let measured = charted.map(|_| Measured::new(subject, table, rows)).transpose()?;
        let clock = clock.thinned(stride, measured.iter().flat_map(Measured::moments));

        let structure = subject.rig.as_ref().or(attached);
        let mut bodies: Vec<_> =
            individuals.iter().filter_map(|own| Body::new(own, structure, &clock)).collect();
        if bodies.is_empty() {
            return Err(Error::unfit("every point is missing, so there is nothing to show", None));
        }
        let up = if flat && subject.up != SignedAxis::PosY { SignedAxis::NegY } else { subject.up };
        let turn = AxisTurn::between(up, SignedAxis::PosY);
        let upright = |point: Point| match flat {
            true => Point::new(point.x, point.y * up.sign(), point.z),
            false => turn.apply(point.into()).into(),
        };
        for body in &mut bodies {
            body.transform(upright);
            anatomy::dress(body, structure, subject.hips.as_deref());
        }
        let framing = Framing::normalise(&mut bodies, &clock, flat, table.unit());
        if !framing.is_finite() {
            return Err(Error::unfit("its coordinates are too large to draw", None));
        }
        let placed = |point| framing.scaled(upright(point));
        let measures = measured.map(|it| it.on_page(&bodies, &clock, placed, &mut notes));
        let (title, measures) = (subject.title.clone(), measures.unwrap_or_default());
        let cost = cost / stride;
        Ok(Self { title, flat, clock, bodies, framing, measures, notes, cost, up })
    }

    /// Whether the two have the same points and the same up axis.
    fn is_like(&self, other: &Self) -> bool {
        self.up == other.up && self.bodies[0].names().eq(other.bodies[0].names())
    }
}

/// Shows like bodies from one side and at one scale, so that what differs is in the files.
pub fn match_cameras(panels: &mut [Panel]) {
    for later in 1..panels.len() {
        let (before, rest) = panels.split_at_mut(later);
        let panel = &mut rest[0];
        for earlier in before {
            if earlier.is_like(panel) {
                panel.framing.yaw = earlier.framing.yaw;
                panel.framing.take_in(&earlier.framing);
                earlier.framing.take_in(&panel.framing);
            }
        }
    }
}
