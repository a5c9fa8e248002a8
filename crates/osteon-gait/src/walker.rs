//! One individual's markers, by name.

use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::Vector3;
use osteon_structure::{Figure, LengthUnit, PointTable, Summary, match_names};

use crate::error::Warning;

pub(crate) type Point = Vector3<f64>;

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    Summary::of(&values.into_iter().collect::<Vec<_>>()).map_or(f64::NAN, |it| it.median)
}

pub(crate) fn is_seen(point: &Point) -> bool {
    point.sum().is_finite()
}

/// The table's unit, or else the one that gives a person who is `size` tall in it.
pub(crate) fn unit_of(table: &PointTable, size: f64, warnings: &mut Vec<Warning>) -> LengthUnit {
    table.unit().and_then(|unit| unit.parse().ok()).unwrap_or_else(|| {
        let unit = LengthUnit::nearest_to_a_person(size, LengthUnit::ALL).unwrap_or(LengthUnit::M);
        warnings.push(Warning::UnitAssumed { unit });
        unit
    })
}

/// The world's axis from the feet to the hips, or that very direction if no axis is near it.
pub(crate) fn upward(rises: impl Iterator<Item = Point>) -> Point {
    let mean = rises.filter(is_seen).sum::<Point>().normalize();
    let axis = SignedAxis::dominant(&mean).map(vector_of);
    axis.filter(|axis| axis.dot(&mean) > 0.9).unwrap_or(mean)
}

pub(crate) fn vector_of(axis: SignedAxis) -> Point {
    Point::ith(axis.axis().index(), axis.sign())
}

pub(crate) struct Walker<'a>(pub(crate) &'a Figure);

impl Walker<'_> {
    pub(crate) fn path(&self, point: usize) -> Vec<Point> {
        let all = self.0.positions.as_chunks::<3>().0.iter();
        all.skip(point).step_by(self.0.points.len()).map(|&at| at.into()).collect()
    }

    /// The first of these markers, in any usual spelling, that is ever seen.
    pub(crate) fn find(&self, names: &[impl AsRef<str>]) -> Option<usize> {
        let mut found = match_names(names, &self.0.points).into_iter().flatten();
        found.find(|&point| self.path(point).iter().any(is_seen))
    }

    pub(crate) fn name(&self, point: usize) -> &str {
        &self.0.points[point]
    }

    pub(crate) fn distance(&self, a: usize, b: usize) -> f64 {
        median(self.path(a).iter().zip(self.path(b)).map(|(a, b)| (a - b).norm()))
    }
}
