//! What can be packed.

use osteon_motion::Stream;
use osteon_skeleton::Space;

/// A stream of a clip, or something derived from one as it is packed.
///
/// Velocities and accelerations are backward differences of the tensor's own frames, not per second,
/// and are zero where it has no earlier frame. A bone is a vertex minus its parent, and zero for a root.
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
    /// `joint_motion`: the step to the next frame, and zero in the last, as pyskl has it.
    JointMotion,
    /// `bone_motion`: the same of bones.
    BoneMotion,
    /// `confidence`: the tracker's, or else 1, and 0 in a gap. After bones or differences, it is the
    /// mean over the points that those are made from.
    Confidence,
    /// `root_vel`. In a graph layout, every joint has it.
    RootVel,
    /// `heading`: the unit vector on the ground that the hips and shoulders face along, as (z, x)
    /// with y up and (x, y) with z up. In a graph layout, every joint has it.
    Heading,
    /// `foot_contacts`: 1 or 0 for each [foot](crate::Descriptor::feet). In a graph layout it is one
    /// channel, which is 0 at the other joints.
    FootContacts,
    /// `humanml3d`: [its 263 features](crate::humanml3d), which are packed alone and flat.
    HumanMl3d,
}

/// How a feature is made of its stream's vectors.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Derivation {
    pub(crate) is_bone: bool,
    /// How many times it is differenced over time.
    pub(crate) order: usize,
    looks_ahead: bool,
}

impl Derivation {
    /// The value at a frame and vertex, where `combine` takes the place of subtraction.
    #[inline]
    pub(crate) fn apply(
        self,
        frame: usize,
        frames: usize,
        vertex: usize,
        parents: &[Option<usize>],
        point: impl Fn(usize, usize) -> f64,
        combine: impl Fn(f64, f64) -> f64,
    ) -> f64 {
        let at = |frame: usize| match self.is_bone {
            true => combine(point(frame, vertex), point(frame, parents[vertex].unwrap_or(vertex))),
            false => point(frame, vertex),
        };
        let last = frame + usize::from(self.looks_ahead);
        match self.order {
            0 => at(frame),
            // Times zero, so that a gap stays one.
            order if last < order || last >= frames => at(frame).abs() * 0.0,
            1 => combine(at(last), at(last - 1)),
            _ => combine(combine(at(last), at(last - 1)), combine(at(last - 1), at(last - 2))),
        }
    }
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
    JointMotion => "joint_motion",
    BoneMotion => "bone_motion",
    Confidence => "confidence",
    RootVel => "root_vel",
    Heading => "heading",
    FootContacts => "foot_contacts",
    HumanMl3d => "humanml3d",
});

impl Feature {
    /// The stream that it is made from.
    pub fn stream(self) -> Stream {
        match self {
            Self::RootPos | Self::RootVel => Stream::RootPos,
            Self::JointRot | Self::FootContacts => Stream::JointRot,
            Self::JointOffset => Stream::JointOffset,
            Self::JointPos
            | Self::JointVel
            | Self::JointAcc
            | Self::JointBone
            | Self::JointBoneVel
            | Self::JointMotion
            | Self::BoneMotion
            | Self::Confidence
            | Self::Heading
            | Self::HumanMl3d => Stream::JointPos,
            Self::NodePos | Self::NodeVel | Self::NodeAcc | Self::NodeBone | Self::NodeBoneVel => {
                Stream::NodePos
            }
        }
    }

    /// What it has a value for each of; `None` if it belongs to the whole body.
    pub fn space(self) -> Option<Space> {
        let of_body = matches!(self, Self::Heading | Self::FootContacts | Self::HumanMl3d);
        self.stream().space().filter(|_| !of_body)
    }

    pub(crate) fn derivation(self) -> Derivation {
        let (is_bone, order, looks_ahead) = match self {
            Self::JointVel | Self::NodeVel | Self::RootVel => (false, 1, false),
            Self::JointAcc | Self::NodeAcc => (false, 2, false),
            Self::JointBone | Self::NodeBone => (true, 0, false),
            Self::JointBoneVel | Self::NodeBoneVel => (true, 1, false),
            Self::JointMotion => (false, 1, true),
            Self::BoneMotion => (true, 1, true),
            _ => (false, 0, false),
        };
        Derivation { is_bone, order, looks_ahead }
    }

    /// Whether a centering describes it.
    pub(crate) fn is_centered(self) -> bool {
        self.stream().is_position() && self.space().is_some()
    }

    /// Whether it is its stream as it stands.
    pub(crate) fn is_plain(self) -> bool {
        matches!(
            self,
            Self::RootPos | Self::JointRot | Self::JointOffset | Self::JointPos | Self::NodePos
        )
    }
}
