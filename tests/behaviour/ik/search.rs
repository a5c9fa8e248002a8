//! How soon and how surely the iterating solvers arrive. `--nocapture` prints the figures.
//!
//! The bounds on mean iterations and misses are budgets, a little above what the solvers need.
#![allow(clippy::print_stdout)]

use osteon::ik::{Chain, Fabrik, Limit, Report, Target};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{Node, NodeId, Transform};

use super::random::{Point, Sample, between, direction};

const TRIALS: u64 = 150;

/// A chain of two to six limited links, and a target that it can be posed on.
fn limited(trial: u64) -> (Sample, Chain, Point) {
    let rng = &mut KeyedRng::new(8, 0, trial);
    let sample = Sample::new(rng, 2 + trial as usize % 5, trial.is_multiple_of(3));
    let (chain, [posed, _]) = sample.limited(rng);
    let target = *sample.joints(&posed).last().unwrap();
    (sample, chain, target)
}

fn mean_iterations(reports: impl Iterator<Item = Report>) -> f64 {
    let all: Vec<_> = reports.map(|report| f64::from(report.iterations)).collect();
    let mean = all.iter().sum::<f64>() / all.len() as f64;
    println!("{mean:.2} iterations");
    mean
}

/// Newton's method doubles the correct digits each step, so six more take about one more step.
#[test]
fn fabrik_converges_quadratically_even_near_full_stretch() {
    for (from, to, most) in [(0.5, 0.9, 3.0), (0.99, 0.9999, 8.0)] {
        let at = |tolerance: f64| {
            mean_iterations((0..TRIALS).map(|trial| {
                let rng = &mut KeyedRng::new(7, 0, trial);
                let sample = Sample::new(rng, 3 + trial as usize % 5, trial.is_multiple_of(3));
                let target = direction(rng) * sample.reach * between(rng, from, to);
                let report = Fabrik::new()
                    .tolerance(tolerance)
                    .solve(&sample.points, target)
                    .unwrap()
                    .report;
                assert!(report.reached && report.iterations < 20, "trial {trial}: {report:?}");
                report
            }))
        };
        let (rough, fine) = (at(1e-5), at(1e-11));
        assert!(rough < most && (0.5..1.5).contains(&(fine - rough)));
    }
}

#[test]
fn limited_chains_arrive_soon_and_restarts_save_nearly_all_the_rest() {
    let reports = |restarts: bool| {
        let solve = move |(sample, chain, target): (Sample, Chain, Point)| {
            let mut chain = chain.restarts(restarts);
            let report =
                chain.solve(&sample.skeleton.rest_pose(), &Target::new(target)).unwrap().report;
            assert!(report.iterations <= 20);
            report
        };
        (0..4 * TRIALS).map(limited).map(solve).collect::<Vec<_>>()
    };
    let missed = |reports: &[Report]| reports.iter().filter(|report| !report.reached).count();
    let (plain, restarted) = (reports(false), reports(true));
    // The manual's rates, 96.7% and 99.7%, are of 600 trials too.
    assert!(missed(&plain) <= 20 && missed(&restarted) <= 2);
    assert!(
        mean_iterations(plain.into_iter()) < 5.0 && mean_iterations(restarted.into_iter()) < 5.0
    );
}

#[test]
fn a_small_correction_within_limits_takes_a_few_steps() {
    let reports = (0..TRIALS).map(|trial| {
        let rng = &mut KeyedRng::new(9, 0, trial);
        let sample = Sample::new(rng, 3 + trial as usize % 4, false);
        let (chain, [start, end]) = sample.limited(rng);
        let mut near = start.clone();
        near.iter_mut()
            .zip(&end)
            .for_each(|(local, end)| local.rotation = local.rotation.slerp(&end.rotation, 0.02));
        let target = Target::new(*sample.joints(&near).last().unwrap());
        chain.tolerance(1e-10).solve(&start, &target).unwrap().report
    });
    assert!(mean_iterations(reports) < 3.5);
}

/// A chain under a parent, with an elbow that is `limited` or not.
fn hung(size: f64, parent: f64, limited: bool) -> (Skeleton, Chain) {
    let above = Transform { scale: Vector3::repeat(parent), ..Transform::identity() };
    let offsets = [[0.3, 0.1, -0.2], [1.0, 0.0, 0.0], [0.8, 0.1, 0.0], [0.5, 0.0, 0.2]];
    let bones = (0..4)
        .map(|bone| Node::joint("bone", Some(bone), offsets[bone].map(|length| length * size)));
    let skeleton =
        Skeleton::new([Node::joint("parent", None, above)].into_iter().chain(bones)).unwrap();
    let mut chain = Chain::from_nodes(&skeleton, &[1, 2, 3, 4].map(NodeId::new)).unwrap();
    if limited {
        chain = chain.limit_node(NodeId::new(1), Limit::cone(Vector3::x(), 1.5).unwrap()).unwrap();
        chain = chain
            .limit_node(NodeId::new(2), Limit::hinge(Vector3::z(), -0.3..=2.0).unwrap())
            .unwrap();
    }
    (skeleton, chain.tolerance(1e-4 * size * parent))
}

#[test]
fn the_unit_of_length_changes_nothing() {
    for (trial, limited) in (0..60).flat_map(|trial| [(trial, false), (trial, true)]) {
        let rng = &mut KeyedRng::new(10, 0, trial);
        let target = direction(rng) * between(rng, 0.2, 2.8);
        let solve = |size: f64, parent: f64| {
            let (skeleton, mut chain) = hung(size, parent, limited);
            chain.solve(&skeleton.rest_pose(), &Target::new(target * size * parent)).unwrap()
        };
        // Powers of two, so that even the rounding is the same.
        let (expected, huge) = (solve(1.0, 1.0), 2f64.powi(60));
        for found in [solve(huge, 1.0), solve(huge.recip(), 1.0), solve(1.0, huge)] {
            assert_eq!(found.report.iterations, expected.report.iterations, "trial {trial}");
            let same = |(a, b): (&Transform, &Transform)| {
                (a.rotation.coords - b.rotation.coords).norm() < 1e-9
            };
            assert!(found.pose.iter().zip(&expected.pose).all(same), "trial {trial}");
        }
    }
}

#[test]
fn a_hinge_stuck_at_the_wrong_stop_restarts_only_for_a_far_target_that_it_can_meet() {
    let arm = Skeleton::chain(&[[5.0, 0.0, 0.0], [8.0, 0.0, 0.0], [8.0, 0.0, 1.0]]).unwrap();
    let about_z = |angle: f64| UnitQuaternion::new(Vector3::z() * angle);
    let solve = |stop: f64, height: f64, restarts: bool| {
        let chain = Chain::new(&arm, &["bone_0", "bone_1", "bone_2"])
            .unwrap()
            .restarts(restarts)
            .max_iterations(60);
        let chain =
            chain.limit("bone_0", Limit::hinge(Vector3::z(), -stop..=stop).unwrap()).unwrap();
        let mut chain =
            chain.limit("bone_1", Limit::hinge(Vector3::z(), 0.0..=0.0).unwrap()).unwrap();
        let mut pose = arm.rest_pose();
        pose[0].rotation = about_z(stop);
        let target = Point::x() * 5.0 + about_z(0.01 - stop) * Point::new(3.0, 0.0, height);
        let solved = chain.solve(&pose, &Target::new(target)).unwrap();
        (solved.report.reached, solved.pose[0].rotation.scaled_axis().z > 0.0)
    };
    // The reach is 4. Across the forbidden arc, the target is 0.88 away, or 0.28.
    assert_eq!(solve(3.0, 1.0, true), (true, false));
    assert_eq!(
        [solve(3.0, 1.0, false), solve(3.1, 1.0, true), solve(3.0, 1.5, true)],
        [(false, true); 3]
    );
}

#[test]
fn iterations_are_one_for_a_closed_form_and_never_over_the_cap() {
    let (skeleton, mut chain) = hung(1.0, 1.0, false);
    let uneven = |node: usize| {
        let mut pose = skeleton.rest_pose();
        pose[node].scale.y = 1.5;
        pose
    };
    // The scale of the last bone that turns changes no link's length as it does.
    for pose in [skeleton.rest_pose(), uneven(3)] {
        assert_eq!(chain.solve(&pose, &Target::new([0.0, 9.0, 0.0])).unwrap().report.iterations, 1);
    }
    let solved = chain.max_iterations(2).solve(&uneven(1), &Target::new([0.5, 1.5, 0.5]));
    assert_eq!(solved.unwrap().report.iterations, 2);
}

#[test]
fn a_limited_chain_on_its_target_stays_and_beside_it_barely_moves() {
    let (skeleton, mut chain) = hung(1.0, 1.0, true);
    let mut pose = skeleton.rest_pose();
    for (node, turn) in [(1, [0.1, 0.2, 0.3]), (2, [0.0, 0.0, 0.7]), (3, [0.9, -0.4, 0.2])] {
        pose[node].rotation = UnitQuaternion::new(Vector3::from(turn));
    }
    let tip = skeleton.forward(&pose).unwrap()[4].translation;
    assert_eq!(chain.solve(&pose, &Target::new(tip)).unwrap().pose, pose);
    let solved = chain.solve(&pose, &Target::new(tip.add_scalar(1e-3))).unwrap();
    assert!(solved.report.reached);
    assert!(solved.pose.iter().zip(&pose).all(|(a, b)| a.rotation.angle_to(&b.rotation) < 0.01));
}

/// Solves one bone along x, which starts turned by `from` about z, with no restarts.
fn one_bone(limit: Limit, from: f64, target: Point, iterations: u32) -> f64 {
    let arm = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0]]).unwrap();
    let chain = Chain::new(&arm, &["bone_0", "bone_1"]).unwrap().limit("bone_0", limit).unwrap();
    let mut pose = arm.rest_pose();
    pose[0].rotation = UnitQuaternion::new(Vector3::z() * from);
    let solved =
        chain.restarts(false).max_iterations(iterations).solve(&pose, &Target::new(target));
    solved.unwrap().pose[0].rotation.scaled_axis().z
}

#[test]
fn a_bone_crosses_its_cone_or_turns_either_way_on_a_free_hinge_a_radian_at_most_each_step() {
    let (cone, free) =
        (Limit::cone(Vector3::x(), 1.0).unwrap(), Limit::cone(Vector3::z(), 0.0).unwrap());
    for (limit, from, to) in [(cone, 1.0, -0.9), (free, 0.0, 2.0), (free, 0.0, -2.0f64)] {
        assert!((one_bone(limit, from, Point::new(to.cos(), to.sin(), 0.0), 20) - to).abs() < 1e-4);
    }
    assert!((one_bone(free, 0.0, Point::y() * 10.0, 1) - 1.0).abs() < 1e-12);
}

#[test]
fn a_straight_knee_at_its_stop_bends_for_a_target_on_its_line_without_twisting_the_hip() {
    let leg = Skeleton::named_chain(
        &[[0.0, 9.0, 0.0], [0.0, 6.0, 0.0], [0.0, 2.0, 0.0]],
        &["hip", "knee", "ankle"],
    )
    .unwrap();
    let hip = Limit::cone(-Vector3::y(), 1.5).unwrap().with_twist(-0.2..=1.0).unwrap();
    let chain =
        Chain::between(&leg, "hip", "ankle").unwrap().restarts(false).limit("hip", hip).unwrap();
    let mut chain = chain.limit("knee", Limit::hinge(Vector3::x(), 0.0..=2.5).unwrap()).unwrap();
    let solved = chain.solve(&leg.rest_pose(), &Target::new([0.0, 4.0, 0.0])).unwrap();
    // A triangle of 3, 4 and 5.
    let knee = leg.forward(&solved.pose).unwrap()[1].translation;
    assert!((knee - Point::new(0.0, 9.0 - 1.8, 2.4)).norm() < 1e-3, "{knee}");
}

#[test]
fn from_any_pose_within_limits_restarts_find_nearly_every_target() {
    let reports = (0..3000).map(|trial| {
        let rng = &mut KeyedRng::new(11, 0, trial);
        let sample = Sample::new(rng, 2 + trial as usize % 3, false);
        let (chain, [start, end]) = sample.limited(rng);
        let target = Target::new(*sample.joints(&end).last().unwrap());
        chain.max_iterations(12).solve(&start, &target).unwrap().report
    });
    let reports: Vec<_> = reports.collect();
    let missed = reports.iter().filter(|report| !report.reached).count();
    assert!(missed <= 15, "{missed} of 3,000 were missed in 12 iterations");
    assert!(mean_iterations(reports.into_iter()) < 5.0);
}
