//! A clip while steps work on it.

use std::sync::Arc;

use osteon_motion::{
    Array, Centering, Coordinates, Dtype, MotionArrays, Stream, StreamSet, checked_len,
};
use osteon_rotation::{Real, Representation, convert_into, slerp_into, with_floats};
use osteon_skeleton::{Frames, Skeleton, Space};

use crate::{Context, Error, Provenance};

/// The memory that a [`Runner`](crate::Runner) keeps from clip to clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// One for each of `Stream::ALL`. A result may share them, until it is dropped.
    streams: [Arc<Vec<f64>>; Stream::ALL.len()],
    spare: Vec<f64>,
}

struct Shared(Arc<Vec<f64>>);

impl AsRef<[f64]> for Shared {
    fn as_ref(&self) -> &[f64] {
        &self.0
    }
}

/// The middle of the box around 2D points.
fn middle(points: &[f64]) -> [f64; 2] {
    [0, 1].map(|axis| {
        let values = || points.iter().skip(axis).step_by(3).copied();
        let middle = values().fold(f64::NAN, f64::min).midpoint(values().fold(f64::NAN, f64::max));
        if middle.is_finite() { middle } else { 0.0 }
    })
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
    pub(crate) provenance: Provenance,
    /// Where the origin was moved to. A corner of an image is no place to mirror or scale about.
    pivot: [f64; 2],
}

impl<'a> Draft<'a> {
    pub(crate) fn load(context: Context<'a>, buffers: &'a mut Buffers) -> Result<Self, Error> {
        let input = context.input();
        let mut draft = Self {
            context,
            buffers,
            frames: input.frame_count(),
            changed: StreamSet::default(),
            provenance: Provenance::default(),
            pivot: [0.0; 2],
        };
        for (stream, array) in input.streams() {
            let width = draft.width(stream);
            let buffer = Arc::make_mut(&mut draft.buffers.streams[stream as usize]);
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
        if draft.context.coordinates() == Coordinates::Plane {
            draft.pivot = middle(draft.values(draft.world_streams()[0]));
            draft.shift_in_plane(draft.pivot.map(|value| -value));
        }
        Ok(draft)
    }

    fn buffer(&mut self, stream: Stream) -> &mut Vec<f64> {
        Arc::make_mut(&mut self.buffers.streams[stream as usize])
    }

    /// The streams of 2D keypoints that move with the origin.
    fn world_streams(&self) -> &'static [Stream] {
        match self.context.input().position_centering() {
            Some(Centering::Skeleton) => &[Stream::RootPos],
            _ => &[Stream::JointPos, Stream::RootPos],
        }
    }

    fn shift_in_plane(&mut self, [x, y]: [f64; 2]) {
        for &stream in self.world_streams() {
            for point in self.values_mut(stream).as_chunks_mut::<3>().0 {
                (point[0], point[1]) = (point[0] + x, point[1] + y);
            }
        }
    }

    /// The clip in its own formats or, if `wide`, in these very buffers. Streams that no step
    /// touched are the input's.
    pub(crate) fn finish(
        mut self,
        wide: bool,
    ) -> Result<(MotionArrays, Context<'a>, Provenance), Error> {
        if self.context.coordinates() != Coordinates::Space {
            self.shift_in_plane(self.pivot);
            for stream in [Stream::RootPos, Stream::JointPos] {
                // Noise knows nothing of the plane. A gap stays NaN.
                self.values_mut(stream).iter_mut().skip(2).step_by(3).for_each(|z| *z *= 0.0);
            }
        }
        let input = self.context.input();
        let mut builder = input.to_builder();
        for (stream, array) in input.streams().filter(|(stream, _)| self.changed.contains(*stream))
        {
            let shared = || Shared(self.buffers.streams[stream as usize].clone());
            builder = match (wide, stream, array.dtype()) {
                (true, Stream::JointRot, _) => {
                    let values = Array::new(shared(), [self.frames, array.shape()[1], 4])?;
                    builder.joint_rot(values, Representation::Quaternion)
                }
                (true, ..) => {
                    let shape = [&[self.frames], &array.shape()[1..]].concat();
                    builder.set(stream, Array::new(shared(), shape)?)
                }
                (_, _, Dtype::F32) => builder.set(stream, self.narrow::<f32>(stream, array)?),
                _ => builder.set(stream, self.narrow::<f64>(stream, array)?),
            };
        }
        Ok((builder.build()?, self.context, self.provenance))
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
        (
            &mut Arc::make_mut(&mut self.buffers.streams[stream as usize])[..len],
            &mut self.buffers.spare,
        )
    }

    /// Gives a take another skeleton, with the same joints and nodes.
    pub fn set_skeleton(&mut self, skeleton: Skeleton) {
        self.context.skeleton = self.context.skeleton.take().map(|_| skeleton.into());
    }

    /// Replaces `root_pos`, and moves any positions with it unless they are centred on the root.
    /// Frames that `path` lacks stay.
    pub fn move_root(&mut self, path: &[[f64; 3]]) {
        let old = self.values(Stream::RootPos).to_vec();
        let follow = self.context.input().position_centering() != Some(Centering::Skeleton);
        for stream in [Stream::JointPos, Stream::NodePos].into_iter().filter(|_| follow) {
            let width = self.width(stream).max(1);
            let moves = path.iter().zip(old.as_chunks::<3>().0);
            for (frame, (new, old)) in self.values_mut(stream).chunks_exact_mut(width).zip(moves) {
                for (at, value) in frame.iter_mut().enumerate() {
                    *value += new[at % 3] - old[at % 3];
                }
            }
        }
        let root = self.values_mut(Stream::RootPos).as_chunks_mut::<3>().0;
        root.iter_mut().zip(path).for_each(|(old, new)| *old = *new);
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
            let mut positions = std::mem::take(self.buffer(stream));
            let offsets =
                Some(self.values(Stream::JointOffset)).filter(|offsets| !offsets.is_empty());
            let frames = Frames::new(&self.buffers.spare, self.values(Stream::JointRot))
                .with_offsets(offsets);
            let posed = skeleton.positions_into(frames, space, &mut positions);
            *self.buffer(stream) = positions;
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
            std::mem::swap(
                Arc::make_mut(&mut self.buffers.streams[stream as usize]),
                &mut self.buffers.spare,
            );
        }
        let source =
            |frame: usize| self.provenance.frames.as_ref().map_or(frame as f64, |old| old[frame]);
        let sources = blends.clone().map(|FrameBlend { from, to, t }| {
            source(from) + (source(to) - source(from)) * t.clamp(0.0, 1.0)
        });
        self.provenance.frames = Some(sources.collect());
        self.frames = blends.len();
        Ok(())
    }
}
