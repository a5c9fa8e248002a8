//! What a structure says of itself, its file, and how names are matched.

use osteon::prelude::*;
use osteon::skeleton::{Node, Pair};
use osteon::structure::{Joint, JointAxis, Segment};
use serde_json::json;

use super::{knee, leg};
use crate::refused;

#[test]
fn a_file_gives_every_part_and_comes_back_the_same() {
    let file = json!({
        "version": 1, "root": "hip", "source": "a lab", "citation": "A. 2020", "license": "CC0",
        "pairs": [["hip", "ankle"]],
        "midpoints": [{"name": "middle", "of": ["hip", "ankle"]}],
        "segments": [
            {"name": "thigh", "from": "hip", "to": "knee", "length": 0.4},
            {"name": "shin", "from": "knee", "to": "ankle"},
        ],
        "joints": [{
            "name": "knee", "a": "thigh", "b": "shin",
            "axis": "x", "min": 0.25, "max": 2.5, "rest": 0.5,
        }],
    });
    let structure: Structure = serde_json::from_value(file.clone()).unwrap();
    assert_eq!(serde_json::to_value(&structure).unwrap(), file);
    let built = Structure::builder()
        .segment(Segment::new("hip", "knee").named("thigh").with_length(0.4))
        .segment(Segment::new("knee", "ankle").named("shin"))
        .joint(knee().about("x").with_limits(0.25, 2.5).with_rest(0.5))
        .midpoint("middle", ["hip", "ankle"])
        .pair("hip", "ankle")
        .root("hip")
        .source("a lab")
        .citation("A. 2020")
        .license("CC0");
    assert_eq!(built.build().unwrap(), structure);

    let credits = [structure.source(), structure.citation(), structure.license()];
    assert_eq!(credits, ["a lab", "A. 2020", "CC0"].map(Some));
    let (thigh, knee) = (&structure.segments()[0], &structure.joints()[0]);
    assert_eq!([thigh.from(), thigh.to(), knee.a(), knee.b()], ["hip", "knee", "thigh", "shin"]);
    assert_eq!((knee.axis(), knee.rest()), (Some(&JointAxis::X), Some(0.5)));
    assert!(!structure.lists_points() && Preset::Coco17.structure().lists_points());
    refused(serde_json::from_value::<Structure>(json!({"version": 3})), "format version 3");
}

#[test]
fn limits_and_lengths_are_checked_at_their_bounds() {
    let build = |joint: Joint| leg(knee().named("other")).to_builder().joint(joint).build();
    assert!(build(knee().with_limits(1.0, 1.0).with_rest(1.0)).is_ok());
    refused(build(knee().with_limits(0.0, 1.0).with_rest(1.1)), "outside its limits");
    refused(build(knee().with_limits(0.0, 1.0).with_rest(-0.1)), "outside its limits");
    for length in [0.0, -1.0, f64::INFINITY] {
        let segment = Segment::new("a", "b").with_length(length);
        refused(Structure::builder().segment(segment).build(), "pass a positive number, or none");
    }
    assert_eq!(knee().with_limits(f64::NEG_INFINITY, f64::INFINITY), knee());
}

#[test]
fn joints_are_added_where_segments_meet() {
    let segments = [("hips", "chest"), ("chest", "neck"), ("neck", "head"), ("chest", "arm")];
    let structure =
        Structure::builder().segments(segments.map(|(from, to)| Segment::new(from, to)));
    let structure = structure.joint(Joint::new("neck-head", "chest-arm").named("neck"));
    let expected = [
        Joint::new("hips-chest", "chest-neck").named("chest-neck"),
        Joint::new("chest-neck", "neck-head").named("neck.1"),
        Joint::new("hips-chest", "chest-arm").named("chest-arm"),
    ];
    assert_eq!(structure.joints_where_segments_meet().build().unwrap().joints()[1..], expected);
}

#[test]
fn declared_pairs_come_first_and_overrule_names() {
    let points = ["left_a", "right_a", "left_b", "right_b", "left_c", "right_c"];
    let structure = Structure::builder().points(points).pair("left_b", "right_c").build().unwrap();
    assert_eq!(structure.pairs(), [Pair { left: 2, right: 5 }, Pair { left: 0, right: 1 }]);
}

#[test]
fn presets_limit_only_knees_and_elbows() {
    for preset in
        Preset::ALL.iter().filter(|it| ![Preset::PlugInGait, Preset::OpenCap].contains(it))
    {
        let structure = preset.structure();
        let limited =
            structure.joints().iter().filter(|joint| joint.min().or(joint.max()).is_some());
        let limited: Vec<_> =
            limited.map(|joint| (joint.name(), joint.min(), joint.max())).collect();
        let names = ["left_elbow", "right_elbow", "left_knee", "right_knee"];
        assert_eq!(limited, names.map(|name| (name, Some(-2.9), Some(2.9))));
    }
}

#[test]
fn respelling_sees_through_case_punctuation_and_the_place_of_the_side() {
    let respelled = |points: &[&str], names: &[&str]| {
        let structure = Structure::builder().points(points.iter().copied()).build().unwrap();
        structure.respelled(names).points().join(" ")
    };
    for name in ["LHip", "Lhip", "hipL", "HipLeft", "LEFT_HIP", "HIPLeft", "hip.l", "rig:leftHip"] {
        assert_eq!(respelled(&["left_hip", "right_hip"], &[name]), format!("{name} right_hip"));
    }
    assert_eq!(respelled(&["right_hip"], &["hipR"]), "hipR");
    assert_eq!(respelled(&["heel"], &["HEEL"]), "HEEL");
    assert_eq!(respelled(&["left_hip"], &["LHip", "hipL"]), "left_hip", "it is ambiguous");
    assert_eq!(respelled(&["a", "b"], &["1", "0"]), "0 1");
    assert_eq!(respelled(&["a", "b", "c"], &["0", "1"]), "a b c", "a point would be left over");
    assert_eq!(respelled(&["1", "b"], &["0", "1"]), "1 b", "a name already matches");
    assert_eq!(respelled(&["a", "b"], &["0", "x"]), "a b");
    assert_eq!(leg(knee()).respelled(&["0", "1", "2"]), leg(knee()), "its points have no order");
}

#[test]
fn a_hint_is_within_a_third_of_the_name_and_a_long_list_is_cut_short() {
    let message = |root: &str| {
        let structure = Structure::builder().points(["shoulder", "toe"]).root(root);
        structure.build().unwrap_err().to_string()
    };
    let hinted =
        ["shxxxder", "shxxxxer", "tox", "txx"].map(|root| message(root).contains("did you mean"));
    assert_eq!(hinted, [true, false, true, false]);

    let many =
        |count| Structure::builder().points((0..count).map(|n| format!("p{n}"))).root("?").build();
    assert!(many(12).unwrap_err().to_string().ends_with("`p10`, `p11`"));
    refused(many(15), "`p11` and 3 more");
}

#[test]
fn a_joint_of_a_rig_is_named_after_its_bone_where_the_rig_branches() {
    let rig = Skeleton::new([
        Node::joint("hips", None, [1.0, 1.0, 1.0]),
        Node::joint("chest", Some(0), [0.0, 2.0, 0.0]),
        Node::joint("", Some(1), [0.0, 1.0, 0.0]),
        Node::joint("arm", Some(1), [3.0, 4.0, 0.0]),
    ]);
    let structure = Structure::from_skeleton(&rig.unwrap(), Space::Joint);
    assert_eq!(
        structure.joints().iter().map(Joint::name).collect::<Vec<_>>(),
        ["chest-unnamed", "chest-arm"]
    );
    assert_eq!(structure.segments()[2].length(), Some(5.0));
}
