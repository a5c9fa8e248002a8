mod bones;
pub mod limits;
mod points;

use osteon::nalgebra::Vector3;
use proptest::array::uniform3;
use proptest::prelude::*;

type Point = Vector3<f64>;

fn point(extent: f64) -> impl Strategy<Value = Point> {
    uniform3(-extent..extent).prop_map(Point::from)
}

fn lengths(points: &[Point]) -> Vec<f64> {
    points.windows(2).map(|ends| (ends[1] - ends[0]).norm()).collect()
}

/// How far `target` is outside the shell that the tip of a chain can be in.
fn least_residual(points: &[Point], target: &Point) -> f64 {
    let (lengths, distance) = (lengths(points), (target - points[0]).norm());
    let reach: f64 = lengths.iter().sum();
    let nearest = 2.0 * lengths.iter().copied().fold(0.0, f64::max) - reach;
    (distance - reach).max(nearest - distance).max(0.0)
}
