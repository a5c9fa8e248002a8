//! Takes: their measures, offsets and stored positions, and retargeting.

use osteon::prelude::*;
use osteon::skeleton::Node;

use crate::common::{points, sample, world};
use crate::{assert_close, refused};

/// Hips with a spine and one leg, whose bones are `[spine, thigh, shin]` long.
fn rig([spine, thigh, shin]: [f64; 3]) -> Skeleton {
    Skeleton::new([
        Node::joint("hips", None, [0.0, 9.0, 0.0]),
        Node::joint("head", Some(0), [0.0, spine, 0.0]),
        Node::joint("knee", Some(0), [0.0, -thigh, 0.0]),
        Node::joint("foot", Some(2), [0.0, -shin, 0.0]),
    ])
    .unwrap()
}

/// Three unrotated frames, walking along x with the foot at a height of 2.
fn gliding() -> Take {
    let arrays = MotionArrays::builder()
        .root_pos(vec![[1.0, 10.0, 0.0], [2.0, 10.0, 0.0], [4.0, 10.0, 0.0]])
        .joint_rot(vec![[[0.0; 3]; 4]; 3], Representation::AxisAngle);
    Take::new(rig([6.0, 5.0, 3.0]), arrays.build().unwrap(), 8.0).unwrap()
}

#[test]
fn a_take_has_a_duration_and_a_size_even_with_no_frames() {
    let take = gliding();
    let empty = take.slice(..0).unwrap();
    assert_eq!([take.duration(), empty.duration()], [0.25, 0.0]);
    assert_eq!([take.body_size().unwrap(), empty.body_size().unwrap()], [14.0; 2]);
    let mut stretched =
        take.with_offsets().unwrap().arrays().joint_offset().unwrap().to_vec::<f64>();
    stretched.iter_mut().for_each(|value| *value *= 2.0);
    let arrays = take.arrays().to_builder().joint_offset(Array::new(stretched, [3, 4, 3]).unwrap());
    assert_eq!(take.with_arrays(arrays.build().unwrap()).unwrap().body_size().unwrap(), 28.0);
    for fps in [0.0, f64::INFINITY] {
        refused(take.resample(fps), "pass a positive number");
    }
}

#[test]
fn resampling_counts_frames_to_the_last_that_fits() {
    let roots =
        |take: Take| points(take.arrays().root_pos()).iter().map(|root| root.x).collect::<Vec<_>>();
    assert_eq!(roots(gliding().resample(16.0).unwrap()), [1.0, 1.5, 2.0, 3.0, 4.0]);
    assert_eq!(roots(gliding().slice(1..).unwrap().resample(16.0).unwrap()), [2.0, 3.0, 4.0]);
    let single = gliding().slice(2..).unwrap().resample(16.0).unwrap();
    assert_eq!((single.fps(), roots(single)), (16.0, vec![4.0]));
    let same = gliding();
    assert!(
        same.resample(8.0).unwrap().arrays().root_pos().shares_storage(same.arrays().root_pos())
    );
    // In floating point, 1 / 49 × 98 falls just short of 2.
    let take = sample("straight/child");
    for frames in 2..60 {
        let part = Take::new(take.skeleton().clone(), take.arrays().slice(..frames).unwrap(), 49.0)
            .unwrap();
        assert_eq!(part.resample(98.0).unwrap().frame_count(), 2 * frames - 1);
    }
}

#[test]
fn without_rotations_world_positions_come_from_any_stored_ones() {
    let take = sample("turning/child").slice(50..54).unwrap();
    for &centering in Centering::ALL {
        let posed = take.with_positions(Space::Node, centering).unwrap();
        let bare = posed
            .with_arrays(posed.arrays().to_builder().without(Stream::JointRot).build().unwrap())
            .unwrap();
        for &space in Space::ALL {
            assert_close(&world(&bare, space), &world(&take, space), 1e-9);
        }
        let doubled = bare.resample(60.0).unwrap();
        assert_close(
            &world(&doubled.slice(2..3).unwrap(), Space::Node),
            &world(&take.slice(1..2).unwrap(), Space::Node),
            1e-9,
        );
    }
}

#[test]
fn retargeting_scales_the_path_by_leg_length_and_keeps_the_floor() {
    let take = gliding().with_positions(Space::Joint, Centering::Skeleton).unwrap();
    let tall = take.retarget(&rig([1.0, 14.0, 10.0])).unwrap();
    assert_close(
        &tall.arrays().root_pos().values(),
        &[3., 26., 0., 6., 26., 0., 12., 26., 0.],
        1e-12,
    );
    let heights = points(tall.arrays().joint_pos().unwrap()).into_iter().map(|point| point.y);
    assert_close(&heights.take(4).collect::<Vec<_>>(), &[0.0, 1.0, -14.0, -24.0], 1e-12);
    assert_eq!(
        (tall.arrays().joint_rot(), tall.arrays().node_pos()),
        (take.arrays().joint_rot(), None)
    );
}

#[test]
fn retargeting_scales_how_far_offsets_leave_the_rest_pose() {
    let offsets = vec![[[0.0; 3], [0.5, 7.0, 0.0], [0.0, -5.0, 0.0], [0.0, -3.0, 0.0]]; 3];
    let take = gliding();
    let take = take
        .with_arrays(take.arrays().to_builder().joint_offset(offsets).build().unwrap())
        .unwrap();
    let tall = take.retarget(&rig([1.0, 14.0, 10.0])).unwrap();
    let expected = [[0.0; 3], [1.5, 4.0, 0.0], [0.0, -14.0, 0.0], [0.0, -10.0, 0.0]].repeat(3);
    assert_close(&tall.arrays().joint_offset().unwrap().values(), expected.as_flattened(), 1e-12);
}

#[test]
fn retargeting_refuses_another_tree_or_a_long_bone_turned_over_45_degrees() {
    let take = gliding();
    let turned = |node: usize, degrees: f64| {
        let mut pose = take.skeleton().rest_pose();
        let along = pose[node].translation.y;
        pose[node].translation.x = along * degrees.to_radians().tan();
        take.retarget(&take.skeleton().with_rest_pose(&pose).unwrap())
    };
    refused(turned(2, 46.0), "the bone to `knee`");
    assert!(turned(2, 44.0).is_ok());
    assert!(turned(3, 80.0).is_ok(), "the shin is shorter than the mean bone");
    refused(take.retarget(&Skeleton::chain(&[[0.0; 3]; 4]).unwrap()), "the hierarchy differs");
}

#[test]
fn the_mirror_is_fitted_once_there_is_motion_to_fit_it_to() {
    let take = sample("straight/child");
    let unfitted = take
        .with_skeleton(take.skeleton().with_rest_pose(&take.skeleton().rest_pose()).unwrap())
        .unwrap();
    let is_fitted = |take: Take| take.with_fitted_mirror().unwrap().skeleton().has_fitted_mirror();
    let roots = MotionArrays::builder().root_pos(take.arrays().root_pos()).build().unwrap();
    assert!(
        !is_fitted(unfitted.slice(..0).unwrap())
            && !is_fitted(unfitted.with_arrays(roots).unwrap())
    );
    assert!(is_fitted(unfitted));
    assert!(take.mirror_residual().unwrap().abs() < 1e-9);
    let lopsided = rig([6.0, 5.0, 3.0]).with_named_pairs(&[("head", "knee")]).unwrap();
    assert!(gliding().with_skeleton(lopsided).unwrap().mirror_residual().unwrap() > 0.03);
}

#[test]
fn a_slice_centred_on_its_first_frame_starts_above_the_origin() {
    let take =
        gliding().with_positions(Space::Joint, Centering::First).unwrap().slice(1..).unwrap();
    let hips: Vec<_> = points(take.arrays().joint_pos().unwrap()).into_iter().step_by(4).collect();
    assert_eq!(hips, [[0.0, 10.0, 0.0], [2.0, 10.0, 0.0]].map(osteon::nalgebra::Vector3::from));
}
