//! Mirroring rotations and offsets, by the plain rule and on rigs whose frames follow their bones.

use osteon::nalgebra::{Matrix3, Vector3};
use osteon::prelude::*;
use osteon::rotation::{Axis, AxisTurn};
use osteon::skeleton::{Frames, Node, Pair, Reflection};

use crate::common::{matrices, matrix_of, sample, with_turned_frames};
use crate::{assert_close, refused};

fn quaternions(take: &Take) -> Vec<f64> {
    take.arrays().joint_rot().unwrap().quaternions().unwrap().into_owned()
}

fn as_matrices(quaternions: &[f64]) -> Vec<f64> {
    matrices(quaternions, &Representation::Quaternion.into())
}

#[test]
fn the_plain_rule_swaps_sides_and_reflects_each_rotation_on_both_sides() {
    let pairs = [Pair { left: 2, right: 0 }];
    for &normal in Axis::ALL {
        let mut mirror = Matrix3::identity();
        mirror[(normal.index(), normal.index())] = -1.0;
        let reflection = Reflection::new(normal, 3, &pairs).unwrap();

        let points = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
        let expected =
            [2, 1, 0].map(|joint| <[f64; 3]>::from(mirror * Vector3::from(points[joint])));
        let (mut positions, mut offsets) = (points, points);
        reflection.positions(positions.as_flattened_mut()).unwrap();
        reflection.offsets(offsets.as_flattened_mut()).unwrap();
        assert_eq!([positions, offsets], [expected; 2]);

        let turns = [[0.1, 0.3, 0.3, 0.9], [0.2, 0.4, -0.4, 0.8], [0.7, 0.1, 0.5, -0.5]];
        let mut mirrored = turns;
        reflection.rotations(mirrored.as_flattened_mut()).unwrap();
        let matrix = |wxyz: [f64; 4]| matrix_of(&wxyz, Representation::Quaternion, EulerOrder::Xyz);
        for (found, source) in mirrored.into_iter().zip([2, 1, 0]) {
            assert_close(
                matrix(found).as_slice(),
                (mirror * matrix(turns[source]) * mirror).as_slice(),
                1e-15,
            );
        }
        refused(reflection.positions(&mut [0.0; 21]), "has 21 entries; pass 18");
    }
    refused(
        Reflection::new(Axis::X, 3, &[pairs[0], Pair { left: 1, right: 2 }]),
        "`2` is paired more than once",
    );
    refused(
        Reflection::new(Axis::X, 3, &[Pair { left: 1, right: 1 }]),
        "`1` is paired more than once",
    );
}

/// Hands 4 to the left and `right` to the right of the chest.
fn reaching(right: f64) -> Skeleton {
    Skeleton::new([
        Node::joint("chest", None, [0.0, 9.0, 0.0]),
        Node::joint("left_hand", Some(0), [4.0, 0.0, 0.0]),
        Node::joint("right_hand", Some(0), [-right, 0.0, 0.0]),
    ])
    .unwrap()
}

#[test]
fn only_the_departure_of_an_offset_from_rest_changes_sides() {
    let mut offsets = [0.0, 0.0, 0.0, 4.5, 1.0, 2.0, -6.0, 0.0, 0.0];
    reaching(6.0).reflection(Space::Joint).offsets(&mut offsets).unwrap();
    assert_eq!(offsets, [0.0, 0.0, 0.0, 4.0, 0.0, 0.0, -6.5, 1.0, 2.0]);
}

#[test]
fn the_residual_is_the_mean_miss_over_body_size_and_only_a_better_fit_is_kept() {
    let (roots, rotations) = ([1.0, 2.0, 3.0].repeat(2), [1.0, 0.0, 0.0, 0.0].repeat(6));
    let frames = Frames::new(&roots, &rotations);
    // Two joints of three miss by 2, on a body of 10.
    assert_close(&[reaching(6.0).mirror_residual(frames).unwrap()], &[4.0 / 3.0 / 10.0], 1e-15);
    assert_eq!(reaching(4.0).scaled(0.0).unwrap().mirror_residual(frames).unwrap(), 0.0);

    let fitted = reaching(6.0).with_fitted_mirror(frames).unwrap();
    assert!(fitted.has_fitted_mirror() && !reaching(6.0).has_fitted_mirror());
    assert_eq!(fitted.reflection(Space::Joint), reaching(6.0).reflection(Space::Joint));
}

/// A walk on its own rig, and ways to turn each of its joints' frames.
fn walk_and_frames(seed: u64) -> (Take, Vec<AxisTurn>) {
    let (all, mut rng) = (AxisTurn::all().collect::<Vec<_>>(), KeyedRng::from_seed(seed));
    let walk = sample("turning/adult").resample(3.0).unwrap();
    (walk, (0..21).map(|_| all[rng.below(24)]).collect())
}

fn mirrored(take: &Take) -> Take {
    let (mut rotations, roots) = (quaternions(take), take.arrays().root_pos().to_vec::<f64>());
    let fitted = Skeleton::clone(take.skeleton())
        .with_fitted_mirror(Frames::new(&roots, &rotations))
        .unwrap();
    let stored: Skeleton = serde_json::from_str(&serde_json::to_string(&fitted).unwrap()).unwrap();
    stored.reflection(Space::Joint).rotations(&mut rotations).unwrap();
    let rotations = Array::new(rotations, [take.frame_count(), stored.joint_count(), 4]).unwrap();
    take.with_arrays(
        take.arrays()
            .to_builder()
            .joint_rot(rotations, Representation::Quaternion)
            .build()
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn a_fitted_mirror_gives_the_same_pose_whatever_the_joints_frames_and_the_unit() {
    for (seed, unit) in [(1, 1.0), (2, 1e-4), (3, 1e4), (4, 1.0)] {
        let (walk, frames) = walk_and_frames(seed);
        let walk = walk.with_skeleton(walk.skeleton().scaled(unit).unwrap()).unwrap();
        let expected = with_turned_frames(&mirrored(&walk), &frames);
        let found = mirrored(&with_turned_frames(&walk, &frames));
        assert_close(
            &as_matrices(&quaternions(&found)),
            &as_matrices(&quaternions(&expected)),
            1e-9,
        );
    }
}

#[test]
fn a_fitted_mirror_turns_with_the_rest_pose_and_is_checked_when_read() {
    let (walk, frames) = walk_and_frames(1);
    let fitted = with_turned_frames(&walk, &frames).with_fitted_mirror().unwrap();
    for up in [SignedAxis::PosZ, SignedAxis::NegX] {
        assert!(fitted.with_up(up).unwrap().mirror_residual().unwrap() < 1e-9);
    }

    let mut stored = serde_json::to_value(&**fitted.skeleton()).unwrap();
    stored["mirror_frames"][0] = serde_json::to_value(AxisTurn::quarter(SignedAxis::PosX)).unwrap();
    refused(serde_json::from_value::<Skeleton>(stored), "not the inverse of its partner's");
}

#[test]
fn a_prop_in_one_hand_follows_the_plain_rule() {
    let (walk, frames) = walk_and_frames(1);
    let take = with_turned_frames(&walk, &frames);
    let hand = take.skeleton().find_node("LeftHand").unwrap().index();
    let props = [
        Node::joint("stick", Some(hand), [3.0, 2.0, 1.0]),
        Node::joint("tip", Some(take.skeleton().node_count()), [1.0; 3]),
    ];
    let rig = Skeleton::new(take.skeleton().nodes().iter().cloned().chain(props))
        .unwrap()
        .with_axes(Axes::default());
    let held = [0.1, 0.3, 0.3, 0.9].repeat(2);
    let mut rotations: Vec<_> =
        quaternions(&take).chunks(21 * 4).flat_map(|pose| [pose, &held].concat()).collect();
    let rig = rig
        .with_fitted_mirror(Frames::new(&take.arrays().root_pos().values(), &rotations))
        .unwrap();
    rig.reflection(Space::Joint).rotations(&mut rotations).unwrap();
    assert_close(
        &as_matrices(&rotations[21 * 4..23 * 4]),
        &as_matrices(&[0.1, 0.3, -0.3, -0.9].repeat(2)),
        1e-12,
    );
    assert_close(
        &as_matrices(&rotations[..21 * 4]),
        &as_matrices(&quaternions(&mirrored(&take))[..21 * 4]),
        1e-9,
    );
}

#[test]
fn a_root_whose_bones_leave_its_twist_open_is_kept_upright() {
    let pose = |lean: f64| [[lean, 0.1, 0.2], [0.1, lean, 0.0], [0.0, 0.1, lean]];
    let arrays = MotionArrays::builder()
        .root_pos(vec![[0.0; 3]; 2])
        .joint_rot(vec![pose(0.3), pose(-0.1)], Representation::AxisAngle);
    let take = Take::new(reaching(4.0), arrays.build().unwrap(), 30.0).unwrap();
    for turn in AxisTurn::all().filter(|turn| turn.apply([1.0, 0.0, 0.0])[0] == 0.0) {
        let frames = [turn, AxisTurn::IDENTITY, AxisTurn::quarter(SignedAxis::PosY)];
        let expected = with_turned_frames(&mirrored(&take), &frames);
        let found = mirrored(&with_turned_frames(&take, &frames));
        assert_close(
            &as_matrices(&quaternions(&found)),
            &as_matrices(&quaternions(&expected)),
            1e-9,
        );
    }
}
