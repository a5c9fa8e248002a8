use osteon::gltf::{Asset, Sampling, Writer};
use osteon::prelude::*;
use serde_json::{Value, json};

use super::file::{FLOAT, File};
use crate::refused;

#[test]
fn each_fault_is_named() {
    let sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    let channel = File::arm().json["animations"][0]["channels"][0].clone();
    let faults = [
        ("/asset/version", json!("3.0"), "this is glTF 3.0"),
        ("/nodes/0/children", json!([7]), "node 7: it is used, but there are only 2"),
        ("/nodes/0/children", json!([0]), "node 0: it is its own ancestor"),
        ("/nodes/1/children", json!([0]), "it is its own ancestor"),
        ("/nodes/1/children", json!([1]), "node 1: it has more than one parent"),
        ("/nodes/1/matrix", json!(sheared), "node 1 (`elbow`): its matrix is not"),
        ("/nodes/1/rotation", json!([0, 0, 0, 0]), "its rotation is zero"),
        ("/nodes/1/scale", json!([1, 1]), "the JSON: invalid length 2"),
        ("/skins/0/joints", json!([0, 7]), "node 7: it is used"),
        ("/skins/0/joints", json!([0, 1, 1]), "fewer inverse bind matrices than joints"),
        ("/skins/0/inverseBindMatrices", json!(0), "accessor 0: its `type` must be MAT4"),
        ("/animations/0/channels", json!([channel, channel]), "has the same node and path"),
        ("/animations/0/channels/0/sampler", json!(3), "clip `animation_0`, sampler 3"),
        ("/animations/0/channels/0/target/node", json!(7), "node 7: it is used"),
        ("/animations/0/channels/0/target/path", json!("rotation"), "must be VEC4"),
        ("/animations/0/samplers/0/input", json!(9), "accessor 9: it is used"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "is not STEP, LINEAR"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "2 values for 2 times"),
        ("/accessors/0/componentType", json!(5124), "its `componentType` is unknown"),
        ("/accessors/0/count", json!(3), "runs past the end of its buffer view"),
        ("/accessors/0/count", json!(u64::MAX), "runs past the end of its buffer view"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "runs past the end of its buffer view"),
        (
            "/accessors/0",
            json!({ "componentType": FLOAT, "type": "VEC3", "count": 1u64 << 40 }),
            "allowed at its size",
        ),
        ("/bufferViews/0/byteStride", json!(4), "longer than the `byteStride`"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "buffer view 0: it runs past"),
        ("/bufferViews/0/buffer", json!(1), "buffer 1: it is used"),
    ];
    for (pointer, value, expected) in faults {
        refused(File::arm().with(pointer, value).read(), expected);
    }
    let compressed = File::arm().with("/extensionsRequired", ["EXT_meshopt_compression"]);
    refused(
        compressed.with("/buffers", json!([{}, {}])).with("/bufferViews/0/buffer", 1).read(),
        "meshopt",
    );
    refused(File::new(json!([])).read(), "has no nodes");
    refused(File::new(json!([{}])).with("/scene", 0).read(), "scene 0: it is used");
}

#[test]
fn bad_keys_are_refused() {
    let read = |times: &[f32], values: &[[f32; 4]]| {
        let mut file = File::new(json!([{}]));
        let output = file.floats(values);
        file.animate(0, "rotation", "LINEAR", times, output);
        file.read()
    };
    let unit = [0.0, 0.0, 0.0, 1.0];
    for bad in [f32::NAN, f32::INFINITY] {
        refused(read(&[0.0, bad], &[unit; 2]), "its times go backwards, or are not finite");
        refused(read(&[0.0, 1.0], &[unit, [bad; 4]]), "not finite");
    }
    refused(read(&[1.0, 0.0], &[unit; 2]), "its times go backwards");
    refused(read(&[0.0], &[[0.0; 4]]), "zero quaternion");

    let endless = read(&[0.0, 1e30], &[unit; 2]).unwrap();
    refused(endless.to_take(&Sampling::new()), "beyond the limit");
    refused(endless.positions(&Sampling::new(), Space::Joint), "beyond the limit");
    for fps in [0.0, -1.0, f64::NAN] {
        refused(endless.to_take(&Sampling::new().fps(fps)), "frame rate");
    }
}

#[test]
fn other_formats_and_cut_files_are_refused() {
    refused(Asset::from_bytes(b"HIERARCHY"), "this is not glTF");
    refused(Asset::from_bytes(b"{}"), "it has no `asset`");
    refused(Asset::from_bytes(br#"{"nodes": {"a": {}}, "asset": {"version": "1.0"}}"#), "glTF 1.0");
    refused(Asset::from_bytes(b"glTF\x01\0\0\0\x14\0\0\0"), "this is glTF 1;");
    refused(Asset::from_bytes(b"glTF\x02\0\0\0\x04\0\0\0"), "its header says 4");
    let glb = File::arm().glb();
    for length in 0..glb.len() {
        refused(
            Asset::from_bytes(&glb[..length]),
            if length < 4 { "not glTF" } else { "GLB container" },
        );
    }
    let deep = format!(r#"{{"asset": {{"version": "2.0"}}, "extras": {}"#, "[".repeat(100_000));
    refused(Asset::from_bytes(deep.as_bytes()), "the JSON");
}

#[test]
fn sharing_cannot_be_used_to_fill_the_memory() {
    let mut file = File::new(json!([{}]));
    let times: Vec<_> = (0..10_000u16).map(f32::from).collect();
    let output = file.floats(&vec![[0.0; 3]; times.len()]);
    file.animate(0, "translation", "LINEAR", &times, output);
    file.json["animations"] = vec![file.json["animations"][0].clone(); 2000].into();
    refused(file.read(), "allowed at its size");

    // Each track has a copy of its node's name.
    refused(File::arm().with("/nodes/0/name", "x".repeat(100_000)).read(), "over 1024 bytes");
}

#[test]
fn a_hundred_thousand_nested_nodes() {
    const COUNT: usize = 100_000;
    let nested = |scale: f32| {
        let node = |index: usize| json!({ "children": Vec::from_iter(index.checked_sub(1)), "translation": [1, 0, 0], "scale": vec![scale; 3] });
        File::new((0..COUNT).map(node).collect::<Value>())
    };
    let file = nested(1.0);
    let asset = file.read().unwrap();
    let positions = asset.positions(&Sampling::new(), Space::Joint).unwrap().positions;
    assert_eq!(positions.values::<f64>()[(COUNT - 1) * 3], COUNT as f64);
    let take = asset.to_take(&Sampling::new()).unwrap().take;
    assert!(Writer::new().write_take("deep", &take).is_ok());

    refused(file.with("/nodes/0/children", [COUNT - 1]).read(), "its own ancestor");
    let growing = nested(2.0).read().unwrap();
    refused(growing.positions(&Sampling::new(), Space::Joint), "more than f64 holds");
    refused(growing.to_take(&Sampling::new()), "more than f64 holds");
}
