//! A clip of positions that has no skeleton.

mod set;
mod view;

use std::sync::Arc;

use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::Axes;
pub use set::{Coordinates, KeypointSet};

use crate::take::check_fps;
use crate::{Array, Centering, Dtype, Error, MotionArrays, Stream};

/// `root_pos` and `joint_pos` with their [`KeypointSet`]: to tracked points what a
/// [`Take`](crate::Take) is to a rig. Pipelines and packers take their axes, pairs and edges from
/// it.
///
/// If the set has no root, `root_pos` is zeros. Centering on those would do nothing, and packing
/// them would put a false vertex before the real ones, so both are refused.
///
/// A point that is not seen is NaN, and 2D points have a z of 0. With M people, `joint_pos` is
/// (F, M · V, 3), one person after another, and `root_pos` is the first person's. So whatever moves
/// the clip moves them together.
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
    people: usize,
    confidence: Option<Array>,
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
        Self::of_people(1, set, arrays, fps)
    }

    /// [`Self::new`] for `people` people.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`], where `joint_pos` must have the set's points for each person.
    pub fn of_people(
        people: usize,
        set: impl Into<Arc<KeypointSet>>,
        arrays: MotionArrays,
        fps: Option<f64>,
    ) -> Result<Self, Error> {
        let (set, found) =
            (set.into(), arrays.require(Stream::JointPos, "a clip of keypoints")?.shape()[1]);
        let expected = set.names().len().saturating_mul(people);
        if arrays.joint_rot().is_some() {
            return Err(Error::RotationsWithoutSkeleton);
        } else if found != expected {
            return Err(Error::SkeletonMismatch { stream: Stream::JointPos, expected, found });
        }
        Ok(Self { set, arrays, fps: fps.map(check_fps).transpose()?, people, confidence: None })
    }

    /// The clip with each point's confidence, (F, M · V), or with none.
    ///
    /// # Errors
    ///
    /// For another shape.
    pub fn with_confidence(self, confidence: impl Into<Option<Array>>) -> Result<Self, Error> {
        let (confidence, expected) = (confidence.into(), &self.positions().shape()[..2]);
        match confidence.as_ref().map(Array::shape).filter(|shape| *shape != expected) {
            Some(found) => Err(Error::keypoints(format!(
                "the confidences have shape {found:?}, but the points {expected:?}"
            ))),
            None => Ok(Self { confidence, ..self }),
        }
    }

    /// M.
    pub fn people(&self) -> usize {
        self.people
    }

    /// `joint_pos`, (F, M · V, 3).
    pub fn positions(&self) -> &Array {
        self.arrays.joint_pos().expect("a clip of keypoints is made with positions")
    }

    /// Each point's confidence, (F, M · V), if the tracker gave any.
    pub fn confidence(&self) -> Option<&Array> {
        self.confidence.as_ref()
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

    /// The same set, people and rate with other arrays. Confidences stay if the number of frames
    /// does.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn with_arrays(&self, arrays: MotionArrays) -> Result<Self, Error> {
        let confidence =
            self.confidence.clone().filter(|_| arrays.frame_count() == self.frame_count());
        Self::of_people(self.people, self.set.clone(), arrays, self.fps)?
            .with_confidence(confidence)
    }

    /// Everything in one float type.
    #[must_use]
    pub fn cast(&self, dtype: Dtype) -> Self {
        let confidence = self.confidence.as_ref().map(|confidence| confidence.cast(dtype));
        Self { arrays: self.arrays.cast(dtype), confidence, ..self.clone() }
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
            ..self.clone()
        }
    }

    /// Declares other axes. Nothing moves; [`Self::with_up`] turns the motion.
    #[must_use]
    pub fn with_axes(&self, axes: Axes) -> Self {
        Self { set: KeypointSet::clone(&self.set).with_axes(axes).into(), ..self.clone() }
    }

    /// Every length times `factor`, as for another unit.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let scaled =
            |_, array: &Array| array.map_rows(|point: [f64; 3]| point.map(|value| value * factor));
        Self { arrays: self.arrays.map(scaled), ..self.clone() }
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
        let step = self.fps.unwrap_or(fps) / fps;
        let nearest = |old: &Array| {
            let (values, width) = (old.values::<f64>(), old.frame_len());
            let rows = (0..arrays.frame_count()).flat_map(|frame| {
                let row = ((frame as f64 * step).round() as usize).min(old.frame_count() - 1);
                values[row * width..][..width].iter().copied()
            });
            Array::narrowed(rows.collect(), old.shape_for(arrays.frame_count()), old.dtype())
        };
        let confidence = self.confidence.as_ref().map(nearest);
        Ok(Self { arrays, fps: Some(fps), confidence, ..self.clone() })
    }
}

impl AsRef<MotionArrays> for Keypoints {
    fn as_ref(&self) -> &MotionArrays {
        &self.arrays
    }
}
