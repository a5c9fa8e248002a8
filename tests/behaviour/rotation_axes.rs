//! Axes, the turns between them, and where numbers stop being a rotation.

use std::f64::consts::{FRAC_PI_2, PI};

use osteon::nalgebra::{Rotation3, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::{self, Axis, AxisTurn, RotationFormat, convert};

use crate::{assert_close, refused};

#[test]
fn axes_cycle_and_the_largest_component_dominates() {
    assert_eq!([Axis::X, Axis::Y, Axis::Z].map(Axis::next), [Axis::Y, Axis::Z, Axis::X]);
    for &axis in SignedAxis::ALL {
        assert_eq!((-axis).vector(), -axis.vector());
        assert_eq!(SignedAxis::dominant(&(axis.vector() * 3.0).add_scalar(0.5)), Some(axis));
    }
    for unusable in [[0.0; 3], [1.0, f64::NAN, 0.0], [f64::INFINITY, 0.0, 0.0]] {
        assert_eq!(SignedAxis::dominant(&unusable.into()), None);
    }
    for &order in EulerOrder::ALL {
        assert_eq!(EulerOrder::from_axes(order.axes()), Some(order));
    }
    assert_eq!(EulerOrder::from_axes([Axis::X, Axis::Y, Axis::X]), None);
}

#[test]
fn axis_turns_act_as_their_matrices() {
    let (vector, any) =
        (Vector3::new(1.0, 2.0, 3.0), UnitQuaternion::new(Vector3::new(0.1, 0.2, 0.3)));
    assert_eq!(AxisTurn::all().count(), 24);
    for turn in AxisTurn::all() {
        assert_eq!(Vector3::from(turn.apply(vector.into())), turn.to_matrix() * vector);
        assert!(turn.apply([0.0; 3]).iter().all(|zero| zero.is_sign_positive()));
        assert_eq!(turn.inverse().to_matrix(), turn.to_matrix().transpose());
        let expected = turn.to_quaternion() * any * turn.to_quaternion().inverse();
        assert_close(
            &turn.conjugate(rotation::to_wxyz(&any)),
            &rotation::to_wxyz(&expected),
            1e-15,
        );
        assert_eq!(
            serde_json::from_value::<AxisTurn>(serde_json::to_value(turn).unwrap()).unwrap(),
            turn
        );
    }
    refused(serde_json::from_str::<AxisTurn>(r#"["+x", "+y", "-z"]"#), "mirroring");
}

#[test]
fn the_turn_between_two_axes_is_the_shortest() {
    for &from in SignedAxis::ALL {
        let quarter = Rotation3::new(from.vector() * FRAC_PI_2);
        assert_close(
            AxisTurn::quarter(from).to_matrix().as_slice(),
            quarter.matrix().as_slice(),
            1e-15,
        );
        for &to in SignedAxis::ALL {
            let turn = AxisTurn::between(from, to);
            assert_eq!(turn.apply_to_axis(from), to);
            assert_close(
                &[turn.to_quaternion().angle()],
                &[from.vector().angle(&to.vector())],
                1e-12,
            );
        }
    }
}

#[test]
fn a_format_is_checked_when_it_is_read_and_used() {
    let read = serde_json::from_str::<RotationFormat>;
    let orders = read(r#"{"representation": "euler", "euler_orders": ["XYZ", "zyx"]}"#).unwrap();
    assert_eq!(orders, RotationFormat::euler([EulerOrder::Xyz, EulerOrder::Zyx]));
    refused(read(r#"{"representation": "6d", "euler_orders": ["XYZ"]}"#), "have no Euler orders");
    refused(convert(&[0.0; 9], &orders, Representation::SixD), "pass a multiple of 6");
}

#[test]
fn six_d_vectors_must_be_long_enough_and_a_millionth_of_a_radian_apart() {
    for (values, valid) in [
        ([1e-11, 0.0, 0.0, 0.0, 1e-11, 0.0], true),
        ([1e-13, 0.0, 0.0, 0.0, 1.0, 0.0], false),
        ([1.0, 0.0, 0.0, 0.0, 1e-13, 0.0], false),
        ([1.0, 0.0, 0.0, 100.0, 2e-4, 0.0], true),
        ([1.0, 0.0, 0.0, 100.0, 5e-5, 0.0], false),
        ([1e100, 0.0, 0.0, 0.0, 1e100, 0.0], true),
        ([1e154, 0.0, 0.0, 0.0, 1e154, 0.0], false),
    ] {
        assert_eq!(rotation::from_6d(values).is_ok(), valid, "{values:?}");
        assert_eq!(
            convert(&values, Representation::SixD, Representation::Matrix).is_ok(),
            valid,
            "{values:?}"
        );
    }
    refused(rotation::from_wxyz([1e200, 0.0, 0.0, 0.0]), "not finite");
    refused(rotation::from_matrix([1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1e-12]), "singular");
}

#[test]
fn euler_angles_have_no_negative_zero_and_start_from_zero_at_gimbal_lock() {
    for &order in EulerOrder::ALL {
        for identity in [[1.0, 0.0, 0.0, 0.0], [1.0, -0.0, -0.0, -0.0], [-1.0, 0.0, 0.0, 0.0]] {
            let angles: Vec<f64> = convert(&identity, Representation::Quaternion, order).unwrap();
            assert!(angles.iter().all(|angle| angle.to_bits() == 0), "{order}: {angles:?}");
        }
        let locked = rotation::from_euler([0.4, FRAC_PI_2, 0.3], order);
        assert_eq!(rotation::to_euler(&locked, order)[0], 0.0);
    }
}

#[test]
fn distances_and_blends_are_taken_pair_by_pair() {
    let about_z = |angle: f64| [(angle / 2.0).cos(), 0.0, 0.0, (angle / 2.0).sin()];
    let (a, b) = ([0.0, 1.0, 0.0].map(about_z), [0.5, -1.0, 1.5 * PI].map(about_z));
    let distances = rotation::geodesic_distances(a.as_flattened(), b.as_flattened()).unwrap();
    assert_close(&distances, &[0.5, 2.0, FRAC_PI_2], 1e-14);

    // The same rotation twice, and two that are a half-turn apart, which stay on the sides given.
    let (a, b) = ([about_z(1.0), [1.0, 0.0, 0.0, 0.0]], [about_z(1.0), [0.0, 0.0, 0.0, 1.0]]);
    for t in [0.0, 0.25, 0.5, 2.0] {
        let (mut out, expected) = ([0.0; 8], [about_z(1.0), about_z(t * PI)]);
        rotation::slerp_into(a.as_flattened(), b.as_flattened(), t, &mut out).unwrap();
        assert_close(&out, expected.as_flattened(), 1e-14);
        // Quaternions may have any length.
        let (long, short) =
            (about_z(1.0).map(|part| part * 3.0), about_z(1.2).map(|part| part / 2.0));
        rotation::slerp_into(&long, &short, t, &mut out[..4]).unwrap();
        assert_close(&out[..4], &about_z(1.0 + 0.2 * t), 1e-14);
        for pair in 0..2 {
            let [a, b] = [a, b].map(|side| rotation::from_wxyz(side[pair]).unwrap());
            let blend = rotation::slerp(&a, &b, t);
            assert_close(&[blend.w, blend.i, blend.j, blend.k], &expected[pair], 1e-14);
        }
    }

    let (good, mut out) = ([1.0f32, 0.0, 0.0, 0.0].repeat(200), vec![0.0; 800]);
    let mut bad = good.clone();
    bad[4 * 150] = 0.0;
    refused(rotation::slerp_into(&good, &bad, 0.5, &mut out), "rotation 150 is a zero quaternion");
}
