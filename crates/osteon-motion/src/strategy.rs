//! Proptest strategies. Bones are about one unit long.

use std::ops::Range;

use osteon_rotation::strategy::{representation, rotation, signed_axis};
use osteon_rotation::{Representation, to_wxyz};
use osteon_skeleton::strategy::{offset, skeleton};
use osteon_skeleton::{Axes, Skeleton, Space};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Array, Centering, Dtype, MotionArrays, Stream, Take};

/// Any centering.
pub fn centering() -> impl Strategy<Value = Centering> {
    select(Centering::ALL)
}

/// Points in the cube from −1 to 1, (`frames`, `points`, 3).
pub fn points(frames: usize, points: usize) -> impl Strategy<Value = Array> {
    vec(offset(), frames * points)
        .prop_map(move |values| Array::filled(values.into_flattened(), [frames, points, 3]))
}

/// An `f64` take of `skeleton`, which must have one root: any representation and up axis, perhaps
/// offsets, and perhaps FK positions in either or both spaces and any centering.
pub fn take_of(skeleton: Skeleton, frames: Range<usize>) -> impl Strategy<Value = Take> {
    let joints = skeleton.joint_count();
    let streams = frames.prop_flat_map(move |frames| {
        (
            vec(offset(), frames),
            vec(rotation(), frames * joints),
            option::weighted(0.3, points(frames, joints)),
        )
    });
    let spaces = proptest::sample::subsequence(Space::ALL, 0..=2);
    let fps = select(&[24.0, 29.97, 30.0, 120.0][..]);
    (streams, representation(), signed_axis(), spaces, centering(), fps).prop_map(
        move |((root_pos, rotations, offsets), representation, up, spaces, centering, fps)| {
            let shape = [root_pos.len(), joints, 4];
            let rotations = Array::filled(rotations.iter().flat_map(to_wxyz).collect(), shape);
            let mut builder = MotionArrays::builder()
                .root_pos(root_pos)
                .joint_rot(rotations, Representation::Quaternion);
            if let Some(offsets) = offsets {
                let mut values = offsets.to_vec::<f64>();
                values.chunks_mut(joints * 3).for_each(|frame| frame[..3].fill(0.0));
                builder = builder.joint_offset(Array::filled(values, offsets.shape()));
            }
            let take = builder
                .build()
                .and_then(|arrays| {
                    Take::new(skeleton.clone().with_axes(Axes::from_up(up)), arrays, fps)
                })
                .and_then(|take| take.with_representation(representation));
            let take = take.and_then(|take| {
                spaces.iter().try_fold(take, |take, &space| take.with_positions(space, centering))
            });
            take.expect("the skeleton has one root")
        },
    )
}

/// [`take_of`] a random skeleton.
pub fn take(joints: Range<usize>, frames: Range<usize>) -> impl Strategy<Value = Take> {
    skeleton(joints).prop_flat_map(move |skeleton| take_of(skeleton, frames.clone()))
}

/// The streams of a [`take`], each in either float type.
pub fn arrays(joints: Range<usize>, frames: Range<usize>) -> impl Strategy<Value = MotionArrays> {
    (take(joints, frames), vec(select(Dtype::ALL), Stream::ALL.len())).prop_map(|(take, dtypes)| {
        take.arrays().map(|stream, array| array.cast(dtypes[stream as usize]))
    })
}

/// Bare keypoints: `joint_pos` of undeclared centering, with the first as the root.
pub fn keypoints(count: Range<usize>, frames: Range<usize>) -> impl Strategy<Value = MotionArrays> {
    (frames, count).prop_flat_map(|(frames, count)| points(frames, count.max(1))).prop_map(
        |points| {
            let first = points
                .values::<f64>()
                .chunks(points.frame_len())
                .map(|frame| [frame[0], frame[1], frame[2]])
                .collect::<Vec<_>>();
            MotionArrays::builder()
                .root_pos(first)
                .joint_pos(points)
                .build()
                .expect("the shapes agree")
        },
    )
}
