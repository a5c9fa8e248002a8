//! Two clips and a weight.

use osteon_rotation::Real;

use super::BlendSpace;
use crate::{BoundClip, Error, Pose, Wrap};

/// Two clips and a parameter, from 0 for the first to 1 for the second.
///
/// Both are sampled at the same time in seconds, each wrapped by its own duration. A node that only
/// one of them moves blends with its rest transform.
#[derive(Clone, Debug)]
pub struct BlendTree<T: Real = f64>(pub(super) BlendSpace<T>);

impl<T: Real> BlendTree<T> {
    /// A tree whose parameter is 0.
    ///
    /// # Errors
    ///
    /// If the clips are bound to different skeletons.
    pub fn new(a: BoundClip<T>, b: BoundClip<T>) -> Result<Self, Error> {
        Ok(Self(BlendSpace::new([(0.0, a), (1.0, b)])?.with_phase_sync(false)))
    }

    /// Whether the clips [share a phase](BlendSpace::with_phase_sync) (default off).
    #[must_use]
    pub fn with_phase_sync(self, synced: bool) -> Self {
        Self(self.0.with_phase_sync(synced))
    }

    /// The weight of the second clip.
    pub fn parameter(&self) -> f64 {
        self.0.parameter()
    }

    /// Sets the weight of the second clip, clamped to [0, 1].
    ///
    /// # Errors
    ///
    /// If it is not finite.
    pub fn set_parameter(&mut self, parameter: f64) -> Result<(), Error> {
        self.0.set_parameter(parameter)
    }

    /// The blend at `time`. [`BlendSpace::sample_into`] does the same without allocating.
    ///
    /// # Invariants
    ///
    /// - `blend_ends_are_the_clips`: a parameter of 0 or less gives exactly the first clip, and 1
    ///   or more the second.
    /// - `blending_is_symmetric`: swapping the clips and taking 1 − w gives the same pose within
    ///   1e-9 at unit scale, unless two rotations are exactly a half-turn apart.
    /// - `rigid_clips_blend_rigidly`: if neither clip scales, each world matrix is a rotation and
    ///   a translation, within 1e-12.
    ///
    /// # Errors
    ///
    /// If `time` is not finite.
    pub fn sample(&self, time: f64, wrap: Wrap) -> Result<Pose<T>, Error> {
        self.0.sample(time, wrap)
    }
}

impl<T: Real> From<BlendTree<T>> for BlendSpace<T> {
    fn from(tree: BlendTree<T>) -> Self {
        tree.0
    }
}
