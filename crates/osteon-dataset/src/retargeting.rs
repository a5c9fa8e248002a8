//! Puts a take on another humanoid, if the `retarget` feature is on.

use osteon_motion::Take;
use osteon_skeleton::Skeleton;

use crate::error::Cause;

pub(crate) fn onto(take: &Take, rig: &Skeleton) -> Result<Take, Cause> {
    if take.skeleton().is_boneless() || rig.is_boneless() {
        return Err(osteon_pack::Error::NoBones.into());
    }
    #[cfg(feature = "retarget")]
    return Ok(osteon_retarget::Retarget::new().apply(take, rig)?.rooted_at_body()?);
    #[cfg(not(feature = "retarget"))]
    Err("it is on another rig, and retargeting it needs the `retarget` feature of osteon-dataset"
        .into())
}
