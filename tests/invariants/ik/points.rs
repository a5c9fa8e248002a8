use osteon::ik::Fabrik;
use osteon::ik::strategy::{awkward_point, chain};
use osteon::rotation::strategy::{rotation, unit_vector};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Point, least_residual, lengths, point};
use crate::common::gap;

/// A chain and a target, ordinary or degenerate.
fn problem() -> impl Strategy<Value = (Vec<Point>, Point)> {
    prop_oneof![(chain(0..9), point(2.5)), (vec(awkward_point(), 1..8), awkward_point())]
}

/// The points of a solution, which must bring the tip as near as it can come.
#[track_caller]
fn solution(points: &[Point], target: Point) -> Vec<Point> {
    let solved = Fabrik::new().solve(points, target).unwrap().points;
    assert!((solved[points.len() - 1] - target).norm() < least_residual(points, &target) + 1e-4);
    solved
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn fabrik_keeps_the_base_and_the_count((points, target) in problem()) {
        let solved = solution(&points, target);
        prop_assert_eq!((solved.len(), solved[0]), (points.len(), points[0]));
    }

    #[test]
    fn fabrik_keeps_link_lengths((points, target) in problem(), iterations in 0..25u32) {
        let solved = Fabrik::new().max_iterations(iterations).solve(&points, target)?.points;
        prop_assert!(gap(&lengths(&solved), &lengths(&points)) < 1e-12);
        prop_assert!(gap(&lengths(&solution(&points, target)), &lengths(&points)) < 1e-12);
    }

    #[test]
    fn fabrik_lies_straight_beyond_reach((points, _) in problem(), direction in unit_vector(), beyond in 1e-3..5.0f64) {
        let lengths = lengths(&points);
        let target = points[0] + direction * (lengths.iter().sum::<f64>() + beyond);
        let solved = Fabrik::new().solve(&points, target)?;
        for (index, point) in solved.points.iter().enumerate() {
            let along: f64 = lengths[..index].iter().sum();
            prop_assert!((point - points[0] - direction * along).norm() < 1e-12);
        }
        prop_assert!((solved.report.residual - beyond).abs() < 1e-12 && !solved.report.reached);
    }

    #[test]
    fn fabrik_comes_as_near_as_the_links_allow((points, target) in problem(), iterations in 1..25u32) {
        let solved = Fabrik::new().max_iterations(iterations).solve(&points, target)?;
        let residual = (solved.points[points.len() - 1] - target).norm();
        prop_assert!(residual < least_residual(&points, &target) + 1e-4, "{solved:?}");
        prop_assert!(solved.report.iterations <= iterations);
    }

    #[test]
    fn fabrik_follows_rigid_motion(points in chain(1..9), target in point(2.5), turn in rotation(), shift in point(5.0)) {
        let moved: Vec<_> = points.iter().map(|point| turn * point + shift).collect();
        let before = solution(&points, target);
        let after = solution(&moved, turn * target + shift);
        for (before, after) in before.iter().zip(after) {
            prop_assert!((turn * before + shift - after).norm() < 1e-6);
        }
    }
}
