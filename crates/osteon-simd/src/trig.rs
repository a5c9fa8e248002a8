//! Sine, cosine and arctangent, each within a few units in the last place.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use fearless_simd::prelude::*;

use crate::{LANES, Lanes, splat};

/// π/2 as a sum. The first two terms have 33 bits, so their multiples below are exact.
const HALF_PI_PARTS: [f64; 3] = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];
/// The largest angle whose count of quarter-turns fits the 20 bits that are left.
const REDUCIBLE: f64 = 1e6;
/// Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// Taylor coefficients of (sin x − x)/x³ and (cos x − 1)/x² in x², enough for |x| ≤ π/4.
const SIN: [f64; 7] = alternating_inverse_factorials(3);
const COS: [f64; 8] = alternating_inverse_factorials(2);
/// Chebyshev fits of sin(x/2)/x and cos(x/2)/(1 − x²/π²) in x² for |x| ≤ π, exact at zero.
const HALF_SIN: [f64; 9] = [
    0.5,
    -0.020833333333333332,
    0.0002604166666666661,
    -1.5500992063480449e-06,
    5.382288909992774e-09,
    -1.2232474422346959e-11,
    1.9603243787285553e-14,
    -2.3327545884722915e-17,
    2.0839263936919998e-20,
];
const HALF_COS: [f64; 8] = [
    1.0,
    -0.02367881635766222,
    0.00020500096605871726,
    -9.30448359888127e-07,
    2.6070711822069634e-09,
    -4.96288315507567e-12,
    6.836735436178672e-15,
    -6.941080784420703e-18,
];
/// A Chebyshev fit of (atan x − x)/x³ in x² for |x| ≤ tan(π/8), off by at most 4e-17.
const ATAN: [f64; 11] = [
    -0.3333333333333333,
    0.19999999999995516,
    -0.14285714284665682,
    0.11111111015187018,
    -0.0909090457530649,
    0.07692183125376892,
    -0.06664510525508936,
    0.05858140904866328,
    -0.050854078345894844,
    0.03923044778479309,
    -0.019175404711104935,
];

/// −1/n!, 1/(n+2)!, … for `first` = n of 2 or 3.
const fn alternating_inverse_factorials<const N: usize>(first: u64) -> [f64; N] {
    let mut terms = [0.0; N];
    let (mut n, mut factorial, mut i) = (first, first * (first - 1), 0);
    while i < N {
        terms[i] = if i % 2 == 0 { -1.0 } else { 1.0 } / factorial as f64;
        factorial *= (n + 1) * (n + 2);
        n += 2;
        i += 1;
    }
    terms
}

/// The polynomial with these coefficients, lowest first. Horner's rule in x², on pairs of terms,
/// halves the chain of dependent operations.
#[inline(always)]
pub fn polynomial<S: Simd, const N: usize>(x: Lanes<S>, coefficients: &[f64; N]) -> Lanes<S> {
    let squared = x * x;
    let mut sum = splat(x.simd, coefficients[N - 1]);
    if N.is_multiple_of(2) {
        sum = sum.mul_add(x, coefficients[N - 2]);
    }
    for pair in (0..(N - 1) / 2).rev() {
        sum = sum.mul_add(squared, x.mul_add(coefficients[2 * pair + 1], coefficients[2 * pair]));
    }
    sum
}

/// Sine and cosine of any angle.
#[inline(always)]
pub fn sin_cos<S: Simd>(angle: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let shifted = angle.mul_add(FRAC_2_PI, ROUNDER);
    let quarters = shifted - ROUNDER;
    let mut rest = angle;
    for part in HALF_PI_PARTS {
        rest = quarters.mul_add(-part, rest);
    }
    let squared = rest * rest;
    let sin = (rest * squared).mul_add(polynomial(squared, &SIN), rest);
    let cos = squared.mul_add(polynomial(squared, &COS), 1.0);

    let quadrant = shifted.to_bits();
    let odd = (quadrant & 1).simd_eq(1);
    let result = (
        Lanes::from_bits(odd.select(cos, sin).to_bits() ^ ((quadrant & 2) << 62)),
        Lanes::from_bits(odd.select(sin, cos).to_bits() ^ (((quadrant + 1) & 2) << 62)),
    );
    unless_huge(angle, result)
}

/// Sine and cosine of half of any angle, as quaternions need. It is quicker than [`sin_cos`], with
/// no quadrants to tell apart, but near a zero of the cosine its error is 2e-16 and not relative.
#[inline(always)]
pub fn half_sin_cos<S: Simd>(angle: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    // Nearly all joint angles are within a half-turn, where reducing them would change no bit.
    if angle.abs().simd_lt(PI - 1e-9).all_true() {
        return half_sin_cos_reduced(angle);
    }
    let shifted = angle.mul_add(FRAC_2_PI / 4.0, ROUNDER);
    let turns = shifted - ROUNDER;
    let mut rest = angle;
    for part in HALF_PI_PARTS {
        rest = turns.mul_add(-4.0 * part, rest);
    }
    let (sin, cos) = half_sin_cos_reduced(rest);
    let sign = shifted.to_bits() << 63;
    let result = (Lanes::from_bits(sin.to_bits() ^ sign), Lanes::from_bits(cos.to_bits() ^ sign));
    unless_huge(angle * 0.5, result)
}

/// [`half_sin_cos`] of an angle from −π to π.
#[inline(always)]
fn half_sin_cos_reduced<S: Simd>(angle: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let squared = angle * angle;
    (
        angle * polynomial(squared, &HALF_SIN),
        squared.mul_add(-1.0 / (PI * PI), 1.0) * polynomial(squared, &HALF_COS),
    )
}

/// `result`, or the standard library's sine and cosine where `angle` is too large to reduce.
#[inline(always)]
fn unless_huge<S: Simd>(angle: Lanes<S>, mut result: (Lanes<S>, Lanes<S>)) -> (Lanes<S>, Lanes<S>) {
    let huge = angle.abs().simd_gt(REDUCIBLE);
    if huge.any_true() {
        let [sin, cos] = scalar_sin_cos(angle.to_array());
        result.0 = huge.select(Lanes::load_array(angle.simd, sin), result.0);
        result.1 = huge.select(Lanes::load_array(angle.simd, cos), result.1);
    }
    result
}

#[cold]
#[inline(never)]
fn scalar_sin_cos(angles: [f64; LANES]) -> [[f64; LANES]; 2] {
    [angles.map(f64::sin), angles.map(f64::cos)]
}

/// The angle of the finite point `(x, y)`, in [−π, π]; zero at the origin.
#[inline(always)]
pub fn atan2<S: Simd>(y: Lanes<S>, x: Lanes<S>) -> Lanes<S> {
    let simd = x.simd;
    let steep = y.abs().simd_gt(x.abs());
    let (short, long) = (steep.select(x, y).abs(), steep.select(y, x).abs());
    // atan(s/l) = π/4 + atan((s − l)/(s + l)) brings the upper half of the octant into range.
    let upper = short.simd_gt(long * (SQRT_2 - 1.0));
    let divisor = upper.select(short + long, long);
    let ratio =
        upper.select(short - long, short) / divisor.simd_eq(0.0).select(splat(simd, 1.0), divisor);
    let squared = ratio * ratio;
    let angle = (ratio * squared).mul_add(polynomial(squared, &ATAN), ratio);
    let angle = upper.select(angle + FRAC_PI_4, angle);
    let angle = steep.select(splat(simd, FRAC_PI_2) - angle, angle);
    x.simd_lt(0.0).select(splat(simd, PI) - angle, angle).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kernel, on_each_level, run};

    struct Trig([f64; LANES], [f64; LANES]);

    impl Kernel for Trig {
        type Output = [[f64; LANES]; 3];

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let (y, x) = (Lanes::load_array(simd, self.0), Lanes::load_array(simd, self.1));
            let (sin, cos) = sin_cos(y);
            [sin.to_array(), cos.to_array(), atan2(y, x).to_array()]
        }
    }

    struct Halves([f64; LANES]);

    impl Kernel for Halves {
        type Output = [[f64; LANES]; 2];

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let (sin, cos) = half_sin_cos(Lanes::load_array(simd, self.0));
            [sin.to_array(), cos.to_array()]
        }
    }

    #[test]
    fn halves_match_std_whatever_their_neighbours() -> Result<(), ()> {
        on_each_level(|| {
            assert_eq!(run(Halves([0.0; LANES])), [[0.0; LANES], [1.0; LANES]]);
            for step in -20_000..20_000 {
                let t = f64::from(step);
                let angles = [t * 2e-4, t * FRAC_PI_4, t * 1e-19, t * 177.7];
                let [sin, cos] = run(Halves(angles));
                for (lane, angle) in angles.into_iter().enumerate() {
                    let expected = (angle / 2.0).sin_cos();
                    let error = (sin[lane] - expected.0).abs().max((cos[lane] - expected.1).abs());
                    assert!(error <= 2.0 * f64::EPSILON, "{angle}: off by {error}");
                    assert_eq!(
                        run(Halves([angle; LANES])),
                        [[sin[lane]; LANES], [cos[lane]; LANES]]
                    );
                }
            }
            Ok(())
        })
    }

    #[test]
    fn lanes_match_std_at_every_scale() -> Result<(), String> {
        on_each_level(|| {
            for step in -20_000..20_000 {
                let t = f64::from(step);
                let ys = [t * 1e-3, t * FRAC_PI_4, t * 1e-19, t * 77.7];
                let xs = [(t * 0.37).sin() * 9.0, -t, 1.0, 0.0];
                let found = run(Trig(ys, xs));
                for (lane, (y, x)) in ys.into_iter().zip(xs).enumerate() {
                    let expected = [y.sin(), y.cos(), y.atan2(x + 0.0)];
                    for (found, expected) in found.iter().zip(expected) {
                        if (found[lane] - expected).abs() > 3.0 * f64::EPSILON * expected.abs() {
                            return Err(format!("({y}, {x}): {} is not {expected}", found[lane]));
                        }
                        assert!(found[lane].is_finite());
                    }
                }
            }
            Ok(())
        })
    }
}
