//! Scale channels. A take has no scale that varies, so they go into the bones' offsets.

use osteon_motion::Take;
use osteon_rotation::nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};
use osteon_skeleton::{Space, Transform};

use crate::{Channel, Document, Error, Node};

/// For each joint, the axis and column of each scale channel that does anything.
pub(super) struct Scales(Vec<Vec<(usize, usize)>>);

impl Scales {
    /// `None` if there is no such channel. One that is 0 throughout was never filled in.
    pub(super) fn of(document: &Document, joints: &[&Node]) -> Option<Self> {
        let is_always =
            |column: usize, value| document.frames().all(|frame| frame[column] == value);
        let used = |(channel, column): (&Channel, usize)| match channel {
            Channel::Scale(axis) if !is_always(column, 1.0) && !is_always(column, 0.0) => {
                Some((axis.index(), column))
            }
            _ => None,
        };
        let columns =
            |joint: &&Node| joint.channels.iter().zip(joint.columns()).filter_map(used).collect();
        let columns: Vec<Vec<_>> = joints.iter().map(columns).collect();
        columns.iter().any(|own| !own.is_empty()).then_some(Self(columns))
    }

    /// Stretches each frame's `offsets`, and the end sites in `rest` as the first frame does.
    pub(super) fn apply(
        &self,
        document: &Document,
        take: &Take,
        offsets: &mut [[f64; 3]],
        rest: &mut [Transform],
    ) -> Result<(), Error> {
        let (skeleton, count) = (take.skeleton(), self.0.len());
        let parents = skeleton.parents(Space::Joint);
        let rotations = take.arrays().require_joint_rot("scaling")?.quaternions()?;
        let frames = rotations.as_chunks().0.chunks(count).zip(offsets.chunks_mut(count));
        // What the scales so far do to a vector in each joint's frame.
        let mut stretches = vec![Matrix3::identity(); count];
        for (index, (frame, (rotations, offsets))) in document.frames().zip(frames).enumerate() {
            for (joint, &[w, x, y, z]) in rotations.iter().enumerate() {
                let above = parents[joint].map_or(Matrix3::identity(), |parent| stretches[parent]);
                let turn = UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z));
                let (turn, mut scale) = (turn.to_rotation_matrix(), Vector3::repeat(1.0));
                self.0[joint].iter().for_each(|&(axis, column)| scale[axis] = frame[column]);
                offsets[joint] = (above * Vector3::from(offsets[joint])).into();
                stretches[joint] = turn.inverse() * above * turn * Matrix3::from_diagonal(&scale);
            }
            let tips = skeleton.nodes().iter().zip(&mut *rest);
            for (node, rest) in tips.take_while(|_| index == 0).filter(|(it, _)| it.is_end_site()) {
                let joint = node.parent().and_then(|parent| skeleton.node_joints()[parent.index()]);
                rest.translation = stretches[joint.map_or(0, |it| it.index())] * rest.translation;
            }
        }
        Ok(())
    }
}
