//! Noise on every joint's rotation, with positions recomputed to match.

use osteon_motion::{KeyedRng, Stream, StreamSet};

use super::{POSITIVE, one_parameter};
use crate::kernel::{narrow, spline, white};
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
        match clip.narrow_rotations().filter(|_| sigma <= narrow::MOST_SIGMA) {
            Some(work) => narrow::turn_each(work.buffer(Stream::JointRot), sigma, rng),
            None => white::turn_each(clip.values_mut(Stream::JointRot), sigma, rng),
        }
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
        let (joints, frames) = (clip.width(Stream::JointRot) / 4, clip.frame_count());
        if let Some(work) = clip.narrow_rotations().filter(|_| sigma <= narrow::MOST_SIGMA) {
            work.replace(Stream::JointRot, frames * joints * 4, |rotations, out| {
                osteon_simd::run(narrow::Wander { rotations, out, joints, spacing, sigma, rng });
            });
        } else {
            let (rotations, points) = clip.with_spare(Stream::JointRot);
            points.clear();
            points.resize_with(spline::point_count(frames, spacing) * joints * 3, || rng.normal());
            spline::wander(rotations, points, joints, spacing, sigma);
        }
        clip.refresh_positions()
    }
}

impl Step for SmoothNoise {
    one_parameter!("smooth_noise", sigma in 0.0..);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}
