//! Each command on extreme files and options ends with a result or a message.

use osteon::prelude::*;

use crate::bodies::WALKER;
use crate::caps::Scratch;
use crate::refused;
use crate::trees::{JOINTS, Shape, take};

const COMMANDS: [&str; 17] = [
    "info in/a.bvh",
    "convert in/a.bvh -o o.bvh --target-up +y",
    "convert in/a.bvh -o o.glb",
    "convert in/a.bvh -o o.trc",
    "pack in/a.bvh -o o.npy",
    "augment in/a.bvh -o o.bvh --mirror --noise 1 --smooth-noise",
    "prepare in -o dataset --foot-contacts",
    "prepare in -o o.npz",
    "batches in -o o.npz --augment --length 2",
    "fit in/a.bvh --rig in/a.bvh -o o.bvh",
    "segments in/a.bvh -o o.csv",
    "angles in/a.bvh -o o.csv --end-sites",
    "check in/a.bvh",
    "clean in/a.bvh -o o.csv --fill 3 --rigid",
    "structure in/a.bvh -o o.toml",
    "view in/a.bvh -o o.html --angles",
    "view in/a.bvh -o o.gif --height 64",
];

/// The names of the commands that refuse the file, each with `cause` in its message.
#[track_caller]
fn refusing(file: &str, cause: &str) -> String {
    let scratch = Scratch::with([("in/a.bvh", file)]);
    let mut names = Vec::new();
    for command in COMMANDS {
        if let Err(message) = scratch.run(command) {
            assert!(cause.split('|').any(|cause| message.contains(cause)), "{command}: {message}");
            names.push(command.split(' ').next().unwrap());
        }
    }
    names.dedup();
    names.join(" ")
}

fn first_frames(count: usize) -> String {
    WALKER.split_inclusive('\n').take(8 + count).collect()
}

#[test]
fn a_clip_of_one_frame_or_at_an_extreme_rate_is_taken() {
    for file in [first_frames(1), WALKER.replace("0.04", "1e9"), WALKER.replace("0.04", "1e-9")] {
        assert_eq!(refusing(&file, ""), "");
    }
}

#[test]
fn an_empty_clip_is_refused_where_frames_are_needed() {
    let names = refusing(&first_frames(0), "no frames|no points|every point is missing");
    assert_eq!(names, "convert prepare batches fit segments angles check clean view");
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    for value in ["NaN", "-inf", "1e999"] {
        let names = refusing(&WALKER.replace("0 4 3", &format!("0 {value} 3")), "non-finite value");
        assert_eq!(names.split(' ').count(), 13);
    }
    let overflowing = WALKER.replace("0 4 3", "0 1e308 3").replace("0 3 0", "0 1e308 0");
    assert!(refusing(&overflowing, "finite|too large").contains("pack prepare batches fit"));
}

#[test]
fn extreme_options_are_refused() {
    let scratch = Scratch::with([("in/a.bvh", WALKER)]);
    for (command, values) in [
        ("augment in/a.bvh -o o.bvh --speed", "1e-9 3e-7"),
        ("convert in/a.bvh -o o.bvh --fps", "1e9 5e7"),
        ("pack in/a.bvh -o o.npy --fps", "1e9"),
        ("prepare in -o dataset --fps", "1e9"),
        ("batches in -o o.npz --fps", "1e9"),
        (
            "batches in -o o.npz --length-mode sample --stats 1 --length",
            "200000000 18446744073709551615",
        ),
        ("fit in/a.bvh --rig in/a.bvh -o o.bvh --fps", "1e9"),
        ("segments in/a.bvh --fps", "1e9"),
        ("view in/a.bvh -o o.html --fps", "1e9"),
    ] {
        for value in values.split(' ') {
            let message = scratch.run(&format!("{command} {value}")).unwrap_err();
            let causes = ["beyond the limit", "would become", "would have to be spread"];
            assert!(causes.iter().any(|cause| message.contains(cause)), "{command}: {message}");
        }
        for value in ["NaN", "inf", "0"] {
            let is_no_length = command.ends_with("--length") && value == "0";
            let cause = if is_no_length { "the length is 0" } else { "invalid value" };
            refused(scratch.run(&format!("{command} {value}")), cause);
        }
    }
    assert_eq!(scratch.run("segments in/a.bvh --fps 1e-9").unwrap().lines().count(), 4);
    for command in ["view in/a.bvh -o o.gif --speed 1e-9", "view in/a.bvh -o o.gif --speed 1e9"] {
        scratch.run(command).unwrap();
    }
}

fn tree(shape: Shape) -> String {
    Document::from_take(&take(shape, JOINTS)).unwrap().to_string()
}

#[test]
fn a_huge_tree_is_drawn() {
    let scratch = Scratch::with([("a.bvh", tree(Shape::Deep))]);
    scratch.run("view a.bvh -o o.html").unwrap();
    assert!(std::fs::read_to_string(scratch.path("o.html")).unwrap().contains("Right50000"));
}

#[test]
#[ignore = "it takes minutes; `trees` has the library's part"]
fn every_command_takes_a_huge_tree() {
    assert_eq!(refusing(&tree(Shape::Deep), "no feet"), "prepare");
    assert_eq!(refusing(&tree(Shape::Wide), "no feet|no joints"), "prepare angles");
}
