//! A clip of positions that has no skeleton.

mod set;

use std::sync::Arc;

use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::Axes;
pub use set::KeypointSet;

use crate::take::check_fps;
use crate::{Array, Centering, Dtype, Error, MotionArrays, Stream};

/// `root_pos` and `joint_pos` with their [`KeypointSet`]: to tracked points what a
/// [`Take`](crate::Take) is to a rig. Pipelines and packers take their axes, pairs and edges from
/// it.
///
/// If the set has no root, `root_pos` is zeros. Centering on those would do nothing, and packing
/// them would put a false vertex before the real ones, so both are refused.
///
/// ```
/// use osteon_motion::{KeypointSet, Keypoints, MotionArrays};
///
/// let set = KeypointSet::new(["nose", "left_eye", "right_eye"], [(1, 0), (2, 0)])?;
/// let arrays = MotionArrays::builder()
///     .root_pos(vec![[0.0; 3]; 11])
///     .joint_pos(vec![[[0.0; 3]; 3]; 11])
///     .build()?;
/// let face = Keypoints::new(set, arrays, Some(25.0))?;
/// assert_eq!(face.keypoint_set().pairs().len(), 1);
/// assert_eq!(face.resample(50.0)?.frame_count(), 21);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawKeypoints")
)]
pub struct Keypoints {
    set: Arc<KeypointSet>,
    arrays: MotionArrays,
    fps: Option<f64>,
}

impl Keypoints {
    /// Joins arrays to their set and, if it is known, their frame rate.
    ///
    /// # Errors
    ///
    /// Unless the arrays have `joint_pos` with the set's points and no rotations, and any rate is
    /// positive.
    pub fn new(
        set: impl Into<Arc<KeypointSet>>,
        arrays: MotionArrays,
        fps: Option<f64>,
    ) -> Result<Self, Error> {
        let (set, found) =
            (set.into(), arrays.require(Stream::JointPos, "a clip of keypoints")?.shape()[1]);
        if arrays.joint_rot().is_some() {
            return Err(Error::RotationsWithoutSkeleton);
        } else if found != set.names().len() {
            return Err(Error::SkeletonMismatch {
                stream: Stream::JointPos,
                expected: set.names().len(),
                found,
            });
        }
        Ok(Self { set, arrays, fps: fps.map(check_fps).transpose()? })
    }

    /// The names, edges, pairs and axes.
    pub fn keypoint_set(&self) -> &Arc<KeypointSet> {
        &self.set
    }

    /// The streams.
    pub fn arrays(&self) -> &MotionArrays {
        &self.arrays
    }

    /// The streams alone.
    pub fn into_arrays(self) -> MotionArrays {
        self.arrays
    }

    /// Frames a second, if that is known.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// The same set and rate with other arrays.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn with_arrays(&self, arrays: MotionArrays) -> Result<Self, Error> {
        Self::new(self.set.clone(), arrays, self.fps)
    }

    /// Both streams in one float type.
    #[must_use]
    pub fn cast(&self, dtype: Dtype) -> Self {
        Self { arrays: self.arrays.cast(dtype), ..self.clone() }
    }

    /// Checks that `root_pos` is real, for `caller`.
    ///
    /// # Errors
    ///
    /// [`Error::NoRoot`] if it is zeros.
    pub fn require_root(&self, caller: &str) -> Result<(), Error> {
        self.set.root().map(drop).ok_or_else(|| Error::NoRoot { caller: caller.to_owned() })
    }

    /// [`MotionArrays::center_root`].
    ///
    /// # Errors
    ///
    /// If there is no root, or those of [`MotionArrays::center_root`].
    pub fn center_root(&self) -> Result<Self, Error> {
        self.require_root("root centering")?;
        self.with_arrays(self.arrays.center_root()?)
    }

    /// The positions in another centering. That of `first` is taken from the present first frame,
    /// so leave it before slicing or root centering.
    ///
    /// # Errors
    ///
    /// If it is another one and there is no root, or theirs is undeclared.
    pub fn with_centering(&self, centering: Centering) -> Result<Self, Error> {
        let from = self.arrays.require_position_centering("changing the centering")?;
        if from == centering {
            return Ok(self.clone());
        }
        self.require_root(&format!("centering on `{centering}`"))?;
        let (first, roots, up) = (
            self.arrays.first_root("centering")?,
            self.arrays.root_pos().values::<f64>(),
            self.set.axes().up(),
        );
        let shift = |frame: usize| {
            let [source, target] = [from, centering]
                .map(|centering| centering.origin(roots.as_chunks().0[frame], first, up));
            [0, 1, 2].map(|axis| target[axis] - source[axis])
        };
        let moved = self.arrays.map(|stream, array| {
            if stream.is_position() { array.shifted(shift) } else { array.clone() }
        });
        self.with_arrays(moved.to_builder().position_centering(centering).build()?)
    }

    /// Turns the world by [`AxisTurn::between`], so that its up axis becomes `up`.
    #[must_use]
    pub fn with_up(&self, up: SignedAxis) -> Self {
        let turn = AxisTurn::between(self.set.axes().up(), up);
        let axes = Axes::new(up, turn.apply_to_axis(self.set.axes().lateral()))
            .unwrap_or(Axes::from_up(up));
        let turned = |_, array: &Array| {
            Array::narrowed(
                array
                    .values::<f64>()
                    .as_chunks()
                    .0
                    .iter()
                    .flat_map(|&point| turn.apply(point))
                    .collect(),
                array.shape(),
                array.dtype(),
            )
        };
        Self {
            set: KeypointSet::clone(&self.set).with_axes(axes).into(),
            arrays: self.arrays.map(turned),
            fps: self.fps,
        }
    }

    /// F.
    pub fn frame_count(&self) -> usize {
        self.arrays.frame_count()
    }

    /// Declares the frame rate. No frame changes.
    ///
    /// # Errors
    ///
    /// Unless the rate is positive.
    pub fn with_fps(&self, fps: f64) -> Result<Self, Error> {
        Ok(Self { fps: Some(check_fps(fps)?), ..self.clone() })
    }

    /// The clip at another frame rate: interpolated linearly, or [filtered](crate::LowPass) if
    /// the rate falls.
    ///
    /// # Errors
    ///
    /// If it has no [rate](Self::with_fps), unless the new one is positive, or if the result would
    /// be too large.
    pub fn resample(&self, fps: f64) -> Result<Self, Error> {
        let arrays = self.arrays.resampled(self.fps.ok_or(Error::NoFrameRate)?, check_fps(fps)?)?;
        Ok(Self { set: self.set.clone(), arrays, fps: Some(fps) })
    }
}

impl AsRef<MotionArrays> for Keypoints {
    fn as_ref(&self) -> &MotionArrays {
        &self.arrays
    }
}
