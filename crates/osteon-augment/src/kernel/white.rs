//! Turns each quaternion by a random rotation of its own.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI, TAU};

use osteon_motion::KeyedRng;
use osteon_simd::groups::{load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Quat, Vec3, bit_field, half_sin_cos, polynomial};

/// The rotations that are turned in one pass.
const BLOCK: usize = 128;
/// The gap between the fractions that 26 random bits spell.
const STEP: f64 = 1.0 / (1 << 26) as f64;

/// The random words of two groups of lanes, with 53 bits in each.
#[derive(Clone, Copy, Default)]
struct Draws {
    /// The top 26 bits give an axis its z component and the bottom 26 its bearing about z, which
    /// makes it uniform.
    axes: [[u64; LANES]; 2],
    /// Each gives an angle to both groups, by Box and Muller's transform: a radius from the top 27
    /// bits, which reaches 6.2 deviations, and a direction from the rest. The direction is within
    /// one quadrant, since a uniform axis already turns either way.
    angles: [u64; LANES],
}

/// Makes each `q` of `rotations` into `turn · q`, where `turn` is about a uniform axis by a normal
/// angle of deviation `sigma`.
pub(crate) fn turn_each(rotations: &mut [f64], sigma: f64, rng: &mut KeyedRng) {
    let mut draws = [Draws::default(); BLOCK / (2 * LANES)];
    for rotations in rotations.chunks_mut(4 * BLOCK) {
        let draws = &mut draws[..rotations.len().div_ceil(4 * 2 * LANES)];
        for Draws { axes, angles } in draws.iter_mut() {
            axes.as_flattened_mut().fill_with(|| rng.next_seed());
            angles.fill_with(|| rng.next_seed());
        }
        osteon_simd::run(TurnEach { rotations, draws, sigma });
    }
}

/// The logarithm of a positive, normal number.
#[inline(always)]
fn ln<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    const ODD_RECIPROCALS: [f64; 10] = {
        let (mut terms, mut n) = ([0.0; 10], 0);
        while n < terms.len() {
            terms[n] = 2.0 / (2 * n + 1) as f64;
            n += 1;
        }
        terms
    };
    // The value is 2^exponent times a mantissa from √½ to √2, whose logarithm is 2 atanh(ratio).
    let shifted = value.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = bit_field(value.simd, shifted.to_array(), 52..63) - 1023.0;
    let mantissa = Lanes::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent.mul_add(LN_2, ratio * polynomial(ratio * ratio, &ODD_RECIPROCALS))
}

struct TurnEach<'a> {
    rotations: &'a mut [f64],
    draws: &'a [Draws],
    sigma: f64,
}

impl Kernel for TurnEach<'_> {
    type Output = ();

    // The processor overlaps more groups of several short loops than of one long one.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut turns = [Quat::splat(simd, [0.0; 4]); BLOCK / LANES];
        let pairs = turns.as_chunks_mut::<2>().0;
        // Until the next loop, `w` holds the angle.
        for ([first, second], draws) in pairs.iter_mut().zip(self.draws) {
            let share = bit_field(simd, draws.angles, 26..53).mul_add(STEP / 2.0, STEP / 4.0);
            let radius = (ln(share) * -2.0).sqrt() * self.sigma;
            let twice = bit_field(simd, draws.angles, 0..26).mul_add(PI * STEP, PI * STEP / 2.0);
            let (sin, cos) = half_sin_cos(twice);
            (first.w, second.w) = (radius * cos, radius * sin);
        }
        let turns = &mut turns[..self.rotations.len().div_ceil(4 * LANES)];
        for (group, turn) in turns.iter_mut().enumerate() {
            let axes = self.draws[group / 2].axes[group % 2];
            let z = bit_field(simd, axes, 27..53).mul_add(2.0 * STEP, STEP - 1.0);
            // The opposite bearing is within a half-turn, and so is quicker.
            let opposite = bit_field(simd, axes, 0..26).mul_add(TAU * STEP, PI * STEP - PI);
            let (s, c) = half_sin_cos(opposite);
            let (x, y) = (s.mul_sub(s, c * c), s * c * -2.0);
            let (sin, w) = half_sin_cos(turn.w);
            let across = z.mul_add(-z, 1.0).sqrt() * sin;
            *turn = Quat { w, v: Vec3::new([x * across, y * across, z * sin]) };
        }
        for (group, &turn) in turns.iter().enumerate() {
            let (rotation, _) = Quat::new(load(simd, self.rotations, group)).normalize();
            store((turn * rotation).wxyz(), self.rotations, group);
        }
    }
}

#[cfg(test)]
mod tests {
    use osteon_rotation::nalgebra::{UnitQuaternion, Vector3};
    use osteon_rotation::{from_axis_angle, from_wxyz};

    use super::*;

    fn fraction(bits: u64, count: u32) -> f64 {
        ((bits % (1 << count)) as f64 + 0.5) / f64::from(1 << count)
    }

    /// The next eight turns, one at a time.
    fn plain_turns(sigma: f64, rng: &mut KeyedRng) -> [UnitQuaternion<f64>; 8] {
        let words: [u64; 12] = std::array::from_fn(|_| rng.next_seed());
        std::array::from_fn(|n| {
            let z = 2.0 * fraction(words[n] >> 27, 26) - 1.0;
            let (y, x) = (TAU * fraction(words[n], 26)).sin_cos();
            let axis = Vector3::new(x, y, 0.0) * (1.0 - z * z).sqrt() + Vector3::z() * z;
            let radius = (-2.0 * fraction(words[8 + n % 4] >> 26, 27).ln()).sqrt();
            let (sin, cos) = (PI / 2.0 * fraction(words[8 + n % 4], 26)).sin_cos();
            from_axis_angle((axis * sigma * radius * if n < 4 { cos } else { sin }).into())
        })
    }

    #[test]
    fn lanes_match_the_scalar_product_at_every_length() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            let mut rng = KeyedRng::from_seed(1);
            for count in (0..18).chain([BLOCK, 9 * BLOCK + 5]) {
                let before: Vec<f64> = (0..count * 4).map(|_| rng.normal()).collect();
                let mut after = before.clone();
                turn_each(&mut after, 3.0, &mut rng.clone());
                let turns = std::iter::repeat_with(|| plain_turns(3.0, &mut rng)).flatten();
                let pairs = before.as_chunks().0.iter().zip(after.as_chunks::<4>().0);
                for ((before, after), turn) in pairs.zip(turns) {
                    let expected = turn * from_wxyz(*before).unwrap();
                    assert!((expected.coords - from_wxyz(*after).unwrap().coords).amax() < 1e-14);
                }
            }
            Ok(())
        })
    }
}
