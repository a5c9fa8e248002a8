use serde_json::json;

use crate::Scratch;

#[test]
fn json_has_the_promised_keys() {
    let info =
        Scratch::with("quirks/clean.bvh").json("info in.bvh --json --up -z --pair Thigh=Spine");
    let expected = json!({
        "joints": ["Hips", "Spine", "Head", "Thigh", "Shin"], "parents": [-1, 0, 1, 0, 3], "end_sites": 2,
        "frames": 3, "fps": 25.0, "up": "-z", "lr_pairs": [[3, 1]], "warnings": [],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&info[key], value, "{key}");
    }
}

#[test]
fn the_summary_goes_to_standard_output_and_warnings_to_standard_error() {
    let ran = Scratch::with("quirks/frames_declared_more.bvh").succeeds("info in.bvh");
    assert!(
        ran.out.contains("3 at 25 fps") && ran.out.contains("Shin") && !ran.out.contains("warning"),
        "{ran:?}"
    );
    assert!(
        ran.err.contains("warning: in.bvh: frame count: declared 4, found 3")
            && ran.err.contains("assumed to be +y"),
        "{ran:?}"
    );
}

#[test]
fn several_roots_are_described_but_must_be_chosen_to_pack() {
    let scratch = Scratch::with("quirks/two_roots.bvh");
    assert_eq!(scratch.json("info in.bvh --json")["parents"], json!([-1, 0, 1, -1, 3]));
    scratch.fails("pack in.bvh -o out.npy", 1, "(Hips, Thigh); choose one (see --root)");
    assert_eq!(scratch.json("pack in.bvh -o out.npy --json --root Thigh")["shape"], json!([3, 15]));
    assert_eq!(
        scratch.edit("Thigh", "Hips").json("info in.bvh --json --root 1")["joints"],
        json!(["Hips", "Shin"])
    );
}

#[test]
fn names_cannot_act_on_the_terminal() {
    assert!(
        !Scratch::with("quirks/clean.bvh")
            .edit("Spine", "a\x1b[2Jb")
            .succeeds("info in.bvh")
            .out
            .contains('\x1b')
    );
}
