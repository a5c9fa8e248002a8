//! A clip of either kind.

use crate::{Keypoints, MotionArrays, Take};

/// A [`Take`] or [`Keypoints`], as a dataset may hold either. It can be augmented and packed as it
/// is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// A rig's, on its own skeleton.
    Take(Take),
    /// Tracked points'.
    Keypoints(Keypoints),
}

impl Motion {
    /// The streams.
    pub fn arrays(&self) -> &MotionArrays {
        match self {
            Self::Take(take) => take.arrays(),
            Self::Keypoints(keypoints) => keypoints.arrays(),
        }
    }

    /// The streams alone.
    pub fn into_arrays(self) -> MotionArrays {
        match self {
            Self::Take(take) => take.into_arrays(),
            Self::Keypoints(keypoints) => keypoints.into_arrays(),
        }
    }

    /// Frames a second. Some keypoint files do not say.
    pub fn fps(&self) -> Option<f64> {
        match self {
            Self::Take(take) => Some(take.fps()),
            Self::Keypoints(keypoints) => keypoints.fps(),
        }
    }

    /// The take, if it is one.
    pub fn as_take(&self) -> Option<&Take> {
        if let Self::Take(take) = self { Some(take) } else { None }
    }

    /// The keypoints, if it is those.
    pub fn as_keypoints(&self) -> Option<&Keypoints> {
        if let Self::Keypoints(keypoints) = self { Some(keypoints) } else { None }
    }
}

impl AsRef<MotionArrays> for Motion {
    fn as_ref(&self) -> &MotionArrays {
        self.arrays()
    }
}

impl From<Take> for Motion {
    fn from(take: Take) -> Self {
        Self::Take(take)
    }
}

impl From<Keypoints> for Motion {
    fn from(keypoints: Keypoints) -> Self {
        Self::Keypoints(keypoints)
    }
}
