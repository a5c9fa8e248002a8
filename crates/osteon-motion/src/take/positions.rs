//! Positions from FK, in each centering.

use osteon_rotation::Representation;
use osteon_skeleton::{Frames, Space};

use super::Take;
use crate::{Array, Centering, Dtype, Error, Rotations, Stream, checked_len};

impl Take {
    /// World positions in `f64`, (F, J, 3) or (F, N, 3): by FK if there are rotations, else from
    /// the position streams.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation, or if there are no rotations and no positions of
    /// declared centering that cover `space`.
    pub fn world_positions(&self, space: Space) -> Result<Array, Error> {
        if self.arrays.joint_rot().is_none() {
            return self.stored_world_positions(space);
        }
        let shape = [self.frame_count(), self.skeleton.count(space), 3];
        checked_len(&shape)?;
        Ok(Array::filled(self.with_frames(|frames| self.skeleton.positions(frames, space))?, shape))
    }

    /// Calls `work` with the motion as FK takes it.
    pub(super) fn with_frames<R>(
        &self,
        work: impl FnOnce(Frames<'_, f64>) -> Result<R, osteon_skeleton::Error>,
    ) -> Result<R, Error> {
        let quaternions = self.arrays.require_joint_rot("forward kinematics")?.quaternions()?;
        let (root_pos, offsets) =
            (self.arrays.root_pos().values(), self.arrays.joint_offset().map(Array::values));
        Ok(work(Frames::new(&root_pos, &quaternions).with_offsets(offsets.as_deref()))?)
    }

    /// FK in `f32`. The root is centred first, so that a clip far from the origin loses no digits.
    fn narrow_positions(
        &self,
        rotations: &Rotations,
        space: Space,
        centering: Centering,
    ) -> Result<Array, Error> {
        let shape = [self.frame_count(), self.skeleton.count(space), 3];
        checked_len(&shape)?;
        let roots = self.recentered(self.arrays.root_pos(), Centering::World, centering)?;
        let quaternions = rotations.convert(Representation::Quaternion)?;
        let (roots, quaternions) = (roots.values::<f32>(), quaternions.array().values());
        let offsets = self.arrays.joint_offset().map(Array::values);
        let frames = Frames::new(&roots, &quaternions).with_offsets(offsets.as_deref());
        Ok(Array::filled(self.skeleton.positions(frames, space)?, shape))
    }

    fn stored_world_positions(&self, space: Space) -> Result<Array, Error> {
        const CALLER: &str = "finding world positions without rotations";
        let stored = match (space, self.arrays.joint_pos(), self.arrays.node_pos()) {
            (Space::Joint, None, Some(nodes)) => {
                let (values, joints) = (nodes.values::<f64>(), self.skeleton.joint_nodes());
                let frames = values.as_chunks::<3>().0.chunks(self.skeleton.node_count());
                let picked =
                    frames.flat_map(|frame| joints.iter().flat_map(|node| frame[node.index()]));
                Array::filled(picked.collect(), [self.frame_count(), joints.len(), 3])
            }
            _ => self.arrays.require(Stream::positions(space), CALLER)?.cast(Dtype::F64),
        };
        let centering = self.arrays.require_position_centering(CALLER)?;
        self.recentered(&stored, centering, Centering::World)
    }

    /// Moves stored positions from one centering to another.
    fn recentered(
        &self,
        positions: &Array,
        from: Centering,
        to: Centering,
    ) -> Result<Array, Error> {
        if from == to && to != Centering::First {
            return Ok(positions.clone());
        } else if to == Centering::First {
            self.arrays.first_root("centering on `first`")?;
        }
        let (roots, values) = (self.arrays.root_pos().values::<f64>(), positions.values::<f64>());
        let (roots, up) = (roots.as_chunks::<3>().0, self.skeleton.axes().up());
        Ok(positions.shifted(|frame| {
            let (root, target) = (roots[frame], to.origin(roots[frame], roots[0], up));
            // Root centering and slicing move a `first` origin, so read it off the root vertex.
            let source = match from {
                Centering::First => {
                    [0, 1, 2].map(|axis| root[axis] - values[frame * positions.frame_len() + axis])
                }
                _ => from.origin(root, roots[0], up),
            };
            [0, 1, 2].map(|axis| target[axis] - source[axis])
        }))
    }

    /// The take with `joint_pos` or `node_pos` filled in, in the float type of its rotations. A
    /// position stream that it already has moves to the same centering.
    ///
    /// # Invariants
    ///
    /// - `centerings_differ_by_the_root`: `skeleton` positions are `world` ones less that frame's
    ///   root, and `first` ones are `world` ones less the first root's ground position, within
    ///   1e-12 at unit scale, whichever centering the take had before.
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_positions`] and [`Self::with_centering`].
    pub fn with_positions(&self, space: Space, centering: Centering) -> Result<Self, Error> {
        let like = self.arrays.get(Stream::JointRot).unwrap_or(self.arrays.root_pos());
        let one_root = || self.skeleton.nodes().iter().skip(1).all(|node| node.parent().is_some());
        let positions = match self.arrays.joint_rot() {
            Some(rotations) if like.dtype() == Dtype::F32 && one_root() => {
                self.narrow_positions(rotations, space, centering)?
            }
            _ => self
                .recentered(&self.world_positions(space)?, Centering::World, centering)?
                .cast(like.dtype()),
        };
        let others = match self
            .arrays
            .streams()
            .any(|(stream, _)| stream.is_position() && stream.space() != Some(space))
        {
            true => self.with_centering(centering)?.arrays.to_builder(),
            false => self.arrays.to_builder(),
        };
        Ok(self.replaced(
            others
                .set(Stream::positions(space), positions)
                .position_centering(centering)
                .build()?,
        ))
    }

    /// The take with its positions, if it has any, moved to another centering.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCentering`] if theirs is undeclared.
    pub fn with_centering(&self, centering: Centering) -> Result<Self, Error> {
        if !self.arrays.has_positions() {
            return Ok(self.clone());
        }
        let from = self.arrays.require_position_centering("changing the centering")?;
        let moved = self.arrays.try_map(|stream, array| {
            if stream.is_position() {
                self.recentered(array, from, centering)
            } else {
                Ok(array.clone())
            }
        })?;
        Ok(self.replaced(moved.to_builder().position_centering(centering).build()?))
    }

    /// Recomputes positions by FK, in their centering or else the world's.
    pub(super) fn with_new_positions(self) -> Result<Self, Error> {
        let centering = self.arrays.position_centering().unwrap_or_default();
        let arrays = self.arrays.try_map(|stream, array| match stream.space() {
            Some(space) if stream.is_position() => Ok::<_, Error>(
                self.recentered(&self.world_positions(space)?, Centering::World, centering)?
                    .cast(array.dtype()),
            ),
            _ => Ok(array.clone()),
        })?;
        Ok(Self { arrays, ..self })
    }

    /// Recomputes positions by FK, leaving each frame's root vertex where it is, so that whatever
    /// frame they were in is kept.
    pub(super) fn refreshed(self) -> Result<Self, Error> {
        let arrays = self.arrays.try_map(|stream, array| match stream.space() {
            Some(space) if stream.is_position() && self.arrays.joint_rot().is_some() => {
                let world = self.world_positions(space)?;
                let (new, old, width) =
                    (world.values::<f64>(), array.values::<f64>(), array.frame_len());
                let shift = |frame: usize| {
                    [0, 1, 2].map(|axis| new[frame * width + axis] - old[frame * width + axis])
                };
                Ok::<_, Error>(world.shifted(shift).cast(array.dtype()))
            }
            _ => Ok(array.clone()),
        })?;
        Ok(Self { arrays, ..self })
    }
}
