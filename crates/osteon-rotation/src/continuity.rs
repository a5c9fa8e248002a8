//! Removes jumps over time that are only in how rotations are written.

use std::f64::consts::{PI, TAU};

use crate::error::check_multiple;
use crate::{Error, Real};

/// Negates quaternions so that each is on the same side as its joint's in the frame before.
/// `quaternions` is (frames, `joints`, 4); the first frame stays.
///
/// `q` and `-q` are one rotation, but a network or a filter sees a jump between them.
///
/// # Invariants
///
/// - `continuity_changes_only_signs`: each quaternion stays or is negated, and afterwards no two
///   consecutive ones of a joint have a negative dot product.
///
/// # Errors
///
/// [`Error::Ragged`] unless the slice holds whole frames.
pub fn make_continuous<T: Real>(quaternions: &mut [T], joints: usize) -> Result<(), Error> {
    check_multiple("quaternions", quaternions.len(), joints.saturating_mul(4))?;
    let quaternions = quaternions.as_chunks_mut::<4>().0;
    for index in joints..quaternions.len() {
        let (before, now) = (quaternions[index - joints], quaternions[index]);
        if (0..4).map(|n| before[n].widen() * now[n].widen()).sum::<f64>() < 0.0 {
            quaternions[index] = now.map(|value| -value);
        }
    }
    Ok(())
}

/// Rewrites Euler angles, of any order, as the equivalent ones nearest their joint's in the frame
/// before. `angles` is (frames, `joints`, 3); the first frame stays.
///
/// Animation tools interpolate the angles themselves, so a wrap from π to −π spins the joint.
///
/// # Invariants
///
/// - `unwrapping_keeps_rotations_and_restores_smooth_curves`: each rotation stays within 1e-9, and
///   angles that moved smoothly come back from their wrapped form.
///
/// # Errors
///
/// [`Error::Ragged`] unless the slice holds whole frames.
pub fn unwrap_euler<T: Real>(angles: &mut [T], joints: usize) -> Result<(), Error> {
    check_multiple("angles", angles.len(), joints.saturating_mul(3))?;
    let angles = angles.as_chunks_mut::<3>().0;
    for index in joints..angles.len() {
        let (before, [a, b, c]) =
            (angles[index - joints].map(T::widen), angles[index].map(T::widen));
        let nearest = |angles: [f64; 3]| {
            [0, 1, 2].map(|n| angles[n] - TAU * ((angles[n] - before[n]) / TAU).round())
        };
        let distance =
            |angles: [f64; 3]| (0..3).map(|n| (angles[n] - before[n]).abs()).sum::<f64>();
        let (same, flipped) = (nearest([a, b, c]), nearest([a + PI, PI - b, c + PI]));
        let chosen = if distance(flipped) < distance(same) { flipped } else { same };
        if distance(chosen).is_finite() {
            angles[index] = chosen.map(T::narrow);
        }
    }
    Ok(())
}
