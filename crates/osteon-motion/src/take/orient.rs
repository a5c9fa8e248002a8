//! Turning the world, or only the rest pose.

use std::sync::Arc;

use osteon_rotation::nalgebra::Quaternion;
use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::{Axes, AxesGuess, Space};

use super::Take;
use crate::{Array, Error, MotionArrays, Stream};

/// Frames that stand for a whole clip when its axes are guessed.
const AXIS_SAMPLES: usize = 32;

impl Take {
    /// Finds the axes from the motion, by
    /// [`Skeleton::guess_axes`](osteon_skeleton::Skeleton::guess_axes) on up to 32 evenly spaced
    /// frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_positions`].
    pub fn guess_axes(&self, up: Option<SignedAxis>) -> Result<AxesGuess, Error> {
        let sample = self.replaced(self.arrays.thinned(AXIS_SAMPLES));
        Ok(self.skeleton.guess_axes(&sample.world_positions(Space::Joint)?.values::<f64>(), up)?)
    }

    /// Declares other axes. Nothing moves; [`Self::with_up`] turns the motion.
    #[must_use]
    pub fn with_axes(mut self, axes: Axes) -> Self {
        self.skeleton = Arc::new(Arc::unwrap_or_clone(self.skeleton).with_axes(axes));
        self
    }

    /// Turns the whole world, skeleton included, so that its up axis becomes `up`.
    ///
    /// # Invariants
    ///
    /// - `changing_up_turns_the_world`: every world position and position stream is turned by
    ///   [`AxisTurn::between`], so heights are kept, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation.
    pub fn with_up(&self, up: SignedAxis) -> Result<Self, Error> {
        self.turned(AxisTurn::between(self.skeleton.axes().up(), up), true)
    }

    /// Turns the rest pose and makes up for it in the rotations, so that the body does not move.
    ///
    /// # Invariants
    ///
    /// - `reorienting_the_rest_pose_keeps_world_positions`: world positions stay, and rest
    ///   positions are turned, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation.
    pub fn reorient_rest(&self, turn: AxisTurn) -> Result<Self, Error> {
        self.turned(turn, false)
    }

    /// [Reorients](Self::reorient_rest) the rest pose to stand along `up`.
    ///
    /// # Errors
    ///
    /// [`Error::UnclearRestAxis`] if it does not show where it stands now.
    pub fn with_rest_up(&self, up: SignedAxis) -> Result<Self, Error> {
        let now = self.skeleton.rest_up().ok_or(Error::UnclearRestAxis { what: "up" })?;
        self.reorient_rest(AxisTurn::between(now, up))
    }

    /// [Reorients](Self::reorient_rest) the rest pose, about its own up axis, to face `forward`.
    ///
    /// # Errors
    ///
    /// If it does not show where it faces now, or `forward` lies along its up axis.
    pub fn with_rest_forward(&self, forward: SignedAxis) -> Result<Self, Error> {
        let axes = self.skeleton.rest_up().zip(self.skeleton.rest_forward());
        let (up, now) = axes.ok_or(Error::UnclearRestAxis { what: "forward" })?;
        let turns = std::iter::successors(Some(AxisTurn::IDENTITY), |&turn| {
            Some(AxisTurn::quarter(up) * turn)
        });
        let turn = turns.take(4).find(|turn| turn.apply_to_axis(now) == forward);
        self.reorient_rest(turn.ok_or(Error::VerticalForward { forward })?)
    }

    fn turned(&self, turn: AxisTurn, with_world: bool) -> Result<Self, Error> {
        if turn == AxisTurn::IDENTITY {
            return Ok(self.clone());
        }
        let arrays =
            self.arrays.try_map(|stream, array| match (stream, self.arrays.joint_rot()) {
                (Stream::JointRot, Some(rotations)) => {
                    let undo = turn.to_quaternion().inverse().into_inner();
                    let mut quaternions = rotations.quaternions()?.into_owned();
                    for (index, rotation) in quaternions.as_chunks_mut().0.iter_mut().enumerate() {
                        let [w, x, y, z] = *rotation;
                        *rotation = if with_world || !index.is_multiple_of(rotations.joint_count())
                        {
                            turn.conjugate(*rotation)
                        } else {
                            let root = Quaternion::new(w, x, y, z) * undo;
                            [root.w, root.i, root.j, root.k]
                        };
                    }
                    rotations.encode_like(&quaternions)
                }
                _ if with_world || stream == Stream::JointOffset => {
                    Ok(array.map_rows(|row| turn.apply(row)))
                }
                _ => Ok(array.clone()),
            })?;
        let old = self.skeleton.axes();
        let up = if with_world { turn.apply_to_axis(old.up()) } else { old.up() };
        let axes = Axes::new(up, turn.apply_to_axis(old.lateral())).unwrap_or(old);
        Ok(Self {
            skeleton: self.skeleton.with_rest_turned(turn).with_axes(axes).into(),
            arrays,
            fps: self.fps,
        })
    }
}

impl MotionArrays {
    /// At most `most` evenly spaced frames.
    pub(super) fn thinned(&self, most: usize) -> Self {
        let step = self.frame_count().div_ceil(most).max(1);
        self.map(|_, array| {
            let shape = array.shape_for(self.frame_count().div_ceil(step));
            osteon_rotation::with_floats!(array.floats(), |values| {
                Array::filled(
                    values.chunks(array.frame_len()).step_by(step).collect::<Vec<_>>().concat(),
                    shape,
                )
            })
        })
    }
}
