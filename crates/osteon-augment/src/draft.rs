//! A clip while steps work on it.

use osteon_motion::{Array, Dtype, MotionArrays, Stream, StreamSet, checked_len};
use osteon_rotation::{Real, Representation, convert_into, slerp_into, with_floats};
use osteon_skeleton::{Frames, Skeleton, Space};

use crate::{Context, Error};

/// The memory that a [`Runner`](crate::Runner) keeps from clip to clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// One for each of `Stream::ALL`.
    streams: [Vec<f64>; Stream::ALL.len()],
    spare: Vec<f64>,
}

/// A new frame, between two old ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameBlend {
    /// The old frame at `t` = 0.
    pub from: usize,
    /// The old frame at `t` = 1.
    pub to: usize,
    /// How far from one to the other.
    pub t: f64,
}

impl FrameBlend {
    /// The frame `t` of the way from old frame `from` to old frame `to`.
    pub fn new(from: usize, to: usize, t: f64) -> Self {
        Self { from, to, t }
    }
}

/// A clip while steps work on it: each stream in `f64`, and rotations as `[w, x, y, z]`
/// quaternions. A step can change values and the number of frames, but cannot add or drop a stream.
#[derive(Debug)]
pub struct Draft<'a> {
    pub(crate) context: Context<'a>,
    buffers: &'a mut Buffers,
    frames: usize,
    changed: StreamSet,
}

impl<'a> Draft<'a> {
    pub(crate) fn load(context: Context<'a>, buffers: &'a mut Buffers) -> Result<Self, Error> {
        let input = context.input();
        let draft =
            Self { context, buffers, frames: input.frame_count(), changed: StreamSet::default() };
        for (stream, array) in input.streams() {
            let width = draft.width(stream);
            let buffer = &mut draft.buffers.streams[stream as usize];
            buffer.resize(draft.frames * width, 0.0);
            with_floats!(array.floats(), |values| match input
                .joint_rot()
                .filter(|_| stream == Stream::JointRot)
            {
                Some(rotations) =>
                    convert_into(values, rotations.format(), Representation::Quaternion, buffer)
                        .map_err(|error| osteon_motion::Error::locate(
                            error,
                            rotations.joint_count()
                        ))?,
                None =>
                    buffer.iter_mut().zip(values).for_each(|(wide, value)| *wide = value.widen()),
            });
        }
        Ok(draft)
    }

    /// The clip in its own formats. Streams that no step touched are the input's.
    pub(crate) fn finish(self) -> Result<(MotionArrays, Context<'a>), Error> {
        let input = self.context.input();
        let mut builder = input.to_builder();
        for (stream, array) in input.streams().filter(|(stream, _)| self.changed.contains(*stream))
        {
            let narrowed = match array.dtype() {
                Dtype::F32 => self.narrow::<f32>(stream, array),
                _ => self.narrow::<f64>(stream, array),
            };
            builder = builder.set(stream, narrowed?);
        }
        Ok((builder.build()?, self.context))
    }

    fn narrow<T: Real>(&self, stream: Stream, like: &Array) -> Result<Array, Error> {
        let (wide, shape) =
            (&self.buffers.streams[stream as usize], [&[self.frames], &like.shape()[1..]].concat());
        let Some(rotations) =
            self.context.input().joint_rot().filter(|_| stream == Stream::JointRot)
        else {
            return Ok(Array::new(
                wide.iter().map(|&value| T::narrow(value)).collect::<Vec<_>>(),
                shape,
            )?);
        };
        let mut values = vec![T::default(); self.frames * like.frame_len()];
        convert_into(wide, Representation::Quaternion, rotations.format(), &mut values)
            .map_err(|error| osteon_motion::Error::locate(error, rotations.joint_count()))?;
        Ok(Array::new(values, shape)?)
    }

    /// The axes, skeleton and sizes.
    pub fn context(&self) -> &Context<'a> {
        &self.context
    }

    /// F, as earlier steps have left it.
    pub fn frame_count(&self) -> usize {
        self.frames
    }

    /// The values in one frame of a stream; zero if the clip does not carry it.
    pub fn width(&self, stream: Stream) -> usize {
        let array = self.context.input().get(stream);
        array.map_or(0, |array| {
            if stream == Stream::JointRot { array.shape()[1] * 4 } else { array.frame_len() }
        })
    }

    /// A stream's values; empty if the clip does not carry it.
    pub fn values(&self, stream: Stream) -> &[f64] {
        &self.buffers.streams[stream as usize][..self.frames * self.width(stream)]
    }

    /// A stream's values, to change; empty if the clip does not carry it.
    pub fn values_mut(&mut self, stream: Stream) -> &mut [f64] {
        self.with_spare(stream).0
    }

    /// A stream's values, to change, and a buffer to use meanwhile.
    pub(crate) fn with_spare(&mut self, stream: Stream) -> (&mut [f64], &mut Vec<f64>) {
        self.changed = self.changed.union(StreamSet::of(&[stream]));
        let len = self.frames * self.width(stream);
        (&mut self.buffers.streams[stream as usize][..len], &mut self.buffers.spare)
    }

    /// Gives a take another skeleton, with the same joints and nodes.
    pub fn set_skeleton(&mut self, skeleton: Skeleton) {
        self.context.skeleton = self.context.skeleton.take().map(|_| skeleton.into());
    }

    /// Recomputes any positions from the rotations, by FK on the clip's own bones. Each frame's
    /// root vertex stays, so they keep their centering and any root centering.
    ///
    /// # Errors
    ///
    /// Those of [`Context::check_refresh`], or for a quaternion that is zero or not finite.
    pub fn refresh_positions(&mut self) -> Result<(), Error> {
        self.context.check_refresh()?;
        let Some(skeleton) = self.context.skeleton.clone() else {
            return Ok(());
        };
        for &space in Space::ALL {
            let (stream, width) = (Stream::positions(space), self.width(Stream::positions(space)));
            if width == 0 {
                continue;
            }
            let (positions, roots) = self.with_spare(stream);
            roots.clear();
            roots.extend(positions.chunks(width).flat_map(|frame| &frame[..3]));
            let mut positions = std::mem::take(&mut self.buffers.streams[stream as usize]);
            let offsets =
                Some(self.values(Stream::JointOffset)).filter(|offsets| !offsets.is_empty());
            let frames = Frames::new(&self.buffers.spare, self.values(Stream::JointRot))
                .with_offsets(offsets);
            let posed = skeleton.positions_into(frames, space, &mut positions);
            self.buffers.streams[stream as usize] = positions;
            posed?;
        }
        Ok(())
    }

    /// Replaces the frames with these blends of them. Rotations take the short way round; all else
    /// is linear, with no FK.
    ///
    /// # Errors
    ///
    /// For a frame outside the clip, a `t` that is not finite, or a result that is too large.
    pub fn retime(
        &mut self,
        blends: impl ExactSizeIterator<Item = FrameBlend> + Clone,
    ) -> Result<(), Error> {
        let input = self.context.input();
        for (stream, array) in input.streams() {
            checked_len(&[blends.len(), self.width(stream).max(array.frame_len())])?;
        }
        if let Some(FrameBlend { from, to, t }) = blends
            .clone()
            .find(|blend| blend.from.max(blend.to) >= self.frames || !blend.t.is_finite())
        {
            let (found, expected) = (
                format!("{t} of the way from {from} to {to}"),
                format!("frames below {}", self.frames),
            );
            return Err(Error::Parameter {
                step: self.context.step.to_owned(),
                name: "blends".to_owned(),
                found,
                expected,
            });
        }
        for (stream, _) in input.streams() {
            let width = self.width(stream);
            let (old, new) = self.with_spare(stream);
            new.resize(blends.len() * width, 0.0);
            for (FrameBlend { from, to, t }, out) in blends.clone().zip(new.chunks_exact_mut(width))
            {
                let (before, after) = (&old[from * width..][..width], &old[to * width..][..width]);
                match t {
                    0.0 => out.copy_from_slice(before),
                    _ if stream == Stream::JointRot => slerp_into(before, after, t, out)?,
                    1.0 => out.copy_from_slice(after),
                    _ => out
                        .iter_mut()
                        .zip(before.iter().zip(after))
                        .for_each(|(out, (a, b))| *out = a + (b - a) * t),
                }
            }
            std::mem::swap(&mut self.buffers.streams[stream as usize], &mut self.buffers.spare);
        }
        self.frames = blends.len();
        Ok(())
    }
}
