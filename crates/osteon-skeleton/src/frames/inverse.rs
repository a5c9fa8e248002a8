//! Between local and world rotations over a clip.

use nalgebra::{Matrix3, UnitQuaternion, Vector3};
use osteon_rotation::{Real, to_wxyz};

use super::{Frames, rotation_at};
use crate::error::check_length;
use crate::{Error, Skeleton, Space, Transform};

/// F local poses, as [`Skeleton::frames_to_local`] finds them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LocalFrames<T> {
    /// The first root's position, (F, 3).
    pub root_pos: Vec<T>,
    /// Local rotations, (F, J, 4), with w ≥ 0.
    pub rotations: Vec<T>,
    /// Local translations, (F, J, 3); zero for the first root.
    pub offsets: Vec<T>,
}

impl<T: Real> LocalFrames<T> {
    /// The poses as input for FK.
    pub fn as_frames(&self) -> Frames<'_, T> {
        Frames::new(&self.root_pos, &self.rotations).with_offsets(&self.offsets[..])
    }
}

impl Skeleton {
    fn whole_frames<T>(&self, rotations: &[T]) -> Result<usize, Error> {
        let frames = rotations.len() / (self.joint_count() * 4);
        check_length(
            "rotations",
            rotations.len(),
            frames * self.joint_count() * 4,
            "or another multiple of 4 per joint",
        )?;
        Ok(frames)
    }

    /// World rotations, (F, J, 4) with w ≥ 0, from local ones of the same shape. Scale plays no
    /// part.
    ///
    /// # Errors
    ///
    /// For a ragged slice, or a quaternion that is zero or not finite.
    pub fn world_rotations<T: Real>(&self, rotations: &[T]) -> Result<Vec<T>, Error> {
        let parents = self.parents(Space::Joint);
        let mut world = vec![UnitQuaternion::identity(); parents.len()];
        let mut out = Vec::with_capacity(rotations.len());
        for frame in 0..self.whole_frames(rotations)? {
            for (joint, parent) in parents.iter().enumerate() {
                let local = rotation_at(rotations, parents.len(), frame, joint)?;
                world[joint] = parent.map_or(local, |parent| world[parent] * local);
                out.extend(to_wxyz(&world[joint]).map(T::narrow));
            }
        }
        Ok(out)
    }

    /// The local poses that have these world `positions`, (F, J, 3), and world `rotations`,
    /// (F, J, 4).
    ///
    /// # Invariants
    ///
    /// - `frames_to_local_inverts_clip_fk`: root positions, rotations and offsets come back from
    ///   [`Self::positions`] and [`Self::world_rotations`], within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// For a slice of the wrong size, a quaternion that is zero or not finite, or
    /// [`Error::Shear`] under a rest scale of zero.
    pub fn frames_to_local<T: Real>(
        &self,
        positions: &[T],
        rotations: &[T],
    ) -> Result<LocalFrames<T>, Error> {
        let (frames, parents) = (self.whole_frames(rotations)?, self.parents(Space::Joint));
        let joints = parents.len();
        check_length("positions", positions.len(), frames * joints * 3, "3 per joint and frame")?;
        let mut out =
            LocalFrames { root_pos: Vec::new(), rotations: Vec::new(), offsets: Vec::new() };
        let origin = (UnitQuaternion::identity(), Vector3::zeros(), Matrix3::identity());
        let mut world = vec![origin; joints];
        for (frame, positions) in positions.as_chunks::<3>().0.chunks(joints).enumerate() {
            out.root_pos.extend(positions[0]);
            for (joint, node) in self.joints().enumerate() {
                let (parent_rotation, parent_position, parent_linear) =
                    parents[joint].map_or(origin, |parent| world[parent]);
                let rotation = rotation_at(rotations, joints, frame, joint)?;
                let position = Vector3::from(positions[joint].map(T::widen));
                let local = Transform {
                    translation: parent_linear.try_inverse().ok_or(Error::Shear)?
                        * (position - parent_position),
                    rotation: parent_rotation.inverse() * rotation,
                    scale: node.rest().scale,
                };
                world[joint] = (rotation, position, parent_linear * local.to_affine().linear);
                out.rotations.extend(to_wxyz(&local.rotation).map(T::narrow));
                let offset: [f64; 3] = if joint == 0 { [0.0; 3] } else { local.translation.into() };
                out.offsets.extend(offset.map(T::narrow));
            }
        }
        Ok(out)
    }
}
