//! A clip while steps work on it.

use osteon_motion::{Centering, Coordinates, Dtype, MotionArrays, Stream, StreamSet, checked_len};
use osteon_rotation::{FloatsMut, slerp_into};
use osteon_simd::single::EIGHT;
use osteon_skeleton::{Skeleton, Space};

use crate::kernel::narrow::Retime;
use crate::work::{Buffers, Work};
use crate::{Context, Error, Provenance};

/// Evaluates `$body` with `$work` bound to the buffers that the draft is in.
macro_rules! with_work {
    ($draft:expr, |$work:ident| $body:expr) => {
        match ($draft.is_narrow, &mut *$draft.buffers) {
            (true, Buffers { narrow: $work, .. }) => $body,
            (false, Buffers { wide: $work, .. }) => $body,
        }
    };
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
    /// Whether it is in `f32`, which only the built-in steps see.
    is_narrow: bool,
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
            is_narrow: input.joint_rot().is_some_and(|it| it.joint_count() >= EIGHT)
                && input.streams().all(|(_, array)| array.dtype() == Dtype::F32),
            frames: input.frame_count(),
            changed: StreamSet::default(),
            provenance: Provenance::default(),
            pivot: [0.0; 2],
        };
        with_work!(draft, |work| work.load(input))?;
        if draft.context.coordinates() == Coordinates::Plane {
            draft.pivot = middle(draft.values(draft.world_streams()[0]));
            draft.shift_in_plane(draft.pivot.map(|value| -value));
        }
        Ok(draft)
    }

    /// Goes on in `f64`.
    pub(crate) fn widen(&mut self) {
        if std::mem::take(&mut self.is_narrow) {
            self.buffers.wide.copy_from(&self.buffers.narrow);
        }
    }

    fn mark(&mut self, stream: Stream) {
        self.changed = self.changed.union(StreamSet::of(&[stream]));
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

    /// The clip in its own formats or, if `in_place`, in these very buffers. Streams that no step
    /// touched are the input's.
    pub(crate) fn finish(
        mut self,
        in_place: bool,
    ) -> Result<(MotionArrays, Context<'a>, Provenance), Error> {
        if self.context.coordinates() != Coordinates::Space {
            self.shift_in_plane(self.pivot);
            for stream in [Stream::RootPos, Stream::JointPos] {
                // Noise knows nothing of the plane. A gap stays NaN.
                self.values_mut(stream).iter_mut().skip(2).step_by(3).for_each(|z| *z *= 0.0);
            }
        }
        let (input, changed, frames) = (self.context.input(), self.changed, self.frames);
        let arrays = with_work!(self, |work| work.result(input, changed, frames, in_place))?;
        Ok((arrays, self.context, self.provenance))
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
        self.buffers.wide.values(stream)
    }

    /// A stream's values, to change; empty if the clip does not carry it.
    pub fn values_mut(&mut self, stream: Stream) -> &mut [f64] {
        self.with_spare(stream).0
    }

    /// A stream's values, to change, and a buffer to use meanwhile.
    pub(crate) fn with_spare(&mut self, stream: Stream) -> (&mut Vec<f64>, &mut Vec<f64>) {
        self.widen();
        self.mark(stream);
        self.buffers.wide.with_spare(stream)
    }

    /// A stream's values, to change, in the type that they are in.
    pub(crate) fn floats_mut(&mut self, stream: Stream) -> FloatsMut<'_> {
        self.mark(stream);
        match self.is_narrow {
            true => FloatsMut::F32(self.buffers.narrow.buffer(stream)),
            false => FloatsMut::F64(self.buffers.wide.buffer(stream)),
        }
    }

    /// The buffers, to change the rotations in, if it is in `f32`.
    pub(crate) fn narrow_rotations(&mut self) -> Option<&mut Work<f32>> {
        self.mark(Stream::JointRot);
        self.is_narrow.then_some(&mut self.buffers.narrow)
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
            if self.width(Stream::positions(space)) > 0 {
                self.mark(Stream::positions(space));
                with_work!(self, |work| work.pose(&skeleton, space))?;
            }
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
        blends: impl ExactSizeIterator<Item = FrameBlend>,
    ) -> Result<(), Error> {
        let input = self.context.input();
        for (stream, array) in input.streams() {
            checked_len(&[blends.len(), self.width(stream).max(array.frame_len())])?;
        }
        let (given, mut blends) = (blends, std::mem::take(&mut self.buffers.blends));
        blends.clear();
        blends.extend(given);
        if let Some(FrameBlend { from, to, t }) = blends
            .iter()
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
        self.blend(&blends)?;
        let source =
            |frame: usize| self.provenance.frames.as_ref().map_or(frame as f64, |old| old[frame]);
        let sources = blends.iter().map(|&FrameBlend { from, to, t }| {
            source(from) + (source(to) - source(from)) * t.clamp(0.0, 1.0)
        });
        self.provenance.frames = Some(sources.collect());
        self.frames = blends.len();
        self.buffers.blends = blends;
        Ok(())
    }

    fn blend(&mut self, blends: &[FrameBlend]) -> Result<(), Error> {
        for (stream, _) in self.context.input().streams() {
            self.mark(stream);
            let width = self.width(stream);
            let (len, joints) = (blends.len() * width, width / 4);
            match stream {
                Stream::JointRot if self.is_narrow => {
                    self.buffers.narrow.replace(stream, len, |rotations, out| {
                        osteon_simd::run(Retime { rotations, out, joints, blends });
                    });
                }
                Stream::JointRot => self.buffers.wide.replace(stream, len, |old, new| {
                    let frame = |index: usize| &old[index * width..][..width];
                    for (blend, out) in blends.iter().zip(new.chunks_exact_mut(width)) {
                        match blend.t {
                            0.0 => out.copy_from_slice(frame(blend.from)),
                            t => slerp_into(frame(blend.from), frame(blend.to), t, out)?,
                        }
                    }
                    Ok::<_, Error>(())
                })?,
                _ => with_work!(self, |work| work.blend(stream, width, blends)),
            }
        }
        Ok(())
    }
}
