//! What packers and descriptors say, and what they take from keypoints.

use osteon::motion::{KeypointSet, Motion};
use osteon::pack::{Descriptor, Warning};
use osteon::prelude::*;
use serde_json::json;

use crate::refused;

fn arrays(centering: impl Into<Option<Centering>>) -> MotionArrays {
    let arrays =
        MotionArrays::builder().root_pos(vec![[1.0; 3]]).joint_pos(vec![[[1.0; 3], [4.0; 3]]]);
    arrays.position_centering(centering).build().unwrap()
}

#[test]
fn a_packer_is_checked_without_a_clip() {
    let packer = Packer::new().features([Feature::JointBoneVel, Feature::RootPos]);
    assert!(packer.check().is_ok());
    refused(packer.features([]).check(), "no streams to pack");
}

#[test]
fn keypoints_bring_their_edges_and_need_a_root_to_pack_one() {
    let clip = |edges: &[(usize, usize)]| {
        let set = KeypointSet::new(["a", "b"], edges.iter().copied()).unwrap();
        Keypoints::new(set, arrays(Centering::World), None).unwrap()
    };
    let bones = || Packer::new().features([Feature::JointBone]);
    assert_eq!(
        bones().pack::<f32>(&clip(&[(0, 1)])).unwrap().tensor.as_slice(),
        [-3.0, -3.0, -3.0, 0.0, 0.0, 0.0]
    );
    let take = Take::new(Skeleton::chain(&[[0.0; 3]; 2]).unwrap(), arrays(Centering::World), 30.0)
        .unwrap();
    for motion in [Motion::from(take), clip(&[(1, 0)]).into()] {
        assert_eq!(
            bones().pack::<f32>(&motion).unwrap().tensor.as_slice(),
            [0.0, 0.0, 0.0, 3.0, 3.0, 3.0]
        );
    }
    refused(bones().describe(&clip(&[])), "needs each vertex's parent");
    refused(bones().center_root(true).describe(&clip(&[(0, 1)])), "`center_root` needs a root");
    refused(bones().features([Feature::RootPos]).describe(&clip(&[])), "`root_pos` needs a root");
}

#[test]
fn unpacked_positions_keep_a_centering_only_if_it_still_holds() {
    let unpacked = |features: &[Feature], centering| {
        let packed = Packer::new()
            .features(features.iter().copied())
            .pack::<f64>(&arrays(centering))
            .unwrap();
        packed.descriptor.unpack(&packed.tensor).unwrap().position_centering()
    };
    assert_eq!(
        unpacked(&[Feature::RootPos, Feature::JointPos], Centering::World),
        Some(Centering::World)
    );
    assert_eq!(unpacked(&[Feature::JointPos], Centering::Skeleton), Some(Centering::Skeleton));
    assert_eq!(unpacked(&[Feature::JointPos], Centering::World), None);
}

#[test]
fn a_stored_descriptor_is_checked() {
    let read = |feature: &str, points: usize| {
        serde_json::from_value::<Descriptor>(json!({
            "layout": "flat", "features": [feature], "center_root": false, "points": points,
        }))
    };
    assert_eq!(read("joint_pos", 4).unwrap().shape(7), [7, 12]);
    refused(read("joint_pos", 0), "the number of joints is 0");
    refused(read("root_pos", 4), "the number of joints is 4, but should be 0");
    refused(read("joint_rot", 4), "has no format");
}

#[test]
fn offsets_that_are_left_out_are_counted_if_they_move_by_more_than_rounding() {
    let warnings = |moves: [f64; 2]| {
        let pose = |[a, b]: [f64; 2]| [[0.0; 3], [1000.0 + a, 0.0, 0.0], [0.0, b, 0.0]];
        let clip = MotionArrays::builder()
            .root_pos(vec![[0.0; 3]; 2])
            .joint_rot(vec![[[0.0; 3]; 3]; 2], Representation::AxisAngle)
            .joint_offset(vec![pose([0.0; 2]), pose(moves)]);
        let warnings = Packer::new().pack::<f32>(&clip.build().unwrap()).unwrap().warnings;
        warnings.iter().map(Warning::to_string).collect::<String>()
    };
    assert_eq!(warnings([1e-5, 0.0]), "");
    assert!(warnings([1e-3, 0.0]).ends_with("of 1 joint, by up to 0.001 units"));
    assert!(warnings([0.5, -2.3456]).ends_with("of 2 joints, by up to 2.35 units"));
}
