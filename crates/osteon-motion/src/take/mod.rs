//! A clip with its skeleton and frame rate.

mod calibration;
mod contacts;
mod ground;
mod looping;
mod mirror;
mod orient;
mod positions;
mod retarget;
mod scale;
mod time;

use std::sync::Arc;

use osteon_rotation::Representation;
use osteon_skeleton::{IntoShared, Skeleton, Space};

use crate::{Array, Dtype, Error, MotionArrays, checked_len};

/// [`MotionArrays`] with their own skeleton and frame rate. Whatever needs FK or an axis reads
/// them here, so one actor is never given another's bones.
///
/// ```
/// use osteon_motion::rotation::EulerOrder;
/// use osteon_motion::skeleton::{Skeleton, Space};
/// use osteon_motion::{MotionArrays, Take};
///
/// let arrays = MotionArrays::builder()
///     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
///     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
///     .build()?;
/// let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
///
/// let positions = take.resample(60.0)?.world_positions(Space::Joint)?;
/// assert_eq!(positions.slice(1..2)?.to_vec::<f64>(), [1.0, 1.0, 0.0, 1.0, 1.5, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    skeleton: Arc<Skeleton>,
    arrays: MotionArrays,
    fps: f64,
}

pub(crate) fn check_fps(fps: f64) -> Result<f64, Error> {
    if fps > 0.0 && fps.is_normal() { Ok(fps) } else { Err(Error::FrameRate { found: fps }) }
}

impl Take {
    /// Joins a skeleton to its motion. Pass an `Arc<Skeleton>` to share one between takes.
    ///
    /// # Errors
    ///
    /// If the skeleton has several roots, a stream has another number of joints or nodes, or
    /// `fps` is not positive.
    pub fn new(skeleton: impl IntoShared, arrays: MotionArrays, fps: f64) -> Result<Self, Error> {
        let skeleton = skeleton.into_shared();
        if skeleton.roots().nth(1).is_some() {
            let names =
                skeleton.roots().map(|root| skeleton.nodes()[root.index()].name().to_owned());
            return Err(Error::SeveralRoots { names: names.collect() });
        }
        for (stream, array) in arrays.streams() {
            let found = array.shape()[1];
            if let Some(expected) =
                stream.space().map(|space| skeleton.count(space)).filter(|&count| count != found)
            {
                return Err(Error::SkeletonMismatch { stream, expected, found });
            }
        }
        Ok(Self { skeleton, arrays, fps: check_fps(fps)? })
    }

    /// The skeleton.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The streams.
    pub fn arrays(&self) -> &MotionArrays {
        &self.arrays
    }

    /// The streams, without the skeleton and frame rate.
    pub fn into_arrays(self) -> MotionArrays {
        self.arrays
    }

    /// Frames per second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// F.
    pub fn frame_count(&self) -> usize {
        self.arrays.frame_count()
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        self.frame_count().saturating_sub(1) as f64 / self.fps
    }

    /// The same skeleton and frame rate with other streams.
    ///
    /// # Errors
    ///
    /// If they do not match the skeleton.
    pub fn with_arrays(&self, arrays: MotionArrays) -> Result<Self, Error> {
        Self::new(self.skeleton.clone(), arrays, self.fps)
    }

    /// The same motion on another skeleton of the same size. Stored positions stay as they are;
    /// [`Self::retarget`] fits the motion to other bones.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn with_skeleton(&self, skeleton: impl IntoShared) -> Result<Self, Error> {
        Self::new(skeleton, self.arrays.clone(), self.fps)
    }

    /// For streams that are known to match the skeleton.
    fn replaced(&self, arrays: MotionArrays) -> Self {
        Self { skeleton: self.skeleton.clone(), arrays, fps: self.fps }
    }

    /// The take with its rotations in another representation. Euler angles take the skeleton's
    /// orders.
    ///
    /// # Invariants
    ///
    /// - `representation_does_not_move_the_body`: world positions stay within 1e-9 at unit
    ///   scale.
    ///
    /// # Errors
    ///
    /// If it has no rotations, or numbers that are no rotation.
    pub fn with_representation(&self, representation: Representation) -> Result<Self, Error> {
        let format = self.skeleton.rotation_format(representation);
        Ok(self.replaced(self.arrays.with_rotation_format(format)?))
    }

    /// The take with a `joint_offset` stream: its own, or else the rest translations in every
    /// frame, so that clips with and without one can be packed alike.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if the stream would be.
    pub fn with_offsets(&self) -> Result<Self, Error> {
        if self.arrays.joint_offset().is_some() {
            return Ok(self.clone());
        }
        let shape = [self.frame_count(), self.skeleton.joint_count(), 3];
        checked_len(&shape)?;
        let rests = self
            .skeleton
            .joints()
            .skip(1)
            .flat_map(|joint| joint.rest().translation.iter().copied());
        let frame: Vec<_> = [0.0; 3].into_iter().chain(rests).collect();
        let offsets =
            Array::narrowed(frame.repeat(shape[0]), shape, self.arrays.root_pos().dtype());
        Ok(self.replaced(self.arrays.to_builder().joint_offset(offsets).build()?))
    }

    /// See [`MotionArrays::center_root`].
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCentering`] for positions of undeclared centering.
    pub fn center_root(&self) -> Result<Self, Error> {
        Ok(self.replaced(self.arrays.center_root()?))
    }

    /// The take with every stream stored as `dtype`.
    #[must_use]
    pub fn cast(&self, dtype: Dtype) -> Self {
        self.replaced(self.arrays.cast(dtype))
    }

    /// The largest distance between two of the [body's joints](Skeleton::body_joints), as a median
    /// over frames; the rest pose's if there are none.
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_positions`].
    pub fn body_size(&self) -> Result<f64, Error> {
        let positions = match self.frame_count() {
            0 => self.skeleton.rest_positions(Space::Joint).into(),
            _ => self.world_positions(Space::Joint)?,
        };
        Ok(self.skeleton.body_size(&positions.values::<f64>()))
    }
}

impl AsRef<MotionArrays> for Take {
    fn as_ref(&self) -> &MotionArrays {
        &self.arrays
    }
}
