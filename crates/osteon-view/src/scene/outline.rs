//! Where the bodies are, leaving aside the stray points that every tracker makes.

use osteon_io::skeleton::body_size;

use super::{Body, Point, is_seen, median, quantile};

/// A point strays if it is this many times as far out as the next one in.
const STRAY: f64 = 3.0;
/// The rows that a row is compared with.
const NEIGHBOURS: usize = 9;
/// Sizes and directions are taken from about this many rows.
const SAMPLE: usize = 200;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn at(point: Point) -> Self {
        Self { low: point, high: point }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.inf(&other.low), high: self.high.sup(&other.high) }
    }

    pub fn middle(&self) -> Point {
        self.low / 2.0 + self.high / 2.0
    }

    pub fn extent(&self) -> Point {
        self.high - self.low
    }

    fn distance(&self, other: &Self) -> f64 {
        (self.low - other.low).amax().max((self.high - other.high).amax())
    }
}

/// A pose's points, less up to a fifth of them that lie far from the rest.
pub fn core(pose: &[Point]) -> Vec<Point> {
    let mut points: Vec<_> = pose.iter().copied().filter(is_seen).collect();
    let middle = median(points.iter().copied());
    let out = |point: &Point| (point - middle).norm();
    points.sort_by(|a, b| out(a).total_cmp(&out(b)));
    let strays = |&at: &usize| {
        let inner = out(&points[at - 1]);
        inner > 0.0 && out(&points[at]) > STRAY * inner
    };
    let count = points.len();
    let kept = ((count - count.div_ceil(5)).max(3)..count).find(strays);
    points.truncate(kept.unwrap_or(count));
    points
}

/// Poses from all through a body's time.
pub fn sample(body: &Body) -> impl Iterator<Item = &[Point]> {
    body.poses().step_by(body.poses().len() / SAMPLE + 1)
}

/// Body size, which is 0 for a single point.
pub fn size(body: &Body) -> f64 {
    let poses = sample(body).map(core).filter(|points| points.len() > 1);
    let sizes = poses.map(|points| {
        body_size(&points.iter().flatten().copied().collect::<Vec<_>>(), points.len())
    });
    quantile(sizes, 0.5).unwrap_or(0.0)
}

/// The bounds of each row that a body is seen in. A row far from its neighbours gets theirs.
fn steady(body: &Body) -> Vec<(usize, Bounds)> {
    let bounds = |pose| core(pose).into_iter().map(Bounds::at).reduce(Bounds::union);
    let seen: Vec<_> = (body.first..)
        .zip(body.poses())
        .filter_map(|(row, pose)| Some((row, bounds(pose)?)))
        .collect();
    let width = NEIGHBOURS.min(seen.len());
    let steps = seen.windows(2).map(|pair| pair[0].1.distance(&pair[1].1));
    let allowed = size(body) + width as f64 * quantile(steps, 0.75).unwrap_or(0.0);
    let steadied = |(at, &(row, own)): (usize, &(usize, Bounds))| {
        let near = seen[at.saturating_sub(width / 2).min(seen.len() - width)..][..width].iter();
        let low = median(near.clone().map(|(_, bounds)| bounds.low));
        let usual = Bounds { low, high: median(near.map(|(_, bounds)| bounds.high)) };
        (row, if own.distance(&usual) > allowed { usual } else { own })
    };
    seen.iter().enumerate().map(steadied).collect()
}

/// The bounds of all bodies in each row. An empty row gets those before it.
pub fn rows(bodies: &[Body], count: usize) -> Vec<Bounds> {
    let mut rows: Vec<Option<Bounds>> = vec![None; count];
    for (row, bounds) in bodies.iter().flat_map(steady) {
        rows[row] = Some(rows[row].map_or(bounds, |others| others.union(bounds)));
    }
    let mut held = rows.iter().flatten().next().copied().unwrap_or(Bounds::at(Point::zeros()));
    let hold = |row: Option<Bounds>| {
        held = row.unwrap_or(held);
        held
    };
    rows.into_iter().map(hold).collect()
}
