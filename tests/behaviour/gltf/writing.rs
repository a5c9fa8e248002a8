use osteon::anim::{Clip, Curve, Track};
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::prelude::*;

use super::assert_warned;
use super::file::File;
use crate::common::{gap, sample, world};
use crate::refused;

fn bone() -> Skeleton {
    Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]]).unwrap()
}

#[test]
fn an_hour_at_120_frames_a_second_keeps_every_frame() {
    let frames = 432_001;
    let root_pos: Vec<_> = (0..frames).map(|frame| [f64::from(frame % 2), 0.0, 0.0]).collect();
    let rotations =
        Array::new([1.0, 0.0, 0.0, 0.0].repeat(frames as usize), [frames as usize, 1, 4]).unwrap();
    let arrays =
        MotionArrays::builder().root_pos(root_pos).joint_rot(rotations, Representation::Quaternion);
    let take =
        Take::new(Skeleton::chain(&[[0.0; 3]]).unwrap(), arrays.build().unwrap(), 120.0).unwrap();

    let asset = Asset::from_bytes(&Writer::new().write_take("hour", &take).unwrap().bytes).unwrap();
    let back = asset.to_take(&Sampling::new()).unwrap().take;
    assert_eq!(gap(&world(&back, Space::Joint), &world(&take, Space::Joint)), 0.0);
}

#[test]
fn what_is_not_written_as_given_is_reported() {
    let early = Curve::linear([-1.0, 1.0], [[0.0; 3], [2.0; 3]]).unwrap();
    let tracks = ["bone_0", "tail"].map(|name| Track::new(name).with_translation(early.clone()));
    let lying = bone().with_axes(Axes::from_up(SignedAxis::PosZ));
    let written = Writer::new()
        .y_up(false)
        .write(&lying, &[Clip::from_tracks("wag", tracks).unwrap()])
        .unwrap();
    assert_warned(
        &written.warnings,
        &["up is +z", "`tail` of `wag` were left out", "before time 0"],
    );
    assert_warned(&Writer::new().write(&lying, &[]).unwrap().warnings, &[]);
}

#[test]
fn what_cannot_be_written_is_refused() {
    for factor in [0.0, -1.0, f64::NAN, 1e300] {
        refused(Writer::new().scale(factor).write(&bone(), &[]), "pass a positive number");
    }
    refused(Writer::new().write(&bone().scaled(1e300).unwrap(), &[]), "node `bone_1` cannot be");
    let endless = Clip::new("endless", 1e300, []).unwrap();
    refused(Writer::new().write(&bone(), &[endless]), "clip `endless` cannot be");
}

#[test]
fn the_same_take_gives_the_same_bytes() {
    let write = || Writer::new().write_take("turn", &sample("turning/adult")).unwrap().bytes;
    assert_eq!(write(), write());
}

/// The spelling of `extras` is a stored format.
#[test]
fn our_notes_are_read_unless_the_keys_have_changed() {
    let file = |last_key: f32| {
        let notes = |notes| serde_json::json!({ "osteon": notes });
        let timing = serde_json::json!({ "last_key": last_key, "duration": 0.5, "fps": 8, "events": [["up", 0.25]] });
        File::arm()
            .with("/skins/0/joints", [0])
            .with("/extras", notes(serde_json::json!({ "axes": ["+z", "-y"] })))
            .with("/nodes/0/extras", notes(serde_json::json!({ "euler_order": "YXZ" })))
            .with("/nodes/1/extras", notes(serde_json::json!({ "end_site": true })))
            .with("/animations/0/extras", notes(timing))
    };
    let timing = |asset: &Asset| {
        let clip = &asset.clips()[0];
        (clip.duration(), clip.fps(), clip.events().len())
    };
    let asset = file(1.0).read().unwrap();
    assert_eq!(timing(&asset), (0.5, Some(8.0), 1));
    assert_eq!(asset.skeleton().axes(), Axes::new(SignedAxis::PosZ, SignedAxis::NegY).unwrap());
    assert_eq!(asset.skeleton().euler_orders(), [EulerOrder::Yxz]);
    assert_eq!(
        asset.positions(&Sampling::new(), Space::Node).unwrap().names,
        ["shoulder", "elbow"]
    );
    assert_eq!(timing(&file(2.0).read().unwrap()), (1.0, Some(30.0), 0));
}

#[test]
fn a_z_up_rig_in_centimetres_is_written_upright_with_no_scaled_node() {
    let tall = Skeleton::chain(&[[0.0; 3], [0.0, 0.0, 170.0]]).unwrap();
    let tall = tall.with_axes(Axes::from_up(SignedAxis::PosZ));
    let asset = Asset::from_bytes(&Writer::new().scale(0.01).write(&tall, &[]).unwrap().bytes);
    let asset = asset.unwrap();
    super::assert_frames(&asset, 30.0, &[[[0.0; 3], [0.0, 1.7, 0.0]]]);
    assert!(asset.skeleton().nodes().iter().all(|node| node.rest().scale.x == 1.0));
}

#[test]
fn pairs_that_names_do_not_tell_are_stored() {
    let paired = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]]).unwrap();
    let nodes = paired.nodes().iter().enumerate().map(|(index, node)| {
        osteon::skeleton::Node::joint(node.name(), (index > 0).then_some(0), *node.rest())
    });
    let paired = Skeleton::new(nodes).unwrap().with_named_pairs(&[("bone_1", "bone_2")]).unwrap();
    let asset = Asset::from_bytes(&Writer::new().write(&paired, &[]).unwrap().bytes).unwrap();
    let pair = osteon::skeleton::Pair { left: 1, right: 2 };
    assert_eq!(asset.skeleton().pairs(Space::Joint), [pair]);
}

#[test]
fn options_survive_serde() {
    fn survives<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(value: T) -> bool {
        serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap() == value
    }
    assert!(survives(Writer::new().y_up(false).scale(0.01)));
    assert!(survives(Sampling::new().clip("Run").fps(24.0).up(SignedAxis::NegZ)));
    assert!(survives(osteon::gltf::Reader::new().skin(1).max_bytes(9)));
    assert!(survives(osteon::bvh::Reader::new().max_nodes(9)));
}
