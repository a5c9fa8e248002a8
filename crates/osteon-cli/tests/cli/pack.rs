use std::fs::File;

use serde_json::json;

use crate::Scratch;

fn npy(scratch: &Scratch) -> npyz::NpyFile<File> {
    npyz::NpyFile::new(File::open(scratch.path("out.npy")).unwrap()).unwrap()
}

#[test]
fn the_default_is_flat_6d_in_f32_and_not_centred() {
    let scratch = Scratch::with("quirks/clean.bvh");
    assert_eq!(scratch.succeeds("pack in.bvh -o out.npy").err, "");
    assert_eq!(npy(&scratch).shape(), [3, 33]);
    assert_eq!(npy(&scratch).into_vec::<f32>().unwrap()[..3], [1.0, 36.0, -2.0]);
    scratch.succeeds("pack in.bvh -o out.npy --center-root --dtype f64 --streams root_pos");
    assert_eq!(npy(&scratch).into_vec::<f64>().unwrap()[..6], [0.0, 0.0, 0.0, 0.5, 0.25, 1.5]);
}

#[test]
fn json_gives_the_ranges_and_the_matching_edges() {
    let found = Scratch::with("quirks/clean.bvh").json(
        "pack in.bvh -o out.npy --json --layout ctv --rep quat --streams bone,root_pos,joint_rot",
    );
    let expected = json!({
        "shape": [7, 3, 6], "layout": "ctv", "ranges": {"joint_bone": [0, 3], "joint_rot": [3, 7]},
        "names": ["Hips", "Spine", "Head", "Thigh", "Shin"],
        "first_joint_vertex": 1, "edges": [[1, 0], [2, 1], [3, 2], [4, 1], [5, 4]],
        "warnings": [], "warning_kinds": [],
    });
    assert_eq!(found, expected);
}

#[test]
fn offsets_that_are_left_out_warn_once() {
    let scratch = Scratch::with("quirks/six_channels_moving.bvh");
    let warning = scratch.succeeds("pack in.bvh -o out.npy").err;
    assert!(
        warning.lines().count() == 1 && warning.contains("1 joint, by up to 2 units"),
        "{warning}"
    );
    assert_eq!(scratch.succeeds("pack in.bvh -o out.npy --streams joint_rot,joint_offset").err, "");
}

#[test]
fn a_clip_with_no_frames_packs_as_an_empty_tensor() {
    let scratch = Scratch::with("quirks/no_motion.bvh");
    scratch.succeeds("pack in.bvh -o out.npy --streams root_pos,node_acc --layout ctv --center-root --centering first");
    assert_eq!(npy(&scratch).shape(), [3, 0, 8]);
}

#[test]
fn a_value_beyond_f32_is_refused() {
    Scratch::with("quirks/clean.bvh").edit("36.2500", "1e39").fails(
        "pack in.bvh -o out.npy",
        1,
        "too large for f32",
    );
}
