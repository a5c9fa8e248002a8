//! Fitting the skeleton's mirror and stance to the take's motion.

use std::sync::Arc;

use super::Take;
use crate::Error;

/// Frames that stand for a whole clip.
const SAMPLES: usize = 32;

impl Take {
    /// Runs [`Skeleton::with_fitted_mirror`](osteon_skeleton::Skeleton::with_fitted_mirror) on up
    /// to 32 evenly spaced frames, unless the skeleton is already fitted or there are no rotations.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation.
    pub fn with_fitted_mirror(self) -> Result<Self, Error> {
        if self.skeleton.has_fitted_mirror()
            || self.arrays.joint_rot().is_none()
            || self.frame_count() == 0
        {
            return Ok(self);
        }
        let sample = self.replaced(self.arrays.thinned(SAMPLES));
        let fitted = sample
            .with_frames(|frames| Arc::unwrap_or_clone(self.skeleton).with_fitted_mirror(frames))?;
        Ok(Self { skeleton: fitted.into(), ..self })
    }

    /// Runs [`Skeleton::with_fitted_stance`](osteon_skeleton::Skeleton::with_fitted_stance) on up
    /// to 32 evenly spaced frames, if there are rotations. The up axis must be right.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation.
    pub fn with_fitted_stance(self) -> Result<Self, Error> {
        if self.arrays.joint_rot().is_none() || self.skeleton.stands_upright() != Some(false) {
            return Ok(self);
        }
        let sample = self.replaced(self.arrays.thinned(SAMPLES));
        let fitted = sample
            .with_frames(|frames| Arc::unwrap_or_clone(self.skeleton).with_fitted_stance(frames))?;
        Ok(Self { skeleton: fitted.into(), ..self })
    }

    /// [`Skeleton::mirror_residual`](osteon_skeleton::Skeleton::mirror_residual) over every frame,
    /// with the mirror fitted.
    ///
    /// # Errors
    ///
    /// If there are no rotations, or numbers that are no rotation.
    pub fn mirror_residual(&self) -> Result<f64, Error> {
        let fitted = self.clone().with_fitted_mirror()?;
        fitted.with_frames(|frames| fitted.skeleton.mirror_residual(frames))
    }
}
