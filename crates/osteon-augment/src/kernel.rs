//! Turns each quaternion by a small rotation of its own.

use std::f64::consts::{PI, TAU};

use osteon_simd::groups::{load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Quat, Vec3, bit_field, half_sin_cos};

/// The most rotations that are turned in one call.
pub(crate) const BLOCK: usize = 128;

/// Makes each `q` of `rotations` into `turn · q`. The 53 random bits of an axis give its z
/// component in the top 26 and its bearing about z in the bottom 26, which makes it uniform.
pub(crate) fn turn_each(rotations: &mut [f64], axes: &[u64; BLOCK], angles: &[f64; BLOCK]) {
    osteon_simd::run(TurnEach { rotations, axes, angles });
}

struct TurnEach<'a> {
    rotations: &'a mut [f64],
    axes: &'a [u64; BLOCK],
    angles: &'a [f64; BLOCK],
}

impl Kernel for TurnEach<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const STEP: f64 = 1.0 / (1 << 26) as f64;
        let mut turns = [Quat::splat(simd, [0.0; 4]); BLOCK / LANES];
        let turns = &mut turns[..self.rotations.len().div_ceil(4 * LANES)];
        let draws = self.axes.as_chunks().0.iter().zip(self.angles.as_chunks().0);
        // The processor overlaps more groups of two short loops than of one long one.
        for (turn, (&axes, &angles)) in turns.iter_mut().zip(draws) {
            let z = bit_field(simd, axes, 27..53).mul_add(2.0 * STEP, STEP - 1.0);
            // The opposite bearing is within a half-turn, and so is quicker.
            let opposite = bit_field(simd, axes, 0..26).mul_add(TAU * STEP, PI * STEP - PI);
            let (s, c) = half_sin_cos(opposite);
            let (x, y) = (s.mul_sub(s, c * c), s * c * -2.0);
            let (sin, w) = half_sin_cos(Lanes::load_array(simd, angles));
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
    use osteon_motion::KeyedRng;
    use osteon_rotation::nalgebra::Vector3;
    use osteon_rotation::{from_axis_angle, from_wxyz};

    use super::*;

    #[test]
    fn lanes_match_the_scalar_product_at_every_length() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            let mut rng = KeyedRng::from_seed(1);
            for count in 0..14 {
                let before: Vec<f64> = (0..count * 4).map(|_| rng.normal()).collect();
                let axes = std::array::from_fn(|_| rng.next_seed());
                let angles = std::array::from_fn(|_| 3.0 * rng.normal());
                let mut after = before.clone();
                turn_each(&mut after, &axes, &angles);
                let pairs = before.as_chunks().0.iter().zip(after.as_chunks::<4>().0);
                for ((bits, angle), (before, after)) in axes.into_iter().zip(angles).zip(pairs) {
                    let [z, bearing] = [bits >> 27, bits & ((1 << 26) - 1)]
                        .map(|bits| (bits as f64 + 0.5) / f64::from(1 << 26));
                    let (z, bearing) = (2.0 * z - 1.0, TAU * bearing);
                    let axis = Vector3::new(bearing.cos(), bearing.sin(), 0.0)
                        * (1.0 - z * z).sqrt()
                        + Vector3::z() * z;
                    let expected =
                        from_axis_angle((axis * angle).into()) * from_wxyz(*before).unwrap();
                    assert!((expected.coords - from_wxyz(*after).unwrap().coords).amax() < 1e-14);
                }
            }
            Ok(())
        })
    }
}
