//! Huge and hostile input gives a right answer or a refusal.

use osteon::bvh::Reader;
use osteon::prelude::*;

use crate::common::{own_data, take_of, world};
use crate::{clean_text, refused};

const JOINTS: usize = 100_000;

fn file(joints: &str, row: &str, frames: usize) -> String {
    let rows = format!("{row}\n").repeat(frames);
    format!(
        "HIERARCHY\nROOT r {{ OFFSET 0 0 0 CHANNELS 1 Xposition\n{joints}}}\nMOTION\nFrames: {frames}\nFrame Time: 1\n{rows}"
    )
}

#[test]
fn a_very_deep_or_wide_tree_is_read_posed_and_written() {
    let joint = "JOINT j { OFFSET 0 1 0 CHANNELS 1 Yposition\n";
    let deep = joint.repeat(JOINTS) + &"}".repeat(JOINTS);
    for (joints, height) in [(deep, JOINTS as f64), (format!("{joint}}}").repeat(JOINTS), 1.0)] {
        let take = take_of(&file(&joints, &"1 ".repeat(JOINTS + 1), 1).parse().unwrap());
        assert_eq!(world(&take, Space::Joint)[3 * JOINTS..], [1.0, height, 0.0]);
        let text = Document::from_take(&take).unwrap().to_string();
        assert!(text.len() < 300 * JOINTS);
        assert_eq!(take_of(&text.parse().unwrap()), take);
    }
}

#[test]
fn limits_are_named_when_they_are_passed() {
    let bytes = clean_text().into_bytes();
    assert!(Reader::new().max_nodes(7).max_bytes(bytes.len() as u64).parse(&bytes).is_ok());
    refused(
        Reader::new().max_nodes(6).parse(&bytes),
        "line 28: more than the limit of 6 joints and end sites",
    );
    refused(Reader::new().max_bytes(100).open(own_data("quirks/clean.bvh")), "limit of 100 bytes");
    refused(Reader::new().max_bytes(100).read(std::io::repeat(b' ')), "limit of 100 bytes");
    refused(file(&"JOINT j {".repeat(200_000), "", 0).parse::<Document>(), "limit of 200000");
    refused(
        file(&format!("JOINT {} {{}}", "a".repeat(2000)), "", 0).parse::<Document>(),
        "at most 1024 bytes",
    );
}

#[test]
fn a_small_file_cannot_ask_for_huge_arrays() {
    let document: Document = file(&"JOINT j {}".repeat(20_000), "0", 20_000).parse().unwrap();
    refused(document.extract(&Extract::new()), "beyond the limit");
    let tips: Document = file(&"End Site {}".repeat(20_000), "0", 20_000).parse().unwrap();
    refused(tips.extract(&Extract::new().positions(Space::Node)), "beyond the limit");
}

#[test]
fn a_declared_count_allocates_nothing() {
    let bytes = std::fs::read(own_data("quirks/frames_huge.bvh")).unwrap();
    let used = allocation_counter::measure(|| drop(Document::from_bytes(&bytes).unwrap()));
    assert!(used.bytes_max < 10 * bytes.len() as u64, "{used:?}");
}
