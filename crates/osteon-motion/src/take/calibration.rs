//! Finds a calibration pose that an exporter put before the motion.

use osteon_rotation::geodesic_distances;

use super::Take;
use crate::Error;

/// The frames looked at.
const OPENING: usize = 12;

impl Take {
    /// Whether frame 0 is a pose of its own, such as the T-pose that CMU's files start with: the
    /// joints turn over 3° on average to reach frame 1, and over five times as far as in any of
    /// the next ten steps.
    ///
    /// # Errors
    ///
    /// If there are no rotations, or numbers that are no rotation.
    pub fn starts_with_calibration_pose(&self) -> Result<bool, Error> {
        let opening = self.arrays.slice(..self.frame_count().min(OPENING))?;
        let (joints, rotations) = (
            self.skeleton.joint_count(),
            opening.require_joint_rot("finding a calibration pose")?.quaternions()?,
        );
        if opening.frame_count() < 3 {
            return Ok(false);
        }
        let turns = geodesic_distances(
            &rotations[..rotations.len() - joints * 4],
            &rotations[joints * 4..],
        )?;
        let steps: Vec<_> =
            turns.chunks(joints).map(|step| step.iter().sum::<f64>() / joints as f64).collect();
        Ok(steps[0] > 3f64.to_radians() && steps[1..].iter().all(|step| steps[0] > 5.0 * step))
    }
}
