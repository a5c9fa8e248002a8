//! The container of one clip's streams.

mod builder;
mod centering;
mod rotations;
mod time;

pub use builder::MotionArraysBuilder;
pub use centering::{Centering, RootShift};
use osteon_rotation::RotationFormat;
use osteon_skeleton::Space;
pub use rotations::Rotations;

use crate::{Array, Dtype, Error, Stream, StreamSet};

/// One clip's [streams](Stream): a root trajectory, and rotations, positions or both.
///
/// It is checked once, when [built](Self::builder), and never changes; [`Self::to_builder`] makes
/// an edited copy. Each stream keeps its own float type. Gaps (NaN) are allowed.
///
/// A clip of bare keypoints needs no rotations, skeleton or declared centering. It still needs a
/// `root_pos`: the pelvis if there is one, else zeros, which should then be left out when packing.
///
/// ```
/// use osteon_motion::{Array, Dtype, MotionArrays, Stream};
///
/// let keypoints = MotionArrays::builder()
///     .root_pos(vec![[0.0; 3]; 10])
///     .joint_pos(Array::new(vec![0.5f32; 10 * 25 * 3], [10, 25, 3])?)
///     .build()?;
/// assert_eq!(keypoints.joint_pos().map(Array::dtype), Some(Dtype::F32));
/// assert!(!keypoints.present_streams().contains(Stream::JointRot));
/// # Ok::<(), osteon_motion::Error>(())
/// ```
///
/// Streams are reached by name, so a clip cannot be unpacked by position or written to:
///
/// ```compile_fail,E0594
/// fn edit(clip: &mut osteon_motion::MotionArrays) {
///     clip.root_pos().as_slice::<f64>().unwrap()[0] = 1.0;
/// }
/// ```
///
/// # Invariants
///
/// - `streams_keep_their_dtype`: building, slicing, centering, converting and interpolating
///   return each stream in the float type that it came in, and leave the input as it was.
/// - `untouched_streams_share_storage`: building adopts the caller's storage; clones, slices,
///   rebuilt clips and the streams that an operation leaves alone share it.
/// - `serde_round_trip_is_exact`: with the `serde` feature, a clip or take comes back equal,
///   float types and gaps included.
#[derive(Clone, Debug, PartialEq)]
pub struct MotionArrays {
    root_pos: Array,
    joint_rot: Option<Rotations>,
    joint_pos: Option<Array>,
    node_pos: Option<Array>,
    joint_offset: Option<Array>,
    position_centering: Option<Centering>,
}

impl MotionArrays {
    /// Starts a clip. Every stream is set by name, as Euler angles and positions have one shape.
    pub fn builder() -> MotionArraysBuilder {
        MotionArraysBuilder::default()
    }

    /// Starts from this clip, to replace or drop streams. Building checks everything again.
    pub fn to_builder(&self) -> MotionArraysBuilder {
        self.clone().into()
    }

    /// The root's world position, (F, 3).
    pub fn root_pos(&self) -> &Array {
        &self.root_pos
    }

    /// Local rotations, (F, J, C), with their representation.
    pub fn joint_rot(&self) -> Option<&Rotations> {
        self.joint_rot.as_ref()
    }

    /// Positions of joints or keypoints, (F, J, 3).
    pub fn joint_pos(&self) -> Option<&Array> {
        self.joint_pos.as_ref()
    }

    /// Positions of joints and end sites, (F, N, 3).
    pub fn node_pos(&self) -> Option<&Array> {
        self.node_pos.as_ref()
    }

    /// Local translations that vary over time, (F, J, 3).
    pub fn joint_offset(&self) -> Option<&Array> {
        self.joint_offset.as_ref()
    }

    /// The frame that the positions are in, if it is declared.
    pub fn position_centering(&self) -> Option<Centering> {
        self.position_centering
    }

    /// Any stream's values.
    pub fn get(&self, stream: Stream) -> Option<&Array> {
        match stream {
            Stream::RootPos => Some(self.root_pos()),
            Stream::JointRot => self.joint_rot().map(Rotations::array),
            Stream::JointPos => self.joint_pos(),
            Stream::NodePos => self.node_pos(),
            Stream::JointOffset => self.joint_offset(),
        }
    }

    /// The streams that it carries and their values, in the order of [`Stream::ALL`].
    pub fn streams(&self) -> impl Iterator<Item = (Stream, &Array)> {
        Stream::ALL.iter().filter_map(|&stream| Some((stream, self.get(stream)?)))
    }

    /// The streams that it carries.
    ///
    /// # Invariants
    ///
    /// - `present_streams_are_those_given`: exactly those set on the builder, so always
    ///   `root_pos`.
    pub fn present_streams(&self) -> StreamSet {
        self.streams().map(|(stream, _)| stream).collect()
    }

    /// Whether it carries `joint_pos` or `node_pos`.
    pub fn has_positions(&self) -> bool {
        self.joint_pos.is_some() || self.node_pos.is_some()
    }

    /// F.
    pub fn frame_count(&self) -> usize {
        self.root_pos.frame_count()
    }

    /// J or N, if a stream is in that space.
    pub fn count(&self, space: Space) -> Option<usize> {
        self.streams()
            .find(|(stream, _)| stream.space() == Some(space))
            .map(|(_, array)| array.shape()[1])
    }

    /// A stream that `caller` cannot do without.
    ///
    /// # Errors
    ///
    /// [`Error::MissingStream`], naming both.
    pub fn require(&self, stream: Stream, caller: &str) -> Result<&Array, Error> {
        self.get(stream).ok_or_else(|| Error::MissingStream { caller: caller.to_owned(), stream })
    }

    /// The rotations, which `caller` cannot do without.
    ///
    /// # Errors
    ///
    /// [`Error::MissingStream`], naming `caller` and `joint_rot`.
    pub fn require_joint_rot(&self, caller: &str) -> Result<&Rotations, Error> {
        self.joint_rot().ok_or_else(|| Error::MissingStream {
            caller: caller.to_owned(),
            stream: Stream::JointRot,
        })
    }

    /// The centering, which `caller` cannot do without.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCentering`], naming `caller` and `position_centering`.
    pub fn require_position_centering(&self, caller: &str) -> Result<Centering, Error> {
        self.position_centering.ok_or_else(|| Error::UnknownCentering { caller: caller.to_owned() })
    }

    /// The clip in storage of its own, so that a large buffer or a mapped file can be freed.
    ///
    /// # Invariants
    ///
    /// - `deep_copy_detaches`: the copy is equal and shares no storage.
    #[must_use]
    pub fn deep_copy(&self) -> Self {
        self.map(|_, array| array.deep_copy())
    }

    /// The clip with every stream stored as `dtype`.
    #[must_use]
    pub fn cast(&self, dtype: Dtype) -> Self {
        self.map(|_, array| array.cast(dtype))
    }

    /// The clip with its rotations in another format.
    ///
    /// # Errors
    ///
    /// If it has no rotations, or those of [`Rotations::convert`].
    pub fn with_rotation_format(&self, format: impl Into<RotationFormat>) -> Result<Self, Error> {
        let converted = self.require_joint_rot("converting rotations")?.convert(format)?;
        Ok(Self { joint_rot: Some(converted), ..self.clone() })
    }

    /// Changes each stream. The caller keeps the shapes consistent.
    pub(crate) fn try_map<E>(
        &self,
        mut change: impl FnMut(Stream, &Array) -> Result<Array, E>,
    ) -> Result<Self, E> {
        let root_pos = change(Stream::RootPos, &self.root_pos)?;
        let mut changed = |stream| self.get(stream).map(|array| change(stream, array)).transpose();
        Ok(Self {
            root_pos,
            joint_rot: changed(Stream::JointRot)?
                .zip(self.joint_rot())
                .map(|(array, old)| old.with_array(array)),
            joint_pos: changed(Stream::JointPos)?,
            node_pos: changed(Stream::NodePos)?,
            joint_offset: changed(Stream::JointOffset)?,
            position_centering: self.position_centering,
        })
    }

    pub(crate) fn map(&self, mut change: impl FnMut(Stream, &Array) -> Array) -> Self {
        let Ok(changed) =
            self.try_map(|stream, array| Ok::<_, std::convert::Infallible>(change(stream, array)));
        changed
    }
}

impl AsRef<MotionArrays> for MotionArrays {
    fn as_ref(&self) -> &Self {
        self
    }
}
