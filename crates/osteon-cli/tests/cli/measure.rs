use std::fs;

use crate::Scratch;

const LEG: &str = "root = \"hip\"\nsegments = [{ name = \"thigh\", from = \"hip\", to = \"knee\" }, { name = \"=shin\", from = \"knee\", to = \"ankle\" }]\n\
    joints = [{ name = \"knee\", a = \"thigh\", b = \"=shin\", min = 0 }]\n";

/// A knee that bends one way, is lost, then bends the other with a longer shin.
fn leg() -> Scratch {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    fs::write(scratch.path("leg.toml"), LEG).unwrap();
    let rows = "frame,hip_x,hip_y,knee_x,knee_y,ankle_x,ankle_y\n0,0,1,0,0,1,0\n1,0,1,0,0,,\n2,0,1,0,0,-3,0\n";
    fs::write(scratch.path("leg.txt"), rows).unwrap();
    scratch
}

#[test]
fn segments_and_angles_go_to_standard_output_or_a_file() {
    let scratch = leg();
    let segments = scratch.succeeds("segments leg.txt --structure leg.toml").out;
    assert!(
        segments.starts_with(
            "individual,segment,time,length,ux,uy\nindividual1,thigh,0,1.0,0.0,-1.0\n"
        ) && segments.contains("individual1,'=shin,1,,,\n")
    );
    scratch.succeeds("angles leg.txt --structure leg.toml --degrees --fps 10 -o out.csv");
    assert_eq!(
        scratch.text("out.csv"),
        "individual,joint,time,angle\nindividual1,knee,0.0,90.0\nindividual1,knee,0.1,\nindividual1,knee,0.2,-90.0\n"
    );
    assert!(
        scratch
            .succeeds("angles leg.txt --structure leg.toml --degrees --summary")
            .out
            .contains("individual1,knee,2,-90.0,90.0,180.0,0.0,")
    );
    assert!(scratch.succeeds("angles in.bvh --velocity").out.contains("\nHips,LeftLeg,0.0,"));

    scratch.fails("angles leg.txt", 2, "(see --structure)");
    scratch.fails("angles leg.txt --structure coco", 1, "no joint can be measured");
    scratch.fails("angles leg.txt --structure koko", 1, "the presets are coco-17");
    scratch.fails("angles leg.txt --structure leg.toml --individual x", 1, "no label `x`");
    scratch.fails("angles leg.txt --structure leg.toml -o out.npy", 2, "end its name in .csv");
    assert!(
        scratch
            .succeeds("angles leg.txt --structure leg.toml --min-confidence 0.5")
            .err
            .contains("does nothing")
    );
    fs::write(scratch.path("typo.toml"), LEG.replace("\"ankle\"", "\"ancle\"")).unwrap();
    scratch.fails("angles leg.txt --structure typo.toml", 1, "no joint can be measured");
    assert!(
        scratch
            .succeeds("segments leg.txt --structure typo.toml")
            .err
            .contains("`ancle` (did you mean `ankle`?)")
    );
}

#[test]
fn a_check_fails_only_with_findings() {
    let scratch = leg();
    assert!(scratch.succeeds("check in.bvh").out.ends_with("No findings.\n"));
    let ran = scratch.run(
        "check leg.txt --structure leg.toml --json --degrees --length-tolerance 9 -o found.csv",
    );
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, &*ran.err, &report["passed"]), (1, "", &false.into()));
    let limit = &report["findings"][1];
    assert!(
        limit["kind"] == "limit"
            && limit["individual"] == "individual1"
            && limit["first_frame"] == 2
            && limit["value"] == -90.0,
        "{report}"
    );
    assert!(scratch.text("found.csv").contains("\nindividual1,gap,ankle,1,1,1.0,1.0,1.0,0.0\n"));
    assert!(scratch.run("check leg.txt").out.contains("gap      ankle"));
    assert!(scratch.run("check leg.txt --structure leg.toml").out.contains("-90°, under 0°"));
}

#[test]
fn cleaning_runs_the_steps_that_are_given() {
    let scratch = leg();
    let filled = scratch.succeeds("clean leg.txt");
    assert!(
        filled.out.contains("individual1,ankle,1,-1.0,0.0,1\n")
            && filled.err.contains("1 filled, 0 still missing")
    );
    assert!(
        scratch
            .succeeds("clean leg.txt --structure leg.toml --rigid")
            .out
            .ends_with("ankle,0,2.0,0.0\nindividual1,ankle,1,,\nindividual1,ankle,2,-2.0,0.0\n")
    );
    scratch.fails("clean leg.txt --lowpass 6", 1, "(see --fps)");
    scratch.fails("clean leg.txt --rigid", 2, "(see --structure)");
}

#[test]
fn positions_convert_and_pack_as_their_rig_does() {
    let scratch = leg();
    assert!(
        scratch.succeeds("convert in.bvh -o in.trc").err.contains("states no unit; cm is taken")
    );
    scratch.succeeds("structure in.bvh -o rig.toml");
    let info = scratch.json("info in.trc --json");
    assert!(
        info["format"] == "trc"
            && info["frames"] == 120
            && info["fps"] == 30.0
            && info["missing"] == 0,
        "{info}"
    );
    let rig = scratch.json(
        "pack in.bvh -o rig.npy --streams joint_pos,bone --layout ctv --centering skeleton --json",
    );
    assert_eq!(scratch.json("pack in.trc -o points.npy --structure rig.toml --streams joint_pos,bone --layout ctv --centering skeleton --json"), rig);
    assert_eq!(
        fs::read(scratch.path("points.npy")).unwrap(),
        fs::read(scratch.path("rig.npy")).unwrap()
    );

    scratch.fails("convert in.trc -o out.bvh", 1, "fit one to them first");
    scratch.fails("convert leg.txt -o out.trc", 1, "these are 2D");
}

#[test]
fn a_folder_of_keypoints_warns_of_gaps_until_they_are_filled() {
    let scratch = leg();
    fs::create_dir(scratch.path("in")).unwrap();
    scratch.succeeds("convert in.bvh -o in/a.csv");
    let holed: Vec<_> = scratch
        .text("in/a.csv")
        .lines()
        .filter(|line| !line.starts_with("Hips,Head,0.1,"))
        .map(String::from)
        .collect();
    fs::write(scratch.path("in/b.csv"), holed.join("\n")).unwrap();
    assert!(
        scratch.succeeds("batches in -o out.npz").err.contains("b.csv: some points are not seen")
    );
    assert!(
        scratch
            .succeeds("prepare in -o set --fill 2")
            .out
            .contains("2 clips, 240 frames, 21 keypoints, positions in f32")
    );
    assert!(
        scratch
            .succeeds("batches set -o out.npz --augment --jitter 0.1 --layout ctv")
            .out
            .contains("[4, 3, 64, 21], rotate + mirror + jitter + speed")
    );
    scratch.fails("batches set -o out.npz --structure ntu-25", 2, "already prepared");
}
