use std::sync::Arc;

use osteon::prelude::*;
use osteon::skeleton::Node;

use crate::common::{gap, points, sample, world};
use crate::refused;

#[test]
fn streams_and_centerings_have_the_names_that_users_know() {
    let streams: Vec<_> = Stream::ALL.iter().map(|stream| stream.name()).collect();
    assert_eq!(streams, ["root_pos", "joint_rot", "joint_pos", "node_pos", "joint_offset"]);
    refused("local".parse::<Centering>(), "pass one of world, skeleton, first");
}

#[test]
fn arrays_adopt_any_owner_and_promote_integers() {
    let owner: Arc<[f32]> = Arc::from([1.0, 2.0, 3.0]);
    assert_eq!(
        Array::new(owner.clone(), [1, 3]).unwrap().as_slice::<f32>().unwrap().as_ptr(),
        owner.as_ptr()
    );
    assert_eq!(
        Array::from_integers([1u8, 2, 3], [1, 3]).unwrap(),
        Array::from(vec![[1.0f64, 2.0, 3.0]])
    );
    refused(Array::new(vec![0.0; 5], [2, 3]), "5 values do not fill the shape [2, 3]");
    refused(Array::new(Vec::<f64>::new(), [0, usize::MAX, 3]), "do not fill");

    let grid = ndarray::array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    for source in
        [grid.clone(), grid.clone().reversed_axes(), grid.slice_move(ndarray::s![1.., ..])]
    {
        assert_eq!(
            Array::try_from(source.clone()).unwrap().view017::<f64>().unwrap(),
            source.into_dyn()
        );
    }
}

#[test]
fn a_missing_stream_names_its_caller() {
    let bare = MotionArrays::builder().root_pos(vec![[0.0; 3]]).build().unwrap();
    refused(bare.require_joint_rot("mirror"), "mirror needs `joint_rot`");
    refused(bare.to_builder().set(Stream::JointRot, vec![[[0.0; 3]]]).build(), "no format");
    refused(
        bare.to_builder().joint_rot(vec![[[0.0; 3]]], Representation::SixD).build(),
        "pass (F, J, 6) for `6d`",
    );
    refused(
        bare.to_builder().joint_rot(vec![[[0.0; 3]]], Representation::Euler).build(),
        "0 Euler orders",
    );
}

#[test]
fn a_take_must_match_its_skeleton() {
    let take = sample("straight/child");
    refused(
        Take::new(Skeleton::chain(&[[0.0; 3]]).unwrap(), take.arrays().clone(), 30.0),
        "21 entries a frame but the skeleton has 1",
    );
    refused(Take::new(take.skeleton().clone(), take.arrays().clone(), f64::NAN), "frame rate");
    let forest = Skeleton::new(["a", "b"].map(|name| Node::joint(name, None, [0.0; 3]))).unwrap();
    refused(Take::new(forest, take.arrays().clone(), 30.0), "several roots (a, b)");
}

#[test]
fn a_bad_rotation_is_located_by_frame_and_joint() {
    let mut rotations = vec![[[1.0, 0.0, 0.0, 0.0]; 3]; 4];
    rotations[2][1] = [0.0; 4];
    let clip = MotionArrays::builder()
        .root_pos(vec![[0.0; 3]; 4])
        .joint_rot(rotations, Representation::Quaternion)
        .build()
        .unwrap();
    refused(
        clip.with_rotation_format(Representation::SixD),
        "joint 1 in frame 2 is a zero quaternion",
    );
    refused(clip.interpolate(&[1.5]), "joint 1 in frame 2 is a zero quaternion");
}

#[test]
fn a_gap_in_the_first_root_is_not_spread_over_the_clip() {
    let take = sample("straight/child").slice(..2).unwrap();
    let gappy = take.arrays().to_builder().root_pos(vec![[f64::NAN; 3], [1.0; 3]]).build().unwrap();
    refused(gappy.center_root(), "frame 0, which is a gap");
    refused(
        take.with_arrays(gappy).unwrap().with_positions(Space::Joint, Centering::First),
        "frame 0, which is a gap",
    );
}

#[test]
fn bad_times_and_mixtures_are_refused() {
    let take = sample("straight/child");
    refused(take.slice(100..121), "the range 100..121 is outside a clip of 120 frames");
    refused(take.arrays().interpolate(&[f64::NAN]), "frame NaN is outside");
    refused(take.resample(1e9), "beyond the limit");
    refused(take.resample(-1.0), "pass a positive number");
    refused(Take::concat([]), "no clips");
    refused(
        Take::concat([&take, &sample("straight/adult")]),
        "clip 1 differs from clip 0 in its skeleton",
    );
    refused(Take::concat([&take, &take.resample(60.0).unwrap()]), "frame rate");
    refused(
        Take::concat([&take, &take.with_representation(Representation::AxisAngle).unwrap()]),
        "rotation format",
    );
    assert_eq!(take.resample(1e-9).unwrap().frame_count(), 1);
}

#[test]
fn resampled_positions_come_from_fk_in_the_frame_that_they_were_in() {
    let take = sample("turning/adult")
        .with_positions(Space::Joint, Centering::First)
        .unwrap()
        .center_root()
        .unwrap();
    let shift = points(take.arrays().joint_pos().unwrap())[0];
    let dense = take.resample(47.0).unwrap();
    let posed = points(&dense.world_positions(Space::Joint).unwrap());
    assert!(
        points(dense.arrays().joint_pos().unwrap())
            .iter()
            .zip(posed)
            .all(|(stored, posed)| (stored - posed - shift).norm() < 1e-9)
    );
}

#[test]
fn the_rest_pose_can_be_stood_up_and_faced_any_way() {
    let take = sample("turning/adult");
    let turned =
        take.with_rest_forward(SignedAxis::NegZ).unwrap().with_rest_up(SignedAxis::PosX).unwrap();
    assert_eq!(
        (turned.skeleton().rest_up(), turned.skeleton().rest_forward()),
        (Some(SignedAxis::PosX), Some(SignedAxis::NegZ))
    );
    assert!(gap(&world(&turned, Space::Node), &world(&take, Space::Node)) < 1e-9);
    refused(take.with_rest_forward(SignedAxis::NegY), "cannot face -y");
}

#[test]
fn keyed_draws_are_the_recorded_ones() {
    // The first three come from a separate implementation of the key hash and PCG. The normals
    // are recorded, to guard their sampler against an upgrade of its crate.
    let mut rng = KeyedRng::new(7, 1, 42);
    assert_eq!(
        (rng.uniform(), rng.uniform(), rng.below(1000)),
        (0.19981362786498047, 0.7173956060388299, 957)
    );
    assert_eq!([rng.normal(), rng.normal()], [1.0895849861822764, 1.3755209833260453]);
    assert_ne!(KeyedRng::new(7, 42, 1), KeyedRng::new(7, 1, 42));
}

#[test]
fn an_array_gives_up_its_values_only_if_it_alone_holds_them_all() {
    let values = vec![1.0f64, 2.0, 3.0];
    let (place, array) = (values.as_ptr(), Array::new(values, [3]).unwrap());
    let copy = array.clone().into_vec::<f64>();
    assert_ne!(copy.as_ptr(), place);
    let taken = array.into_vec::<f64>();
    assert_eq!((taken.as_ptr(), &taken[..]), (place, &[1.0, 2.0, 3.0][..]));
    let last = Array::new(taken, [3]).unwrap().slice(2..).unwrap();
    assert_eq!(last.into_vec::<f64>(), [3.0]);
}
