//! Cutting, joining and interpolating along time.

use std::ops::RangeBounds;

use osteon_rotation::{Representation, from_wxyz, make_continuous, slerp_into, to_wxyz};

use super::{Centering, MotionArrays, Rotations};
use crate::low_pass::check_frames;
use crate::{Array, Dtype, Error, LowPass, Stream, checked_len};

impl MotionArrays {
    /// Some of the frames, without copying. Positions centred `first` keep the origin of the
    /// whole clip; [`Take::slice`](crate::Take::slice) centres them again.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for a range that is backwards or past the end.
    pub fn slice(&self, frames: impl RangeBounds<usize>) -> Result<Self, Error> {
        self.try_map(|_, array| array.slice((frames.start_bound(), frames.end_bound())))
    }

    /// The clips one after another. A stream is `f32` if it is in all of them.
    ///
    /// # Invariants
    ///
    /// - `concat_undoes_slicing`: the two halves of a clip or take, cut anywhere, join into it
    ///   again; exactly, or within 1e-12 at unit scale for a take centred `first`.
    ///
    /// # Errors
    ///
    /// [`Error::Concat`] if there are none, or they differ in streams, sizes, rotation format or
    /// centering. Positions centred `first` have no common origin, so they need
    /// [`Take::concat`](crate::Take::concat).
    pub fn concat<'a>(clips: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let clips: Vec<_> = clips.into_iter().collect();
        if clips.len() > 1 && clips[0].position_centering == Some(Centering::First) {
            let problem = "each clip centred `first` has its own origin; use `Take::concat` or another centering";
            return Err(Error::Concat { problem: problem.to_owned() });
        }
        Self::join(&clips)
    }

    pub(crate) fn join(clips: &[&Self]) -> Result<Self, Error> {
        let first = clips
            .first()
            .ok_or_else(|| Error::Concat { problem: "there are no clips".to_owned() })?;
        for (index, clip) in clips.iter().enumerate() {
            if let Some(what) = first.difference(clip) {
                return Err(Error::Concat {
                    problem: format!("clip {index} differs from clip 0 in its {what}"),
                });
            }
        }
        let frames = clips.iter().map(|clip| clip.frame_count()).sum();
        first.try_map(|stream, array| {
            let shape = array.shape_for(frames);
            let (mut values, mut dtype) = (Vec::with_capacity(checked_len(&shape)?), Dtype::F32);
            for part in clips.iter().filter_map(|clip| clip.get(stream)) {
                values.extend_from_slice(&part.values::<f64>());
                dtype = dtype.max(part.dtype());
            }
            Ok(Array::narrowed(values, shape, dtype))
        })
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        if self.present_streams() != other.present_streams() {
            Some("streams")
        } else if self
            .streams()
            .zip(other.streams())
            .any(|((_, a), (_, b))| a.shape().get(1) != b.shape().get(1))
        {
            Some("number of joints or nodes")
        } else if self.joint_rot().map(Rotations::format)
            != other.joint_rot().map(Rotations::format)
        {
            Some("rotation format")
        } else {
            (self.position_centering != other.position_centering).then_some("`position_centering`")
        }
    }

    /// The clip at fractional frame numbers, each from 0 to F − 1. Rotations take the short way
    /// round; everything else is linear, with no FK and no filtering.
    ///
    /// # Invariants
    ///
    /// - `whole_frames_interpolate_to_themselves`: a whole number gives that frame's positions
    ///   exactly, whatever gaps its neighbours have, and its rotations within 1e-12 rad.
    ///
    /// # Errors
    ///
    /// For a frame number outside the clip, numbers that are no rotation, or a result that is
    /// too large.
    pub fn interpolate(&self, frames: &[f64]) -> Result<Self, Error> {
        check_frames(frames, self.frame_count())?;
        self.try_map(|stream, array| {
            let shape = array.shape_for(frames.len());
            checked_len(&shape)?;
            if let (Stream::JointRot, Some(rotations)) = (stream, self.joint_rot()) {
                let joints = rotations.joint_count();
                checked_len(&[frames.len(), joints, 4])?;
                let blended = blend(&rotations.quaternions()?, joints * 4, frames, slerp_into);
                // A stored quaternion is first looked at here, so find it again in the whole clip.
                let located = |error: osteon_rotation::Error| {
                    rotations.convert(Representation::Matrix).err().unwrap_or(error.into())
                };
                return rotations.encode_like(&blended.map_err(located)?);
            }
            let blended =
                blend(&array.values(), array.frame_len(), frames, |before, after, t, out| {
                    for ((out, a), b) in out.iter_mut().zip(before).zip(after) {
                        *out = if t == 0.0 { *a } else { a + (b - a) * t };
                    }
                    Ok(())
                })?;
            Ok(Array::narrowed(blended, shape, array.dtype()))
        })
    }

    /// The clip at fractional frame numbers, through `filter`. Quaternions are filtered number by
    /// number, each on the near side of the one before, and then normalised.
    pub(crate) fn filtered(&self, filter: LowPass, frames: &[f64]) -> Result<Self, Error> {
        self.try_map(|stream, array| {
            let Some(rotations) = self.joint_rot().filter(|_| stream == Stream::JointRot) else {
                let values = filter.sample(&array.values(), array.frame_len(), frames)?;
                return Ok(Array::narrowed(values, array.shape_for(frames.len()), array.dtype()));
            };
            let (joints, mut values) =
                (rotations.joint_count(), rotations.quaternions()?.into_owned());
            let quaternions = values.as_chunks_mut::<4>().0;
            if rotations.representation() == Representation::Quaternion {
                for (index, own) in quaternions.iter_mut().enumerate() {
                    let (frame, joint) = (index / joints, index % joints);
                    let invalid = |defect| Error::InvalidRotation { frame, joint, defect };
                    *own = to_wxyz(&from_wxyz(*own).map_err(invalid)?);
                }
            }
            make_continuous(&mut values, joints)?;
            let mut filtered = filter.sample(&values, joints * 4, frames)?;
            for own in filtered.as_chunks_mut::<4>().0 {
                let length = own.iter().map(|number| number * number).sum::<f64>().sqrt();
                *own = own.map(|number| number / length);
            }
            rotations.encode_like(&filtered)
        })
    }
}

/// Calls `mix` with the rows on either side of each fractional frame.
fn blend(
    values: &[f64],
    width: usize,
    frames: &[f64],
    mix: impl Fn(&[f64], &[f64], f64, &mut [f64]) -> Result<(), osteon_rotation::Error>,
) -> Result<Vec<f64>, osteon_rotation::Error> {
    let row = |frame: f64| &values[frame as usize * width..][..width];
    let mut out = vec![0.0; frames.len() * width];
    for (frame, out) in frames.iter().zip(out.chunks_mut(width)) {
        mix(row(frame.floor()), row(frame.ceil()), frame.fract(), out)?;
    }
    Ok(out)
}
