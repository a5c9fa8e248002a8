//! Noise on every joint's rotation, with positions recomputed to match.

use osteon_motion::{KeyedRng, Stream, StreamSet};
use osteon_rotation::from_axis_angle;
use osteon_rotation::nalgebra::{Quaternion, Vector3};

use super::{POSITIVE, one_parameter};
use crate::kernel::turn_each;
use crate::{Context, Draft, Error, Param, Step};

fn check_rotations(step: &str, clip: &Context<'_>) -> Result<(), Error> {
    clip.input().require_joint_rot(step)?;
    clip.check_refresh()
}

/// Turns each joint, root included, about a random axis by a normal angle, anew in each frame.
/// Positions are then recomputed by FK on the take's own bones.
///
/// At high frame rates this shakes the body far harder than it really moves; [`SmoothNoise`] does
/// not.
///
/// # Invariants
///
/// - `noisy_positions_are_fk_in_the_same_frame`: after either kind of rotation noise, positions
///   are those of FK in the frame that they were in, any root centering included, within 1e-9 at
///   unit scale.
/// - `no_noise_changes_nothing`: at a deviation of zero, every noise step returns the clip
///   exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct RotationNoise {
    pub(crate) sigma: Param,
}

impl RotationNoise {
    /// With the angle's deviation `sigma`.
    pub fn new(sigma: impl Into<Param>) -> Self {
        Self { sigma: sigma.into() }
    }

    fn check_clip(&self, clip: &Context<'_>) -> Result<(), Error> {
        check_rotations(self.name(), clip)
    }

    fn run(&self, clip: &mut Draft<'_>, sigma: f64, rng: &mut KeyedRng) -> Result<(), Error> {
        if sigma == 0.0 {
            return Ok(());
        }
        turn_each(clip.values_mut(Stream::JointRot), sigma, rng);
        clip.refresh_positions()
    }
}

impl Step for RotationNoise {
    one_parameter!("rotation_noise", sigma in 0.0..);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}

/// As [`RotationNoise`], but each joint's error wanders smoothly, so accelerations stay plausible.
///
/// The error is a cubic B-spline through normal rotation vectors, scaled so that its root mean
/// square angle is `sigma` in every frame.
#[derive(Clone, Debug, PartialEq)]
pub struct SmoothNoise {
    pub(crate) sigma: Param,
    pub(crate) seconds: f64,
}

impl SmoothNoise {
    pub(crate) const DEFAULT_SECONDS: f64 = 0.25;

    /// With a root mean square angle of `sigma`.
    pub fn new(sigma: impl Into<Param>) -> Self {
        Self { sigma: sigma.into(), seconds: Self::DEFAULT_SECONDS }
    }

    /// The time between the spline's points (default 0.25 s, and never under one frame).
    #[must_use]
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.seconds = seconds;
        self
    }

    fn check_clip(&self, clip: &Context<'_>) -> Result<(), Error> {
        Param::fixed(self.seconds).check(self.name(), "seconds", POSITIVE)?;
        clip.fps()?;
        check_rotations(self.name(), clip)
    }

    fn run(&self, clip: &mut Draft<'_>, sigma: f64, rng: &mut KeyedRng) -> Result<(), Error> {
        if sigma == 0.0 {
            return Ok(());
        }
        let spacing = (self.seconds * clip.context().fps()?).max(1.0);
        let (joints, spans) =
            (clip.width(Stream::JointRot) / 4, (clip.frame_count() as f64 / spacing) as usize + 1);
        let (rotations, points) = clip.with_spare(Stream::JointRot);
        points.clear();
        points.resize_with((spans + 3) * joints * 3, || rng.normal());
        let points = points.as_chunks::<3>().0;
        for (frame, rotations) in
            rotations.as_chunks_mut::<4>().0.chunks_exact_mut(joints).enumerate()
        {
            let at = frame as f64 / spacing;
            let weights = spline_weights(at.fract()).map(|weight| weight * sigma / 3f64.sqrt());
            for (joint, rotation) in rotations.iter_mut().enumerate() {
                let error: Vector3<f64> = (0..4)
                    .map(|n| Vector3::from(points[(at as usize + n) * joints + joint]) * weights[n])
                    .sum();
                let [w, x, y, z] = *rotation;
                let turned = from_axis_angle(error.into()).into_inner()
                    * Quaternion::new(w, x, y, z).normalize();
                *rotation = [turned.w, turned.i, turned.j, turned.k];
            }
        }
        clip.refresh_positions()
    }
}

/// The cubic B-spline's weights, scaled to unit length so that the variance does not ripple.
fn spline_weights(t: f64) -> [f64; 4] {
    let inner = |t: f64| 4.0 - 6.0 * t * t + 3.0 * t * t * t;
    let weights = [(1.0 - t).powi(3), inner(t), inner(1.0 - t), t.powi(3)];
    let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
    weights.map(|weight| weight / length)
}

impl Step for SmoothNoise {
    one_parameter!("smooth_noise", sigma in 0.0..);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}
