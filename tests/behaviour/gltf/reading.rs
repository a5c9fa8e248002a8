use std::f32::consts::FRAC_1_SQRT_2 as HALF;

use osteon::gltf::{Asset, Reader, Sampling, is_gltf};
use osteon::prelude::*;
use serde_json::json;

use super::file::{FLOAT, File};
use super::{assert_frames, assert_is_the_arm, assert_warned};
use crate::common::{gap, world};
use crate::refused;

/// A hub whose tip is at x = 1, with the tip as the only joint.
fn spoke() -> File {
    File::new(json!([{ "children": [1] }, { "translation": [1, 0, 0] }]))
        .with("/skins", json!([{ "joints": [1] }]))
}

#[test]
fn the_three_interpolations() {
    let read = |interpolation, output: &[[f32; 3]]| {
        let mut file = File::new(json!([{}]));
        let output = file.floats(output);
        file.animate(0, "translation", interpolation, &[0.5, 2.5], output);
        file.read().unwrap()
    };
    let along_x = |xs: [f64; 6]| xs.map(|x| [[x, 0.0, 0.0]]);
    let [zero, four, unused] = [0.0, 4.0, 99.0].map(|x| [x, 0.0, 0.0]);
    assert_frames(&read("STEP", &[zero, four]), 2.0, &along_x([0.0, 0.0, 0.0, 0.0, 0.0, 4.0]));
    assert_frames(&read("LINEAR", &[zero, four]), 2.0, &along_x([0.0, 0.0, 1.0, 2.0, 3.0, 4.0]));
    // x = t² from the first key, which leaves with slope 0 and arrives with slope 4.
    let parabola = read("CUBICSPLINE", &[unused, zero, zero, four, four, unused]);
    assert_frames(&parabola, 2.0, &along_x([0.0, 0.0, 0.25, 1.0, 2.25, 4.0]));
}

#[test]
fn normalised_integer_rotations() {
    // No turn, then a quarter about z. The most negative integer is −1, like the one after it.
    let shorts =
        |numbers: [i32; 8]| numbers.iter().flat_map(|&it| (it as u16).to_le_bytes()).collect();
    let cases: [(u32, Vec<u8>); 4] = [
        (5120, [0, 0, 0, 127, 0, 0, -128, -127].map(i8::cast_unsigned).into()),
        (5121, vec![0, 0, 0, 255, 0, 0, 180, 180]),
        (5122, shorts([0, 0, 0, 32767, 0, 0, -32768, -32767])),
        (5123, shorts([0, 0, 0, 65535, 0, 0, 46340, 46340])),
    ];
    for (component, bytes) in cases {
        let mut file = spoke();
        let view = file.view(&bytes);
        let output = file.accessor(json!({
            "bufferView": view, "componentType": component, "normalized": true, "type": "VEC4", "count": 2,
        }));
        file.animate(0, "rotation", "LINEAR", &[0.0, 1.0], output);
        let half = f64::from(HALF);
        assert_frames(
            &file.read().unwrap(),
            2.0,
            &[[[1.0, 0.0, 0.0]], [[half, half, 0.0]], [[0.0, 1.0, 0.0]]],
        );

        // Normalising a quaternion hides the divisor, but a translation shows it.
        let most = json!({ "bufferView": view, "componentType": component, "normalized": true, "type": "VEC3",
            "count": 1, "byteOffset": bytes.len() / 8 });
        let most = file.accessor(most);
        file.animate(1, "translation", "STEP", &[0.0], most);
        assert_frames(&file.read().unwrap(), 1.0, &[[[0.0, 0.0, 1.0]]; 2]);
    }
}

#[test]
fn sparse_accessors_with_and_without_a_base() {
    let cases: [(u32, &[u8]); 3] =
        [(5121, &[0, 2]), (5123, &[0, 0, 2, 0]), (5125, &[0, 0, 0, 0, 2, 0, 0, 0])];
    for ((component, indices), base) in
        cases.into_iter().flat_map(|case| [(case, 0.0), (case, 5.0)])
    {
        let mut file = File::new(json!([{}]));
        let (indices, values) =
            (file.view(indices), file.float_view(&[9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
        let mut accessor = json!({ "componentType": FLOAT, "type": "VEC3", "count": 3, "sparse": {
            "count": 2,
            "indices": { "bufferView": indices, "componentType": component },
            "values": { "bufferView": values, "byteOffset": 4 },
        }});
        if base != 0.0 {
            accessor["bufferView"] = file.float_view(&[base; 9]).into();
        }
        let output = file.accessor(accessor);
        file.animate(0, "translation", "LINEAR", &[0.0, 1.0, 2.0], output);
        assert_frames(
            &file.read().unwrap(),
            1.0,
            &[[[1.0, 2.0, 3.0]], [[base.into(); 3]], [[4.0, 5.0, 6.0]]],
        );
        refused(file.with("/accessors/0/count", 2).read(), "a sparse index is past its end");
    }
}

#[test]
fn strides_and_offsets() {
    let mut file = File::arm();
    let view = file.float_view(&[7.0, 0.0, 0.0, 0.0, 7.0, 7.0, 0.0, 2.0, 0.0]);
    let file = file
        .with(&format!("/bufferViews/{view}/byteStride"), 20)
        .with("/accessors/0/bufferView", view);
    assert_is_the_arm(&file.with("/accessors/0/byteOffset", 4).read().unwrap());
}

#[test]
fn matrix_nodes_may_mirror_or_flatten() {
    for (x_axis, y_axis) in
        [([0, 2, 0], [-3, 0, 0]), ([0, 2, 0], [3, 0, 0]), ([0; 3], [-3, 0, 0]), ([0; 3], [0; 3])]
    {
        for z in [0, 1] {
            let matrix = [&x_axis[..], &[0], &y_axis, &[0, 0, 0, z, 0, 5, 6, 7, 1]].concat();
            let file =
                spoke().with("/nodes/0/matrix", matrix).with("/nodes/1/translation", [1, 1, 1]);
            let tip = [5 + y_axis[0], 6 + x_axis[1], 7 + z].map(f64::from);
            assert_frames(&file.read().unwrap(), 1.0, &[[tip]]);
        }
    }
}

/// Two joints, listed before a holder and a world that scales, turns a quarter about z and shifts.
fn held(scale: [f32; 3]) -> File {
    let mut file = File::new(json!([
        { "name": "tip", "translation": [1, 0, 0] },
        { "name": "base", "children": [0] },
        { "name": "holder", "children": [1], "translation": [1, 0, 0] },
        { "name": "world", "children": [2], "scale": scale, "rotation": [0, 0, HALF, HALF], "translation": [0, 0, 9] },
    ]));
    let rise =
        file.floats(&[[0.0; 3], [0.0; 3], [0.0; 3], [0.0, 2.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]]);
    file.animate(1, "translation", "CUBICSPLINE", &[0.0, 1.0], rise);
    let turn = file.floats(&[[0.0, -HALF, 0.0, HALF]]);
    file.animate(1, "rotation", "STEP", &[0.0], turn);
    let grow = file.floats(&[[3.0; 3]]);
    file.animate(1, "scale", "STEP", &[0.0], grow);
    file.with("/skins", json!([{ "joints": [0, 1] }]))
}

#[test]
fn transforms_above_the_skin_are_folded_in_or_kept() {
    let frames = |[x, y, z]: [f64; 3]| {
        [0.0, 0.25, 1.0].map(|rise| [[-rise * y, x, 9.0 + 3.0 * z], [-rise * y, x, 9.0]])
    };
    let even = held([2.0; 3]).read().unwrap();
    assert_eq!(
        (even.skeleton().names(Space::Node), even.file_nodes()),
        (vec!["base", "tip"], &[1, 0][..])
    );
    assert_frames(&even, 2.0, &frames([2.0; 3]));

    let uneven = held([1.0, 2.0, 0.5]).read().unwrap();
    assert_eq!(uneven.skeleton().names(Space::Node), ["world", "holder", "base", "tip"]);
    assert_frames(&uneven, 2.0, &frames([1.0, 2.0, 0.5]));

    let mut moving = held([2.0; 3]);
    let still = moving.floats(&[[1.0, 0.0, 0.0]]);
    moving.animate(2, "translation", "STEP", &[0.0], still);
    assert_eq!(moving.read().unwrap().skeleton().names(Space::Node), ["holder", "base", "tip"]);
    assert_frames(&moving.read().unwrap(), 2.0, &frames([2.0; 3]));
}

#[test]
fn scale_that_bvh_cannot_hold_is_reported_and_positions_are_kept() {
    let asset = held([1.0, 2.0, 0.5]).read().unwrap();
    let whole = asset.to_take(&Sampling::new()).unwrap();
    assert_warned(&whole.warnings, &[]);
    refused(Document::from_take(&whole.take), "its scale is uneven");

    let even = asset.to_take(&Sampling::new().even_scales(true)).unwrap();
    assert_warned(&even.warnings, &["the scale of `world` is animated or uneven"]);
    let back = crate::common::take_of(&Document::from_take(&even.take).unwrap());
    assert!(gap(&world(&back, Space::Joint), &world(&whole.take, Space::Joint)) < 1e-9);
}

#[test]
fn skins_scenes_and_single_characters() {
    let file = File::new(json!([
        { "name": "a", "children": [1] }, { "name": "between", "children": [2] }, { "name": "b" },
        { "name": "other" }, { "name": "lamp" }, { "name": "offstage" },
    ]));
    let file = file.with("/scenes", json!([{}, { "nodes": [0, 3, 4] }])).with("/scene", 1);
    let joints = |reader: Reader, file: &File| {
        let asset = reader.parse(&file.glb()).unwrap();
        asset.positions(&Sampling::new(), Space::Joint).unwrap().names.join(" ")
    };
    assert_eq!(joints(Reader::new(), &file), "a between b other lamp");

    let file =
        file.with("/skins", json!([{ "joints": [2, 0], "name": "body" }, { "joints": [3, 2] }]));
    assert_eq!(joints(Reader::new(), &file), "b a other");
    assert_eq!(joints(Reader::new().skin(0), &file), "b a");
    assert_eq!(joints(Reader::new().whole_scene(true), &file), "a between b other lamp");
    refused(Reader::new().skin(2).parse(&file.glb()), "no skin 2; the file has 2");

    let asset = file.read().unwrap();
    assert_eq!((asset.skins().len(), asset.skin_names().join(" ")), (2, "body skin_1".to_owned()));
    let sampled = asset.to_take(&Sampling::new()).unwrap();
    assert_warned(
        &sampled.warnings,
        &["rest pose was used", "`a`, `other` were put under a new root"],
    );
    assert_eq!(sampled.take.frame_count(), 1);
}

#[test]
fn missing_and_repeated_names() {
    let mut file = File::arm().with("/nodes/0/name", "").with("/nodes/1/name", "node_0");
    let named =
        |name: &str| file.clone().with("/animations/0/name", name).json["animations"][0].clone();
    file.json["animations"] = json!([{}, file.json["animations"][0], named("wave"), named("wave")]);
    let asset = file.read().unwrap();
    assert_eq!(asset.skeleton().names(Space::Node), ["node_0_1", "node_0"]);
    refused(asset.clip("Wave"), "the file has `animation_0`, `animation_1`, `wave`, `wave_3`");
    let warnings = asset.to_take(&Sampling::new()).unwrap().warnings;
    assert_warned(&warnings, &["are now `wave_3`", "so `animation_1` was used"]);
    assert_is_the_arm(&asset);
    assert_is_the_arm(&File::arm().with("/nodes/1/name", "shoulder").read().unwrap());
}

#[test]
fn what_does_not_bear_on_motion_is_passed_over() {
    let mut file = File::arm()
        .with("/meshes", json!([{ "primitives": [{ "attributes": { "POSITION": 99 } }] }]))
        .with("/images", json!([{ "uri": "absent.png" }]))
        .with("/nodes/0/extras", "any text")
        .with("/nodes/1/extras", json!({ "osteon": 5 }))
        .with("/extensionsRequired", ["KHR_draco_mesh_compression", "VENDOR_bones"]);
    file.animate(0, "weights", "LINEAR", &[0.0, 1.0], 99);
    file.animate(0, "pointer", "LINEAR", &[0.0, 1.0], 99);
    let asset =
        file.with("/animations/0/channels/2/target", json!({ "path": "pointer" })).read().unwrap();
    assert_is_the_arm(&asset);
    assert_warned(asset.warnings(), &["extensions `VENDOR_bones` were", "such as morph weights"]);
}

#[test]
fn keys_at_one_time_are_a_jump() {
    let mut file = File::new(json!([{}]));
    let output = file.floats(&[[0.0; 3], [2.0; 3], [8.0; 3], [8.0; 3]]);
    file.animate(0, "translation", "LINEAR", &[0.0, 1.0, 1.0, 1.5], output);
    assert_frames(&file.read().unwrap(), 2.0, &[0.0, 1.0, 8.0, 8.0].map(|at| [[at; 3]]));
    assert_warned(file.read().unwrap().warnings(), &["read as a jump"]);
}

#[test]
fn the_rate_is_found_from_the_keys() {
    let rate = |times: Vec<f64>| {
        let mut file = File::new(json!([{}]));
        let (output, times) =
            (file.floats(&vec![[0.0; 3]; times.len()]), times.iter().map(|&time| time as f32));
        file.animate(0, "translation", "LINEAR", &times.collect::<Vec<_>>(), output);
        let take = file.read().unwrap().to_take(&Sampling::new()).unwrap().take;
        (take.fps(), take.frame_count())
    };
    let frames =
        |fps: f64, count| (0..count).map(|frame| f64::from(frame) / fps).collect::<Vec<_>>();
    for (fps, count) in [(24.0, 18), (120.0, 50_000), (29.97, 300), (12.5, 40)] {
        assert_eq!(rate(frames(fps, count)), (fps, count as usize));
    }
    assert_eq!(
        rate(frames(30.0, 32).iter().map(|time| (time * 1e3).round() / 1e3).collect()).0,
        30.0
    );
    assert_eq!(rate(vec![0.0, 10.0 / 24.0, 41.0 / 24.0]), (24.0, 42));
    assert_eq!(rate(vec![0.0, 0.5, 0.5001, 1.0]), (30.0, 31));
    assert_eq!(rate(vec![0.0]), (30.0, 1));
}

#[test]
fn up_is_y_unless_given() {
    let lying =
        json!([{ "name": "foot", "children": [1] }, { "name": "head", "translation": [0, 0, 1] }]);
    let asset = File::new(lying).read().unwrap();
    let up = |options| asset.to_take(&options).unwrap().take.skeleton().axes().up();
    assert_eq!(asset.skeleton().axes().up(), SignedAxis::PosY);
    assert_eq!(
        [Sampling::new(), Sampling::new().up(SignedAxis::PosZ)].map(up),
        [SignedAxis::PosY, SignedAxis::PosZ]
    );
}

#[test]
fn integers_may_have_a_point() {
    let file = File::arm().with("/nodes/0/children", [1.0]).with("/accessors/0/count", 2.0);
    assert_is_the_arm(&file.read().unwrap());
    refused(file.with("/accessors/0/count", 1.5).read(), "the JSON: invalid type: floating point");
}

#[test]
fn text_as_editors_save_it() {
    let text =
        "\r\n {\"asset\": {\"version\": \"2.0\"},\r\n\"nodes\": [{\"name\": \"Hüfte\"}]}\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in
        [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        assert!(is_gltf(&bytes) && is_gltf(&bytes[..31]));
        assert_eq!(Asset::from_bytes(&bytes).unwrap().skeleton().names(Space::Node), ["Hüfte"]);
    }
    assert!(is_gltf(&File::arm().glb()));
    assert!(
        ["", "HIERARCHY \"asset\"", "{\"segments\": []}"]
            .iter()
            .all(|text| !is_gltf(text.as_bytes()))
    );
}
