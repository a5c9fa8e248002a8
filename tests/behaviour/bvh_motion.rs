//! What a BVH file's channels do to the motion, and what we write.

use osteon::bvh::{Reader, is_bvh};
use osteon::prelude::*;

use crate::common::{own_data, take_of, world};
use crate::{assert_close, clean_text, refused};

/// A root and an elbow that turn about z and scale, then a hand and its tip, each 1 along x.
fn arm(rows: &[&str]) -> Take {
    let channels = "CHANNELS 4 Zrotation Xscale Yscale Zscale";
    let text = format!(
        "HIERARCHY\nROOT a {{ OFFSET 0 0 0 {channels}\nJOINT b {{ OFFSET 1 0 0 {channels}\n\
         JOINT c {{ OFFSET 1 0 0 CHANNELS 0\nEnd Site {{ OFFSET 1 0 0 }} }} }} }}\n\
         MOTION\nFrames: {}\nFrame Time: 1\n{}",
        rows.len(),
        rows.join("\n")
    );
    take_of(&text.parse().unwrap())
}

#[test]
fn scale_channels_scale_what_is_below_them() {
    let steady = arm(&["0 2 2 2 90 3 3 3"]);
    let expected = [[0.0; 3], [2.0, 0.0, 0.0], [2.0, 6.0, 0.0], [2.0, 12.0, 0.0]];
    assert_close(&world(&steady, Space::Node), expected.as_flattened(), 1e-12);
    assert!(steady.arrays().joint_offset().is_none());

    // The root's y scale acts on the forearm once the elbow has turned it that way.
    let uneven = arm(&["0 2 5 1 0 0 0 0", "0 3 5 1 90 0 0 0"]);
    let expected =
        [[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0; 3], [3.0, 0.0, 0.0], [3.0, 5.0, 0.0]];
    assert_close(&world(&uneven, Space::Joint), expected.as_flattened(), 1e-12);
}

#[test]
fn the_root_that_we_write_has_its_position_in_its_channels_alone() {
    let source = Document::open(own_data("quirks/root_offset.bvh")).unwrap();
    assert_eq!(source.nodes()[0].offset(), [1.0, 36.0, -2.0]);
    let written = Document::from_take(&take_of(&source)).unwrap();
    assert_eq!(written.nodes()[0].offset(), [0.0; 3]);
    assert_eq!(written.values()[..3], [1.0, 36.0, -2.0]);
}

#[test]
fn a_file_over_the_limit_is_refused_from_its_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 40).unwrap();
    refused(Reader::new().open(file.path()), "limit");
}

#[test]
fn utf16_with_no_byte_order_mark_is_known_and_read() {
    let text = clean_text().replace("Head", "Tête");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
        assert!(is_bvh(&bytes[..101]));
        assert_eq!(Document::from_bytes(&bytes).unwrap(), text.parse().unwrap());
    }
}
