use std::fs;

use crate::Scratch;

fn walk() -> Scratch {
    let scratch = Scratch::with("samples/turning/adult.bvh");
    scratch.succeeds("convert in.bvh -o points.csv");
    scratch
}

#[test]
fn points_become_a_rig_in_either_format() {
    let scratch = walk();
    assert!(
        scratch
            .succeeds("fit points.csv --rig in.bvh -o out.bvh")
            .out
            .ends_with("120 frames; mean residual 0.000, 0.000% of body size\n")
    );
    scratch.succeeds("structure in.bvh -o body.toml");
    let report = scratch.json("fit points.csv --structure body.toml -o out.glb --json");
    assert!(
        report["joints"][20]["joint"] == "RightToe"
            && report["mean_residual"].as_f64() < Some(1e-3),
        "{report}"
    );
    assert!(
        scratch.json("fit points.csv --rig out.glb -o again.bvh --json")["mean_residual"].as_f64()
            < Some(1e-3)
    );
    for file in ["out.bvh", "out.glb", "again.bvh"] {
        let (ours, rig) =
            (scratch.json(&format!("info {file} --json")), scratch.json("info in.bvh --json"));
        assert!(
            ["joints", "parents", "frames", "fps"].iter().all(|key| ours[key] == rig[key]),
            "{file}"
        );
    }

    scratch.fails("fit points.csv -o out.bvh", 2, "--rig");
    scratch.fails(
        "fit points.csv --rig in.bvh --structure body.toml -o out.bvh",
        2,
        "cannot be used with",
    );
    scratch.fails("fit points.csv --rig in.bvh -o in.bvh", 1, "never overwritten");
    scratch.fails("fit points.csv --rig points.csv -o out.bvh", 1, "this needs a rig");
}

#[test]
fn an_array_takes_its_names_from_the_rig_or_a_map() {
    let scratch = walk();
    scratch.succeeds("pack in.bvh -o points.npy --streams joint_pos --layout tvc");
    let ran = scratch.succeeds("fit points.npy --rig in.bvh -o out.bvh");
    assert!(
        ran.out.ends_with("0.000% of body size\n")
            && ran.err.contains("taken to be 30 (see --fps)")
    );
    scratch.fails(
        "fit points.npy --structure smpl-22 -o out.bvh",
        1,
        "it has 21 joints, where 22 are named",
    );

    fs::write(
        scratch.path("map.toml"),
        "Hips = \"0\"\nHead = \"4\"\nLeftFoot = [\"15\"]\nRightFoot = \"19\"\n",
    )
    .unwrap();
    fs::write(
        scratch.path("limits.toml"),
        "LeftLeg.hinge = { axis = [1, 0, 0], angles = [0, 2.5] }\n",
    )
    .unwrap();
    let report = scratch.json("fit points.npy --rig in.bvh --map map.toml --limits limits.toml --fps 20 -o out.bvh --json");
    assert!(
        report["joints"].as_array().unwrap().len() == 4
            && report["fps"] == 20.0
            && report["mean_residual"].as_f64() < Some(1.0),
        "{report}"
    );

    scratch.succeeds("pack in.bvh -o flat.npy");
    scratch.fails("fit flat.npy --rig in.bvh -o out.bvh", 1, "not (frames, joints, 3)");
}
