//! Proptest strategies.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{EulerOrder, Representation, RotationFormat, SignedAxis, from_axis_angle, from_euler};

/// Any Euler order.
pub fn euler_order() -> impl Strategy<Value = EulerOrder> {
    select(EulerOrder::ALL)
}

/// Any of the six directions.
pub fn signed_axis() -> impl Strategy<Value = SignedAxis> {
    select(SignedAxis::ALL)
}

/// Any representation.
pub fn representation() -> impl Strategy<Value = Representation> {
    select(Representation::ALL)
}

/// Any format for `joints` joints, with mixed Euler orders.
pub fn format(joints: usize) -> impl Strategy<Value = RotationFormat> {
    (representation(), vec(euler_order(), joints)).prop_map(|(representation, orders)| {
        match representation {
            Representation::Euler => RotationFormat::euler(orders),
            other => other.into(),
        }
    })
}

/// A direction, uniform on the sphere.
pub fn unit_vector() -> impl Strategy<Value = Vector3<f64>> {
    (-1.0..=1.0f64, -PI..PI).prop_map(|(z, turn)| {
        let radius = (1.0 - z * z).sqrt();
        Vector3::new(radius * turn.cos(), radius * turn.sin(), z)
    })
}

/// A uniformly distributed rotation, with either sign.
pub fn rotation() -> impl Strategy<Value = UnitQuaternion<f64>> {
    (0.0..=1.0f64, -PI..PI, -PI..PI).prop_map(|(share, a, b)| {
        let (r, s) = (share.sqrt(), (1.0 - share).sqrt());
        UnitQuaternion::new_normalize(Quaternion::new(
            r * a.cos(),
            r * a.sin(),
            s * b.cos(),
            s * b.sin(),
        ))
    })
}

/// Zero, or a number of either sign from 1e-17 to 0.1, spread over the exponents.
pub fn nearly_zero() -> impl Strategy<Value = f64> {
    prop_oneof![
        1 => Just(0.0),
        4 => (-17.0..-1.0f64, select(&[-1.0, 1.0][..])).prop_map(|(power, sign)| sign * 10f64.powf(power)),
    ]
}

/// A rotation that is mostly at or near gimbal lock, a half-turn or the identity.
pub fn awkward_rotation() -> impl Strategy<Value = UnitQuaternion<f64>> {
    let locked =
        (euler_order(), -PI..PI, select(&[-FRAC_PI_2, FRAC_PI_2][..]), nearly_zero(), -PI..PI)
            .prop_map(|(order, a, lock, miss, c)| from_euler([a, lock + miss, c], order));
    let axis = prop_oneof![unit_vector(), signed_axis().prop_map(SignedAxis::vector)];
    let extreme = (axis, select(&[0.0, PI][..]), nearly_zero())
        .prop_map(|(axis, angle, miss)| from_axis_angle((axis * (angle + miss)).into()));
    prop_oneof![rotation(), locked, extreme]
}
