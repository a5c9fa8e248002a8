//! Proptest strategies. Links are about one unit long.

use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, Vector3};
use osteon_rotation::strategy::{rotation, unit_vector};
use proptest::array::uniform3;
use proptest::collection::{SizeRange, vec};
use proptest::prelude::*;
use proptest::sample::select;

use crate::Limit;
use crate::geometry::perpendicular;

/// The points of a chain of `links` links, each 0.2 to 1 long and pointing anywhere.
pub fn chain(links: impl Into<SizeRange>) -> impl Strategy<Value = Vec<Vector3<f64>>> {
    let link = (unit_vector(), 0.2..1.0f64).prop_map(|(direction, length)| direction * length);
    (uniform3(-1.0..1.0f64), vec(link, links)).prop_map(|(base, links)| {
        let mut points = vec![Vector3::from(base)];
        for (index, link) in links.into_iter().enumerate() {
            points.push(points[index] + link);
        }
        points
    })
}

/// A point on a coarse grid, mostly on the x axis. A chain of them has collinear, folded and
/// zero-length links, and another makes a target that falls on its joints.
pub fn awkward_point() -> impl Strategy<Value = Vector3<f64>> {
    let aside = || select(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1e-12, 1e-6, 1.0][..]);
    (-4..=4, aside(), aside()).prop_map(|(x, y, z)| Vector3::new(f64::from(x) / 2.0, y, z))
}

/// A hinge, or a cone with or without a twist range, about any axis and neutral rotation.
pub fn limit() -> impl Strategy<Value = Limit> {
    let swing = prop_oneof![Just(0.0), 0.1..2.5f64];
    let twist = proptest::option::weighted(0.8, (-PI..1.0, 0.0..4.0f64));
    let neutral = prop_oneof![Just(UnitQuaternion::identity()), rotation()];
    (unit_vector(), swing, twist, neutral).prop_map(|(axis, swing, twist, neutral)| {
        let (min, span) = twist.unwrap_or((-PI, 2.0 * PI));
        Limit::cone(axis, swing)
            .and_then(|cone| cone.with_twist(min..=min + span)?.relative_to(&neutral))
            .expect("the ranges are valid")
    })
}

/// A rotation that `limit` allows.
pub fn rotation_within(limit: Limit) -> impl Strategy<Value = UnitQuaternion<f64>> {
    (0.0..=1.0f64, -PI..PI, 0.0..=1.0f64).prop_map(move |(tilt, heading, turn)| {
        let (axis, (min, max)) = (limit.axis(), limit.twist().into_inner());
        let side = UnitQuaternion::from_scaled_axis(axis * heading) * perpendicular(&axis);
        limit.neutral()
            * UnitQuaternion::from_scaled_axis(side * (limit.max_swing() * tilt.sqrt()))
            * UnitQuaternion::from_scaled_axis(axis * (min + (max - min) * turn))
    })
}
