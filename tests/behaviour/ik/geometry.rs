//! Where the solvers put the joints, against plain geometry.

use osteon::ik::{Aim, Chain, Fabrik, Target, TwoBone};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{Affine, Transform};

use super::{ARM, body};
use crate::refused;

type Point = Vector3<f64>;

const BONES: [&str; 3] = ["bone_0", "bone_1", "bone_2"];

fn direction(rng: &mut KeyedRng) -> Point {
    Point::from_fn(|_, _| rng.normal()).normalize()
}

#[track_caller]
fn assert_points(found: &[Point], expected: &[Point], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).norm() < tolerance);
    assert!(close, "expected {expected:?}, got {found:?}");
}

fn joints(skeleton: &Skeleton, pose: &[Transform]) -> Vec<Point> {
    skeleton.forward(pose).unwrap().iter().map(|joint| joint.translation).collect()
}

/// Four unit links, and a target 1 to 3 from their base.
fn problem(seed: u64) -> (Vec<Point>, Point) {
    let rng = &mut KeyedRng::from_seed(seed);
    let mut points = vec![direction(rng)];
    (0..4).for_each(|link| points.push(points[link] + direction(rng)));
    let target = points[0] + direction(rng) * (1.0 + 2.0 * rng.uniform());
    (points, target)
}

/// Aristidou and Lasenby's two sweeps, for unit links.
fn textbook_pass(points: &[Point], target: Point) -> Vec<Point> {
    let (mut moved, last) = (points.to_vec(), points.len() - 1);
    moved[last] = target;
    for joint in (0..last).rev() {
        moved[joint] = moved[joint + 1] + (moved[joint] - moved[joint + 1]).normalize();
    }
    moved[0] = points[0];
    for joint in 0..last {
        moved[joint + 1] = moved[joint] + (moved[joint + 1] - moved[joint]).normalize();
    }
    moved
}

#[test]
fn the_first_iteration_is_the_textbook_pass() {
    let mut compared = 0;
    let straight: Vec<_> = (0..5).map(|joint| Point::x() * f64::from(joint)).collect();
    let mut hooked = straight.clone();
    hooked[4] = Point::new(3.0, 1.0, 0.0);
    // Neither of these lies wholly on one line with its target.
    let nearly_in_line = [(straight, Point::new(1.0, 2.5, 0.0)), (hooked, Point::x() * 1.5)];
    for (points, target) in (0..40).map(problem).chain(nearly_in_line) {
        let expected = textbook_pass(&points, target);
        let tolerance = 2.01 * (expected[4] - target).norm();
        if (points[4] - target).norm() > tolerance {
            let solved = Fabrik::new().tolerance(tolerance).solve(&points, target).unwrap();
            assert_points(&solved.points, &expected, 1e-12);
            assert_eq!(solved.report.iterations, 1);
            compared += 1;
        }
    }
    assert!(compared > 30);
}

#[test]
fn the_closed_form_turns_no_link_that_can_stay() {
    for (points, target) in (0..40).map(problem) {
        let passed = textbook_pass(&points, target);
        let solved =
            Fabrik::new().max_iterations(1).tolerance(1e-12).solve(&points, target).unwrap();
        assert!(solved.report.reached);
        let stays = (1..3)
            .take_while(|&joint| (passed[joint] - target).norm() < (4 - joint) as f64)
            .count();
        assert_points(&solved.points[..=stays], &passed, 1e-12);
    }
}

#[test]
fn a_straight_chain_bends_in_its_plane_whichever_way_it_lies() {
    for line in [Point::x(), Point::new(0.6, -0.8, 0.0), Point::z(), Point::new(0.0, 0.6, 0.8)] {
        for (size, links) in [(1e-9, 2), (1e-9, 5), (1.0, 2), (1e9, 5)] {
            let points: Vec<_> = (0..=links).map(|joint| line * size * f64::from(joint)).collect();
            let solved =
                Fabrik::new().tolerance(1e-9 * size).solve(&points, line * size * 1.5).unwrap();
            assert!(solved.report.reached && solved.report.iterations < 10, "{solved:?}");
            assert!(line.z != 0.0 || solved.points.iter().all(|point| point.z == 0.0));
        }
    }
}

/// Where the middle joint of bones 3 and 4 long is, with the tip 5 away along `line`.
fn knee(line: Point, side: Point) -> Point {
    line * 1.8 + (side - line * side.dot(&line)).normalize() * 2.4
}

#[test]
fn without_a_pole_a_limb_takes_the_shortest_arc() {
    let (chord, rng) = (Point::new(6.2, 2.4, 0.0).normalize(), &mut KeyedRng::from_seed(1));
    for size in [1e-9, 1.0, 1e9].repeat(8) {
        let limb = Skeleton::chain(&[[0.0; 3], [3.0, 0.0, 0.0], [6.2, 2.4, 0.0]])
            .unwrap()
            .scaled(size)
            .unwrap();
        let points = joints(&limb, &limb.rest_pose());
        // The limb folds to a right angle about the base's own bone, then swings.
        let (line, folded) = (direction(rng), Point::new(0.6, 0.8, 0.0));
        let target = line * 5.0 * size;
        let expected = UnitQuaternion::rotation_between(&folded, &line).unwrap() * points[1];
        for pole in [None, Some(line * 7.0)] {
            let solved = TwoBone::new(&limb, BONES).unwrap().solve(
                &limb.rest_pose(),
                &Target::new(target),
                pole,
            );
            assert_points(
                &joints(&limb, &solved.unwrap().pose)[1..],
                &[expected, target],
                1e-9 * size,
            );
        }
        // FABRIK swings first, so the bend stays on its side.
        let side = UnitQuaternion::rotation_between(&chord, &line).unwrap() * points[1];
        let solved = Fabrik::new().tolerance(0.0).solve(&points, target).unwrap();
        assert_points(&solved.points[1..], &[knee(line, side) * size], 1e-9 * size);
    }
}

#[test]
fn a_limb_of_any_size_faces_its_pole_even_after_a_half_turn() {
    let rng = &mut KeyedRng::from_seed(2);
    for size in [1e-9, 1.0, 1e9] {
        let limb =
            Skeleton::chain(&[[0.0; 3], [3.0 * size, 0.0, 0.0], [3.0 * size, 4.0 * size, 0.0]])
                .unwrap();
        let behind = -Point::new(0.6, 0.8, 0.0);
        for off in [0.0, 1e-9, 1e-6, 1e-3, 0.1, 9.0] {
            let (line, side) = ((behind + direction(rng) * off).normalize(), direction(rng));
            let target = Target::new(line * 5.0 * size);
            let solved = TwoBone::new(&limb, BONES).unwrap().solve(
                &limb.rest_pose(),
                &target,
                Some(side * size),
            );
            let expected = [knee(line, side) * size, target.position()];
            assert_points(&joints(&limb, &solved.unwrap().pose)[1..], &expected, 1e-7 * size);
        }
    }
}

#[test]
fn a_straight_limb_bends_as_it_rests_or_else_towards_the_pole() {
    let turn = UnitQuaternion::new(Point::new(0.4, -0.7, 0.2));
    let bend = |rest_bend: f64, pole: Option<Point>| {
        let straight = Skeleton::chain(&[[0.0; 3], [3.0, 0.0, 0.0], [7.0, 0.0, 0.0]]).unwrap();
        let (mut rest, mut pose) = (straight.rest_pose(), straight.rest_pose());
        let twist = |angle: f64| UnitQuaternion::new(Point::x() * angle);
        rest[1].rotation = UnitQuaternion::new(Point::new(0.0, 0.6, 0.8) * rest_bend) * twist(0.5);
        (pose[0].rotation, pose[1].rotation) = (turn, twist(1.5));
        let solver = TwoBone::new(&straight.with_rest_pose(&rest).unwrap(), BONES).unwrap();
        let solved = solver
            .solve(&pose, &Target::new(turn * Point::x() * 5.0), pole.map(|pole| turn * pole))
            .unwrap();
        assert!(solved.report.residual < 1e-12);
        (solved.pose[1].rotation * twist(-1.5)).axis().unwrap().into_inner()
    };
    // The rest pose's axis, carried round by the further radian of twist.
    let axis = UnitQuaternion::new(Point::x()) * Point::new(0.0, 0.6, 0.8);
    assert_points(&[bend(0.3, None), bend(-0.3, Some(Point::y()))], &[axis, -axis], 1e-9);
    assert_points(&[bend(0.0, Some(Point::new(2.0, 1.0, 0.0)))], &[-Point::z()], 1e-9);
}

#[test]
fn a_skewed_hinge_still_reaches_what_it_can() {
    // Along the axis the tip is always 3 away, and across it from √13 − 3 to √13 + 3.
    let [nearest, furthest] = [-3.0, 3.0].map(|upper| (13f64.sqrt() + upper).hypot(3.0));
    let cases = [(5.0, 0.0), (1.0, nearest - 1.0), (9.0, 9.0 - furthest)];
    for (size, (distance, miss)) in
        [1.0, 1e-9].into_iter().flat_map(|size| cases.map(|case| (size, case)))
    {
        let limb = Skeleton::chain(&[[0.0; 3], [3.0, 0.0, 1.0], [6.0, 2.0, 3.0]])
            .unwrap()
            .scaled(size)
            .unwrap();
        let solver = TwoBone::new(&limb, BONES).unwrap().hinge(Point::z()).unwrap();
        let solved = solver
            .solve(&limb.rest_pose(), &Target::new(Point::y() * distance * size), Some(Point::x()))
            .unwrap();
        let found: Vec<_> = joints(&limb, &solved.pose).iter().map(|joint| joint / size).collect();
        assert_points(&found[2..], &[Point::y() * distance.clamp(nearest, furthest)], 1e-9);
        assert!(
            (solved.report.residual / size - miss).abs() < 1e-9
                && found[1].x > 0.0
                && found[1].z.abs() < 1e-9
        );
        assert!(solved.pose[1].rotation.imag().xy().norm() < 1e-12);
    }
}

#[test]
fn a_stretched_limb_rolls_its_hinge_to_the_pole() {
    let limb = Skeleton::chain(&[[0.0; 3], [3.0, 0.0, 0.0], [3.0, 4.0, 0.0]]).unwrap();
    let solver = TwoBone::new(&limb, BONES).unwrap();
    let base = |distance: f64| {
        let target = Target::new([0.0, 0.0, distance]);
        solver.solve(&limb.rest_pose(), &target, Some(Point::new(1.0, 2.0, 0.0))).unwrap().pose[0]
            .rotation
    };
    assert!(base(9.0).angle_to(&base(7.0 - 1e-6)) < 1e-2, "it does not roll as it straightens");
}

#[test]
fn a_weight_of_zero_or_a_flat_parent_takes_no_iterations() {
    let (skeleton, target) = (body(), Target::new([-0.4, 0.2, 1.3]));
    let (limb, aim) = (
        TwoBone::new(&skeleton, ARM).unwrap(),
        Aim::new(&skeleton, "l_elbow", Point::x()).unwrap(),
    );
    let iterations = |scale: [f64; 3], weight: f64| {
        let (mut pose, target) = (skeleton.rest_pose(), target.with_weight(weight));
        pose[2].scale = scale.into();
        let parent = skeleton.forward(&pose).unwrap()[2];
        let under = limb.solve_under(&parent, &mut pose.clone(), &target, None).ok();
        let solved = [limb.solve(&pose, &target, None), aim.solve(&pose, &target, None)];
        (
            solved.map(|solved| solved.unwrap().report.iterations),
            under.map(|report| report.iterations),
        )
    };
    for scale in [[1.0; 3], [1.0, 2.0, 1.0]] {
        assert_eq!(
            [iterations(scale, 0.0), iterations(scale, 0.5)],
            [([0; 2], Some(0)), ([1; 2], Some(1))]
        );
    }
    assert_eq!(iterations([1.0, 0.0, 1.0], 1.0), ([0; 2], None));
    let lost = Some(Point::repeat(f64::NAN));
    refused(
        limb.solve_under(&Affine::identity(), &mut skeleton.rest_pose(), &target, lost),
        "the pole",
    );
}

#[test]
fn a_pose_that_reaches_beyond_1e30_is_refused() {
    let (skeleton, target) = (body(), Target::new([0.0; 3]));
    let scaled = |nodes: [usize; 2]| {
        let mut pose = skeleton.rest_pose();
        nodes.into_iter().for_each(|node| pose[node].scale = Point::repeat(1e16));
        pose
    };
    let mut chain = Chain::new(&skeleton, &ARM).unwrap();
    refused(chain.solve(&scaled([3, 4]), &target), "the pose at node 4");
    refused(chain.solve(&scaled([1, 2]), &target), "the pose at node 2");
    refused(
        TwoBone::new(&skeleton, ARM).unwrap().solve(&scaled([1, 2]), &target, None),
        "the pose at node 2",
    );
}

#[test]
fn a_chain_in_line_with_its_target_bows_evenly_to_a_fixed_side() {
    for links in 3..9 {
        let points: Vec<_> = (0..=links).map(|joint| Point::x() * f64::from(joint)).collect();
        let target = Point::x() * 0.95 * f64::from(links);
        let arch = Fabrik::new().solve(&points, target).unwrap().points;
        assert!(arch[1..links as usize].iter().all(|joint| joint.y > 0.0), "{arch:?}");
        let top = arch.iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        assert!((top.x - target.x / 2.0).abs() < 1.0, "it is highest near the middle: {arch:?}");
    }
}

#[test]
fn the_residual_under_a_sheared_parent_is_a_world_distance() {
    let limb = Skeleton::chain(&[[0.0; 3], [3.0, 0.0, 0.0], [3.0, 4.0, 0.0]]).unwrap();
    let linear = osteon::nalgebra::Matrix3::new(1.0, 0.5, 0.2, 0.0, 1.0, 0.7, 0.3, 0.0, 1.0);
    let (parent, target) =
        (Affine { linear, translation: Point::x() }, Point::new(20.0, 30.0, 25.0));
    let mut pose = limb.rest_pose();
    let report = TwoBone::new(&limb, BONES).unwrap().solve_under(
        &parent,
        &mut pose,
        &Target::new(target),
        None,
    );
    let miss = (parent.apply(&joints(&limb, &pose)[2]) - target).norm();
    assert!((report.unwrap().residual - miss).abs() < 1e-9);
}

#[test]
fn an_aim_is_reached_within_its_own_tolerance() {
    let rig = Skeleton::chain(&[[0.0; 3]]).unwrap();
    // At half weight, half of the right angle is left.
    let target = Target::new([1.0, 0.0, 0.0]).with_weight(0.5);
    let reached = [0.78, 0.79].map(|tolerance| {
        let aim = Aim::new(&rig, "bone_0", [0.0, 0.0, 1.0]).unwrap().tolerance(tolerance);
        aim.solve(&rig.rest_pose(), &target, None).unwrap().report.reached
    });
    assert_eq!(reached, [false, true]);
}
