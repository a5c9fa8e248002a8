//! The frames that positions can be in, and root centering.

use osteon_rotation::{Real, SignedAxis, with_floats};

use super::MotionArrays;
use crate::{Array, Error, Stream};

/// The frame that `joint_pos` and `node_pos` are in. `root_pos` is always in the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Centering {
    /// The frame of `root_pos`: positions contain the trajectory.
    #[default]
    World,
    /// The root is at the origin in every frame.
    Skeleton,
    /// The first frame's root is above the origin; heights are the world's.
    First,
}

osteon_rotation::named_enum!(Centering, "centering", { World => "world", Skeleton => "skeleton", First => "first", });

impl Centering {
    /// What is subtracted from world positions in a frame whose root is at `root`.
    pub(crate) fn origin(
        self,
        root: [f64; 3],
        mut first_root: [f64; 3],
        up: SignedAxis,
    ) -> [f64; 3] {
        match self {
            Self::World => [0.0; 3],
            Self::Skeleton => root,
            Self::First => {
                first_root[up.axis().index()] = 0.0;
                first_root
            }
        }
    }
}

/// What root centering subtracts from a clip. Whatever centres a root gets it from
/// [`MotionArrays::root_shift`], so that all agree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootShift {
    root: [f64; 3],
    moves_positions: bool,
}

impl RootShift {
    /// The vector subtracted from each row of `stream`; `None` if it stays.
    pub fn of(&self, stream: Stream) -> Option<[f64; 3]> {
        (stream == Stream::RootPos || (stream.is_position() && self.moves_positions))
            .then_some(self.root)
    }
}

impl MotionArrays {
    /// What [`Self::center_root`] subtracts, for code that applies it as it reads.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCentering`], naming `caller`, for positions of undeclared centering, or
    /// [`Error::FirstRootMissing`].
    pub fn root_shift(&self, caller: &str) -> Result<RootShift, Error> {
        let moves_positions =
            self.has_positions() && self.require_position_centering(caller)? != Centering::Skeleton;
        Ok(RootShift { root: self.first_root(caller)?, moves_positions })
    }

    /// The root in frame 0; the origin if there are no frames.
    pub(crate) fn first_root(&self, caller: &str) -> Result<[f64; 3], Error> {
        let first = with_floats!(self.root_pos.floats(), |values| values
            .first_chunk()
            .map(|root| root.map(Real::widen)));
        let usable = Some(first.unwrap_or_default())
            .filter(|root| root.iter().all(|value| value.is_finite()));
        usable.ok_or_else(|| Error::FirstRootMissing { caller: caller.to_owned() })
    }

    /// Subtracts the first frame's root, in all three components, from `root_pos` and from
    /// positions centred `world` or `first`. Positions centred `skeleton` stay.
    ///
    /// # Invariants
    ///
    /// - `root_centering_keeps_streams_in_step`: the first root becomes zero; `world` and `first`
    ///   positions keep their distance from `root_pos`, within 1e-12 at unit scale; `skeleton`
    ///   positions and the other streams do not change.
    /// - `undeclared_centering_fails_only_at_use`: positions with no centering can be sliced,
    ///   joined, interpolated and packed, but root centering refuses them, naming
    ///   `position_centering`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCentering`] for positions of undeclared centering, or
    /// [`Error::FirstRootMissing`].
    pub fn center_root(&self) -> Result<Self, Error> {
        let shift = self.root_shift("root centering")?;
        Ok(self.map(|stream, array| match shift.of(stream) {
            Some(shift) => array.shifted(|_| shift),
            None => array.clone(),
        }))
    }
}

impl Array {
    /// Subtracts `shift(frame)` from each point.
    pub(crate) fn shifted(&self, shift: impl Fn(usize) -> [f64; 3]) -> Self {
        let mut values = self.to_vec::<f64>();
        for (frame, points) in
            values.as_chunks_mut::<3>().0.chunks_mut(self.frame_len() / 3).enumerate()
        {
            let [dx, dy, dz] = shift(frame);
            points
                .iter_mut()
                .for_each(|point| *point = [point[0] - dx, point[1] - dy, point[2] - dz]);
        }
        Self::narrowed(values, self.shape(), self.dtype())
    }
}
