//! What makes a clip of a file.

use osteon_motion::Centering;
use osteon_rotation::{Real, with_floats};
use serde::{Deserialize, Serialize};

use super::{Prepare, harmonize, keypoints};
use crate::error::Cause;
use crate::manifest::{Body, Contents};
use crate::{Error, LoadedClip};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Recipe {
    Rig(Box<harmonize::Recipe>),
    Keypoints(Box<keypoints::Recipe>),
}

impl Recipe {
    pub(super) fn contents(&self) -> &Contents {
        match self {
            Self::Rig(recipe) => &recipe.contents,
            Self::Keypoints(recipe) => &recipe.contents,
        }
    }

    pub(super) fn clip(&self, name: &str, bytes: &[u8]) -> Result<LoadedClip, Cause> {
        let clip = match self {
            Self::Rig(recipe) => recipe.clip(name, bytes)?,
            Self::Keypoints(recipe) => recipe.clip(name, bytes)?,
        };
        let is_finite = |(_, array): (_, &osteon_motion::Array)| {
            with_floats!(array.floats(), |values| values
                .iter()
                .fold(true, |all, value| all & value.widen().is_finite()))
        };
        if clip.motion.arrays().streams().all(is_finite) {
            Ok(clip)
        } else {
            Err(format!("a value is too large for {}", self.contents().dtype).into())
        }
    }
}

impl Prepare {
    pub(super) fn contents(&self, body: Body) -> Result<Contents, Error> {
        let has_positions = self.positions.is_some() || matches!(body, Body::Keypoints(_));
        if self.center_root && has_positions && self.centering == Centering::First {
            return Err(Error::option(
                "root centering would shift positions centred `first` a second time; choose one of the two",
            ));
        }
        Ok(Contents {
            positions: self.positions,
            centering: self.centering,
            center_root: self.center_root,
            dtype: self.dtype,
            body,
        })
    }
}
