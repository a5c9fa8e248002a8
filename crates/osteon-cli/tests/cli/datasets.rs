use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::Scratch;

fn keys(scratch: &Scratch) -> Vec<String> {
    let mut archive = zip::ZipArchive::new(File::open(scratch.path("out.npz")).unwrap()).unwrap();
    (0..archive.len())
        .map(|index| {
            archive
                .by_index(index)
                .unwrap()
                .mangled_name()
                .unwrap()
                .file_stem()
                .unwrap()
                .to_string_lossy()
                .into_owned()
        })
        .collect()
}

fn epoch(scratch: &Scratch, arguments: &str) -> Vec<u8> {
    scratch.succeeds(&format!("batches -o out.npz {arguments}"));
    fs::read(scratch.path("out.npz")).unwrap()
}

#[test]
fn an_epoch_is_the_same_from_a_folder_or_a_dataset_on_any_threads() {
    let scratch = Scratch::with_samples();
    let ran = scratch.succeeds("prepare in -o set");
    assert_eq!(
        (ran.out.as_str(), ran.err.as_str()),
        ("set: 4 clips, 480 frames, 21 joints, 6d in f32, 2 classes\n", "")
    );
    let expected = epoch(&scratch, "in --augment --jobs 1");
    assert_eq!(
        keys(&scratch),
        [
            "data",
            "lengths",
            "names",
            "labels",
            "classes",
            "mask",
            "starts",
            "mirrored",
            "joints",
            "edges",
            "fps",
            "descriptor",
            "normalized"
        ]
    );
    assert!(epoch(&scratch, "set --augment --jobs 2") == expected);
    for other in [
        "set",
        "set --augment --seed 1",
        "set --augment --epoch 1",
        "set --augment --independent-noise",
    ] {
        assert!(epoch(&scratch, other) != expected, "{other}");
    }
    epoch(&scratch, "in --labels none --stats 2");
    let keys = keys(&scratch).join(" ");
    assert!(keys.ends_with("mean std") && !keys.contains("labels"));
}

#[test]
fn a_dataset_goes_to_an_archive_and_back() {
    let scratch = Scratch::with_samples();
    scratch.succeeds("prepare in -o set --dtype f64 --positions node --foot-contacts");
    assert!(scratch.succeeds("prepare set -o set.npz").err.contains("different bones"));
    scratch.succeeds("prepare set.npz -o back");
    assert_eq!(scratch.text("back/manifest.json"), scratch.text("set/manifest.json"));
    assert!(epoch(&scratch, "set.npz --augment") == epoch(&scratch, "set --augment"));
}

#[test]
fn a_bad_file_stops_the_run_unless_it_is_skipped() {
    let scratch = Scratch::with_samples();
    fs::write(scratch.path("in/turning/bad.bvh"), "nothing").unwrap();
    scratch.fails(
        "prepare in -o set",
        1,
        "turning/bad.bvh: line 1: expected HIERARCHY: `nothing` (--skip-errors",
    );
    assert!(!scratch.path("set").exists());
    let ran = scratch.succeeds("prepare in -o set --skip-errors");
    assert!(
        ran.out.contains("1 file skipped") && ran.err.contains("skipped turning/bad.bvh: line 1"),
        "{ran:?}"
    );
}

#[test]
fn what_does_not_apply_is_refused() {
    let scratch = Scratch::with_samples();
    scratch.succeeds("prepare in -o set");
    scratch.fails("batches set -o out.npz --fps 10", 2, "already prepared");
    scratch.fails("batches set -o out.npz --rank 1", 2, "below --world-size 1");
    scratch.fails("batches in/turning/child.bvh -o out.npz", 1, "pass a folder");
    scratch.fails("prepare in -o in", 1, "never overwritten");
    fs::write(scratch.path("steps.json"), r#"{"steps": [{"step": "speed", "faktor": 2}]}"#)
        .unwrap();
    scratch.fails(
        "batches set -o out.npz --pipeline steps.json",
        1,
        "steps.json: unknown field `faktor`",
    );
    assert!(!scratch.path("out.npz").exists());
}

#[test]
fn a_killed_run_keeps_the_earlier_dataset_and_resumes() {
    let scratch = Scratch::with_samples();
    scratch.succeeds("prepare in -o set");
    let before = epoch(&scratch, "set");
    for copy in 0..1500 {
        fs::hard_link(
            scratch.path("in/turning/adult.bvh"),
            scratch.path(&format!("in/turning/{copy}.bvh")),
        )
        .unwrap();
    }
    let receipts = || {
        scratch
            .path("set/shards")
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().extension() == Some("json".as_ref()))
            .count()
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_osteon"));
    let mut child = command
        .args(["prepare", "in", "-o", "set", "--jobs", "1"])
        .current_dir(scratch.path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while receipts() < 2 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success(), "the run ended before it could be killed");

    assert!(epoch(&scratch, "set") == before);
    let hidden = ["set", "set/shards"]
        .into_iter()
        .flat_map(|folder| scratch.path(folder).read_dir().unwrap());
    let hidden = hidden
        .map(|entry| entry.unwrap())
        .filter(|entry| entry.file_name().as_encoded_bytes()[0] == b'.');
    assert!(!cfg!(target_os = "linux") || hidden.map(|entry| entry.file_name()).eq([".lock"]));
    let resumed = scratch.succeeds("prepare in -o set").out;
    assert!(resumed.contains("1504 clips") && resumed.contains("reused"), "{resumed}");
}

#[test]
fn retarget_takes_its_bones_from_the_file_that_it_names() {
    let scratch = Scratch::with_samples();
    let on = |rig: &str| epoch(&scratch, &format!("in --streams joint_pos --retarget {rig}"));
    assert!(on("first") == on("in/straight/adult.bvh"));
    assert!(on("first") != on("in/straight/child.bvh"));
}
