//! Exit statuses, and the care taken of files.

use std::fs;

use crate::Scratch;

#[test]
fn bad_usage_exits_with_2() {
    let scratch = Scratch::with("quirks/clean.bvh");
    scratch.fails("pack in.bvh -o out.npy --rep 7d", 2, "pass one of euler, quat");
    scratch.fails("pack in.bvh -o out.npy --streams joint_pos,node_pos", 2, "pack them separately");
    scratch.fails("pack in.bvh -o out.txt", 2, "end its name in .npy");
    scratch.fails("convert in.bvh -o out.csv --fps 0", 2, "positive");
    scratch.fails("convert in.bvh", 2, "--output");
}

#[test]
fn bad_input_exits_with_1_and_leaves_an_earlier_output_whole() {
    let scratch = Scratch::with("quirks/truncated_row.bvh");
    fs::write(scratch.path("out.npy"), "earlier").unwrap();
    scratch.fails(
        "pack in.bvh -o out.npy",
        1,
        "error: in.bvh: line 40: the frame has 7 of 18 values",
    );
    scratch.fails("info missing.bvh", 1, "missing.bvh");
    assert_eq!(scratch.text("out.npy"), "earlier");
}

#[test]
fn a_failure_while_writing_leaves_nothing_behind() {
    let scratch = Scratch::with("quirks/clean.bvh");
    scratch.fails("convert in.bvh -o nowhere/out.bvh", 1, "no folder nowhere");
    scratch.edit("0.0000 10.0000", "0 1e308").edit("0.0000 12.5000", "0 1e308").fails(
        "convert in.bvh -o out.csv",
        1,
        "inf; pass a finite number",
    );
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn the_input_is_never_overwritten() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let before = scratch.text("in.bvh");
    fs::hard_link(scratch.path("in.bvh"), scratch.path("link.csv")).unwrap();
    for output in ["in.bvh", "./in.bvh", "link.csv"] {
        scratch.fails(&format!("convert in.bvh -o {output}"), 1, "never overwritten");
    }
    assert_eq!(scratch.text("in.bvh"), before);
}
