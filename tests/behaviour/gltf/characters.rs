//! Characters keep all that is not changed.

use osteon::gltf::{Asset, Character, Sampling, Writer};
use osteon::prelude::*;
use serde_json::{Value, json};

use super::assert_warned;
use super::file::File;
use crate::common::{gap, world};
use crate::refused;

const PNG: &[u8] = b"\x89PNG picture";

/// The arm, under a node that turns and halves it, with a mesh whose morph weight rises to 1.
fn character() -> File {
    let mut file = File::arm();
    let (corners, weights) = (file.floats(&[[7.0; 3]; 3]), file.floats(&[[0.0], [1.0]]));
    file.animate(3, "weights", "LINEAR", &[0.0, 1.0], weights);
    let matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1];
    let nodes = json!([
        { "name": "shoulder", "children": [1] },
        { "name": "elbow", "matrix": matrix },
        { "children": [0], "scale": [0.5, 0.5, 0.5], "rotation": [0, 0.6, 0, 0.8], "translation": [3, 0, 0] },
        { "name": "skin", "mesh": 0, "skin": 0, "extensions": { "X_own": { "accessor": corners } } },
    ]);
    file.with("/nodes", nodes)
        .with("/scenes", json!([{ "nodes": [2, 3] }]))
        .with("/meshes", json!([{ "primitives": [{ "attributes": { "POSITION": corners } }] }]))
        .with("/materials", json!([{ "name": "fur" }]))
        .with("/animations/0/name", "Lift")
}

/// A GLB's JSON and binary chunk.
fn parts(glb: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..][..length]).unwrap(), &glb[28 + length..])
}

fn view<'a>((json, binary): &(Value, &'a [u8]), index: &Value) -> &'a [u8] {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let view = &json["bufferViews"][number(index)];
    &binary[number(&view["byteOffset"])..][..number(&view["byteLength"])]
}

/// The `input` or `output` of the first clip's morph weights.
fn morph(glb: &[u8], part: &str) -> Vec<f32> {
    keys(glb, "weights", part)
}

/// The same for any `path` of the mesh's node.
fn keys(glb: &[u8], path: &str, part: &str) -> Vec<f32> {
    let glb = parts(glb);
    let (animation, index) =
        (&glb.0["animations"][0], |value: &Value| value.as_u64().unwrap() as usize);
    let mut channels = animation["channels"].as_array().unwrap().iter();
    let channel =
        channels.find(|channel| channel["target"] == json!({ "node": 3, "path": path })).unwrap();
    let accessor = index(&animation["samplers"][index(&channel["sampler"])][part]);
    let bytes = view(&glb, &glb.0["accessors"][accessor]["bufferView"]);
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect()
}

fn take_of(asset: &Asset) -> Take {
    asset.to_take(&Sampling::new()).unwrap().take
}

fn positions(asset: &Asset) -> Vec<f64> {
    asset.positions(&Sampling::new(), Space::Joint).unwrap().positions.to_vec()
}

#[test]
fn converting_keeps_everything_and_takes_in_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file =
        character().with("/images", json!([{ "uri": "fur%201.png" }, { "uri": "../b.png" }]));
    std::fs::write(folder.path().join("a.bin"), &file.binary).unwrap();
    std::fs::write(folder.path().join("fur 1.png"), PNG).unwrap();
    let asset = file.open_in(folder.path(), "a.bin").unwrap();
    let written = Writer::new().write_character(&Character::new(&asset)).unwrap();
    assert_warned(&written.warnings, &["`../b.png` are not in the file's folder"]);
    let glb = parts(&written.bytes);
    for key in ["nodes", "scenes", "meshes", "materials", "skins", "accessors", "animations"] {
        assert_eq!(glb.0[key], file.json[key], "{key}");
    }
    assert!(glb.1.starts_with(&file.binary));
    assert_eq!(view(&glb, &glb.0["images"][0]["bufferView"]), PNG);
}

#[test]
fn a_slower_and_larger_take_replaces_its_clip_and_takes_the_mesh_along() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.glb"), folder.path().join("out.glb"));
    std::fs::write(&input, character().glb()).unwrap();
    let recording = osteon::io::open(&input).unwrap();
    let take = recording.take().unwrap().value.scaled(3.0).unwrap();
    let take = Take::new(take.skeleton().clone(), take.arrays().clone(), take.fps() / 2.0).unwrap();
    recording.with_take(take.clone()).unwrap().save(&output).unwrap();

    let (asset, bytes) = (Asset::open(&output).unwrap(), std::fs::read(&output).unwrap());
    assert!(gap(&positions(&asset), &world(&take, Space::Joint)) < 1e-5);
    let [clip] = asset.clips() else { panic!("the clip was not replaced") };
    assert!((clip.tracks()[0].scale().unwrap().values()[0][0] - 1.5).abs() < 1e-6);
    let (json, _) = parts(&bytes);
    assert_eq!((clip.name(), &json["meshes"]), ("Lift", &character().json["meshes"]));
    assert!(json["nodes"][1]["matrix"].is_null() && json["nodes"][1]["translation"][0] == 1.0);
    assert_eq!(morph(&bytes, "input"), [0.0, 2.0]);
}

#[test]
fn an_excerpt_cuts_the_morph_animation_alike() {
    let mut spline = character();
    let smooth = spline.floats(&[[0.0], [0.0], [0.0], [0.0], [1.0], [0.0]]);
    let sampler = json!({ "input": 1, "output": smooth, "interpolation": "CUBICSPLINE" });
    // The second of two weights falls from 4 to 2 as the first rises.
    let mut two = character();
    let both =
        two.floats(&[0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0].map(|it| [it]));
    let two = two.with(
        "/animations/0/samplers/1",
        json!({ "input": 1, "output": both, "interpolation": "CUBICSPLINE" }),
    );
    // 3t² - 2t³ is 0.5 at the middle, with a slope of 1.5.
    for (file, expected) in [
        (character(), &[0.5, 1.0][..]),
        (spline.with("/animations/0/samplers/1", sampler), &[1.5, 0.5, 1.5, 0.0, 1.0, 0.0]),
        (two, &[1.5, -3.0, 0.5, 3.0, 1.5, -3.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0]),
    ] {
        let asset = file.read().unwrap();
        let half =
            Character::new(&asset).with_excerpt("Lift", &take_of(&asset).slice(15..).unwrap(), 0.5);
        let glb = Writer::new().write_character(&half.unwrap()).unwrap().bytes;
        assert_eq!((morph(&glb, "input"), &morph(&glb, "output")[..]), (vec![0.0, 0.5], expected));
    }
}

#[test]
fn a_turn_and_a_scale_move_the_whole_character() {
    let asset = character().read().unwrap();
    let lying = Character::new(&asset).up(SignedAxis::PosZ);
    let glb = Writer::new().scale(2.0).write_character(&lying).unwrap().bytes;
    let before = positions(&asset);
    let expected = before.as_chunks().0.iter().flat_map(|[x, y, z]| [2.0 * x, 2.0 * z, -2.0 * y]);
    assert!(
        gap(&positions(&Asset::from_bytes(&glb).unwrap()), &expected.collect::<Vec<_>>()) < 1e-5
    );
    assert_eq!(parts(&glb).0["scenes"][0]["nodes"], json!([3, 4]));
}

#[test]
fn a_take_of_another_rig_is_refused() {
    let (asset, other) = (character().read().unwrap(), crate::common::sample("straight/adult"));
    refused(Character::new(&asset).with_take("Walk", &other), "retarget it first");
    assert!(Character::new(&asset).with_take("Walk", &take_of(&asset)).is_ok());
}

#[test]
fn a_stepped_clip_stays_stepped_under_a_node_that_was_folded() {
    use osteon::anim::{Curve, Track};
    let asset = character().read().unwrap();
    let steps = Curve::step([0.0, 1.0], [[1.0, 0.0, 0.0], [1.0, 4.0, 0.0]]).unwrap();
    let clip = Clip::new("Hop", 1.0, [Track::new("shoulder").with_translation(steps)]).unwrap();
    let glb = Writer::new().write_character(&Character::new(&asset).with_clip(clip)).unwrap().bytes;
    let back = Asset::from_bytes(&glb).unwrap();
    let curve = back.clip("Hop").unwrap().tracks()[0].translation().unwrap();
    assert!(gap(&curve.sample(0.9).unwrap(), &[1.0, 0.0, 0.0]) < 1e-6);
}

#[test]
fn an_excerpt_cuts_a_prop_s_turn_at_a_unit_quaternion() {
    let mut file = character();
    let turn = file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    file.animate(3, "rotation", "LINEAR", &[0.0, 1.0], turn);
    let asset = file.read().unwrap();
    let half =
        Character::new(&asset).with_excerpt("Lift", &take_of(&asset).slice(15..).unwrap(), 0.5);
    let glb = Writer::new().write_character(&half.unwrap()).unwrap().bytes;
    let found: Vec<_> = keys(&glb, "rotation", "output").into_iter().map(f64::from).collect();
    assert!(gap(&found[..4], &[0.0, 0.5f64.sqrt(), 0.0, 0.5f64.sqrt()]) < 1e-6, "{found:?}");
}

#[test]
fn a_larger_take_takes_the_mesh_along_wherever_the_rig_stands() {
    let file = character().with("/nodes/2/translation", json!([30, 10, 0]));
    let asset = file.read().unwrap();
    for factor in [1.0, 2.0, 3.0] {
        let take = take_of(&asset).scaled(factor).unwrap();
        let larger = Character::new(&asset).with_take("Lift", &take).unwrap();
        let back =
            Asset::from_bytes(&Writer::new().write_character(&larger).unwrap().bytes).unwrap();
        let scale = back.clips()[0].tracks()[0].scale().map_or(0.5, |curve| curve.values()[0][0]);
        assert!((scale - 0.5 * factor).abs() < 1e-6, "{scale}");
    }
}
