//! A whole clip carried across.

use osteon_motion::{Array, MotionArrays, Take, checked_len};
use osteon_rotation::{Representation, from_wxyz, make_continuous, to_wxyz};
use osteon_skeleton::Transform;

use crate::feet::Feet;
use crate::{Error, Retargeter};

impl Retargeter {
    /// The take on the target, with the same frames and rate, as `f64` quaternions. A node that the
    /// target's hips hang from stays on the ground; for a tensor, [root](Take::rooted_at_body) the
    /// result at the body.
    ///
    /// # Invariants
    ///
    /// - `planted_feet_stay_planted`: while a foot of the source is on the floor, the target's
    ///   travels under 1% of a leg further than it does, and stays within 1% of a leg of the
    ///   target's floor.
    /// - `retargeting_keeps_bones_and_ignores_other_frames`: the target's bones keep their lengths
    ///   and, without foot IK, a slice of the take gives that slice of the result, within 1e-9 of
    ///   body size.
    ///
    /// # Errors
    ///
    /// If the take is on another tree than the source or has no rotations, the target has several
    /// roots, or the result would be too large; and those of [`Self::pose_into`].
    pub fn take(&self, take: &Take) -> Result<Take, Error> {
        if let Some(difference) = take.skeleton().hierarchy_difference(self.source()) {
            return Err(Error::OtherSource { difference });
        }
        let (rig, frames) = (self.target(), take.frame_count());
        let count = rig.node_count();
        checked_len(&[frames, count, 10])?;
        let (mut own, mut poses) = (self.clone(), vec![Transform::identity(); frames * count]);
        let mut feet = Feet::new(self, take.fps())?;

        let arrays = take.arrays();
        let (root, offsets) =
            (arrays.root_pos().values::<f64>(), arrays.joint_offset().map(Array::values::<f64>));
        let (turns, joints) = (
            arrays.require_joint_rot("retargeting")?.quaternions()?,
            take.skeleton().joint_nodes(),
        );
        let mut source = take.skeleton().rest_pose();
        for (frame, pose) in poses.chunks_mut(count).enumerate() {
            for (cell, node) in (frame * joints.len()..).zip(joints) {
                let local = &mut source[node.index()];
                local.rotation =
                    from_wxyz(turns.as_chunks().0[cell]).map_err(|_| Error::NotFinite)?;
                offsets.iter().for_each(|offsets| {
                    local.translation = offsets.as_chunks::<3>().0[cell].into()
                });
            }
            source[0].translation = root.as_chunks::<3>().0[frame].into();
            own.pose_into(&source, pose)?;
            feet.iter_mut().for_each(|feet| feet.watch(&mut own, pose));
        }
        feet.map_or(Ok(()), |feet| feet.plant(&mut own, &mut poses))?;

        let (joints, rest) = (rig.joint_nodes(), rig.rest_pose::<f64>());
        let locals = || {
            poses
                .chunks(count)
                .flat_map(|pose| joints.iter().map(|node| (node.index(), &pose[node.index()])))
        };
        let mut turns: Vec<_> = locals().flat_map(|(_, local)| to_wxyz(&local.rotation)).collect();
        make_continuous(&mut turns, joints.len()).map_err(osteon_motion::Error::from)?;
        let root: Vec<[f64; 3]> =
            poses.chunks(count).map(|pose| pose[0].translation.into()).collect();
        let mut arrays = MotionArrays::builder()
            .root_pos(root)
            .joint_rot(Array::new(turns, [frames, joints.len(), 4])?, Representation::Quaternion);
        if locals().any(|(node, local)| node > 0 && local.translation != rest[node].translation) {
            let offsets =
                locals().flat_map(
                    |(node, local)| if node == 0 { [0.0; 3] } else { local.translation.into() },
                );
            arrays = arrays
                .joint_offset(Array::new(offsets.collect::<Vec<_>>(), [frames, joints.len(), 3])?);
        }
        Ok(Take::new(rig.clone(), arrays.build()?, take.fps())?.with_fitted_mirror()?)
    }
}
