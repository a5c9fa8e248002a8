//! Errors give the line, the cause and the offending text.

use osteon::prelude::*;
use osteon::skeleton::Node;

use crate::common::take_of;
use crate::{clean_text, edited, refused};

#[test]
fn each_fault_is_named() {
    let edits = [
        ("ROOT Hips", "JOINT Hips", "line 2: expected ROOT: `JOINT Hips`"),
        ("Spine\n  {", "Spine", "line 7: expected `{`: `OFFSET 0.0000 10.0000 0.5000`"),
        (
            "10.0000 0.5000",
            "10.0000",
            "line 9: expected three finite numbers after OFFSET: `CHANNELS 3",
        ),
        (
            "10.0000 0.5000",
            "10.0000 inf",
            "line 8: expected three finite numbers after OFFSET: `inf`",
        ),
        (
            "10.0000 0.5000",
            "10 0.5 1",
            "line 8: expected OFFSET, CHANNELS, JOINT, End Site or `}`: `1`",
        ),
        ("10.0000 0.5000", "10 0.5 OFFSET 1 2 3", "line 8: OFFSET of Spine is given twice"),
        (
            "Yposition",
            "Wposition",
            "line 5: expected a channel such as Xposition or Zrotation: `Wposition",
        ),
        ("Yposition", "Xposition", "line 5: Xposition is given twice"),
        ("CHANNELS 3", "CHANNELS 2", "line 9: CHANNELS has 2 declared, 3 listed"),
        (
            "CHANNELS 3",
            "CHANNELS 99999999999",
            "line 9: CHANNELS has 99999999999 declared, 3 listed",
        ),
        ("  JOINT Thigh", "} JOINT Thigh", "line 20: expected ROOT or MOTION"),
        ("Frames: 3", "Frames: -3", "line 36: expected a whole number after `Frames:`: `-3`"),
        ("Frame Time: 0.04\n", "", "line 37: expected `Frame Time:`"),
        ("Time: 0.04", "Time:", "line 37: expected seconds after `Frame Time:`"),
        ("Time: 0.04", "Time: -1", "line 37: frame time must be positive"),
        ("36.2500", "36.25.00", "line 39: expected a number: `36.25.00`"),
        ("36.2500", "1e999", "line 39: non-finite value for Hips Yposition: `1e999`"),
        ("36.2500", "-1.#IND", "line 39: non-finite value for Hips Yposition"),
        ("10.0000 0.5000", "1,250 0.5000", "line 8: a comma inside a number"),
        ("36.2500", "1,036.2500", "line 39: a comma inside a number"),
        ("36.2500", "1,250", "line 39: a comma inside a number"),
        ("\n1.5000", "\n#N/A", "line 39: expected a number: `#N/A`"),
        ("36.2500 ", "", "line 39: the frame has 17 of 18 values"),
        ("36.2500", "\x1b[2J", "line 39: expected a number: ` [2J`"),
    ];
    for (old, new, message) in edits {
        refused(edited(old, new), message);
    }
    refused("".parse::<Document>(), "line 1: the file ends where HIERARCHY was expected");
    refused(clean_text()[..300].parse::<Document>(), "line ");
    refused(
        "HIERARCHY ROOT a { JOINT b { } CHANNELS 0 }".parse::<Document>(),
        "CHANNELS after a child",
    );
    for (word, inner) in [("JOINT", "JOINT b"), ("End Site", "End Site")] {
        let text = format!("HIERARCHY ROOT a {{ End Site {{ {inner} {{ }} }} }}");
        refused(text.parse::<Document>(), &format!("{word} inside unclosed"));
    }
    refused(
        "HIERARCHY ROOT a { JOINT b {".parse::<Document>(),
        "the end of the file inside unclosed b",
    );
}

#[test]
fn rows_that_each_lack_half_their_columns_are_not_taken_for_wrapped_ones() {
    let text = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 2 Xrotation Yrotation } MOTION Frames: 2 Frame Time: 1\n5\n6";
    refused(text.parse::<Document>(), "line 2: the frame has 1 of 2 values");
}

#[test]
fn lines_are_counted_alike_with_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        refused(
            clean_text().replace("36.2500", "x").replace('\n', end).parse::<Document>(),
            "line 39:",
        );
    }
}

#[test]
fn bad_options_are_refused() {
    let document: Document = clean_text().parse().unwrap();
    refused(document.extract(&Extract::new().representation(None)), "nothing to extract");
    refused(
        document.extract(&Extract::new().pairs([("Thigh", "Nowhere")])),
        "no joint is named `Nowhere`",
    );
    refused(document.extract(&Extract::new().fps(0.0)), "frame rate");
}

#[test]
fn what_bvh_cannot_hold_is_refused() {
    let take = take_of(&clean_text().parse().unwrap());
    let gappy = take.arrays().to_builder().root_pos(vec![[f64::NAN; 3]; 3]).build().unwrap();
    refused(
        Document::from_take(&take.with_arrays(gappy).unwrap()),
        "\"Hips\" cannot be written as BVH: it has a value that is not finite",
    );

    let still = MotionArrays::builder()
        .root_pos(vec![[0.0; 3]])
        .joint_rot(vec![[[0.0; 3]]], EulerOrder::Xyz)
        .build()
        .unwrap();
    for name in ["", " a", "a\nMOTION", "a { b"] {
        let skeleton = Skeleton::new([Node::joint(name, None, [0.0; 3])]).unwrap();
        refused(
            Document::from_take(&Take::new(skeleton, still.clone(), 30.0).unwrap()),
            "its name",
        );
    }
}
