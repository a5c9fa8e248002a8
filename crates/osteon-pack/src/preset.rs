//! The inputs of published models.

use crate::Feature;

/// What the models of one line of research take, for [`Packer::preset`](crate::Packer::preset).
///
/// pyskl's modalities have a normalised view in 3D and a confidence in 2D, and NTU's bones run
/// from the shoulders' middle, as pyskl's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FeatureSet {
    /// [HumanML3D's](crate::humanml3d) 263 features.
    HumanMl3d,
    /// pyskl's `j`: joints.
    PysklJoint,
    /// pyskl's `b`: bones.
    PysklBone,
    /// pyskl's `jm`: the joints' steps to the next frame.
    PysklJointMotion,
    /// pyskl's `bm`: the bones' steps to the next frame.
    PysklBoneMotion,
}

osteon_rotation::named_enum!(FeatureSet, "set of features", {
    HumanMl3d => "humanml3d",
    PysklJoint => "pyskl-j",
    PysklBone => "pyskl-b",
    PysklJointMotion => "pyskl-jm",
    PysklBoneMotion => "pyskl-bm",
});

impl FeatureSet {
    pub(crate) fn feature(self) -> Feature {
        match self {
            Self::HumanMl3d => Feature::HumanMl3d,
            Self::PysklJoint => Feature::JointPos,
            Self::PysklBone => Feature::JointBone,
            Self::PysklJointMotion => Feature::JointMotion,
            Self::PysklBoneMotion => Feature::BoneMotion,
        }
    }
}
