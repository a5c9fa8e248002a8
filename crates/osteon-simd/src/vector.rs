//! One 3-vector in each lane.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

use crate::{Lanes, Mask, splat};

/// One over the length, from its square. The mask is false where the length is not finite or at
/// most 1e-12.
#[inline(always)]
pub fn inverse_length<S: Simd>(squared: Lanes<S>) -> (Lanes<S>, Mask<S>) {
    // Most are unit but for rounding, where a series is as exact as the root and much quicker.
    let excess = squared - 1.0;
    let nearly_unit = excess.abs().simd_lt(1e-6);
    let series = excess.mul_add(excess.mul_add(0.375, -0.5), 1.0);
    if nearly_unit.all_true() {
        return (series, nearly_unit);
    }
    let valid = squared.simd_gt(1e-24) & squared.simd_lt(f64::INFINITY);
    (nearly_unit.select(series, squared.sqrt().recip()), valid)
}

/// One 3-vector in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Vec3<S: Simd> {
    /// First components.
    pub x: Lanes<S>,
    /// Second components.
    pub y: Lanes<S>,
    /// Third components.
    pub z: Lanes<S>,
}

impl<S: Simd> Vec3<S> {
    /// From `[x, y, z]`.
    #[inline(always)]
    pub fn new([x, y, z]: [Lanes<S>; 3]) -> Self {
        Self { x, y, z }
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z]: [f64; 3]) -> Self {
        Self::new([splat(simd, x), splat(simd, y), splat(simd, z)])
    }

    /// As `[x, y, z]`.
    #[inline(always)]
    pub fn xyz(self) -> [Lanes<S>; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: Lanes<S>, addend: Self) -> Self {
        Self {
            x: self.x.mul_add(factor, addend.x),
            y: self.y.mul_add(factor, addend.y),
            z: self.z.mul_add(factor, addend.z),
        }
    }
}

impl<S: Simd> Add for Vec3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new([self.x + other.x, self.y + other.y, self.z + other.z])
    }
}

impl<S: Simd> Sub for Vec3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new([self.x - other.x, self.y - other.y, self.z - other.z])
    }
}

impl<S: Simd> Mul<Lanes<S>> for Vec3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes<S>) -> Self {
        Self::new([self.x * factor, self.y * factor, self.z * factor])
    }
}
