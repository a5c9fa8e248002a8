//! What a panel shows, in the terms that every output shares: +y is up, lengths are body sizes, and
//! time runs in rows from 0. A gap is NaN.

mod anatomy;
mod body;
mod framing;
mod measures;
mod outline;
mod packed;
mod walks;

use crate::Result;
pub use anatomy::Side;
pub use body::Body;
pub use framing::{Framing, Shot};
use measures::Measures;
use osteon_io::Error;
use osteon_io::nalgebra::Vector3;
use osteon_io::rotation::{AxisTurn, SignedAxis};
use osteon_io::structure::{Figure, PointTable};
use serde::Serialize;

use crate::subject::Subject;

pub type Point = Vector3<f64>;

/// More rows than this could not be told apart on a timeline.
const MOST_ROWS: usize = 50_000;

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

/// Which of a file's frames are a panel's rows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    pub rows: usize,
    /// Seconds from one row to the next.
    pub step: f64,
    /// The file's own number for row 0.
    pub first_frame: i64,
    pub frames_per_row: f64,
    /// Every this many of the table's times is a row.
    pub stride: usize,
    /// The table's time at row 0.
    #[serde(skip)]
    origin: f64,
}

impl Clock {
    /// As many rows as keep `points`, counted over all frames, within `budget`.
    fn new(table: &PointTable, points: usize, budget: usize) -> Self {
        let (times, step) = (table.times(), table.time_step());
        let last = ((times[times.len() - 1] - times[0]) / step).round() as usize;
        let stride = points.div_ceil(budget.max(1)).max(last / MOST_ROWS + 1);
        let step = step * stride as f64;
        Self {
            rows: last / stride + 1,
            step,
            first_frame: table.frame_at(times[0]),
            frames_per_row: step * table.fps().unwrap_or(1.0),
            stride,
            origin: times[0],
        }
    }

    /// How many of the table's steps lead up to one of its times.
    fn steps_to(&self, time: f64) -> usize {
        ((time - self.origin) / self.step * self.stride as f64).round() as usize
    }

    pub fn duration(&self) -> f64 {
        (self.rows - 1) as f64 * self.step
    }

    /// The fractional row at a time. Rows that were thinned are too far apart to blend.
    pub fn row_at(&self, seconds: f64) -> f64 {
        let row = (seconds / self.step).min((self.rows - 1) as f64);
        if self.stride > 1 { row.round() } else { row }
    }

    pub fn frame(&self, row: f64) -> i64 {
        self.first_frame.saturating_add((row * self.frames_per_row).round() as i64)
    }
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
        let (table, mut notes) = (&subject.table, Vec::new());
        let (figures, flat) = (table.figures()?, table.dimensions() == 2);
        let attached = table.structure("keypoint").ok();
        let measured = attached.filter(|_| subject.measured && with_measures);
        // A body's path counts as a point, and three angles do.
        let extra =
            1 + measured.map_or(0, |attached| attached.structure().joints().len().div_ceil(3));
        let cost = |figure: &Figure| figure.times.len() * (figure.points.len() + extra);
        let cost: usize = figures.iter().map(cost).sum();
        let clock = Clock::new(table, cost, budget);
        if clock.stride > 1 {
            notes.push(format!(
                "1 frame in {} is shown, to keep the page small; --start and --end choose a part",
                clock.stride
            ));
        }

        let structure = subject.rig.as_ref().or(attached.map(|attached| attached.structure()));
        let mut bodies: Vec<_> =
            figures.iter().filter_map(|figure| Body::new(figure, structure, &clock)).collect();
        drop(figures);
        if bodies.is_empty() {
            return Err(Error::unfit("every point is missing, so there is nothing to show", None));
        }
        let up = if flat && subject.up != SignedAxis::PosY { SignedAxis::NegY } else { subject.up };
        let turn = AxisTurn::between(up, SignedAxis::PosY);
        for body in &mut bodies {
            body.transform(|point| match flat {
                true => Point::new(point.x, point.y * up.sign(), point.z),
                false => turn.apply(point.into()).into(),
            });
            anatomy::dress(body, structure, subject.hips.as_deref());
        }
        let framing = Framing::normalise(&mut bodies, &clock, flat, table.unit());
        if !framing.is_finite() {
            return Err(Error::unfit("its coordinates are too large to draw", None));
        }
        // Most recordings are no walk, which is nothing to remark on.
        let gaits =
            measured.and_then(|_| subject.lab.gaits(table).ok()).map_or(Vec::new(), |it| it.value);
        let measures =
            measured.map(|attached| Measures::new(attached, &gaits, &bodies, &clock, &mut notes));
        let (title, measures) = (subject.title.clone(), measures.transpose()?.unwrap_or_default());
        let cost = cost / clock.stride;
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
