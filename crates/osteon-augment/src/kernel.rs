//! Turns each quaternion by a small rotation of its own.

use osteon_simd::groups::{load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Quat, Vec3, sin_cos};

/// Makes each `q` of `rotations` into `turn · q`. A row of `turns` is the axis's z component, its
/// bearing about z, and the angle: uniform draws of the first two give a uniform axis.
pub(crate) fn turn_each(rotations: &mut [f64], turns: &[f64]) {
    osteon_simd::run(TurnEach { rotations, turns });
}

struct TurnEach<'a> {
    rotations: &'a mut [f64],
    turns: &'a [f64],
}

impl Kernel for TurnEach<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for group in 0..self.rotations.len().div_ceil(4 * LANES) {
            let [z, bearing, angle] = load(simd, self.turns, group);
            let ((y, x), (sin, w)) = (sin_cos(bearing), sin_cos(angle * 0.5));
            let radius = z.mul_add(-z, 1.0).sqrt();
            let turn = Quat { w, v: Vec3::new([x * radius, y * radius, z]) * sin };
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
                let turns: Vec<_> = (0..count)
                    .map(|_| [rng.uniform() * 2.0 - 1.0, rng.uniform() * 7.0, rng.normal()])
                    .collect();
                let mut after = before.clone();
                turn_each(&mut after, turns.as_flattened());
                for ((&[z, bearing, angle], before), after) in
                    turns.iter().zip(before.as_chunks().0).zip(after.as_chunks::<4>().0)
                {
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
