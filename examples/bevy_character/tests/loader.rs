//! Scenes that Bevy's own glTF loader spawns.

use bevy_asset::AssetServer;
use bevy_gltf::GltfAssetLabel;
use bevy_world_serialization::WorldAssetRoot;
use osteon_bevy::anim::{Clip, Curve, State, StateMachine, Track, Transition};
use osteon_bevy::bevy020::bevy_math::Vec3;
use osteon_bevy::bevy020::bevy_transform::prelude::*;
use osteon_bevy::bevy020::{AnimateScene, SkeletonPlayer};
use osteon_bevy::skeleton::NodeId;
use osteon_gltf::Reader;

/// An armature that is turned, scaled and moved, over joints with no name and with the same one.
const FILE: &str = r#"{
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"name": "hips", "nodes": [0]}],
    "skins": [{"joints": [1, 2, 3, 4, 5]}],
    "nodes": [
        {"name": "Armature", "children": [1], "rotation": [0.6, 0, 0, 0.8], "scale": [2, 2, 2], "translation": [0, 0, 3]},
        {"name": "hips", "children": [2, 4], "translation": [0, 1, 0]},
        {"children": [3], "translation": [1, 0, 0]},
        {"name": "tip", "translation": [0, 1, 0]},
        {"children": [5], "translation": [-1, 0, 0]},
        {"name": "tip", "translation": [0, 2, 0]}
    ]
}"#;

#[test]
fn one_component_binds_a_loaded_scene_and_a_machine_moves_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rig.gltf"), FILE).unwrap();
    for whole_scene in [false, true] {
        let asset =
            Reader::new().whole_scene(whole_scene).open(folder.path().join("rig.gltf")).unwrap();
        let rig = asset.skeleton();
        let turn =
            Track::new("node_4").with_rotation(Curve::constant([0.8, 0.0, 0.0, 0.6]).unwrap());
        let clips = [Clip::new("rest", 1.0, []), Clip::new("turn", 1.0, [turn])]
            .map(|it| it.unwrap().bind(rig).unwrap());
        let machine = StateMachine::new()
            .trigger("go")
            .state(State::clip("a", "rest"))
            .state(State::clip("b", "turn"));
        let controller =
            machine.transition(Transition::new("a", "b").on("go").fade(0.0)).bind(&clips).unwrap();

        let mut app = bevy_character::app(folder.path());
        let scene = app
            .world()
            .resource::<AssetServer>()
            .load(GltfAssetLabel::Scene(0).from_asset("rig.gltf"));
        let parts =
            (WorldAssetRoot(scene), SkeletonPlayer::from(controller), AnimateScene::default());
        let character = app.world_mut().spawn((parts, Transform::from_xyz(10.0, 0.0, 0.0))).id();
        assert!(bevy_character::wait_for(&mut app, character));
        let mut player = app.world_mut().get_mut::<SkeletonPlayer>(character).unwrap();
        player.controller_mut().unwrap().trigger("go").unwrap();
        app.update();

        let expected =
            rig.forward(&clips[1].sample(0.0, Default::default()).unwrap().transforms()).unwrap();
        for (node, expected) in expected.iter().enumerate() {
            let entity =
                app.world().get::<AnimateScene>(character).unwrap().entity(NodeId::new(node));
            let found = app.world().get::<GlobalTransform>(entity.unwrap()).unwrap().translation();
            assert!(
                found.distance(Vec3::from(expected.position()) + Vec3::X * 10.0) < 1e-4,
                "{node}: {found}"
            );
        }
    }
}
