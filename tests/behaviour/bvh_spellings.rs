//! Spellings beyond those in tests/data/quirks.

use osteon::bvh::Warning;
use osteon::prelude::*;

use crate::common::{gap, matrix_of, rotation_matrices, take_of, world};
use crate::{clean_text, edited};

fn clean() -> Document {
    clean_text().parse().unwrap()
}

#[test]
fn harmless_spellings_give_the_clean_document_silently() {
    let edits = [
        ("End Site", "EndSite"),
        ("End Site", "END_SITE"),
        ("End Site", "End"),
        ("JOINT Head", "JOINT\n Head"),
        ("JOINT Head\n    {\n", "JOINT Head{"),
        ("OFFSET 0.0000 10.0000 0.5000", "OFFSET: 0.0, 10.0,\n 0.5"),
        ("CHANNELS 3 Zrotation Xrotation", "CHANNELS 3\n zrot X_Rotation"),
        (
            "OFFSET 4.0000 -2.0000 0.0000\n    CHANNELS 3 Zrotation Xrotation Yrotation",
            "CHANNELS 3 Zrotation Xrotation Yrotation OFFSET 4 −2 0",
        ),
        ("OFFSET 0.0000 6.0000 0.0000", "OFFSET 0 6 0 CHANNELS 0"),
        ("Frames: 3\nFrame Time: 0.04", "FrameTime : 4e-002\nFrames 3.0"),
        ("1.0000 36.0000 -2.0000 5.0000", "1.0000,36.0000, -2.0000;5.0000"),
        ("15.0000 -3.0000\n", "15.0000 -3.0000\n\x1a\0\0"),
    ];
    for (old, new) in edits {
        let document = edited(old, new).unwrap_or_else(|error| panic!("{new}: {error}"));
        assert_eq!((&document, document.warnings()), (&clean(), &[][..]), "{new}");
    }
}

#[test]
fn doubtful_spellings_give_the_clean_document_with_a_warning() {
    let edits = [
        ("HIERARCHY", "Exported from somewhere\n\nHIERARCHY", "line 1: comments and text"),
        ("  JOINT Thigh", "// the leg\nJOINT Thigh", "line 20: comments"),
        ("\n1.5000", "\n# second frame\n1.5000", "line 39: comments"),
        ("JOINT Spine", "JOINT Spine // lower back", "line 6: comments"),
        ("Spine\n  {", "Spine {// lower back", "line 6: comments"),
        ("  JOINT Thigh", "#LEGS\nJOINT Thigh", "line 20: comments"),
        ("-2.5000\n", "-2.5000 # a step\n", "line 39: comments"),
        ("\n1.5000", " 1.5000", "line 38: wrapped rows"),
        ("Frames: 3\n", "", "`Frames:` line is missing"),
        ("  OFFSET 0.0000 0.0000 0.0000\n", "", "no OFFSET line for Hips"),
    ];
    for (old, new, warning) in edits {
        let document = edited(old, new).unwrap_or_else(|error| panic!("{new}: {error}"));
        assert_eq!(document, clean(), "{new}");
        assert!(
            matches!(document.warnings(), [only] if only.to_string().contains(warning)),
            "{:?}",
            document.warnings()
        );
    }
}

#[test]
fn names_are_kept_whatever_they_look_like() {
    for name in [
        "MOTION",
        "End Site",
        "JOINT",
        "OFFSET",
        "CHANNELS 3",
        "Frames:",
        "# 1",
        "Bone #1",
        "3",
        "a{b}",
    ] {
        let document = edited("JOINT Spine", &format!("JOINT {name}")).unwrap();
        assert_eq!((document.nodes()[1].name(), document.values()), (name, clean().values()));
    }
    let named = edited("End Site", "End Site Head Top").unwrap();
    assert_eq!(take_of(&named).skeleton().names(Space::Node)[3], "Head Top");
    assert!(named.to_string().contains("End Site Head Top\n"));
    assert_eq!(edited("JOINT Spine", "JOINT").unwrap().nodes()[1].name(), "joint_1");
    let (before, after) =
        clean_text().split_once("Head").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    assert_eq!(
        Document::from_bytes(&[before.as_bytes(), b"T\xeate", after.as_bytes()].concat())
            .unwrap()
            .nodes()[2]
            .name(),
        "Tête"
    );
}

fn one_joint(channels: &str, row: &str) -> Document {
    let count = channels.split(' ').count();
    let text = format!(
        "HIERARCHY ROOT a {{ OFFSET 7 8 9 CHANNELS {count} {channels} }} MOTION Frames: 1 Frame Time: 1\n{row}"
    );
    text.parse().unwrap()
}

#[test]
fn channels_may_be_mixed_partial_or_repeat_an_axis() {
    let mixed = take_of(&one_joint("Yrotation Zposition Xrotation Xposition", "30 1 40 2"));
    assert_eq!(world(&mixed, Space::Joint), [2.0, 8.0, 1.0]);
    let turn = |order, degrees: [f64; 3]| {
        matrix_of(&degrees.map(f64::to_radians), Representation::Euler, order)
    };
    assert!(
        gap(
            &rotation_matrices(mixed.arrays()),
            turn(EulerOrder::Yxz, [30.0, 40.0, 0.0]).as_slice()
        ) < 1e-12
    );

    let proper = take_of(&one_joint("Zrotation Xrotation Zrotation", "10 20 30"));
    let expected =
        turn(EulerOrder::Zxy, [10.0, 20.0, 0.0]) * turn(EulerOrder::Zxy, [30.0, 0.0, 0.0]);
    assert!(gap(&rotation_matrices(proper.arrays()), expected.as_slice()) < 1e-12);
}

#[test]
fn scale_that_is_left_out_is_measured() {
    let document = one_joint("Xscale Yscale", "1 2.5");
    assert!(matches!(document.warnings(), [Warning::ScaleChannels { largest_change: 1.5, .. }]));
}

#[test]
fn an_end_site_with_channels_is_a_joint() {
    let text = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 CHANNELS 1 Xrotation } } MOTION Frames: 1 Frame Time: 1\n1 2";
    let document: Document = text.parse().unwrap();
    assert_eq!((take_of(&document).skeleton().joint_count(), document.warnings().len()), (2, 1));
}

#[test]
fn exporter_noise_folds_into_the_skeleton_but_movement_does_not() {
    let offsets = |last: &str| {
        let text = format!(
            "HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 0 JOINT b {{ OFFSET 0 9 0 CHANNELS 1 Yposition }} }} MOTION Frames: 2 Frame Time: 1\n10\n{last}"
        );
        let take = take_of(&text.parse().unwrap());
        (take.skeleton().nodes()[1].rest().translation.y, take.arrays().joint_offset().is_some())
    };
    assert_eq!([offsets("10.000019"), offsets("10.000021")], [(10.0, false), (9.0, true)]);
}

#[test]
fn short_translations_are_written_so_that_they_are_not_added() {
    let take = take_of(&clean());
    let collapsed =
        take.arrays().to_builder().joint_offset(Array::new(vec![0.01; 45], [3, 5, 3]).unwrap());
    let take = take.with_arrays(collapsed.build().unwrap()).unwrap();
    assert!(
        gap(
            &world(&take_of(&Document::from_take(&take).unwrap()), Space::Node),
            &world(&take, Space::Node)
        ) < 1e-12
    );
}

#[test]
fn a_bone_that_its_channels_collapse_is_named() {
    let text = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 0 JOINT b { OFFSET 0 9 0 CHANNELS 1 Yposition } \
        JOINT c { OFFSET 0 9 0 CHANNELS 1 Yposition } } MOTION Frames: 1 Frame Time: 1\n0 9";
    let warnings = text.parse::<Document>().unwrap().extract(&Extract::new()).unwrap().warnings;
    assert!(
        matches!(&warnings[0], Warning::ResizedBones { joints, .. } if *joints == ["b"]),
        "{warnings:?}"
    );
}

#[test]
fn a_resampled_spin_is_written_without_wraps() {
    let text = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Zrotation } MOTION Frames: 3 Frame Time: 1\n100\n200\n300";
    let written =
        Document::from_take(&take_of(&text.parse().unwrap()).resample(2.0).unwrap()).unwrap();
    assert!(
        gap(
            &written.frames().map(|frame| frame[3]).collect::<Vec<_>>(),
            &[100.0, 150.0, 200.0, 250.0, 300.0]
        ) < 1e-9
    );
}

#[test]
fn a_take_is_written_with_the_digits_that_it_was_read_from() {
    assert_eq!(Document::from_take(&take_of(&clean())).unwrap(), clean());
    assert_eq!(
        serde_json::from_str::<Document>(&serde_json::to_string(&clean()).unwrap()).unwrap(),
        clean()
    );
}
