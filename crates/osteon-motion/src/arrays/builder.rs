//! The one place where a clip is checked.

use osteon_rotation::RotationFormat;
use osteon_skeleton::Space;

use super::{Centering, MotionArrays, Rotations};
use crate::{Array, Error, Stream};

/// Collects the streams of a [`MotionArrays`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MotionArraysBuilder {
    root_pos: Option<Array>,
    joint_rot: Option<Array>,
    rotation_format: Option<RotationFormat>,
    joint_pos: Option<Array>,
    node_pos: Option<Array>,
    joint_offset: Option<Array>,
    position_centering: Option<Centering>,
}

impl MotionArraysBuilder {
    /// Sets the root's world position, (F, 3). Required.
    pub fn root_pos(mut self, array: impl Into<Array>) -> Self {
        self.root_pos = Some(array.into());
        self
    }

    /// Sets local rotations, (F, J, C), and says how they are written.
    pub fn joint_rot(mut self, array: impl Into<Array>, format: impl Into<RotationFormat>) -> Self {
        self.joint_rot = Some(array.into());
        self.rotation_format(format)
    }

    /// Says how the rotations are written. It converts nothing.
    pub fn rotation_format(mut self, format: impl Into<RotationFormat>) -> Self {
        self.rotation_format = Some(format.into());
        self
    }

    /// Sets the positions of joints or keypoints, (F, J, 3).
    pub fn joint_pos(mut self, array: impl Into<Array>) -> Self {
        self.joint_pos = Some(array.into());
        self
    }

    /// Sets the positions of joints and end sites, (F, N, 3).
    pub fn node_pos(mut self, array: impl Into<Array>) -> Self {
        self.node_pos = Some(array.into());
        self
    }

    /// Sets local translations that vary over time, (F, J, 3).
    pub fn joint_offset(mut self, array: impl Into<Array>) -> Self {
        self.joint_offset = Some(array.into());
        self
    }

    /// Declares the frame of the positions (default undeclared). Do not guess: most operations
    /// work without it, and those that need it say so.
    pub fn position_centering(mut self, centering: impl Into<Option<Centering>>) -> Self {
        self.position_centering = centering.into();
        self
    }

    /// Sets any stream. Rotations keep the [format](Self::rotation_format) that is set.
    pub fn set(mut self, stream: Stream, array: impl Into<Array>) -> Self {
        *self.slot(stream) = Some(array.into());
        self
    }

    /// Drops a stream. After the last position stream, clear the centering too.
    pub fn without(mut self, stream: Stream) -> Self {
        *self.slot(stream) = None;
        self
    }

    fn slot(&mut self, stream: Stream) -> &mut Option<Array> {
        match stream {
            Stream::RootPos => &mut self.root_pos,
            Stream::JointRot => &mut self.joint_rot,
            Stream::JointPos => &mut self.joint_pos,
            Stream::NodePos => &mut self.node_pos,
            Stream::JointOffset => &mut self.joint_offset,
        }
    }

    /// Checks the shapes and makes the clip. Nothing is copied.
    ///
    /// # Invariants
    ///
    /// - `inconsistent_streams_are_refused`: a wrong rank, width, F, J or N gives its own error,
    ///   whether the clip is new, rebuilt or deserialised.
    /// - `centering_needs_positions`: a centering without positions is refused, also after the
    ///   last position stream is dropped, while positions without a centering are accepted.
    ///
    /// # Errors
    ///
    /// For those, or a missing `root_pos` or rotation format.
    pub fn build(self) -> Result<MotionArrays, Error> {
        let Self {
            root_pos,
            joint_rot,
            rotation_format,
            joint_pos,
            node_pos,
            joint_offset,
            position_centering,
        } = self;
        let root_pos = root_pos.ok_or(Error::MissingRoot)?;
        let joint_rot = joint_rot
            .map(|array| Rotations::new(array, rotation_format.ok_or(Error::MissingFormat)?))
            .transpose()?;
        let clip = MotionArrays {
            root_pos,
            joint_rot,
            joint_pos,
            node_pos,
            joint_offset,
            position_centering,
        };

        let mut first_joint_stream = None;
        for (stream, array) in clip.streams() {
            let expected = match (stream, array.shape()) {
                (Stream::RootPos, [_, 3]) | (Stream::JointRot, _) => None,
                (Stream::RootPos, _) => Some("(F, 3)"),
                (_, &[_, count, 3]) if count > 0 => None,
                (Stream::NodePos, _) => Some("(F, N, 3)"),
                _ => Some("(F, J, 3)"),
            };
            if let Some(expected) = expected {
                return Err(Error::Shape {
                    stream,
                    expected: expected.to_owned(),
                    found: array.shape().to_vec(),
                });
            }
            if array.frame_count() != clip.frame_count() {
                return Err(Error::FrameCount {
                    stream,
                    expected: clip.frame_count(),
                    found: array.frame_count(),
                });
            }
            if stream.space() == Some(Space::Joint) {
                let found = array.shape()[1];
                let (other, expected) = *first_joint_stream.get_or_insert((stream, found));
                if found != expected {
                    return Err(Error::JointCount { stream, found, other, expected });
                }
            }
        }
        match (clip.count(Space::Joint), clip.count(Space::Node)) {
            (Some(joints), Some(nodes)) if nodes < joints => {
                Err(Error::TooFewNodes { nodes, joints })
            }
            _ if position_centering.is_some() && !clip.has_positions() => {
                Err(Error::CenteringWithoutPositions)
            }
            _ => Ok(clip),
        }
    }
}

impl From<MotionArrays> for MotionArraysBuilder {
    fn from(clip: MotionArrays) -> Self {
        let (joint_rot, rotation_format) = clip.joint_rot.map(Rotations::into_parts).unzip();
        Self {
            root_pos: Some(clip.root_pos),
            joint_rot,
            rotation_format,
            joint_pos: clip.joint_pos,
            node_pos: clip.node_pos,
            joint_offset: clip.joint_offset,
            position_centering: clip.position_centering,
        }
    }
}
