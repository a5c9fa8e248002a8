//! One Hamilton quaternion in each lane.

use std::ops::Mul;

use fearless_simd::prelude::*;

use crate::{Lanes, Mask, Vec3, inverse_length, splat};

/// One Hamilton quaternion in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Quat<S: Simd> {
    /// Scalar parts.
    pub w: Lanes<S>,
    /// Vector parts.
    pub v: Vec3<S>,
}

impl<S: Simd> Quat<S> {
    /// From `[w, x, y, z]`.
    #[inline(always)]
    pub fn new([w, x, y, z]: [Lanes<S>; 4]) -> Self {
        Self { w, v: Vec3 { x, y, z } }
    }

    /// The same `[w, x, y, z]` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, [w, x, y, z]: [f64; 4]) -> Self {
        Self { w: splat(simd, w), v: Vec3::splat(simd, [x, y, z]) }
    }

    /// As `[w, x, y, z]`.
    #[inline(always)]
    pub fn wxyz(self) -> [Lanes<S>; 4] {
        [self.w, self.v.x, self.v.y, self.v.z]
    }

    /// The four-dimensional dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<S> {
        self.w.mul_add(other.w, self.v.dot(other.v))
    }

    /// Every component times `factor`.
    #[inline(always)]
    pub fn scale(self, factor: Lanes<S>) -> Self {
        Self { w: self.w * factor, v: self.v * factor }
    }

    /// `self * factor + addend`, by component.
    #[inline(always)]
    pub fn mul_add(self, factor: Lanes<S>, addend: Self) -> Self {
        Self { w: self.w.mul_add(factor, addend.w), v: self.v.mul_add(factor, addend.v) }
    }

    /// Scales to unit length. The mask is false where the length is not finite or at most 1e-12.
    #[inline(always)]
    pub fn normalize(self) -> (Self, Mask<S>) {
        let squared = self.dot(self);
        let (factor, valid) = inverse_length(squared);
        (self.scale(factor), valid)
    }

    /// `origin` plus the rotated `point`. The quaternion must be unit.
    #[inline(always)]
    pub fn rotate_from(self, origin: Vec3<S>, point: Vec3<S>) -> Vec3<S> {
        let (v, t) = (self.v, self.v.cross(point + point));
        let sum = t.mul_add(self.w, origin + point);
        Vec3 {
            x: v.y.mul_sub(t.z, v.z.mul_sub(t.y, sum.x)),
            y: v.z.mul_sub(t.x, v.x.mul_sub(t.z, sum.y)),
            z: v.x.mul_sub(t.y, v.y.mul_sub(t.x, sum.z)),
        }
    }

    /// The rotation matrix of a unit quaternion, row-major.
    #[inline(always)]
    pub fn to_matrix(self) -> [Lanes<S>; 9] {
        let [w, x, y, z] = self.wxyz();
        let [x2, y2, z2] = (self.v + self.v).xyz();
        let one = splat(w.simd, 1.0);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        [
            one - y.mul_add(y2, z * z2),
            x.mul_sub(y2, wz),
            x.mul_add(z2, wy),
            x.mul_add(y2, wz),
            one - x.mul_add(x2, z * z2),
            y.mul_sub(z2, wx),
            x.mul_sub(z2, wy),
            y.mul_add(z2, wx),
            one - x.mul_add(x2, y * y2),
        ]
    }
}

impl<S: Simd> Mul for Quat<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(crate::wide::product(self.wxyz(), other.wxyz()))
    }
}
