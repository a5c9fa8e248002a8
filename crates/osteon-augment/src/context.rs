//! What a step may ask about a clip.

use std::sync::Arc;

use osteon_motion::{KeypointSet, Keypoints, MotionArrays, Skeleton, Space, Take};
use osteon_skeleton::{Axes, Reflection};

use crate::{Anatomy, Error};

pub(crate) mod sealed {
    use super::*;

    pub trait Sealed: Sized {
        fn take(&self) -> Option<&Take> {
            None
        }

        fn keypoints(&self) -> Option<&Keypoints> {
            None
        }

        fn rebuilt(
            &self,
            arrays: MotionArrays,
            skeleton: Option<Arc<Skeleton>>,
        ) -> Result<Self, Error>;
    }

    impl Sealed for Keypoints {
        fn keypoints(&self) -> Option<&Keypoints> {
            Some(self)
        }

        fn rebuilt(&self, arrays: MotionArrays, _: Option<Arc<Skeleton>>) -> Result<Self, Error> {
            Ok(self.with_arrays(arrays)?)
        }
    }

    impl Sealed for MotionArrays {
        fn rebuilt(&self, arrays: MotionArrays, _: Option<Arc<Skeleton>>) -> Result<Self, Error> {
            Ok(arrays)
        }
    }

    impl Sealed for Take {
        fn take(&self) -> Option<&Take> {
            Some(self)
        }

        fn rebuilt(
            &self,
            arrays: MotionArrays,
            skeleton: Option<Arc<Skeleton>>,
        ) -> Result<Self, Error> {
            Ok(Self::new(skeleton.unwrap_or_else(|| self.skeleton().clone()), arrays, self.fps())?)
        }
    }
}

/// A [`Take`], [`Keypoints`] or bare [`MotionArrays`]. Sealed.
pub trait Augmentable: sealed::Sealed + AsRef<MotionArrays> + Clone {}

impl Augmentable for Keypoints {}
impl Augmentable for MotionArrays {}
impl Augmentable for Take {}

/// A clip as it entered the pipeline, with its skeleton, its keypoint set or the pipeline's
/// [`Anatomy`].
///
/// Methods that can fail take the name of the step that is asking, for the message.
#[derive(Clone, Debug)]
pub struct Context<'a> {
    arrays: &'a MotionArrays,
    anatomy: &'a Anatomy,
    set: Option<&'a KeypointSet>,
    fps: Option<f64>,
    pub(crate) skeleton: Option<Arc<Skeleton>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(clip: &'a impl Augmentable, anatomy: &'a Anatomy) -> Self {
        let take = clip.take();
        Self {
            arrays: clip.as_ref(),
            anatomy,
            set: clip.keypoints().map(|keypoints| &**keypoints.set()),
            fps: take.map(Take::fps).or(clip.keypoints().and_then(Keypoints::fps)).or(anatomy.fps),
            skeleton: take.map(|take| take.skeleton().clone()),
        }
    }

    /// The streams before any step: their sizes, formats and centering hold throughout, but their
    /// values and number of frames may not.
    pub fn input(&self) -> &'a MotionArrays {
        self.arrays
    }

    /// The skeleton, if the clip is a take.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        self.skeleton.as_deref()
    }

    /// The up and lateral axes.
    ///
    /// # Errors
    ///
    /// [`Error::MissingAnatomy`] if nothing gives them.
    pub fn axes(&self, step: &str) -> Result<Axes, Error> {
        let axes = self
            .skeleton()
            .map(Skeleton::axes)
            .or(self.set.map(KeypointSet::axes))
            .or(self.anatomy.axes);
        axes.ok_or_else(|| Error::MissingAnatomy { step: step.to_owned(), what: "the axes" })
    }

    /// Frames a second.
    ///
    /// # Errors
    ///
    /// [`Error::MissingAnatomy`] if nothing gives a positive rate.
    pub fn fps(&self, step: &str) -> Result<f64, Error> {
        let fps = self.fps.filter(|fps| *fps > 0.0 && fps.is_finite());
        fps.ok_or_else(|| Error::MissingAnatomy {
            step: step.to_owned(),
            what: "a positive frame rate",
        })
    }

    /// Whether there are left/right pairs in `space`.
    pub fn has_pairs(&self, space: Space) -> bool {
        match self.skeleton() {
            Some(skeleton) => !skeleton.pairs(Space::Joint).is_empty(),
            None => !self.given_pairs(space).is_empty(),
        }
    }

    fn given_pairs(&self, space: Space) -> &[osteon_skeleton::Pair] {
        match (space, self.set) {
            (Space::Node, _) => &self.anatomy.node_pairs,
            (_, Some(set)) => set.pairs(),
            _ => &self.anatomy.joint_pairs,
        }
    }

    /// How to mirror the streams in `space`.
    ///
    /// # Errors
    ///
    /// If there are no axes, no pairs, or pairs that overlap or are outside the clip.
    pub fn reflection(&self, step: &str, space: Space) -> Result<Reflection, Error> {
        let normal = self.axes(step)?.lateral().axis();
        match self.skeleton() {
            _ if !self.has_pairs(space) => Err(Error::NoPairs { space }),
            Some(skeleton) => Ok(skeleton.reflection(space)),
            None => Ok(Reflection::new(
                normal,
                self.arrays.count(space).unwrap_or(0),
                self.given_pairs(space),
            )?),
        }
    }

    /// Checks what [`Draft::refresh_positions`](crate::Draft::refresh_positions) will need.
    ///
    /// # Errors
    ///
    /// If the clip has positions but no rotations, no skeleton or no declared centering.
    pub fn check_refresh(&self, step: &str) -> Result<(), Error> {
        if self.arrays.has_positions() {
            self.arrays.require_joint_rot(step)?;
            self.skeleton().ok_or_else(|| Error::MissingSkeleton { step: step.to_owned() })?;
            self.arrays.require_position_centering(step)?;
        }
        Ok(())
    }
}
