//! From unit quaternions to each representation.

use osteon_simd::prelude::*;
use osteon_simd::{Lanes, Quat, Vec3, atan2, splat};

use super::orders::Orders;
use crate::single::{GIMBAL_LOCK, HALF_TURN, NEGLIGIBLE};

/// Chooses the sign as [`crate::to_wxyz`] does.
#[inline(always)]
pub(super) fn canonical<S: Simd>(Quat { mut w, v }: Quat<S>) -> Quat<S> {
    let mut lead = w;
    let half_turn = w.abs().simd_le(HALF_TURN);
    if half_turn.any_true() {
        let largest = v.y.abs().simd_gt(v.x.abs()).select(v.y, v.x);
        lead = half_turn.select(v.z.abs().simd_gt(largest.abs()).select(v.z, largest), w);
        w = half_turn.select(splat(w.simd, 0.0), w);
    }
    Quat { w: w.abs(), v: v * splat(w.simd, 1.0).copysign(lead) }
}

#[inline(always)]
pub(super) fn euler<S: Simd>(rotation: Quat<S>, orders: Orders<S>) -> [Lanes<S>; 3] {
    // Renaming the axes, and negating the middle one of an odd order, makes every order XYZ.
    let Vec3 { x, y, z } = orders.along_axes(rotation.v);
    let m = Quat::new([rotation.w, x, y * orders.parity, z]).to_matrix();
    let cos_b = m[5].mul_add(m[5], m[8] * m[8]).sqrt();
    let locked = cos_b.simd_le(GIMBAL_LOCK);
    let sin_a = locked.select(splat(x.simd, 0.0), -m[5]);
    let cos_a = locked.select(splat(x.simd, 1.0), m[8]);
    // Adding zero turns -0 into 0.
    [
        atan2(sin_a, cos_a) + 0.0,
        atan2(m[2], cos_b).mul_add(orders.parity, 0.0),
        atan2(cos_a.mul_add(m[3], sin_a * m[6]), cos_a.mul_add(m[4], sin_a * m[7])) + 0.0,
    ]
}

#[inline(always)]
pub(super) fn axis_angle<S: Simd>(rotation: Quat<S>) -> [Lanes<S>; 3] {
    let Quat { w, v } = canonical(rotation);
    let sin = v.dot(v).sqrt();
    let scale = sin.simd_gt(NEGLIGIBLE).select(atan2(sin, w) / sin, splat(w.simd, 1.0));
    (v * (scale + scale)).xyz()
}

#[inline(always)]
pub(super) fn six_d<S: Simd>(rotation: Quat<S>) -> [Lanes<S>; 6] {
    let m = rotation.to_matrix();
    [m[0], m[3], m[6], m[1], m[4], m[7]]
}

#[inline(always)]
pub(super) fn six_d_rows<S: Simd>(rotation: Quat<S>) -> [Lanes<S>; 6] {
    let m = rotation.to_matrix();
    [m[0], m[1], m[2], m[3], m[4], m[5]]
}
