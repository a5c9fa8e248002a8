//! Writes a clip's features into a tensor.

use osteon_motion::{MotionArrays, RootShift, Rotations};
use osteon_rotation::{Real, with_floats};

use crate::descriptor::{Block, Strides};
use crate::error::check_shape;
use crate::{Descriptor, Error, Feature};

/// Checks that the clip has what `features` need, and gives the shift that centres its root.
pub(crate) fn check_streams(
    clip: &MotionArrays,
    features: &[Feature],
    center_root: bool,
) -> Result<RootShift, Error> {
    for feature in features {
        clip.require(feature.stream(), "packing")?;
        // Velocities mean different things in each centering; bones are the same in all.
        if feature.order() > 0 && !feature.is_bone() {
            clip.require_position_centering("packing velocities or accelerations")?;
        }
    }
    Ok(if center_root {
        clip.root_shift("packing with `center_root`")?
    } else {
        RootShift::default()
    })
}

fn check_same<V: PartialEq + std::fmt::Debug>(
    what: &'static str,
    expected: V,
    found: V,
) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::Mismatch { what, expected: format!("{expected:?}"), found: format!("{found:?}") })
}

impl Descriptor {
    /// Packs a clip like the one described into `out`, without allocating. `out` has
    /// [`Self::frame_len`] values for each frame.
    ///
    /// # Errors
    ///
    /// If the clip lacks a stream or differs in size, rotation format or centering, or `out` has
    /// another length.
    pub fn pack_into<T: Real>(&self, clip: &MotionArrays, out: &mut [T]) -> Result<(), Error> {
        self.fill(clip, 0..clip.frame_count(), clip.frame_count(), out)
    }

    /// Packs the listed `frames` of a clip, then zeros, into a tensor of `length` frames, without
    /// allocating. Velocities are those of the whole clip, not differences of the chosen frames.
    ///
    /// # Invariants
    ///
    /// - `packing_some_frames_equals_packing_then_picking`: exactly, whatever `out` held.
    ///
    /// # Errors
    ///
    /// Those of [`Self::pack_into`], a frame outside the clip, or more than `length` frames.
    pub fn pack_frames_into<T: Real>(
        &self,
        clip: &MotionArrays,
        frames: &[usize],
        length: usize,
        out: &mut [T],
    ) -> Result<(), Error> {
        if let Some(&frame) = frames.iter().find(|&&frame| frame >= clip.frame_count()) {
            return Err(Error::TooShort {
                needed: frame.saturating_add(1),
                frames: clip.frame_count(),
            });
        }
        check_shape("frames", &[frames.len()], &[frames.len().min(length)])?;
        self.fill(clip, frames.iter().copied(), length, out)
    }

    fn fill<T: Real>(
        &self,
        clip: &MotionArrays,
        frames: impl ExactSizeIterator<Item = usize> + Clone,
        length: usize,
        out: &mut [T],
    ) -> Result<(), Error> {
        let shift = check_streams(clip, self.features(), self.centers_root())?;
        check_shape("out", &[out.len()], &[length.saturating_mul(self.frame_len())])?;
        if let Some(format) = self.rotation_format() {
            check_same("rotation format", Some(format), clip.joint_rot().map(Rotations::format))?;
        }
        if self.features().iter().any(|feature| feature.stream().is_position()) {
            check_same("centering", self.position_centering(), clip.position_centering())?;
        }
        if frames.len() < length || self.first_joint_vertex() > 0 {
            out.fill(T::default());
        }
        for block in &self.blocks {
            let array = clip.require(block.feature.stream(), "packing")?;
            check_same(
                "number of joints or nodes",
                block.vertices,
                array.frame_len() / block.width,
            )?;
            let shift = shift.of(block.feature.stream()).unwrap_or_default();
            let strides = self.strides(block, length);
            for (row, frame) in frames.clone().enumerate() {
                let out = &mut out[strides.base + row * strides.frame..];
                with_floats!(array.floats(), |values| {
                    if block.feature.is_plain() && shift == [0.0; 3] {
                        copy_frame(
                            &values[frame * array.frame_len()..][..array.frame_len()],
                            block.width,
                            &strides,
                            out,
                        );
                    } else {
                        self.derive_frame(block, values.as_chunks().0, frame, shift, &strides, out);
                    }
                });
            }
        }
        Ok(())
    }

    /// One frame of a feature of 3-vectors: centred, made into bones or differenced.
    fn derive_frame<S: Real, T: Real>(
        &self,
        block: &Block,
        points: &[[S; 3]],
        frame: usize,
        shift: [f64; 3],
        strides: &Strides,
        out: &mut [T],
    ) {
        let (order, is_bone) = (block.feature.order(), block.feature.is_bone());
        for vertex in 0..block.vertices {
            for axis in 0..3 {
                let point = |back: usize, vertex: usize| {
                    points[(frame - back) * block.vertices + vertex][axis].widen()
                };
                let at = |back: usize| match is_bone {
                    true => self.parents[vertex]
                        .map_or(0.0, |parent| point(back, vertex) - point(back, parent)),
                    false => point(back, vertex),
                };
                let value = match order {
                    0 if is_bone => at(0),
                    0 => at(0) - shift[axis],
                    _ if frame < order => 0.0,
                    1 => at(0) - at(1),
                    _ => (at(0) - at(1)) - (at(1) - at(2)),
                };
                out[vertex * strides.vertex + axis * strides.channel] = T::narrow(value);
            }
        }
    }
}

fn copy_frame<S: Real, T: Real>(values: &[S], width: usize, strides: &Strides, out: &mut [T]) {
    if (strides.vertex, strides.channel) == (width, 1) {
        out.iter_mut().zip(values).for_each(|(out, value)| *out = T::narrow(value.widen()));
        return;
    }
    for (vertex, row) in values.chunks_exact(width).enumerate() {
        for (channel, value) in row.iter().enumerate() {
            out[vertex * strides.vertex + channel * strides.channel] = T::narrow(value.widen());
        }
    }
}
