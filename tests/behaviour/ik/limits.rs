//! Limits and targets as values, and weights within limits.

use std::f64::consts::{PI, TAU};

use approx::{abs_diff_eq, relative_eq, ulps_eq};
use osteon::ik::{Aim, Chain, Limit, Target, TwoBone};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{NodeId, Transform};

use super::{ARM, body};
use crate::{assert_close, refused};

fn about_z(angle: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::new(Vector3::z() * angle)
}

#[test]
fn a_limit_gives_back_what_it_was_made_from() {
    let cone = Limit::cone([0.0, 3.0, 4.0], 0.5).unwrap();
    assert_eq!(
        (cone.axis(), cone.max_swing(), cone.twist()),
        ([0.0, 0.6, 0.8].into(), 0.5, -PI..=PI)
    );
    let hinge = Limit::hinge(Vector3::x(), -TAU..=1.0).unwrap();
    assert_eq!((hinge.is_hinge(), cone.is_hinge(), hinge.twist()), (true, false, -TAU..=1.0));

    let tilt = UnitQuaternion::new(Vector3::x());
    let twice = cone.relative_to(&tilt).unwrap().relative_to(&about_z(1.0)).unwrap();
    assert!(abs_diff_eq!(twice.neutral(), about_z(1.0) * tilt, epsilon = 1e-15));
    let long = |length: f64| cone.relative_to(&UnitQuaternion::new_unchecked(*tilt * length));
    assert_close(&[long(1.0001).unwrap().neutral().norm()], &[1.0], 1e-15);
    refused(long(1.01), "a unit quaternion");

    let stored = r#"{"cone": {"axis": [0, 3, 4], "half_angle": 0.5, "neutral": [2, 0, 0, 0]}}"#;
    assert_eq!(serde_json::from_str::<Limit>(stored).unwrap(), cone);
}

#[test]
fn limits_and_targets_compare_in_each_number() {
    let cone = |angle| Limit::cone(Vector3::z(), angle).unwrap();
    let near = cone(1.0 + f64::EPSILON);
    assert!(abs_diff_eq!(cone(1.0), near) && relative_eq!(cone(1.0), near, epsilon = 0.0));
    assert!(ulps_eq!(cone(1.0), cone(1.0 + 3.0 * f64::EPSILON), epsilon = 0.0));
    for other in [cone(1.1), cone(1.0).relative_to(&about_z(0.1)).unwrap()] {
        assert!(
            !abs_diff_eq!(cone(1.0), other)
                && !relative_eq!(cone(1.0), other)
                && !ulps_eq!(cone(1.0), other)
        );
    }

    let target = |x: f64| Target::new([x, 0.0, 0.0]);
    let near = target(1.0 + f64::EPSILON);
    assert!(abs_diff_eq!(target(1.0), near) && relative_eq!(target(1.0), near, epsilon = 0.0));
    assert!(ulps_eq!(target(1.0), target(1.0 + 3.0 * f64::EPSILON), epsilon = 0.0));
    for other in [target(1.1), target(1.0).with_weight(0.5)] {
        assert!(
            !abs_diff_eq!(target(1.0), other)
                && !relative_eq!(target(1.0), other)
                && !ulps_eq!(target(1.0), other)
        );
    }
}

#[test]
fn the_excess_is_the_greater_of_the_swing_s_and_the_twist_s() {
    let limit = Limit::cone(Vector3::z(), 0.5).unwrap().with_twist(-0.2..=0.3).unwrap();
    let turned = |swing: f64, twist| {
        UnitQuaternion::new(Vector3::new(0.6, 0.8, 0.0) * swing) * about_z(twist)
    };
    let excesses = [(0.4, 0.2), (0.9, 0.4), (0.6, -0.9)]
        .map(|(swing, twist)| limit.excess(&turned(swing, twist)));
    assert_close(&excesses, &[0.0, 0.4, 0.7], 1e-12);
    assert!(limit.clamp(&turned(0.9, -0.9)).angle_to(&turned(0.5, -0.2)) < 1e-7);
}

#[test]
fn a_weight_goes_the_short_way_round_unless_a_limit_is_in_the_way() {
    let arm = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0]]).unwrap();
    for (range, expected) in [(-3.0..=3.0, 2.5 - 4.5 * 0.3), (-PI..=PI, 2.5 + (TAU - 4.5) * 0.3)] {
        let aim = Aim::new(&arm, "bone_0", Vector3::x())
            .unwrap()
            .limit(Limit::hinge(Vector3::z(), range).unwrap());
        let mut pose = arm.rest_pose();
        pose[0].rotation = about_z(2.5);
        let target = Target::new(about_z(-2.0) * Vector3::x()).with_weight(0.3);
        let turn = aim.solve(&pose, &target, None).unwrap().pose[0].rotation;
        assert_close(turn.scaled_axis().as_slice(), &[0.0, 0.0, expected], 1e-12);
    }
}

#[test]
fn a_hinge_s_axis_is_in_the_bone_s_own_frame() {
    let rest = UnitQuaternion::new(Vector3::new(0.3, 0.9, -0.4));
    let arm = Skeleton::chain(&[[0.0; 3]])
        .unwrap()
        .with_rest_pose(&[Transform::rigid(Vector3::zeros(), rest)])
        .unwrap();
    let aim = Aim::new(&arm, "bone_0", Vector3::x())
        .unwrap()
        .limit(Limit::hinge(Vector3::z(), -2.0..=2.0).unwrap());
    let solved = aim
        .solve(&arm.rest_pose(), &Target::new(rest * Vector3::new(0.0, 1.0, 1.0)), None)
        .unwrap();
    assert!(abs_diff_eq!(solved.pose[0].rotation, rest * about_z(PI / 2.0), epsilon = 1e-12));
    assert_close(&[solved.report.residual], &[PI / 4.0], 1e-12);
}

#[test]
fn a_target_is_reached_only_strictly_within_the_tolerance() {
    let arm = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]).unwrap();
    let (pose, target, names) =
        (arm.rest_pose(), Target::new([2.5, 0.0, 0.0]), ["bone_0", "bone_1", "bone_2"]);
    for (tolerance, reached) in [(0.5, false), (0.51, true)] {
        let chain = Chain::new(&arm, &names).unwrap().tolerance(tolerance).solve(&pose, &target);
        let limb =
            TwoBone::new(&arm, names).unwrap().tolerance(tolerance).solve(&pose, &target, None);
        assert_eq!([chain, limb].map(|solved| solved.unwrap().report.reached), [reached; 2]);
    }
}

#[test]
fn solvers_are_bound_by_index_where_names_repeat() {
    assert_eq!(TwoBone::new(&body(), ARM).unwrap().nodes(), [3, 4, 5].map(NodeId::new));
    let rope = Skeleton::named_chain(&[[0.0; 3]; 3], &["link"; 3]).unwrap();
    let chain = || Chain::from_nodes(&rope, &[0, 1, 2].map(NodeId::new)).unwrap();
    let cone = Limit::cone(Vector3::x(), 1.0).unwrap();
    refused(chain().limit("link", cone), "with `limit_node`");
    refused(chain().limit_node(NodeId::new(2), cone), "`node 2` is not turned");
}

#[test]
fn unit_axes_and_rotations_keep_every_digit_also_when_stored() {
    let mut rng = KeyedRng::from_seed(1);
    for _ in 0..50 {
        let [axis, turn] = [(); 2].map(|()| Vector3::from_fn(|_, _| rng.normal()));
        let (axis, neutral) = (axis.normalize(), UnitQuaternion::new(turn));
        let limit = Limit::cone(axis, 1.0).unwrap().relative_to(&neutral).unwrap();
        assert_eq!((limit.axis(), limit.neutral().coords), (axis, neutral.coords));
        assert_eq!(
            serde_json::from_str::<Limit>(&serde_json::to_string(&limit).unwrap()).unwrap(),
            limit
        );
    }
}
