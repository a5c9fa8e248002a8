//! What a dataset's clips have in common, and their statistics.

use std::sync::Arc;

use osteon_motion::{Centering, Dtype, KeypointSet, Stream};
use osteon_pack::{Feature, Packable, Packer, Statistics};
use osteon_rotation::{Representation, RotationFormat};
use osteon_skeleton::{Axes, JointId, Skeleton, Space};
use serde::{Deserialize, Serialize};

use crate::LoadedClip;

/// What every clip has in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) positions: Option<Space>,
    pub(crate) centering: Centering,
    pub(crate) center_root: bool,
    pub(crate) dtype: Dtype,
    pub(crate) body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Rig(Rig),
    Keypoints(Arc<KeypointSet>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rig {
    pub(crate) representation: Representation,
    /// Empty unless there are foot contacts.
    pub(crate) feet: Vec<JointId>,
    /// One clip's: all have its tree, but each has its own bones.
    pub(crate) skeleton: Arc<Skeleton>,
}

impl Rig {
    pub(crate) fn rotation_format(&self) -> RotationFormat {
        self.skeleton.rotation_format(self.representation)
    }
}

impl Contents {
    pub(crate) fn rig(&self) -> Option<&Rig> {
        self.body.rig()
    }
}

impl Body {
    pub(crate) fn rig(&self) -> Option<&Rig> {
        if let Self::Rig(rig) = self { Some(rig) } else { None }
    }

    pub(crate) fn axes(&self) -> Axes {
        match self {
            Self::Rig(rig) => rig.skeleton.axes(),
            Self::Keypoints(set) => set.axes(),
        }
    }
}

fn measure(packer: &Packer, clip: &impl Packable) -> Result<Statistics, osteon_pack::Error> {
    match clip.as_ref().root_pos().dtype() {
        Dtype::F32 => Statistics::of(&packer.pack::<f32>(clip)?.tensor),
        _ => Statistics::of(&packer.pack::<f64>(clip)?.tensor),
    }
}

/// The statistics of some clips.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(crate) motion: Statistics,
    pub(crate) positions: Statistics,
}

impl Totals {
    pub(crate) fn of(clip: &LoadedClip) -> Result<Self, osteon_pack::Error> {
        let arrays = clip.motion.arrays();
        let stored = Packer::new()
            .people(1)
            .representation(arrays.joint_rot().map(|all| all.representation()));
        let whole_body =
            [Feature::RootPos].into_iter().chain(arrays.joint_rot().map(|_| Feature::JointRot));
        let positions =
            [(Stream::JointPos, Feature::JointPos), (Stream::NodePos, Feature::NodePos)];
        let positions = positions.into_iter().find(|(stream, _)| arrays.get(*stream).is_some());
        let positions = positions
            .map(|(_, feature)| measure(&stored.clone().features([feature]), &clip.motion));
        Ok(Self {
            positions: positions.transpose()?.unwrap_or_default(),
            motion: measure(&stored.features(whole_body), arrays)?,
        })
    }

    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), osteon_pack::Error> {
        self.motion.merge(&other.motion)?;
        self.positions.merge(&other.positions)
    }
}
