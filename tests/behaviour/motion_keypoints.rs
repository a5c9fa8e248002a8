//! Keypoints with no skeleton: their set, centering, axes and rate.

use osteon::motion::{KeypointSet, Motion};
use osteon::prelude::*;
use osteon::skeleton::Pair;

use crate::refused;

fn set() -> KeypointSet {
    KeypointSet::new(["head", "right_foot", "left_foot"], [(1, 0), (2, 0)]).unwrap()
}

/// Two frames, y up and facing +x. The root goes from (1, 2, 3) to (5, 2, 3).
fn stepping(set: KeypointSet, fps: Option<f64>) -> Keypoints {
    let pose = |x| [[x, 4.0, 3.0], [x, 0.0, 4.0], [x, 0.0, 2.0]];
    let arrays = MotionArrays::builder()
        .root_pos(vec![[1.0, 2.0, 3.0], [5.0, 2.0, 3.0]])
        .joint_pos(vec![pose(1.0), pose(5.0)])
        .position_centering(Centering::World);
    Keypoints::new(set, arrays.build().unwrap(), fps).unwrap()
}

fn heads(clip: &Keypoints) -> Vec<f64> {
    clip.arrays()
        .joint_pos()
        .unwrap()
        .values::<f64>()
        .chunks(9)
        .flat_map(|pose| pose[..3].to_vec())
        .collect()
}

#[test]
fn a_set_finds_its_pairs_and_axes_and_is_stored_whole() {
    let set = set();
    assert_eq!((set.names().join(" "), set.root()), ("head right_foot left_foot".to_owned(), None));
    assert_eq!((set.pairs(), set.graph().edges().len()), (&[Pair { left: 2, right: 1 }][..], 2));
    let positions = stepping(set.clone(), None).arrays().joint_pos().unwrap().to_vec::<f64>();
    let axes = set.guess_axes(&positions, None).unwrap().axes;
    assert_eq!((axes.up(), axes.lateral()), (SignedAxis::PosY, SignedAxis::NegZ));

    refused(set.clone().with_pairs([Pair { left: 0, right: 3 }]), "there is no joint 3");
    let set =
        set.with_pairs([Pair { left: 0, right: 1 }]).unwrap().with_root("pelvis").with_axes(axes);
    assert_eq!((set.pairs()[0].left, set.root(), set.axes()), (0, Some("pelvis"), axes));
    let clip = stepping(set, Some(25.0)).cast(Dtype::F32);
    assert_eq!(clip.arrays().root_pos().dtype(), Dtype::F32);
    assert_eq!(
        serde_json::from_str::<Keypoints>(&serde_json::to_string(&clip).unwrap()).unwrap(),
        clip
    );
}

#[test]
fn the_arrays_must_be_the_set_s_points() {
    let clip = stepping(set(), None);
    let with =
        |arrays: osteon::motion::MotionArraysBuilder| clip.with_arrays(arrays.build().unwrap());
    let (same, turns) = (|| clip.arrays().to_builder(), vec![[[0.0; 3]; 3]; 2]);
    refused(with(same().joint_pos(vec![[[0.0; 3]; 2]; 2])), "has 2 entries a frame");
    refused(with(same().joint_rot(turns, Representation::AxisAngle)), "rotations need a skeleton");
    refused(Keypoints::new(set(), clip.clone().into_arrays(), Some(0.0)), "the frame rate is 0");
}

#[test]
fn centering_needs_a_root_and_can_be_undone() {
    let rootless = stepping(set(), None);
    refused(rootless.center_root(), "needs a root");
    refused(rootless.with_centering(Centering::First), "needs a root");
    assert_eq!(rootless.with_centering(Centering::World).unwrap(), rootless);

    let clip = stepping(set().with_root("pelvis"), None);
    assert_eq!(heads(&clip.center_root().unwrap()), [0.0, 2.0, 0.0, 4.0, 2.0, 0.0]);
    for (centering, expected) in [
        (Centering::Skeleton, [0.0, 2.0, 0.0, 0.0, 2.0, 0.0]),
        (Centering::First, [0.0, 4.0, 0.0, 4.0, 4.0, 0.0]),
    ] {
        let centred = clip.with_centering(centering).unwrap();
        assert_eq!(heads(&centred), expected);
        assert_eq!(centred.with_centering(Centering::World).unwrap(), clip);
    }
}

#[test]
fn changing_up_turns_the_points_and_a_new_rate_resamples_them() {
    let turned = stepping(set(), None).with_up(SignedAxis::PosZ);
    assert_eq!(
        (heads(&turned), turned.keypoint_set().axes().up()),
        (vec![1.0, -3.0, 4.0, 5.0, -3.0, 4.0], SignedAxis::PosZ)
    );

    let timed = stepping(set(), None).with_fps(10.0).unwrap();
    assert_eq!(timed, stepping(set(), Some(10.0)));
    let doubled = timed.resample(20.0).unwrap();
    assert_eq!(doubled.frame_count(), 3);
    refused(stepping(set(), None).resample(20.0), "needs a frame rate");
    assert_eq!(
        (doubled.fps(), heads(&doubled)),
        (Some(20.0), vec![1.0, 4.0, 3.0, 3.0, 4.0, 3.0, 5.0, 4.0, 3.0])
    );
}

#[test]
fn a_motion_is_keypoints_or_a_take() {
    let clip = stepping(set(), Some(25.0));
    let take =
        Take::new(Skeleton::chain(&[[0.0; 3]; 3]).unwrap(), clip.arrays().clone(), 30.0).unwrap();
    let (points, rig) = (Motion::from(clip.clone()), Motion::from(take.clone()));
    assert_eq!(
        (points.as_keypoints(), points.as_take(), points.fps()),
        (Some(&clip), None, Some(25.0))
    );
    assert_eq!((rig.as_keypoints(), rig.as_take(), rig.fps()), (None, Some(&take), Some(30.0)));
    assert_eq!(*points.arrays(), rig.into_arrays());
}

#[test]
fn a_resampled_frame_has_the_confidence_of_the_nearest_old_one() {
    let confidence = Array::new(vec![0.1, 0.2, 0.3, 0.7, 0.8, 0.9], [2, 3]).unwrap();
    let clip = stepping(set(), Some(10.0)).with_confidence(confidence).unwrap();
    let found = clip.resample(30.0).unwrap().confidence().unwrap().to_vec::<f64>();
    assert_eq!(found, [[0.1, 0.2, 0.3].repeat(2), [0.7, 0.8, 0.9].repeat(2)].concat());
}
