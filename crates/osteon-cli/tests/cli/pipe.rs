//! Output that nobody reads, as after `| head`.

use std::fs;
use std::io::{self, PipeWriter};

use crate::Scratch;

fn closed() -> PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn every_command_ends_quietly_on_a_closed_pipe() {
    let scratch = Scratch::with_samples();
    fs::copy(scratch.path("in/straight/adult.bvh"), scratch.path("in.bvh")).unwrap();
    scratch.succeeds("convert in.bvh -o in.csv");
    scratch.succeeds("convert in.bvh -o in.glb");
    // So many joints that even their summary overflows the buffers.
    let segment = |i| format!("{{ name = 's{i}', from = 'Hips', to = 'Head' }}");
    let joint = |i| format!("{{ name = 'j{i}', a = 's0', b = 's1' }}");
    let segments = [segment(0), segment(1).replace("Hips", "Neck")].join(", ");
    let joints = (0..400).map(joint).collect::<Vec<_>>().join(", ");
    fs::write(scratch.path("many.toml"), format!("segments = [{segments}]\njoints = [{joints}]"))
        .unwrap();
    for arguments in [
        "--help",
        "--version",
        "completions bash",
        "info in.bvh",
        "info in.bvh --json",
        "info in.glb",
        "info in.csv",
        "info in.csv --json",
        "pack in.bvh -o out.npy",
        "pack in.bvh -o out.npy --json",
        "augment in.bvh -o out.bvh --mirror",
        "prepare in -o set",
        "batches set -o out.npz",
        "fit in.csv --rig in.bvh -o out.bvh",
        "fit in.csv --rig in.bvh -o out.bvh --json",
        "segments in.bvh",
        "angles in.bvh",
        "angles in.bvh --summary",
        "angles in.csv --summary --structure many.toml",
        "check in.bvh",
        "check in.bvh --json",
        "clean in.csv",
        "structure coco-17",
    ] {
        let usual = scratch.succeeds(arguments);
        assert!(!usual.out.is_empty(), "{arguments}");
        let cut = scratch.command(arguments).stdout(closed()).output().unwrap();
        let err = String::from_utf8(cut.stderr).unwrap();
        assert!(cut.status.success() && usual.err.starts_with(&err), "{arguments}: {err}");
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let structure = "segments = [{ from = 'Hips', to = 'Spine', length = 99 }]";
    fs::write(scratch.path("long.toml"), structure).unwrap();
    for arguments in ["check in.bvh --structure long.toml", "info missing.bvh"] {
        let status = scratch.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(1), "{arguments}");
    }
}
