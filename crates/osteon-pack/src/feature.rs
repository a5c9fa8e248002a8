//! What can be packed.

use osteon_motion::Stream;

/// A stream of a clip, or something derived from one as it is packed.
///
/// Velocities and accelerations are backward differences per frame, not per second, and are zero
/// where there is no earlier frame. A bone is a vertex minus its parent, and zero for a root.
///
/// # Invariants
///
/// - `velocities_sum_to_positions`: frame 0 plus the running sum of velocities gives the
///   positions, as frame 1 plus that of accelerations gives the velocities, within 1e-12 at unit
///   scale.
/// - `bones_sum_to_positions`: a vertex is its parent plus its bone, and likewise for their
///   velocities, within 1e-12 at unit scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `root_pos`. In a graph layout it is a vertex of its own.
    RootPos,
    /// `joint_rot`, in the clip's representation.
    JointRot,
    /// `joint_offset`.
    JointOffset,
    /// `joint_pos`.
    JointPos,
    /// `joint_vel`.
    JointVel,
    /// `joint_acc`.
    JointAcc,
    /// `joint_bone`, or just `bone`.
    JointBone,
    /// `joint_bone_vel`, or just `bone_vel`.
    JointBoneVel,
    /// `node_pos`.
    NodePos,
    /// `node_vel`.
    NodeVel,
    /// `node_acc`.
    NodeAcc,
    /// `node_bone`.
    NodeBone,
    /// `node_bone_vel`.
    NodeBoneVel,
}

// The long names are the keys of pybvh-ml's descriptors.
osteon_rotation::named_enum!(Feature, "stream", {
    RootPos => "root_pos",
    JointRot => "joint_rot" | "joint_rotations",
    JointOffset => "joint_offset",
    JointPos => "joint_pos" | "joint_positions",
    JointVel => "joint_vel" | "joint_velocities",
    JointAcc => "joint_acc" | "joint_accelerations",
    JointBone => "joint_bone" | "bone",
    JointBoneVel => "joint_bone_vel" | "bone_vel",
    NodePos => "node_pos" | "node_positions",
    NodeVel => "node_vel" | "node_velocities",
    NodeAcc => "node_acc" | "node_accelerations",
    NodeBone => "node_bone",
    NodeBoneVel => "node_bone_vel",
});

impl Feature {
    /// The stream that it is made from.
    pub fn stream(self) -> Stream {
        match self {
            Self::RootPos => Stream::RootPos,
            Self::JointRot => Stream::JointRot,
            Self::JointOffset => Stream::JointOffset,
            Self::JointPos
            | Self::JointVel
            | Self::JointAcc
            | Self::JointBone
            | Self::JointBoneVel => Stream::JointPos,
            Self::NodePos | Self::NodeVel | Self::NodeAcc | Self::NodeBone | Self::NodeBoneVel => {
                Stream::NodePos
            }
        }
    }

    /// How many times it is differenced over time.
    pub(crate) fn order(self) -> usize {
        match self {
            Self::JointVel | Self::NodeVel | Self::JointBoneVel | Self::NodeBoneVel => 1,
            Self::JointAcc | Self::NodeAcc => 2,
            _ => 0,
        }
    }

    pub(crate) fn is_bone(self) -> bool {
        matches!(self, Self::JointBone | Self::JointBoneVel | Self::NodeBone | Self::NodeBoneVel)
    }

    /// Whether it is its stream as it stands.
    pub(crate) fn is_plain(self) -> bool {
        self.order() == 0 && !self.is_bone()
    }
}
