//! One individual's points over time.

use std::collections::HashMap;
use std::ops::Range;

use osteon_io::structure::Structure;
use serde::Serialize;

use super::anatomy::{Bone, Dot};
use super::owned::Individual;
use super::{Clock, Point, between, is_seen, packed};

#[derive(Serialize)]
pub struct Body {
    pub name: String,
    /// One for each point.
    pub dots: Vec<Dot>,
    pub bones: Vec<Bone>,
    /// The panel's row that it appears in.
    pub first: usize,
    /// Each point in each row.
    #[serde(serialize_with = "packed::points")]
    pub(super) positions: Vec<Point>,
    /// The root in each row, or the middle of the points.
    #[serde(serialize_with = "packed::points")]
    pub path: Vec<Point>,
}

impl Body {
    /// The individual's points and the structure's midpoints in the clock's rows, if any is seen there.
    pub(super) fn new(
        individual: &Individual<'_>,
        structure: Option<&Structure>,
        clock: &Clock,
    ) -> Option<Self> {
        let names = individual.points.iter().map(|(name, _)| *name);
        let indices: HashMap<_, _> = names.clone().zip(0..).collect();
        let index = |name: &String| indices.get(name.as_str()).copied();
        let (made, sources): (Vec<_>, Vec<Vec<usize>>) = structure
            .into_iter()
            .flat_map(Structure::midpoints)
            .filter(|midpoint| !indices.contains_key(midpoint.name()))
            .filter_map(|midpoint| {
                Some((midpoint.name(), midpoint.of().iter().map(index).collect::<Option<_>>()?))
            })
            .unzip();

        let (rows, mut positions) = (clock.rows_in(individual.span()), Vec::new());
        for row in rows.clone() {
            let start = positions.len();
            positions.extend(individual.points.iter().map(|(_, series)| {
                let place = clock.pick(row, series.times()).and_then(|at| series.position(at));
                place.unwrap_or(Point::repeat(f64::NAN))
            }));
            for of in &sources {
                let sum: Point = of.iter().map(|&point| positions[start + point]).sum();
                positions.push(sum / of.len() as f64);
            }
        }
        let (dots, first) = (names.chain(made).map(Dot::named).collect(), rows.start);
        let (name, bones, path) = (individual.name.clone(), Vec::new(), Vec::new());
        positions.iter().any(is_seen).then_some(Self { name, dots, bones, first, positions, path })
    }

    /// The panel's rows that it is in.
    pub(super) fn rows(&self) -> Range<usize> {
        self.first..self.first + self.poses().len()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.dots.iter().map(|dot| dot.name.as_str())
    }

    pub(super) fn indices(&self) -> HashMap<&str, usize> {
        self.names().zip(0..).collect()
    }

    pub(super) fn poses(&self) -> impl ExactSizeIterator<Item = &[Point]> + Clone {
        self.positions.chunks(self.dots.len())
    }

    pub(super) fn transform(&mut self, change: impl Fn(Point) -> Point) {
        self.positions.iter_mut().chain(&mut self.path).for_each(|point| *point = change(*point));
    }

    /// The points at one of the panel's rows, unless the body is absent then.
    pub fn pose(&self, row: f64) -> Option<Vec<Point>> {
        let (row, rows, points) = (row - self.first as f64, self.path.len(), self.dots.len());
        let place = |point| between(row, rows, |row| self.positions[row * points + point]);
        (row > -0.5 && row < rows as f64 - 0.5).then(|| (0..points).map(place).collect())
    }
}
