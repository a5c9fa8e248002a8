//! Inverse kinematics: worked examples, degenerate geometry and refusals.

mod geometry;
mod limits;
mod random;
mod search;

use osteon::ik::{Aim, Chain, Fabrik, Limit, Target, TwoBone};
use osteon::nalgebra::{Point3, Quaternion, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{Node, NodeId, Transform};

use crate::refused;

const ARM: [&str; 3] = ["l_shoulder", "l_elbow", "l_wrist"];
const LINE: [[f64; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]];

/// The body of forge3d's usage examples. Its shoulder is at (-0.3, 0, 1.4), and reaches 0.53.
fn body() -> Skeleton {
    Skeleton::new([
        Node::joint("root", None, [0.0; 3]),
        Node::joint("hip", Some(0), [0.0, 0.0, 0.9]),
        Node::joint("spine", Some(1), [0.0, 0.0, 0.3]),
        Node::joint("l_shoulder", Some(2), [-0.3, 0.0, 0.2]),
        Node::joint("l_elbow", Some(3), [-0.28, 0.0, 0.0]),
        Node::joint("l_wrist", Some(4), [-0.25, 0.0, 0.0]),
    ])
    .unwrap()
}

#[track_caller]
fn assert_at(pose: &[Transform], node: usize, expected: [f64; 3], within: f64) {
    let found = body().forward(pose).unwrap()[node].translation;
    assert!((found - Vector3::from(expected)).norm() < within, "{found}");
}

#[test]
fn forge3d_s_solver_on_points() {
    let solver = Fabrik::new().max_iterations(20).tolerance(1e-4);
    assert_eq!(solver, Fabrik::default());
    let solved = solver.solve(&LINE, [1.0, 1.0, 0.0]).unwrap();
    assert!(
        crate::common::gap(solved.points.as_flattened(), &[0., 0., 0., 1., 0., 0., 1., 1., 0.])
            < 1e-4
    );

    let points = LINE.map(|point| Point3::from(point).cast::<f32>());
    assert!(solver.solve(&points, Point3::new(0.5, 1.0, 0.5)).unwrap().report.reached);
    let points = points.map(|point| glam::Vec3::from_array(point.into()));
    assert!(solver.solve(&points, glam::Vec3::Y).unwrap().report.reached);
}

/// Defect 10: the example's target is out of reach, which forge3d does not say.
#[test]
fn forge3d_s_usage_example_runs_and_reports_its_miss() {
    let skeleton = body();
    let mut solver = Chain::new(&skeleton, &ARM).unwrap().max_iterations(10).tolerance(0.001);
    let target = Target::new([0.4, 0.1, 1.2]).with_weight(1.0);
    let solved = solver.solve(&skeleton.rest_pose(), &target).unwrap();
    assert!(!solved.report.reached);
    assert!((solved.report.residual - (0.54f64.sqrt() - 0.53)).abs() < 1e-12);

    let solved = solver.solve(&skeleton.rest_pose(), &Target::new([0.1, 0.1, 1.2])).unwrap();
    assert!(solved.report.reached);
    assert_at(&solved.pose, 5, [0.1, 0.1, 1.2], 0.001);
}

/// Defect 6.
#[test]
fn a_target_on_the_chain_s_line_neither_stalls_nor_shrinks_it() {
    for links in 2..7 {
        let line: Vec<_> = (0..=links).map(|x| Vector3::x() * f64::from(x)).collect();
        for x in [1.5, 1.0, 0.0, -1.0] {
            let solved = Fabrik::new().solve(&line, Vector3::x() * x).unwrap();
            assert!((solved.points[links as usize] - Vector3::x() * x).norm() < 1e-4);
            assert!(solved.report.iterations < 10, "{solved:?}");
            assert!(
                solved.points.windows(2).all(|at| ((at[1] - at[0]).norm() - 1.0).abs() < 1e-12)
            );
            assert!(solved.points.iter().all(|point| point.z == 0.0), "it left the plane");
        }
    }
}

/// Defect 7. The rates are in `random`.
#[test]
fn a_miss_is_reported() {
    let idle = Fabrik::new().max_iterations(0).solve(&LINE, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(idle.points, LINE);
    assert_eq!(
        (idle.report.reached, idle.report.residual, idle.report.iterations),
        (false, 1.0, 0)
    );

    let uneven = [[0.0; 3], [3.0, 0.0, 0.0], [4.0, 0.0, 0.0]];
    let folded = Fabrik::new().solve(&uneven, [0.0, 0.5, 0.0]).unwrap();
    assert_eq!(folded.points, [[0.0; 3], [0.0, 3.0, 0.0], [0.0, 2.0, 0.0]]);
    assert_eq!((folded.report.reached, folded.report.residual), (false, 1.5));
}

/// Defect 8.
#[test]
fn only_the_named_chain_is_solved_and_from_the_given_pose() {
    let skeleton = body();
    let mut pose = skeleton.rest_pose();
    pose[2].rotation = UnitQuaternion::new(Vector3::z() * std::f64::consts::PI);
    let mut solver = Chain::between(&skeleton, "l_shoulder", "l_wrist").unwrap();
    assert_eq!(solver.nodes(), [3, 4, 5].map(NodeId::new));

    // Out of the bind pose's reach, but not of the turned spine's.
    let solved = solver.solve(&pose, &Target::new([0.4, 0.1, 1.2])).unwrap();
    assert_eq!(solved.pose[..3], pose[..3]);
    assert_at(&solved.pose, 5, [0.4, 0.1, 1.2], 1e-4);
}

/// Defect 9.
#[test]
fn bad_chains_and_limits_are_refused() {
    let skeleton = body();
    refused(Chain::new(&skeleton, &["l_shoulder", "l_wrist"]), "`l_wrist` is not a child of");
    refused(Chain::new(&skeleton, &["l_shoulder", "elbow"]), "no node is named `elbow`");
    refused(Chain::new(&skeleton, &["l_shoulder"]), "at least 2 bones");
    refused(Chain::between(&skeleton, "l_wrist", "hip"), "`hip` does not descend from `l_wrist`");
    refused(Chain::from_nodes(&skeleton, &[5, 6].map(NodeId::new)), "there is no node 6");
    refused(TwoBone::new(&skeleton, ["hip", "l_elbow", "l_wrist"]), "is not a child of `hip`");
    refused(Aim::new(&skeleton, "spine", [0.0; 3]), "the forward axis must be");
    refused(
        Aim::new(&skeleton, "spine", Vector3::x()).unwrap().up(-Vector3::x()),
        "off the forward",
    );

    let cone = Limit::cone(Vector3::x(), 1.0).unwrap();
    refused(Chain::new(&skeleton, &ARM).unwrap().limit("l_wrist", cone), "`l_wrist` is not turned");
    refused(Limit::cone(Vector3::x(), 45.0), "from 0 to π radians");
    refused(Limit::cone([f64::NAN; 3], 1.0), "finite and not zero");
    for range in [1.0..=0.0, 0.0..=150.0, f64::NAN..=1.0] {
        refused(Limit::hinge(Vector3::x(), range), "in radians within ±2π");
    }
    let spoilt = UnitQuaternion::new_unchecked(Quaternion::new(f64::NAN, 0.0, 0.0, 0.0));
    assert!(cone.excess(&spoilt).is_nan() && cone.clamp(&spoilt).w.is_nan());
    refused(cone.relative_to(&spoilt), "a unit quaternion");
}

/// Defect 9.
#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    for bad in [f64::NAN, f64::INFINITY, 1e200] {
        refused(Fabrik::new().solve(&LINE, [bad; 3]), "the target must be finite");
        refused(Fabrik::new().solve(&[[0.0; 3], [bad; 3]], [0.0; 3]), "point 1 of the chain");
    }
    refused(Fabrik::new().solve(&[], [0.0; 3]), "at least one point");
    refused(Fabrik::new().tolerance(f64::NAN).solve(&LINE, [0.0; 3]), "the tolerance");

    let (skeleton, target) = (body(), Target::new([0.0, 0.1, 1.2]));
    let mut chain = Chain::new(&skeleton, &ARM).unwrap();
    let two_bone = TwoBone::new(&skeleton, ARM).unwrap();
    let aim = Aim::new(&skeleton, "l_elbow", Vector3::x()).unwrap();
    let mut all_refuse = |pose: &[Transform], target: Target, expected: &str| {
        let mut edited = pose.to_vec();
        refused(chain.solve_in_place(&mut edited, &target), expected);
        refused(two_bone.solve_in_place(&mut edited, &target, None), expected);
        refused(aim.solve_in_place(&mut edited, &target, None), expected);
        assert_eq!(format!("{edited:?}"), format!("{pose:?}"));
    };
    let rest = skeleton.rest_pose();
    all_refuse(&rest[1..], target, "has 5 entries; pass 6");
    all_refuse(&rest, target.with_weight(f64::NAN), "weight must be finite");
    all_refuse(&rest, Target::new([f64::NAN; 3]), "the target must be finite");
    let spoilers: [fn(&mut Transform); 3] = [
        |local| local.translation.x = f64::NAN,
        |local| local.scale = Vector3::repeat(f64::INFINITY),
        |local| local.rotation = UnitQuaternion::new_unchecked(Quaternion::new(0.0, 0.0, 0.0, 0.0)),
    ];
    for (node, spoil) in (0..5).flat_map(|node| spoilers.map(|spoil| (node, spoil))) {
        let mut pose = rest.clone();
        spoil(&mut pose[node]);
        all_refuse(&pose, target, &format!("the pose at node {node}"));
    }
    refused(two_bone.solve(&rest, &target, Some(Vector3::repeat(f64::NAN))), "the pole must be");
    refused(aim.solve(&rest, &target, Some(Vector3::y())), "set with `up`");
}

#[test]
fn what_is_already_met_stays_as_it_is() {
    let solved = Fabrik::new().solve(&LINE, [2.0, 5e-5, 0.0]).unwrap();
    assert_eq!((&solved.points[..], solved.report.iterations), (&LINE[..], 0));
    let (rest, target) = (body().rest_pose::<f32>(), Target::new([-0.83, 0.0, 1.4]));
    let solved = Chain::new(&body(), &ARM).unwrap().solve(&rest, &target).unwrap();
    assert_eq!((solved.pose, solved.report.reached), (rest, true));
}

#[test]
fn a_two_bone_hinge_bends_an_overstraightened_limb_the_right_way() {
    let mut pose = body().rest_pose();
    pose[4].rotation = UnitQuaternion::new(Vector3::z() * -0.05);
    let (solver, target) = (TwoBone::new(&body(), ARM).unwrap(), Target::new([-0.6, 0.1, 1.3]));
    let bend = |solver: TwoBone| {
        let solved = solver.solve(&pose, &target, None).unwrap();
        assert_at(&solved.pose, 5, [-0.6, 0.1, 1.3], 1e-12);
        solved.pose[4].rotation.scaled_axis()
    };
    let by_cosines = ((0.11f64 - 0.28 * 0.28 - 0.25 * 0.25) / (2.0 * 0.28 * 0.25)).acos();
    assert!((bend(solver.clone()) + Vector3::z() * by_cosines).norm() < 1e-12);
    assert!((bend(solver.hinge(Vector3::z()).unwrap()) - Vector3::z() * by_cosines).norm() < 1e-12);
}

#[test]
fn uneven_scale_above_or_within_a_chain_is_met() {
    for node in [2, 3] {
        let mut pose = body().rest_pose();
        pose[node].scale = Vector3::new(1.3, 0.7, 1.0);
        let target = Target::new([-0.5, 0.2, 1.3]);
        let solved = Chain::new(&body(), &ARM).unwrap().solve(&pose, &target).unwrap();
        assert_at(&solved.pose, 5, [-0.5, 0.2, 1.3], 1e-4);
        let solved = TwoBone::new(&body(), ARM).unwrap().solve(&pose, &target, None).unwrap();
        assert_eq!(solved.report.reached, node == 2);
    }
}

#[test]
fn a_hinged_aim_turns_as_far_as_helps() {
    let aim = Aim::new(&body(), "spine", Vector3::x()).unwrap();
    let aim = aim.limit(Limit::hinge(Vector3::z(), -1.0..=1.0).unwrap());
    for (target, angle) in [([1.0, 1.0, 9.0], 45f64.to_radians()), ([0.0, -1.0, 1.2], -1.0)] {
        let solved = aim.solve(&body().rest_pose(), &Target::new(target), None).unwrap();
        assert!((solved.pose[2].rotation.scaled_axis() - Vector3::z() * angle).norm() < 1e-12);
        assert!(!solved.report.reached);
    }
}

#[test]
fn endless_settings_and_long_chains_finish() {
    let points: Vec<_> = (0..20_000).map(|x| [f64::from(x), 0.0, 0.0]).collect();
    let endless = Fabrik::new().max_iterations(u32::MAX).tolerance(0.0);
    assert!(endless.solve(&points, [5.0, 5.0, 5.0]).unwrap().report.residual < 1e-6);

    let narrow = Limit::cone(Vector3::x(), 0.1).unwrap();
    let chain = Chain::new(&body(), &ARM).unwrap().max_iterations(u32::MAX);
    let mut chain = chain.limit("l_elbow", narrow).unwrap();
    let solved = chain.solve(&body().rest_pose(), &Target::new([-0.3, 0.1, 1.4])).unwrap();
    let shortest = (0.28f64 * 0.28 + 0.25 * 0.25 + 2.0 * 0.28 * 0.25 * 0.1f64.cos()).sqrt();
    assert!((solved.report.residual - (shortest - 0.1)).abs() < 1e-3, "{:?}", solved.report);
}

#[test]
fn a_steady_frame_does_not_allocate() {
    let (skeleton, hinge) = (body(), Limit::hinge(Vector3::z(), 0.0..=2.5).unwrap());
    let mut free = Chain::between(&skeleton, "hip", "l_wrist").unwrap();
    let mut limited = Chain::new(&skeleton, &ARM).unwrap().limit("l_elbow", hinge).unwrap();
    let two_bone = TwoBone::new(&skeleton, ARM).unwrap();
    let aim = Aim::new(&skeleton, "spine", Vector3::y()).unwrap();
    let mut pose = skeleton.rest_pose::<f32>();
    let mut rope: Vec<_> = (0..=64u8).map(|x| [f32::from(x), 0.0, 0.0]).collect();

    let used = allocation_counter::measure(|| {
        let reports = [
            limited.solve_in_place(&mut pose, &Target::new([-0.4, 0.2, 1.3])),
            two_bone.solve_in_place(&mut pose, &Target::new([-0.2, 0.2, 1.3]), Some(Vector3::z())),
            free.solve_in_place(&mut pose, &Target::new([0.3, 0.2, 1.3])),
            aim.solve_in_place(&mut pose, &Target::new([1.0; 3]), None),
            Fabrik::new().solve_in_place(&mut rope, [9.0; 3]),
        ];
        assert!(reports.into_iter().all(|it| it.is_ok_and(|it| it.reached && it.iterations > 0)));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn limits_targets_and_settings_are_checked_when_read_back() {
    let tilted = UnitQuaternion::new(Vector3::new(0.1, 0.2, 0.3));
    let cone = Limit::cone([1.0, 2.0, 3.0], 0.5).unwrap().relative_to(&tilted).unwrap();
    let stored = (cone, Target::new([1.0f32; 3]).with_weight(0.5), Fabrik::new().tolerance(0.1));
    assert_eq!(stored, serde_json::from_str(&serde_json::to_string(&stored).unwrap()).unwrap());

    let read = |text: &str| serde_json::from_str::<Limit>(text);
    let knee = read(r#"{"hinge": {"axis": [2, 0, 0], "angles": [0, 2.5]}}"#).unwrap();
    assert_eq!(knee, Limit::hinge(Vector3::x(), 0.0..=2.5).unwrap());
    assert_eq!(knee, read(&serde_json::to_string(&knee).unwrap()).unwrap());
    refused(read(r#"{"cone": {"axis": [0, 0, 0], "half_angle": 1}}"#), "not zero");
    refused(
        read(r#"{"cone": {"axis": [1, 0, 0], "half_angle": 1, "neutral": [0, 0, 0, 0]}}"#),
        "zero",
    );
    refused(serde_json::from_str::<Fabrik>(r#"{"tolerance": -1}"#), "not negative");
}
