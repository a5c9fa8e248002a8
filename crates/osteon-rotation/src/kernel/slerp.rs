//! Slerp between two slices of quaternions.

use osteon_simd::groups::{check, load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Quat, atan2, sin_cos, splat};

use crate::single::NEGLIGIBLE;

/// Fills `out`, or gives the index of the first invalid pair.
pub(crate) fn slerp(a: &[f64], b: &[f64], t: f64, out: &mut [f64]) -> Result<(), usize> {
    osteon_simd::run(Slerp { a, b, t, out })
}

struct Slerp<'a> {
    a: &'a [f64],
    b: &'a [f64],
    t: f64,
    out: &'a mut [f64],
}

impl Kernel for Slerp<'_> {
    type Output = Result<(), usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let t = splat(simd, self.t);
        for group in 0..self.a.len().div_ceil(4 * LANES) {
            let (a, a_valid) = Quat::new(load(simd, self.a, group)).normalize();
            let (b, b_valid) = Quat::new(load(simd, self.b, group)).normalize();
            check(a_valid & b_valid, group)?;
            // Turn `a` towards the part of `b` that is at right angles to it.
            let dot = a.dot(b);
            let across = a.mul_add(-dot, b);
            let sin = across.dot(across).sqrt();
            let (sin_t, cos_t) = sin_cos(atan2(sin, dot.abs()) * t);
            let weight = sin.simd_gt(NEGLIGIBLE).select(sin_t / sin, t);
            let weight = dot.simd_lt(0.0).select(-weight, weight);
            store(across.mul_add(weight, a.scale(cos_t)).wxyz(), self.out, group);
        }
        Ok(())
    }
}
