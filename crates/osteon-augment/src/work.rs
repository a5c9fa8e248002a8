//! The buffers that steps work in, in either float type.

use std::sync::Arc;

use osteon_motion::{Array, MotionArrays, Stream, StreamSet};
use osteon_rotation::{Real, Representation, convert_into, with_floats};
use osteon_skeleton::{Frames, Skeleton, Space};

use crate::{Error, FrameBlend};

/// The memory that a [`Runner`](crate::Runner) keeps from clip to clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    pub(crate) wide: Work<f64>,
    pub(crate) narrow: Work<f32>,
    pub(crate) blends: Vec<FrameBlend>,
}

/// A clip's streams, with rotations as quaternions. One that it does not carry is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work<T> {
    /// One for each of `Stream::ALL`. A result may share them, until it is dropped.
    streams: [Arc<Vec<T>>; Stream::ALL.len()],
    spare: Vec<T>,
}

struct Shared<T>(Arc<Vec<T>>);

impl<T> AsRef<[T]> for Shared<T> {
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

fn cast<A: Real, B: Real>(values: &[A]) -> impl Iterator<Item = B> {
    values.iter().map(|value| B::narrow(value.widen()))
}

impl<T: Real> Work<T> {
    pub(crate) fn values(&self, stream: Stream) -> &[T] {
        &self.streams[stream as usize]
    }

    pub(crate) fn buffer(&mut self, stream: Stream) -> &mut Vec<T> {
        Arc::make_mut(&mut self.streams[stream as usize])
    }

    /// A stream's values, and a buffer to use meanwhile.
    pub(crate) fn with_spare(&mut self, stream: Stream) -> (&mut Vec<T>, &mut Vec<T>) {
        (Arc::make_mut(&mut self.streams[stream as usize]), &mut self.spare)
    }

    pub(crate) fn load(&mut self, input: &MotionArrays) -> Result<(), Error> {
        for &stream in Stream::ALL {
            let buffer = self.buffer(stream);
            let Some(array) = input.get(stream) else {
                buffer.clear();
                continue;
            };
            with_floats!(array.floats(), |values| {
                match input.joint_rot().filter(|_| stream == Stream::JointRot) {
                    Some(rotations) => {
                        let joints = rotations.joint_count();
                        buffer.resize(array.frame_count() * joints * 4, T::default());
                        convert_into(
                            values,
                            rotations.format(),
                            Representation::Quaternion,
                            buffer,
                        )
                        .map_err(|error| osteon_motion::Error::locate(error, joints))?;
                    }
                    None => {
                        buffer.clear();
                        buffer.extend(cast::<_, T>(values));
                    }
                }
            });
        }
        Ok(())
    }

    pub(crate) fn copy_from<A: Real>(&mut self, other: &Work<A>) {
        for &stream in Stream::ALL {
            let buffer = self.buffer(stream);
            buffer.clear();
            buffer.extend(cast::<_, T>(other.values(stream)));
        }
    }

    /// Replaces a stream with the `len` values that `fill` makes from it.
    pub(crate) fn replace<R>(
        &mut self,
        stream: Stream,
        len: usize,
        fill: impl FnOnce(&[T], &mut [T]) -> R,
    ) -> R {
        let (buffer, spare) = self.with_spare(stream);
        spare.resize(len, T::default());
        let result = fill(buffer, spare);
        std::mem::swap(buffer, spare);
        result
    }

    /// Replaces the frames of a stream with linear blends of them.
    pub(crate) fn blend(&mut self, stream: Stream, width: usize, blends: &[FrameBlend]) {
        self.replace(stream, blends.len() * width, |old, new| {
            for (&FrameBlend { from, to, t }, out) in blends.iter().zip(new.chunks_exact_mut(width))
            {
                let (before, after) = (&old[from * width..][..width], &old[to * width..][..width]);
                let (pairs, share) = (before.iter().zip(after), T::narrow(t));
                match t {
                    0.0 => out.copy_from_slice(before),
                    1.0 => out.copy_from_slice(after),
                    _ => out
                        .iter_mut()
                        .zip(pairs)
                        .for_each(|(out, (&a, &b))| *out = a + (b - a) * share),
                }
            }
        });
    }

    /// Recomputes positions by FK. Each frame's root vertex stays.
    pub(crate) fn pose(&mut self, skeleton: &Skeleton, space: Space) -> Result<(), Error> {
        let stream = Stream::positions(space);
        let mut positions = std::mem::take(self.buffer(stream));
        self.spare.clear();
        self.spare
            .extend(positions.chunks(3 * skeleton.count(space)).flat_map(|frame| &frame[..3]));
        let offsets = Some(self.values(Stream::JointOffset)).filter(|offsets| !offsets.is_empty());
        let frames = Frames::new(&self.spare, self.values(Stream::JointRot)).with_offsets(offsets);
        let posed = skeleton.positions_into(frames, space, &mut positions);
        *self.buffer(stream) = positions;
        Ok(posed?)
    }

    /// `input` with the `changed` streams from here: in its own formats or, if `in_place`, in these
    /// very buffers.
    pub(crate) fn result(
        &self,
        input: &MotionArrays,
        changed: StreamSet,
        frames: usize,
        in_place: bool,
    ) -> Result<MotionArrays, Error> {
        let mut builder = input.to_builder();
        for (stream, array) in input.streams().filter(|(stream, _)| changed.contains(*stream)) {
            let shared = || Shared(self.streams[stream as usize].clone());
            let shape = [&[frames], &array.shape()[1..]].concat();
            builder = match (in_place, stream, array.dtype()) {
                (true, Stream::JointRot, _) => {
                    let values = Array::new(shared(), [frames, shape[1], 4])?;
                    builder.joint_rot(values, Representation::Quaternion)
                }
                (true, ..) => builder.set(stream, Array::new(shared(), shape)?),
                (_, _, osteon_motion::Dtype::F32) => {
                    builder.set(stream, self.copied::<f32>(input, stream, shape)?)
                }
                _ => builder.set(stream, self.copied::<f64>(input, stream, shape)?),
            };
        }
        Ok(builder.build()?)
    }

    fn copied<B: Real>(
        &self,
        input: &MotionArrays,
        stream: Stream,
        shape: Vec<usize>,
    ) -> Result<Array, Error> {
        let Some(rotations) = input.joint_rot().filter(|_| stream == Stream::JointRot) else {
            return Ok(Array::new(Vec::<B>::from_iter(cast(self.values(stream))), shape)?);
        };
        let mut values = vec![B::default(); shape.iter().product()];
        convert_into(
            self.values(stream),
            Representation::Quaternion,
            rotations.format(),
            &mut values,
        )
        .map_err(|error| osteon_motion::Error::locate(error, rotations.joint_count()))?;
        Ok(Array::new(values, shape)?)
    }
}
