use std::fs;

use crate::Scratch;

/// The numbers of a long table, by keypoint and time.
fn numbers(scratch: &Scratch, file: &str) -> Vec<f64> {
    scratch.succeeds(&format!("convert {file} -o points.csv --end-sites"));
    let text = scratch.text("points.csv");
    text.lines()
        .skip(1)
        .flat_map(|line| line.split(',').skip(2).take(4))
        .map(|cell| cell.parse().unwrap())
        .collect()
}

fn gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn bvh_goes_to_glb_and_back() {
    let scratch = Scratch::with("samples/turning/adult.bvh");
    assert_eq!(scratch.succeeds("convert in.bvh -o walk.glb --scale 1").err, "");
    // The content tells the format, not the name.
    fs::copy(scratch.path("walk.glb"), scratch.path("walk.bin")).unwrap();
    scratch.succeeds("convert walk.bin -o back.bvh");
    scratch.succeeds("convert walk.glb -o copy.glb --clip in");
    let (rig, glb) = (scratch.json("info in.bvh --json"), scratch.json("info walk.glb --json"));
    assert!(
        ["joints", "parents", "end_sites", "frames", "fps", "up", "lr_pairs", "warnings"]
            .iter()
            .all(|key| rig[key] == glb[key]),
        "{glb}"
    );
    assert!(glb["format"] == "gltf" && glb["clips"][0]["name"] == "in");
    let (original, size) = (numbers(&scratch, "in.bvh"), rig["body_size"].as_f64().unwrap());
    assert!(
        ["walk.glb", "back.bvh", "copy.glb"]
            .iter()
            .all(|file| gap(&numbers(&scratch, file), &original) < 1e-4 * size)
    );
    assert_eq!(
        scratch.json("pack walk.glb -o out.npy --json"),
        scratch.json("pack in.bvh -o out.npy --json")
    );
    scratch.succeeds("check walk.glb");

    scratch.fails("convert walk.glb -o out.bvh --clip Run", 1, "no clip is named `Run`");
    scratch.fails("convert in.bvh -o out.glb --clip Run", 1, "--clip does not apply");
    scratch.fails("convert in.bvh -o out.csv --scale 2", 2, "is for BVH and GLB");
    scratch.fails("convert in.bvh -o out.glb --target-up -z", 2, "always +y (see --target-up)");
    scratch.succeeds("convert in.bvh -o sunk.bvh --target-up -z");
    assert_eq!(scratch.json("info sunk.bvh --json")["up"], "-z");
}

#[test]
fn the_world_turns_and_scales_alike_for_both_formats() {
    let scratch = Scratch::with("samples/turning/adult.bvh");
    let [bvh, glb] = ["out.bvh", "out.glb"].map(|out| {
        scratch.succeeds(&format!("convert in.bvh -o {out} --up +z --target-up +y --scale 0.01"));
        numbers(&scratch, out)
    });
    let original = numbers(&scratch, "in.bvh");
    assert!(
        gap(&bvh, &glb) < 1e-4
            && bvh
                .chunks(4)
                .zip(original.chunks(4))
                .all(|(new, old)| (new[2] - old[3] / 100.0).abs() < 1e-9)
    );
}

#[test]
fn scale_that_bvh_cannot_hold_is_reported() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let nodes = r#"[{"name": "a", "scale": [1, 2, 3], "children": [1]}, {"name": "b", "translation": [1, 1, 1]}]"#;
    fs::write(
        scratch.path("in.gltf"),
        format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": {nodes}}}"#
        ),
    )
    .unwrap();
    assert!(scratch.succeeds("convert in.gltf -o out.bvh").err.contains("scale"));
    assert!(gap(&numbers(&scratch, "out.bvh"), &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0]) < 1e-12);
}
