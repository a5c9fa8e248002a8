//! Slerp between rotations that are close, as neighbouring keys nearly always are.

use osteon_simd::prelude::*;
use osteon_simd::wide::{Element, dot, fill};

/// The most 1 − cos θ, for rotations 23° apart. Each term is then under a hundredth of the last.
const NEAR: f64 = 0.02;
const MAX_TERMS: usize = 7;

/// The series of [`Slerp`](osteon_simd::wide::Slerp), which here is short and needs no midpoint.
pub(super) struct NearSlerp<T: Element, S: Simd> {
    /// For the start and for the end.
    coefficients: [[T::Wide<S>; 2]; MAX_TERMS + 1],
}

impl<T: Element, S: Simd> NearSlerp<T, S> {
    /// The terms after which the series is below rounding.
    const TERMS: usize = if size_of::<T>() == size_of::<f32>() { 3 } else { MAX_TERMS };

    #[inline(always)]
    pub(super) fn new(simd: S, share: f64) -> Self {
        let shares = [fill::<T, S>(simd, 1.0 - share), fill::<T, S>(simd, share)];
        let mut coefficients = [shares; MAX_TERMS + 1];
        for term in 1..Self::TERMS + 1 {
            let i = term as f64;
            let (whole, divisor) = (fill::<T, S>(simd, i * i), 1.0 / (i * (2.0 * i + 1.0)));
            for side in 0..2 {
                let ratio = (whole - shares[side] * shares[side]) * T::nearest(divisor);
                coefficients[term][side] = coefficients[term - 1][side] * ratio;
            }
        }
        Self { coefficients }
    }

    /// Goes from unit `a` towards unit `b` the short way, unless they are far apart in one of the
    /// `lanes`. The result is on the side of `a`.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        simd: S,
        a: [T::Wide<S>; 4],
        b: [T::Wide<S>; 4],
        lanes: u8,
    ) -> Option<[T::Wide<S>; 4]> {
        let alike = dot(a, b);
        let z = fill::<T, S>(simd, 1.0) - alike.abs();
        if z.simd_gt(T::nearest(NEAR)).to_bitmask() & u64::from(lanes) != 0 {
            return None;
        }
        let [mut of_a, mut of_b] = self.coefficients[Self::TERMS];
        for term in (0..Self::TERMS).rev() {
            of_a = of_a.mul_add(z, self.coefficients[term][0]);
            of_b = of_b.mul_add(z, self.coefficients[term][1]);
        }
        let of_b = of_b.copysign(alike);
        Some([
            a[0].mul_add(of_a, b[0] * of_b),
            a[1].mul_add(of_a, b[1] * of_b),
            a[2].mul_add(of_a, b[2] * of_b),
            a[3].mul_add(of_a, b[3] * of_b),
        ])
    }
}
