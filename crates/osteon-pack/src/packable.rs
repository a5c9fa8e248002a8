//! The clips that can be packed.

use osteon_motion::{Keypoints, Motion, MotionArrays, Take};

pub(crate) mod sealed {
    use super::{Keypoints, Motion, Take};

    pub trait Sealed {
        fn take(&self) -> Option<&Take> {
            None
        }

        fn keypoints(&self) -> Option<&Keypoints> {
            None
        }

        fn motion(&self) -> Option<Motion> {
            self.take().cloned().map(Motion::from).or(self.keypoints().cloned().map(Motion::from))
        }
    }
}

/// [`MotionArrays`], or a [`Take`], [`Keypoints`] or [`Motion`], which bring their own edges. Sealed.
pub trait Packable: sealed::Sealed + AsRef<MotionArrays> {}

impl Packable for Keypoints {}
impl Packable for Motion {}
impl Packable for MotionArrays {}
impl Packable for Take {}

impl sealed::Sealed for MotionArrays {}

impl sealed::Sealed for Keypoints {
    fn keypoints(&self) -> Option<&Keypoints> {
        Some(self)
    }
}

impl sealed::Sealed for Motion {
    fn take(&self) -> Option<&Take> {
        self.as_take()
    }

    fn keypoints(&self) -> Option<&Keypoints> {
        self.as_keypoints()
    }
}

impl sealed::Sealed for Take {
    fn take(&self) -> Option<&Take> {
        Some(self)
    }
}
