//! What a solve achieved.

use osteon_rotation::Real;
use osteon_skeleton::Transform;

/// What a solve achieved, measured on the points or the pose that it returned.
///
/// # Invariants
///
/// - `reached_means_within_tolerance`: for every solver, `reached` holds exactly when `residual`
///   is below the tolerance, and `residual` is what forward kinematics of the answer gives, within
///   1e-9 at unit scale.
/// - `finite_input_gives_finite_repeatable_answers`: every solver gives finite numbers, the same
///   each time, for collinear, coincident, tiny and huge input too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report {
    /// Whether the residual is below the tolerance.
    pub reached: bool,
    /// The distance left from the tip to the target; for [`Aim`](crate::Aim), the angle. A weight
    /// below 1 leaves some on purpose.
    pub residual: f64,
    /// The iterations used: 0 if nothing was to be done, and 1 for a closed form.
    pub iterations: u32,
}

impl Report {
    #[inline]
    pub(crate) fn new(residual: f64, tolerance: f64, iterations: u32) -> Self {
        Self { reached: residual < tolerance, residual, iterations }
    }
}

/// What [`Fabrik::solve`](crate::Fabrik::solve) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolvedPoints<P> {
    /// The chain, from its base to its tip.
    pub points: Vec<P>,
    /// How near it came.
    pub report: Report,
}

/// What the solvers of bones return.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolvedPose<T: Real = f64> {
    /// One local transform per node.
    pub pose: Vec<Transform<T>>,
    /// How near it came.
    pub report: Report,
}

impl<T: Real> SolvedPose<T> {
    /// Runs an in-place solver on a copy of `pose`.
    pub(crate) fn from_copy(
        pose: &[Transform<T>],
        solve: impl FnOnce(&mut [Transform<T>]) -> Result<Report, crate::Error>,
    ) -> Result<Self, crate::Error> {
        let mut pose = pose.to_vec();
        let report = solve(&mut pose)?;
        Ok(Self { pose, report })
    }
}
