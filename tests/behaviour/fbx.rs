//! FBX, on a file written by hand.

use osteon::fbx::Scene;
use osteon::io::Reader;
use osteon::prelude::*;

use crate::{assert_close, refused};

/// In inches with z up. Under a node that doubles it, an arm turns 90° about z in the take's second.
const ARM: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "", 2
    P: "FrontAxis", "int", "Integer", "", 1
    P: "FrontAxisSign", "int", "Integer", "", -1
    P: "UnitScaleFactor", "double", "Number", "", 2.54
    P: "TimeMode", "enum", "", "", 11
} }
Objects: {
    Model: 1, "Model::Armature", "Null" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A", 0, 0, 100
        P: "Lcl Scaling", "Lcl Scaling", "", "A", 2, 2, 2
    } }
    Model: 2, "Model::rig:Épaule", "LimbNode" { }
    Model: 3, "Model::rig:Hand", "LimbNode" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A", 50, 0, 0
    } }
    NodeAttribute: 4, "NodeAttribute::", "LimbNode" { TypeFlags: "Skeleton" }
    NodeAttribute: 5, "NodeAttribute::", "LimbNode" { TypeFlags: "Skeleton" }
    AnimationStack: 6, "AnimStack::Swing", "" { Properties70: {
        P: "LocalStart", "KTime", "Time", "", 46186158000
        P: "LocalStop", "KTime", "Time", "", 92372316000
    } }
    AnimationLayer: 7, "AnimLayer::Base", "" { }
    AnimationCurveNode: 8, "AnimCurveNode::R", "" { }
    AnimationCurve: 9, "AnimCurve::", "" {
        KeyTime: *2 { a: 46186158000,92372316000 }
        KeyValueFloat: *2 { a: 0,90 }
        KeyAttrFlags: *1 { a: 4 }
        KeyAttrDataFloat: *4 { a: 0,0,0,0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
}
Connections: {
    C: "OO", 1, 0
    C: "OO", 2, 1
    C: "OO", 3, 2
    C: "OO", 4, 2
    C: "OO", 5, 3
    C: "OO", 7, 6
    C: "OO", 8, 7
    C: "OP", 8, 2, "Lcl Rotation"
    C: "OP", 9, 8, "d|Z"
}
"#;

#[test]
fn bones_are_where_the_file_has_them_in_metres() {
    let recording = Reader::new().parse("arm.fbx", ARM.as_bytes()).unwrap();
    assert_eq!((recording.format(), recording.clip_names()), ("fbx", vec!["Swing"]));
    assert_eq!((recording.fps(), recording.stated_up()), (Some(24.0), Some(SignedAxis::PosZ)));
    let table = recording.points().unwrap().value;
    assert_eq!(table.point_key().levels(), ["rig:Épaule", "rig:Hand"]);
    let hand = table.find(&["rig:Hand"]).unwrap();
    assert_eq!(hand.times().len(), 25);
    for row in 0..25 {
        let (sin, cos) = (row as f64 * 90.0 / 24.0).to_radians().sin_cos();
        assert_close(hand.position(row).unwrap().as_slice(), &[2.54 * cos, 2.54 * sin, 2.54], 1e-6);
    }
}

#[test]
fn text_reads_alike_as_windows_saves_it() {
    let (expected, text) = (Scene::from_bytes(ARM.as_bytes()).unwrap(), ARM.replace('\n', "\r\n"));
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        marked.into_bytes(),
    ] {
        assert_eq!(Scene::from_bytes(&bytes).unwrap(), expected);
    }
}

#[test]
fn a_cut_or_endless_file_is_refused() {
    for end in (30..ARM.len() - 2).filter(|&end| ARM.is_char_boundary(end)).step_by(7) {
        refused(Scene::from_bytes(&ARM.as_bytes()[..end]), "cut short");
    }
    let endless = ARM.replacen("92372316000", "92372316000000000", 1);
    refused(Scene::from_bytes(endless.as_bytes()), "too large");
}

#[test]
fn any_axis_can_be_up() {
    use SignedAxis::*;
    for (axis, ups) in [[PosX, NegX], [PosY, NegY], [PosZ, NegZ]].into_iter().enumerate() {
        for (sign, up) in [1, -1].into_iter().zip(ups) {
            let axes = [
                ("UpAxis", axis as i32),
                ("UpAxisSign", sign),
                ("FrontAxis", (axis as i32 + 1) % 3),
                ("CoordAxis", (axis as i32 + 2) % 3),
            ];
            let lines = axes
                .map(|(key, value)| format!("P: \"{key}\", \"int\", \"Integer\", \"\", {value}\n"));
            let (start, end) =
                (ARM.find("P: \"UpAxis").unwrap(), ARM.find("P: \"UnitScale").unwrap());
            let text = [&ARM[..start], &lines.concat(), &ARM[end..]].concat();
            assert_eq!(
                Reader::new().parse("arm.fbx", text.as_bytes()).unwrap().stated_up(),
                Some(up)
            );
        }
    }
}

#[test]
fn the_limit_on_frames_counts_every_node() {
    // 200,000 seconds are 4.8 million frames, which one node alone may have.
    let long = ARM.replacen("92372316000", &(200_000 * 46_186_158_000_u64).to_string(), 1);
    refused(Scene::from_bytes(long.as_bytes()), "too large");
}

fn scene(edits: &[(&str, &str)]) -> Scene {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    Scene::from_bytes(edits.iter().fold(ARM.to_owned(), edit).as_bytes()).unwrap()
}

#[test]
fn a_still_node_above_is_folded_away_and_only_what_moves_has_a_curve() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arm.fbx"), ARM).unwrap();
    let Scene { skeleton, clips, .. } = Scene::open(folder.path().join("arm.fbx")).unwrap();
    assert_eq!(skeleton.names(Space::Node), ["rig:Épaule", "rig:Hand"]);
    assert!(skeleton.nodes().iter().all(|node| node.rest().scale.as_slice() == [1.0; 3]));
    let [track] = clips[0].tracks() else { panic!("{:?}", clips[0].tracks()) };
    assert!(track.rotation().is_some() && track.translation().is_none() && track.scale().is_none());
}

#[test]
fn a_node_with_no_name_is_numbered() {
    assert!(
        scene(&[("Model::rig:Hand", "Model::")]).skeleton.nodes()[1].name().starts_with("node_")
    );
}

#[test]
fn a_take_has_the_scene_s_exact_rate_unless_its_keys_are_closer() {
    let fps = |edits: &[(&str, &str)]| scene(edits).clips[0].fps().unwrap();
    // These are NTSC's 29.97 and film's 23.976.
    for (mode, expected) in [(9, 30.0 / 1.001), (13, 24.0 / 1.001), (10, 25.0)] {
        assert_eq!(fps(&[("\"\", 11", &format!("\"\", {mode}"))]), expected);
    }
    let times = (0..=60).map(|key| (46_186_158_000_u64 / 60 * (60 + key)).to_string());
    let times = format!("*61 {{ a: {} }}", times.collect::<Vec<_>>().join(","));
    let values = format!("*61 {{ a: {}90 }}", "0,".repeat(60));
    let keys = [
        ("*2 { a: 46186158000,92372316000 }", &times[..]),
        ("*2 { a: 0,90 }", &values),
        ("*1 { a: 2 }", "*1 { a: 61 }"),
    ];
    assert_eq!(fps(&keys), 60.0);
}
