//! Slerp between two slices of quaternions.

use osteon_simd::groups::{check, load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Quat, atan2, inverse_length, polynomial, sin_cos, splat};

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

/// Up to this 1 − cos of the angle between two quaternions, which is a turn of 23°, the series
/// is exact to rounding. Neighbouring frames are nearly always that close.
const NEAR: f64 = 0.02;
const TERMS: usize = 8;

/// sin(tθ)/sin θ as a power series in cos θ − 1.
#[inline(always)]
fn weight_series(t: f64) -> [f64; TERMS] {
    let mut terms = [t; TERMS];
    for n in 1..TERMS {
        let order = n as f64;
        terms[n] = terms[n - 1] * ((t * t - order * order) * (order * (2.0 * order + 1.0)).recip());
    }
    terms
}

/// Turns `a` towards the part of `b` that is at right angles to it.
#[inline(always)]
fn any_angle<S: Simd>(a: Quat<S>, b: Quat<S>, cos: Lanes<S>, t: Lanes<S>) -> Quat<S> {
    let across = a.mul_add(-cos, b);
    let sin = across.dot(across).sqrt();
    let (sin_t, cos_t) = sin_cos(atan2(sin, cos) * t);
    across.mul_add(sin.simd_gt(NEGLIGIBLE).select(sin_t / sin, t), a.scale(cos_t))
}

impl Kernel for Slerp<'_> {
    type Output = Result<(), usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (for_a, for_b) = (weight_series(1.0 - self.t), weight_series(self.t));
        let reach = if (0.0..=1.0).contains(&self.t) { NEAR } else { f64::NEG_INFINITY };
        for group in 0..self.a.len().div_ceil(4 * LANES) {
            let (a, b) =
                (Quat::new(load(simd, self.a, group)), Quat::new(load(simd, self.b, group)));
            // Normalising goes into the weights, so that the three products need not wait in turn.
            let (a_scale, a_valid) = inverse_length(a.dot(a));
            let (b_scale, b_valid) = inverse_length(b.dot(b));
            check(a_valid & b_valid, group)?;
            let dot = a.dot(b) * a_scale * b_scale;
            let (cos, side) =
                (dot.abs(), dot.simd_lt(0.0).select(splat(simd, -1.0), splat(simd, 1.0)));
            let short = cos - 1.0;
            let b_scale = b_scale * side;
            let of_a = polynomial(short, &for_a) * a_scale;
            let mut blended = b.mul_add(polynomial(short, &for_b) * b_scale, a.scale(of_a)).wxyz();
            let near = short.simd_ge(-reach);
            if !near.all_true() {
                let far =
                    any_angle(a.scale(a_scale), b.scale(b_scale), cos, splat(simd, self.t)).wxyz();
                for n in 0..4 {
                    blended[n] = near.select(blended[n], far[n]);
                }
            }
            store(blended, self.out, group);
        }
        Ok(())
    }
}
