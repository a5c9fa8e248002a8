//! What a step may ask about a clip.

use std::ops::RangeBounds;
use std::sync::Arc;

use osteon_motion::{Coordinates, KeypointSet, Keypoints, Motion, MotionArrays, Take};
use osteon_skeleton::{Axes, Pair, Reflection, Skeleton, Space};

use crate::{Anatomy, Error, Param, Provenance};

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
            provenance: &Provenance,
        ) -> Result<Self, Error>;
    }

    impl Sealed for Keypoints {
        fn keypoints(&self) -> Option<&Keypoints> {
            Some(self)
        }

        fn rebuilt(
            &self,
            arrays: MotionArrays,
            _: Option<Arc<Skeleton>>,
            provenance: &Provenance,
        ) -> Result<Self, Error> {
            let (set, rebuilt) = (self.keypoint_set(), self.with_arrays(arrays)?);
            let Some(confidence) = self.confidence() else { return Ok(rebuilt) };
            let of_person = |first: usize| {
                set.pairs()
                    .iter()
                    .map(move |pair| Pair { left: first + pair.left, right: first + pair.right })
            };
            let pairs: Vec<_> = (0..self.people())
                .flat_map(|person| of_person(person * set.names().len()))
                .collect();
            Ok(rebuilt.with_confidence(provenance.follow(confidence, &pairs)?)?)
        }
    }

    impl Sealed for Motion {
        fn take(&self) -> Option<&Take> {
            self.as_take()
        }

        fn keypoints(&self) -> Option<&Keypoints> {
            self.as_keypoints()
        }

        fn rebuilt(
            &self,
            arrays: MotionArrays,
            skeleton: Option<Arc<Skeleton>>,
            provenance: &Provenance,
        ) -> Result<Self, Error> {
            match self {
                Self::Take(take) => take.rebuilt(arrays, skeleton, provenance).map(Self::Take),
                Self::Keypoints(points) => {
                    points.rebuilt(arrays, skeleton, provenance).map(Self::Keypoints)
                }
                _ => Err(Error::custom("this kind of motion cannot be augmented")),
            }
        }
    }

    impl Sealed for MotionArrays {
        fn rebuilt(
            &self,
            arrays: MotionArrays,
            _: Option<Arc<Skeleton>>,
            _: &Provenance,
        ) -> Result<Self, Error> {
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
            _: &Provenance,
        ) -> Result<Self, Error> {
            Ok(Self::new(skeleton.unwrap_or_else(|| self.skeleton().clone()), arrays, self.fps())?)
        }
    }
}

/// A [`Take`], [`Keypoints`], [`Motion`] or bare [`MotionArrays`]. Sealed.
pub trait Augmentable: sealed::Sealed + AsRef<MotionArrays> + Clone {}

impl Augmentable for Keypoints {}
impl Augmentable for Motion {}
impl Augmentable for MotionArrays {}
impl Augmentable for Take {}

/// A clip as it entered the pipeline, with its skeleton, its keypoint set or the pipeline's
/// [`Anatomy`].
#[derive(Clone, Debug)]
pub struct Context<'a> {
    arrays: &'a MotionArrays,
    anatomy: &'a Anatomy,
    set: Option<&'a KeypointSet>,
    fps: Option<f64>,
    pub(crate) skeleton: Option<Arc<Skeleton>>,
    /// The name of the step that is asking, for messages.
    pub(crate) step: &'a str,
}

impl<'a> Context<'a> {
    pub(crate) fn new(clip: &'a impl Augmentable, anatomy: &'a Anatomy) -> Self {
        let take = clip.take();
        Self {
            arrays: clip.as_ref(),
            anatomy,
            set: clip.keypoints().map(|keypoints| &**keypoints.keypoint_set()),
            fps: take.map(Take::fps).or(clip.keypoints().and_then(Keypoints::fps)).or(anatomy.fps),
            skeleton: take.map(|take| take.skeleton().clone()),
            step: "",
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

    /// What the positions measure: 3D space, unless the clip is 2D keypoints.
    pub fn coordinates(&self) -> Coordinates {
        self.set.map_or(Coordinates::Space, KeypointSet::coordinates)
    }

    /// The up and lateral axes.
    ///
    /// # Errors
    ///
    /// [`Error::MissingAnatomy`] if nothing gives them.
    pub fn axes(&self) -> Result<Axes, Error> {
        let axes = self
            .skeleton()
            .map(Skeleton::axes)
            .or(self.set.map(KeypointSet::axes))
            .or(self.anatomy.axes);
        axes.ok_or_else(|| Error::MissingAnatomy { step: self.step.to_owned(), what: "the axes" })
    }

    /// Frames a second.
    ///
    /// # Errors
    ///
    /// [`Error::MissingAnatomy`] if nothing gives a positive rate.
    pub fn fps(&self) -> Result<f64, Error> {
        let fps = self.fps.filter(|fps| *fps > 0.0 && fps.is_finite());
        fps.ok_or_else(|| Error::MissingAnatomy {
            step: self.step.to_owned(),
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

    fn given_pairs(&self, space: Space) -> &[Pair] {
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
    pub fn reflection(&self, space: Space) -> Result<Reflection, Error> {
        let normal = self.axes()?.lateral().axis();
        match self.skeleton() {
            _ if !self.has_pairs(space) => Err(Error::NoPairs { space }),
            Some(skeleton) => Ok(skeleton.reflection(space)),
            None => Ok(Reflection::new(
                normal,
                // One person's, which then serves each in turn.
                self.set.map(|set| set.names().len()).or(self.arrays.count(space)).unwrap_or(0),
                self.given_pairs(space),
            )?),
        }
    }

    /// Checks that every value that `param` can take is finite and in `allowed`.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`], naming the step and `name`.
    pub fn check_param(
        &self,
        name: &str,
        param: &Param,
        allowed: impl RangeBounds<f64>,
    ) -> Result<(), Error> {
        param.check(self.step, name, allowed)
    }

    /// Checks what [`Draft::refresh_positions`](crate::Draft::refresh_positions) will need.
    ///
    /// # Errors
    ///
    /// If the clip has positions but no rotations, no skeleton or no declared centering.
    pub fn check_refresh(&self) -> Result<(), Error> {
        let step = self.step;
        if self.arrays.has_positions() {
            self.arrays.require_joint_rot(step)?;
            self.skeleton().ok_or_else(|| Error::MissingSkeleton { step: step.to_owned() })?;
            self.arrays.require_position_centering(step)?;
        }
        Ok(())
    }
}
