//! Forward kinematics of a whole clip.

mod inverse;
mod kernel;
mod plan;

pub use inverse::LocalFrames;
use osteon_rotation::{Defect, Real, from_wxyz};
pub(crate) use plan::Plans;

use crate::error::check_length;
use crate::{Error, Skeleton, Space};

/// F poses as flat, row-major slices: the input of [`Skeleton::positions_into`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frames<'a, T> {
    pub(crate) root_pos: &'a [T],
    pub(crate) rotations: &'a [T],
    pub(crate) offsets: Option<&'a [T]>,
}

impl<'a, T: Real> Frames<'a, T> {
    /// `root_pos` is (F, 3) and replaces the first root's rest translation. `rotations` is
    /// (F, J, 4), `[w, x, y, z]` of any length, and replaces each joint's rest rotation.
    pub fn new(root_pos: &'a [T], rotations: &'a [T]) -> Self {
        Self { root_pos, rotations, offsets: None }
    }

    /// Local translations, (F, J, 3), that replace the rest translations (default none). Those
    /// of the first root are not read.
    #[must_use]
    pub fn with_offsets(mut self, offsets: impl Into<Option<&'a [T]>>) -> Self {
        self.offsets = offsets.into();
        self
    }

    pub(crate) fn count(&self) -> usize {
        self.root_pos.len() / 3
    }

    fn check(&self, joints: usize) -> Result<(), Error> {
        let rows = self.count().saturating_mul(joints);
        check_length("root_pos", self.root_pos.len(), self.count() * 3, "3 per frame")?;
        check_length(
            "rotations",
            self.rotations.len(),
            rows.saturating_mul(4),
            "4 per joint and frame",
        )?;
        self.offsets.map_or(Ok(()), |offsets| {
            check_length("offsets", offsets.len(), rows * 3, "3 per joint and frame")
        })
    }
}

/// The quaternion at `frame` and `joint`.
pub(crate) fn rotation_at<T: Real>(
    rotations: &[T],
    joints: usize,
    frame: usize,
    joint: usize,
) -> Result<nalgebra::UnitQuaternion<f64>, Error> {
    from_wxyz(rotations.as_chunks::<4>().0[frame * joints + joint].map(T::widen))
        .map_err(|defect| Error::Rotation { frame, joint, defect })
}

impl Skeleton {
    /// Writes world positions, (F, J, 3) or (F, N, 3), several frames at a time.
    ///
    /// It does not allocate, unless a rest scale is uneven or a frame has over 256 positions.
    /// The rotation of a leaf moves nothing and is not read. `f32` is computed in `f32`, which is
    /// about twice as fast.
    ///
    /// ```
    /// use osteon_skeleton::{Frames, Skeleton, Space};
    ///
    /// let arm = Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]])?;
    /// let half_turn_about_z = [0.0, 0.0, 0.0, 1.0, /* the hand */ 1.0, 0.0, 0.0, 0.0];
    /// let mut out = [0.0; 6];
    /// arm.positions_into(Frames::new(&[5.0, 0.0, 0.0], &half_turn_about_z), Space::Joint, &mut out)?;
    /// assert_eq!(out, [5.0, 0.0, 0.0, 5.0, -1.0, 0.0]);
    /// # Ok::<(), osteon_skeleton::Error>(())
    /// ```
    ///
    /// # Invariants
    ///
    /// - `fk_keeps_bone_lengths`: rotations preserve each parent-child distance, within 1e-9 at
    ///   unit scale.
    /// - `joint_positions_are_node_positions_without_end_sites`: exactly.
    /// - `clip_fk_matches_pose_fk`: on every instruction set, for any number of frames, with
    ///   offsets, scales and several roots, each frame is within 1e-9 of [`Self::forward`] at
    ///   unit scale, and within 1e-4 in `f32`.
    /// - `single_precision_fk_stays_near_double`: for a node under n ancestors, `f32` is within
    ///   n · (1e-6 · r + 1e-7 · d) of `f64` on the same numbers, where r is the length of the bones
    ///   down to it and d is r plus the root's distance from the origin. A frame gives the same bits
    ///   wherever it stands in the clip.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] for a slice of the wrong size, or [`Error::Rotation`] for a quaternion
    /// that is zero or not finite, after which `out` is partly written.
    pub fn positions_into<T: Real>(
        &self,
        frames: Frames<'_, T>,
        space: Space,
        out: &mut [T],
    ) -> Result<(), Error> {
        let joints = self.joint_count();
        frames.check(joints)?;
        check_length(
            "out",
            out.len(),
            frames.count() * self.count(space) * 3,
            "3 per position and frame",
        )?;
        let Some(plan) = self.plans.get(space) else {
            return self.positions_by_pose(frames, space, out);
        };
        kernel::positions(plan, joints, frames, out).map_err(|(frame, joint)| {
            let at_the_threshold = Error::Rotation { frame, joint, defect: Defect::ZeroQuaternion };
            rotation_at(frames.rotations, joints, frame, joint).err().unwrap_or(at_the_threshold)
        })
    }

    /// Allocating form of [`Self::positions_into`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::positions_into`].
    pub fn positions<T: Real>(&self, frames: Frames<'_, T>, space: Space) -> Result<Vec<T>, Error> {
        frames.check(self.joint_count())?;
        let mut out = vec![T::default(); frames.count() * self.count(space) * 3];
        self.positions_into(frames, space, &mut out)?;
        Ok(out)
    }

    /// The general path: uneven scales shear, which takes matrices.
    fn positions_by_pose<T: Real>(
        &self,
        frames: Frames<'_, T>,
        space: Space,
        out: &mut [T],
    ) -> Result<(), Error> {
        let joints = self.joint_count();
        let vector = |values: &[T], row: usize| values.as_chunks::<3>().0[row].map(T::widen).into();
        let mut pose = self.rest_pose();
        let mut world = self.forward(&pose)?;
        for (frame, out) in out.as_chunks_mut::<3>().0.chunks_mut(self.count(space)).enumerate() {
            for (joint, node) in self.joint_nodes().iter().enumerate() {
                let local = &mut pose[node.index()];
                local.rotation = rotation_at(frames.rotations, joints, frame, joint)?;
                if let Some(offsets) = frames.offsets {
                    local.translation = vector(offsets, frame * joints + joint);
                }
            }
            pose[0].translation = vector(frames.root_pos, frame);
            self.forward_into(&pose, &mut world)?;
            let wanted = self
                .nodes()
                .iter()
                .zip(&world)
                .filter(|(node, _)| space == Space::Node || !node.is_end_site());
            for (out, (_, at)) in out.iter_mut().zip(wanted) {
                *out = at.position().map(T::narrow);
            }
        }
        Ok(())
    }
}
