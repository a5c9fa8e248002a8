//! Turns each quaternion by a rotation vector that wanders along a cubic B-spline.

use osteon_simd::groups::{load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Quat, Vec3, half_sin_cos};

/// The control points that [`wander`] needs for each joint.
pub(crate) fn point_count(frames: usize, spacing: f64) -> usize {
    (frames as f64 / spacing) as usize + 4
}

/// Makes each `q` of `rotations`, (F, J, 4), into `turn · q`. `points`, (P, J, 3), are standard
/// normal and `spacing` frames apart, and a turn's root mean square angle is `sigma`.
pub(crate) fn wander(
    rotations: &mut [f64],
    points: &[f64],
    joints: usize,
    spacing: f64,
    sigma: f64,
) {
    osteon_simd::run(Wander { rotations, points, joints, spacing, sigma });
}

/// The cubic B-spline's weights, scaled to unit length so that the variance does not ripple.
#[inline]
pub(super) fn weights(t: f64) -> [f64; 4] {
    let inner = |t: f64| 4.0 - 6.0 * t * t + 3.0 * t * t * t;
    let weights = [(1.0 - t).powi(3), inner(t), inner(1.0 - t), t.powi(3)];
    let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
    let scale = length.recip();
    weights.map(|weight| weight * scale)
}

struct Wander<'a> {
    rotations: &'a mut [f64],
    points: &'a [f64],
    joints: usize,
    spacing: f64,
    sigma: f64,
}

impl Kernel for Wander<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (groups, width) = (self.joints.div_ceil(LANES), self.joints * 3);
        // Transposed once, since many frames use each point.
        let mut points = Vec::with_capacity(self.points.len() / width * groups);
        for row in self.points.chunks_exact(width) {
            for group in 0..groups {
                points.push(Vec3::new(load(simd, row, group)));
            }
        }
        for (frame, rotations) in self.rotations.chunks_exact_mut(self.joints * 4).enumerate() {
            let at = frame as f64 / self.spacing;
            let weights = weights(at.fract()).map(|weight| weight * self.sigma / 3f64.sqrt());
            let around = &points[at as usize * groups..][..4 * groups];
            for group in 0..groups {
                let mut error = Vec3::splat(simd, [0.0; 3]);
                for (n, &weight) in weights.iter().enumerate() {
                    error = around[n * groups + group].mul_add(Lanes::splat(simd, weight), error);
                }
                let angle = (error.dot(error) + f64::MIN_POSITIVE).sqrt();
                let (sin, w) = half_sin_cos(angle);
                let (rotation, _) = Quat::new(load(simd, rotations, group)).normalize();
                store((Quat { w, v: error * (sin / angle) } * rotation).wxyz(), rotations, group);
            }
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
    fn lanes_match_the_scalar_spline_for_any_number_of_joints() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            let (mut rng, frames, spacing) = (KeyedRng::from_seed(1), 9, 2.5);
            for joints in 1..10 {
                let mut normals = |count| (0..count).map(|_| rng.normal()).collect::<Vec<_>>();
                let before = normals(frames * joints * 4);
                let points = normals(point_count(frames, spacing) * joints * 3);
                let mut after = before.clone();
                wander(&mut after, &points, joints, spacing, 3f64.sqrt());
                for index in 0..frames * joints {
                    let at = (index / joints) as f64 / spacing;
                    let point =
                        |n| points.as_chunks::<3>().0[(at as usize + n) * joints + index % joints];
                    let error: Vector3<f64> =
                        (0..4).map(|n| Vector3::from(point(n)) * weights(at.fract())[n]).sum();
                    let [before, after] =
                        [&before, &after].map(|all| from_wxyz(all.as_chunks().0[index]).unwrap());
                    assert!(
                        ((from_axis_angle(error.into()) * before).coords - after.coords).amax()
                            < 1e-14
                    );
                }
            }
            Ok(())
        })
    }
}
