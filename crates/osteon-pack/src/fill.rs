//! Writes a clip's features into a tensor.

use osteon_motion::{Array, MotionArrays, Rotations};
use osteon_rotation::Representation::{Quaternion, SixD};
use osteon_rotation::{
    Floats, FloatsMut, Real, RotationFormat, convert_into, try_six_d_into_rows, with_floats,
};

use crate::descriptor::{Block, Strides};
use crate::error::check_shape;
use crate::feature::Derivation;
use crate::{Descriptor, Error, Feature, Packable};

/// How many values of rotations are converted at a time, on the stack.
const ON_STACK: usize = 2048;

/// Checks that the clip has what `features` need.
pub(crate) fn check_streams(clip: &MotionArrays, features: &[Feature]) -> Result<(), Error> {
    for feature in features {
        clip.require(feature.stream(), "packing")?;
        // Velocities mean different things in each centering; bones are the same in all.
        let Derivation { is_bone, order, .. } = feature.derivation();
        if order > 0 && !is_bone && feature.stream().is_position() {
            clip.require_position_centering("packing velocities or accelerations")?;
        }
    }
    Ok(())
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

/// One person's share of one block of a tensor.
struct Target<'a, T> {
    block: &'a Block,
    strides: Strides,
    frames: usize,
    out: &'a mut [T],
}

impl<T: Real> Target<'_, T> {
    /// Sets each value to `value(frame, vertex, channel)`.
    fn each(self, value: impl Fn(usize, usize, usize) -> f64) {
        for frame in 0..self.frames {
            for vertex in 0..self.block.vertices {
                let start = self.strides.at(frame, vertex);
                for channel in 0..self.block.width {
                    self.out[start + channel * self.strides.channel] =
                        T::narrow(value(frame, vertex, channel));
                }
            }
        }
    }

    fn is_contiguous(&self) -> bool {
        (self.strides.vertex, self.strides.channel) == (self.block.width, 1)
    }

    fn row(&mut self, frame: usize) -> &mut [T] {
        &mut self.out[self.strides.at(frame, 0)..][..self.block.vertices * self.block.width]
    }

    fn copy_frame<S: Real>(&mut self, frame: usize, values: &[S]) {
        if self.is_contiguous() {
            let pairs = self.row(frame).iter_mut().zip(values);
            return pairs.for_each(|(out, value)| *out = T::narrow(value.widen()));
        }
        for (vertex, row) in values.chunks_exact(self.block.width).enumerate() {
            let start = self.strides.at(frame, vertex);
            for (channel, value) in row.iter().enumerate() {
                self.out[start + channel * self.strides.channel] = T::narrow(value.widen());
            }
        }
    }

    /// Copies `person`'s part of each row.
    fn copy(mut self, array: &Array, person: usize) {
        let len = self.block.vertices * self.block.width;
        with_floats!(array.floats(), |values| {
            for (frame, row) in values.chunks_exact(array.frame_len()).enumerate() {
                self.copy_frame(frame, &row[person * len..][..len]);
            }
        });
    }

    fn convert(mut self, rotations: &Rotations, to: &RotationFormat) -> Result<(), Error> {
        let (array, len) = (rotations.array(), self.block.vertices * self.block.width);
        if let (Floats::F32(values), true) = (array.floats(), self.is_contiguous())
            && (rotations.representation(), to.representation()) == (Quaternion, SixD)
            && let Some(out) = self.out.get_mut(self.strides.base..)
            && let FloatsMut::F32(out) = T::floats_mut(out)
            && try_six_d_into_rows(values, self.block.vertices, self.strides.frame, out)
        {
            return Ok(());
        }
        let (mut on_stack, mut on_heap) = ([T::default(); ON_STACK], Vec::new());
        let frames = (ON_STACK / len.max(1)).max(1);
        let spare = on_stack.get_mut(..frames * len).unwrap_or_else(|| {
            on_heap.resize(len, T::default());
            &mut on_heap
        });
        with_floats!(array.floats(), |values| {
            for (run, rows) in values.chunks(frames * array.frame_len()).enumerate() {
                let spare = &mut spare[..rows.len() / array.frame_len() * len];
                // The whole clip's error has the right frame in it.
                convert_into(rows, rotations.format(), to, spare)
                    .map_err(|error| rotations.convert(to).err().unwrap_or(error.into()))?;
                for (frame, row) in spare.chunks_exact(len).enumerate() {
                    self.copy_frame(run * frames + frame, row);
                }
            }
        });
        Ok(())
    }
}

impl Descriptor {
    /// Packs a clip like the one described into `out`, without allocating. `out` has
    /// [`Self::frame_len`] values for each frame.
    ///
    /// # Errors
    ///
    /// Those of [`Self::pack_sample_into`].
    pub fn pack_into<T: Real>(&self, clip: &impl Packable, out: &mut [T]) -> Result<(), Error> {
        self.pack_sample_into(clip, None, clip.as_ref().frame_count(), out)
    }

    /// Packs a clip, then zeros, into a tensor of `length` frames. Rotations are converted on the
    /// way. `rows` are the sample's share of [`Self::rows_of`] the whole clip. A gap, or a person
    /// who is absent, is left NaN.
    ///
    /// # Invariants
    ///
    /// - `padding_a_sample_equals_packing_then_padding`: exactly, whatever `out` held.
    ///
    /// # Errors
    ///
    /// If the clip lacks a stream, differs in size or centering or is longer than `length`, or
    /// `out` has another length.
    pub fn pack_sample_into<T: Real>(
        &self,
        clip: &impl Packable,
        rows: Option<&Array>,
        length: usize,
        out: &mut [T],
    ) -> Result<(), Error> {
        let (arrays, frames) = (clip.as_ref(), clip.as_ref().frame_count());
        check_streams(arrays, self.features())?;
        check_shape("clip", &[frames], &[frames.min(length)])?;
        check_shape("out", &[out.len()], &[length.saturating_mul(self.frame_len())])?;
        if self.features().iter().any(|feature| feature.is_centered()) {
            check_same("centering", self.position_centering(), arrays.position_centering())?;
        }
        if frames < length || self.first_joint_vertex() > 0 {
            out.fill(T::default());
        }
        let present = clip.keypoints().map_or(1, |keypoints| keypoints.people());
        for (person, out) in out.chunks_mut((out.len() / self.people()).max(1)).enumerate() {
            for block in &self.blocks {
                let target = Target { block, strides: self.strides(block, length), frames, out };
                if person < present {
                    self.fill(target, clip, rows, person, present)?;
                } else {
                    target.each(|_, _, _| f64::NAN);
                }
            }
        }
        Ok(())
    }

    fn fill<T: Real>(
        &self,
        target: Target<'_, T>,
        clip: &impl Packable,
        rows: Option<&Array>,
        person: usize,
        people: usize,
    ) -> Result<(), Error> {
        let (arrays, block, feature) = (clip.as_ref(), target.block, target.block.feature);
        let array = arrays.require(feature.stream(), "packing")?;
        if feature.space().is_some() {
            check_same("number of joints or nodes", block.vertices * people, array.shape()[1])?;
        }
        match feature {
            Feature::JointRot => {
                let rotations = arrays.require_joint_rot("packing")?;
                match self.rotation_format().filter(|&format| format != rotations.format()) {
                    Some(format) => target.convert(rotations, format)?,
                    None => target.copy(array, 0),
                }
            }
            Feature::FootContacts | Feature::HumanMl3d => self.fill_rows(target, rows)?,
            Feature::Heading => self.fill_heading(target, array, person, people)?,
            Feature::Confidence => {
                let confidence = clip.keypoints().and_then(|keypoints| keypoints.confidence());
                self.fill_confidence(target, array, confidence, person);
            }
            _ => {
                let shift = (self.centers_root())
                    .then(|| arrays.root_shift("packing with `center_root`"))
                    .transpose()?
                    .and_then(|shift| shift.of(feature.stream()));
                let person = if feature.space().is_some() { person } else { 0 };
                if feature.is_plain() && shift.is_none() && block.width == 3 {
                    target.copy(array, person);
                } else {
                    with_floats!(array.floats(), |values| {
                        self.fill_vectors(target, values, array.frame_len(), person, shift)
                    });
                }
            }
        }
        Ok(())
    }

    /// A feature of vectors: centred, made into bones or differenced.
    fn fill_vectors<S: Real, T: Real>(
        &self,
        target: Target<'_, T>,
        values: &[S],
        frame_len: usize,
        person: usize,
        shift: Option<[f64; 3]>,
    ) {
        let (derivation, frames) = (target.block.feature.derivation(), target.frames);
        let shift = shift.filter(|_| derivation == Derivation::default()).unwrap_or_default();
        // The root's one vector may be repeated at every vertex.
        let (first, step) = (person * self.plan.points * 3, if frame_len == 3 { 0 } else { 3 });
        target.each(|frame, vertex, axis| {
            let point = |frame: usize, vertex: usize| {
                values[frame * frame_len + first + vertex * step + axis].widen()
            };
            derivation.apply(frame, frames, vertex, &self.parents, point, |a, b| a - b)
                - shift[axis]
        });
    }

    /// The mean confidence of the points that the feature before it is made from.
    fn fill_confidence<T: Real>(
        &self,
        target: Target<'_, T>,
        positions: &Array,
        confidence: Option<&Array>,
        person: usize,
    ) {
        let before = self.features().iter().take_while(|&&feature| feature != Feature::Confidence);
        let derivation = before.last().map(|feature| feature.derivation()).unwrap_or_default();
        let (width, frames) = (positions.shape()[1], target.frames);
        let (positions, scores) = (positions.values::<f64>(), confidence.map(Array::values::<f64>));
        let score = |frame: usize, vertex: usize| {
            let at = frame * width + person * self.plan.points + vertex;
            let stated = scores.as_ref().map(|scores| scores[at]).filter(|score| score.is_finite());
            if positions[at * 3].is_nan() { f64::NAN } else { stated.unwrap_or(1.0) }
        };
        target.each(|frame, vertex, _| {
            derivation.apply(frame, frames, vertex, &self.parents, score, f64::midpoint)
        });
    }

    fn fill_heading<T: Real>(
        &self,
        target: Target<'_, T>,
        positions: &Array,
        person: usize,
        people: usize,
    ) -> Result<(), Error> {
        let facing = self.plan.facing.as_ref().ok_or(Error::NotPacked(Feature::Heading))?;
        let (values, count) = (positions.values::<f64>(), positions.shape()[1] / people);
        let frames = values.as_chunks::<3>().0.chunks_exact(count).skip(person).step_by(people);
        let headings = frames.map(|frame| facing.heading(frame)).collect::<Result<Vec<_>, _>>()?;
        target.each(|frame, _, channel| headings[frame][channel]);
        Ok(())
    }

    fn fill_rows<T: Real>(&self, target: Target<'_, T>, rows: Option<&Array>) -> Result<(), Error> {
        let (block, feet) = (target.block, &self.plan.feet);
        let rows = rows.ok_or_else(|| {
            Error::unsuited(format!("`{}` needs the rows of `Descriptor::rows_of`", block.feature))
        })?;
        let width = if block.feature == Feature::FootContacts { feet.len() } else { block.width };
        check_shape("rows", rows.shape(), &[target.frames, width])?;
        if self.layout() == crate::Layout::Flat {
            target.copy(rows, 0);
            return Ok(());
        }
        let values = rows.values::<f64>();
        target.each(|frame, vertex, _| {
            let foot = feet.iter().position(|&foot| foot == vertex);
            foot.map_or(0.0, |foot| values[frame * width + foot])
        });
        Ok(())
    }
}
