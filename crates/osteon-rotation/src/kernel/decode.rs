//! From each representation to unit quaternions, with a mask of the lanes that were valid.

use osteon_simd::prelude::*;
use osteon_simd::{LANES, Lanes, Mask, Quat, Vec3, half_sin_cos, inverse_length, sin_cos, splat};

use super::orders::Orders;
use crate::single::{NEGLIGIBLE, PARALLEL};

type Decoded<S> = (Quat<S>, Mask<S>);

/// The sine and cosine of half of each angle, in groups. In a loop of its own, the processor
/// overlaps many groups' series.
#[inline(always)]
pub(super) fn halves<S: Simd>(simd: S, angles: &[f64], [sines, cosines]: [&mut [[f64; LANES]]; 2]) {
    let (groups, rest) = angles.as_chunks::<LANES>();
    let mut last = [0.0; LANES];
    last.iter_mut().zip(rest).for_each(|(padded, angle)| *padded = *angle);
    for (angles, (sines, cosines)) in groups.iter().zip(sines.iter_mut().zip(&mut *cosines)) {
        let (sin, cos) = half_sin_cos(Lanes::load_array_ref(simd, angles));
        (*sines, *cosines) = (sin.to_array(), cos.to_array());
    }
    if !rest.is_empty() {
        let (sin, cos) = half_sin_cos(Lanes::load_array(simd, last));
        (sines[groups.len()], cosines[groups.len()]) = (sin.to_array(), cos.to_array());
    }
}

/// From the [`halves`] of the three angles.
#[inline(always)]
pub(super) fn euler<S: Simd>(
    [sin_a, sin_b, sin_c]: [Lanes<S>; 3],
    [cos_a, cos_b, cos_c]: [Lanes<S>; 3],
    orders: &Orders<S>,
) -> Decoded<S> {
    // With the middle angle and axis negated, an odd order follows the formula of an even one.
    let sin_b = sin_b * orders.parity;
    let (cc, sc, cs, ss) = (cos_a * cos_b, sin_a * cos_b, cos_a * sin_b, sin_a * sin_b);
    let w = cc.mul_sub(cos_c, ss * sin_c);
    let v = orders.to_xyz([
        sc.mul_add(cos_c, cs * sin_c),
        cs.mul_sub(cos_c, sc * sin_c) * orders.parity,
        cc.mul_add(sin_c, ss * cos_c),
    ]);
    (Quat { w, v }, w.simd_eq(w))
}

#[inline(always)]
pub(super) fn axis_angle<S: Simd>(vector: [Lanes<S>; 3]) -> Decoded<S> {
    let vector = Vec3::new(vector);
    let angle = vector.dot(vector).sqrt();
    let (sin, w) = sin_cos(angle * 0.5);
    let scale = angle.simd_gt(NEGLIGIBLE).select(sin / angle, splat(angle.simd, 0.5));
    (Quat { w, v: vector * scale }, angle.simd_lt(f64::INFINITY))
}

/// Like [`six_d_rows`], it leaves the quaternion to be normalised.
#[inline(always)]
pub(super) fn six_d<S: Simd>([a, b, c, d, e, f]: [Lanes<S>; 6]) -> Decoded<S> {
    let (first, second) = (Vec3::new([a, b, c]), Vec3::new([d, e, f]));
    let (first_squared, second_squared) = (first.dot(first), second.dot(second));
    let (first_scale, first_valid) = inverse_length(first_squared);
    let x = first * first_scale;
    let upright = x.cross(second).cross(x);
    let upright_squared = upright.dot(upright);
    let y = upright * inverse_length(upright_squared).0;
    let z = x.cross(y);
    let valid = first_valid
        & second_squared.simd_gt(NEGLIGIBLE * NEGLIGIBLE)
        & upright_squared.simd_gt(second_squared * (PARALLEL * PARALLEL))
        & (first_squared + second_squared).simd_lt(f64::INFINITY);
    (orthonormal([x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z]), valid)
}

#[inline(always)]
pub(super) fn six_d_rows<S: Simd>(rows: [Lanes<S>; 6]) -> Decoded<S> {
    let (inverse, valid) = six_d(rows);
    (Quat { w: -inverse.w, v: inverse.v }, valid)
}

#[inline(always)]
pub(super) fn matrix<S: Simd>(m: [Lanes<S>; 9]) -> Decoded<S> {
    let normal = Vec3::new([m[3], m[4], m[5]]).cross(Vec3::new([m[6], m[7], m[8]]));
    let determinant = Vec3::new([m[0], m[1], m[2]]).dot(normal);
    let (rotation, finite) = orthonormal(m).normalize();
    (rotation, finite & determinant.simd_gt(NEGLIGIBLE))
}

/// Shepperd's method: of the four multiples of the quaternion, take the one furthest from zero.
#[inline(always)]
fn orthonormal<S: Simd>(m: [Lanes<S>; 9]) -> Quat<S> {
    let (wx, wy, wz) = (m[7] - m[5], m[2] - m[6], m[3] - m[1]);
    let (xy, xz, yz) = (m[1] + m[3], m[2] + m[6], m[5] + m[7]);
    let (sum, difference) = (m[0] + m[4], m[0] - m[4]);
    let (above, below) = (m[8] + 1.0, -m[8] + 1.0);
    let (ww, xx, yy, zz) = (above + sum, below + difference, below - difference, above - sum);
    let (w_over_z, x_over_y) = (ww.simd_ge(zz), xx.simd_ge(yy));
    let w_or_z = ww.max(zz).simd_ge(xx.max(yy));
    let (by_w, by_x, by_y, by_z) =
        ([ww, wx, wy, wz], [wx, xx, xy, xz], [wy, xy, yy, yz], [wz, xz, yz, zz]);
    let mut chosen = by_w;
    for n in 0..4 {
        chosen[n] =
            w_or_z.select(w_over_z.select(by_w[n], by_z[n]), x_over_y.select(by_x[n], by_y[n]));
    }
    Quat::new(chosen)
}
