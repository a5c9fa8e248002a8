//! Quaternion signs over time.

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
