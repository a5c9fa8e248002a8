use std::fmt::Write;
use std::fs;

use base64::prelude::*;
use serde_json::Value;

use crate::{Scratch, data};

const WALK: &str = "samples/straight/adult.bvh";
const HOSTILE: &str = "</script><b>&amp;<!--";
const ARM: &str = "[[segments]]\nname = 'upper'\nfrom = 'a'\nto = 'b'\n\
    [[segments]]\nname = 'lower'\nfrom = 'b'\nto = 'c'\n\
    [[joints]]\nname = 'elbow'\na = 'upper'\nb = 'lower'\nmax = 1.0\n";

impl Scratch {
    /// Writes a long table with a row for each point that `place` gives in each frame.
    fn tracks<const AXES: usize>(
        &self,
        name: &str,
        frames: usize,
        place: impl Fn(usize) -> Vec<(&'static str, &'static str, [f64; AXES])>,
    ) {
        let mut text = format!("individual,keypoint,frame,{}\n", ["x", "y", "z"][..AXES].join(","));
        for frame in 0..frames {
            for (individual, point, at) in place(frame) {
                let at = at.map(|value| value.to_string()).join(",");
                writeln!(text, "{individual},{point},{frame},{at}").unwrap();
            }
        }
        fs::write(self.path(name), text).unwrap();
    }

    /// An arm in arm.csv that bends by 10° a frame, and its structure in arm.toml.
    fn with_arm() -> Self {
        let scratch = Self::with(WALK);
        scratch.tracks("arm.csv", 10, |frame| {
            let (sin, cos) = (10.0 * frame as f64).to_radians().sin_cos();
            vec![("one", "a", [0.0, 0.0]), ("one", "b", [1.0, 0.0]), ("one", "c", [1.0 + cos, sin])]
        });
        fs::write(scratch.path("arm.toml"), ARM).unwrap();
        scratch
    }

    /// The panels of the page that these arguments make, and the warnings.
    #[track_caller]
    fn panels(&self, arguments: &str) -> (Value, String) {
        let warnings = self.succeeds(&format!("view {arguments} -o out.html")).err;
        let page = self.text("out.html");
        let scene = page.split_once(r#"type="application/json">"#).unwrap().1;
        let mut scene: Value =
            serde_json::from_str(scene.split_once("</script>").unwrap().0).unwrap();
        (scene["panels"].take(), warnings)
    }

    /// Each frame of out.gif as RGBA with its delay, and the width.
    fn gif(&self) -> (Vec<(Vec<u8>, u16)>, usize) {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(fs::File::open(self.path("out.gif")).unwrap()).unwrap();
        let width = decoder.width().into();
        let frames = decoder.into_iter().map(Result::unwrap);
        (frames.map(|frame| (frame.buffer.into_owned(), frame.delay)).collect(), width)
    }
}

fn floats(packed: &Value) -> Vec<f32> {
    let bytes = BASE64_STANDARD.decode(packed.as_str().unwrap()).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// A point of a panel's first body, in one row.
fn place(panel: &Value, name: &str, row: usize) -> [f32; 3] {
    let body = &panel["bodies"][0];
    let dots = body["dots"].as_array().unwrap();
    let point = dots.iter().position(|dot| dot["name"] == name).unwrap();
    floats(&body["positions"]).as_chunks().0[row * dots.len() + point]
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_rig_stands_on_the_floor_with_its_sides_told_apart() {
    let scratch = Scratch::with(WALK);
    scratch.succeeds("convert in.bvh -o in.glb");
    let (panels, warnings) = scratch.panels("in.bvh in.glb");
    assert_eq!(warnings, "");
    for panel in panels.as_array().unwrap() {
        assert!((0.8..1.0).contains(&place(panel, "Head", 0)[1]));
        assert!((0.0..0.15).contains(&place(panel, "LeftFoot", 0)[1]));
        for dot in panel["bodies"][0]["dots"].as_array().unwrap() {
            let name = dot["name"].as_str().unwrap().to_lowercase();
            let side = ["left", "right"].into_iter().find(|side| name.contains(side));
            assert_eq!(dot["side"], side.unwrap_or("middle"), "{name}");
        }
    }
}

#[test]
fn any_unit_and_up_axis_give_one_picture() {
    let scratch = Scratch::with(WALK);
    let body = |frame: usize| {
        let x = 0.01 * frame as f64;
        [
            ("nose", [x, 1.7, 0.1]),
            ("left_ankle", [x + 0.1, 0.0, 0.0]),
            ("right_ankle", [x - 0.1, 0.0, 0.0]),
        ]
    };
    scratch.tracks("m.csv", 5, |frame| body(frame).map(|(name, at)| ("one", name, at)).into());
    scratch.tracks("mm.csv", 5, |frame| {
        body(frame)
            .map(|(name, [x, y, z])| ("one", name, [1e3 * x, -1e3 * z, 1e3 * y + 5e3]))
            .into()
    });
    let (panels, warnings) = scratch.panels("m.csv mm.csv --fps 50");
    assert_eq!(warnings, "");
    let [first, second] = [0, 1].map(|panel| floats(&panels[panel]["bodies"][0]["positions"]));
    assert!(first.iter().zip(&second).all(|(a, b)| (a - b).abs() < 1e-5), "{first:?} {second:?}");
    assert!(place(&panels[1], "nose", 0)[1] > 0.9);
}

#[test]
fn markers_with_no_head_stand_on_the_plane_that_they_touch() {
    let scratch = Scratch::with(WALK);
    scratch.tracks("lab.csv", 3, |_| {
        vec![("one", "C7", [3.0, 2.0, 1.5]), ("one", "CAL", [3.0, 2.0, 0.03])]
    });
    let (panels, warnings) = scratch.panels("lab.csv");
    assert!(!warnings.contains("--up") && place(&panels[0], "C7", 0)[1] > 0.9, "{warnings}");
}

#[test]
fn a_node_on_the_ground_that_the_hips_hang_from_is_not_drawn() {
    let scratch = Scratch::with(WALK);
    let ground = "ROOT Ground\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT Hips";
    scratch.edit("ROOT Hips", ground).edit("MOTION", "}\nMOTION");
    let (panels, _) = scratch.panels("in.bvh");
    assert!(place(&panels[0], "Ground", 0)[1].is_nan());
    assert_eq!(floats(&panels[0]["bodies"][0]["path"])[..3], place(&panels[0], "Hips", 0));
}

#[test]
fn a_child_beside_an_adult_is_drawn_to_the_same_scale() {
    let (panels, _) = Scratch::with_samples().panels("in/straight/adult.bvh in/turning/child.bvh");
    let [adult, child] = [0, 1].map(|panel| &panels[panel]["framing"]);
    assert_eq!(adult["yaw"], child["yaw"]);
    let ratio = number(&child["near"]["rise"]) / number(&adult["near"]["rise"]);
    assert!((ratio - 175.0 / 120.0).abs() < 0.02, "{ratio}");
}

#[test]
fn files_of_one_name_are_titled_by_path() {
    let scratch = Scratch::with_samples();
    let (panels, _) = scratch.panels("in/straight/adult.bvh in/turning/adult.bvh --title First");
    assert_eq!([&panels[0]["title"], &panels[1]["title"]], ["First", "in/turning/adult.bvh"]);
    scratch.fails("view in/turning/adult.bvh --title a --title b -o o.svg", 2, "--title");
}

#[test]
fn an_image_is_flat_with_y_down_and_gets_a_rate() {
    let scratch = Scratch::with_arm();
    let (panels, warnings) = scratch.panels("arm.csv");
    assert!(warnings.contains("no frame rate, and plays at 30"), "{warnings}");
    let panel = &panels[0];
    assert!(panel["flat"] == true && place(panel, "c", 9)[1] < place(panel, "b", 9)[1]);
    assert!((number(&panel["clock"]["step"]) - 1.0 / 30.0).abs() < 1e-12);
    assert_eq!(panel["bodies"][0]["bones"], serde_json::json!([]));
    let (panels, _) = scratch.panels("arm.csv --up +y");
    assert!(place(&panels[0], "c", 9)[1] > place(&panels[0], "b", 9)[1]);
}

#[test]
fn individuals_share_a_panel_and_keep_their_times_and_gaps() {
    let scratch = Scratch::with(WALK);
    scratch.tracks("two.csv", 10, |frame| {
        let early = (frame != 2).then_some(("early", "a", [frame as f64, 0.0]));
        early.into_iter().chain((frame >= 6).then_some(("late", "a", [0.0, 5.0]))).collect()
    });
    let (panels, _) = scratch.panels("two.csv");
    let late = &panels[0]["bodies"][1];
    assert!(late["name"] == "late" && late["first"] == 6 && floats(&late["positions"]).len() == 12);
    assert!(place(&panels[0], "a", 2)[0].is_nan() && place(&panels[0], "a", 3)[0].is_finite());
}

#[test]
fn a_structure_gives_angles_limits_and_findings_where_it_fits() {
    let scratch = Scratch::with_arm();
    let (panels, warnings) = scratch.panels("arm.csv in.bvh --structure arm.toml --fps 10");
    assert!(warnings.contains("in.bvh: it has too few of the structure's points"), "{warnings}");
    assert!(panels[1]["findings"].is_null() && panels[1]["bodies"][0]["bones"][9].is_object());
    let curve = &panels[0]["charts"][0]["curves"][0];
    let angles = floats(&curve["values"]);
    assert!((0..10).all(|frame| (angles[frame] - 10.0 * frame as f32).abs() < 1e-3), "{angles:?}");
    assert!((number(&curve["max"]) - 57.2958).abs() < 1e-3);
    let finding = &panels[0]["findings"][0];
    assert!(finding["kind"] == "limit" && finding["points"][0]["dot"] == 1, "{finding}");
    assert!((number(&finding["start"]) - 0.6).abs() < 1e-9);

    scratch.fails("view in.bvh --structure arm.toml -o o.html", 1, "the structure fits no file");
    assert!(scratch.panels("in.bvh --angles").0[0]["charts"][3].is_object());
}

#[test]
fn an_epoch_gives_a_panel_for_each_sample_as_unpack_decodes_it() {
    let scratch = Scratch::with_samples();
    scratch.succeeds("batches in -o epoch.npz --length 20 --normalize");
    scratch.succeeds("unpack epoch.npz --like in --sample 2 -o third.bvh");
    let (panels, _) = scratch.panels("epoch.npz third.bvh --like in --sample 0 --sample 2");
    assert_eq!([&panels[0]["title"], &panels[1]["title"]], ["epoch.npz[0]", "epoch.npz[2]"]);
    let [shown, saved] = [1, 2].map(|panel| floats(&panels[panel]["bodies"][0]["positions"]));
    assert_eq!(shown.len(), saved.len());
    assert!(shown.iter().zip(&saved).all(|(a, b)| (a - b).abs() < 1e-4));
    assert!(scratch.panels("epoch.npz --like in").1.contains("the first is used (see --sample)"));

    scratch.succeeds("pack third.bvh -o third.npy");
    scratch.fails("view third.npy -o o.svg", 1, "(see --like)");
    scratch.fails("view epoch.npz -o o.svg", 2, "(see --like)");
    scratch.fails("view third.bvh --rep quat -o o.svg", 2, "no file is one");
}

#[test]
fn many_individuals_are_named_in_a_strip() {
    let scratch = Scratch::with(WALK);
    let names = "abcdefghijklmnop";
    let place = |at: usize| (&names[at..=at], "head", [(at % 4) as f64, (at / 4) as f64]);
    scratch.tracks("in.csv", 1, |_| (0..16).map(place).collect());
    scratch.succeeds("view in.csv -o out.svg");
    let svg = scratch.text("out.svg").replace('\n', "");
    assert!(names.chars().all(|name| svg.contains(&format!(">{name}</text>"))), "{svg}");
}

#[test]
fn start_and_end_choose_a_part() {
    let scratch = Scratch::with(WALK);
    let clock = scratch.panels("in.bvh --start 0.5 --end 1").0[0]["clock"].take();
    assert!(clock["frames"] == Value::from_iter(15..=30), "{clock}");
    scratch.fails("view in.bvh --start 99 -o o.gif", 1, "no frames in the part chosen");
    scratch.fails("view in.bvh --start 2 --end 1 -o o.gif", 2, "from 0 to 1 (see --start)");
}

#[test]
fn a_calibration_pose_is_left_out_unless_it_is_asked_for() {
    let scratch = Scratch::with(WALK);
    let text = scratch.text("in.bvh");
    let first = text.lines().skip_while(|line| !line.starts_with("Frame Time")).nth(1).unwrap();
    scratch.edit(first, &vec!["40"; first.split_whitespace().count()].join(" "));
    let (panels, warnings) = scratch.panels("in.bvh");
    assert!(panels[0]["clock"]["frames"][0] == 1 && warnings.contains("calibration pose"));
    assert_eq!(scratch.panels("in.bvh --keep-calibration").0[0]["clock"]["frames"][0], 0);
}

#[test]
fn stray_points_do_not_change_the_framing() {
    let scratch = Scratch::with(WALK);
    let reach = |strays: &dyn Fn(usize, usize) -> bool| {
        scratch.tracks("in.csv", 40, |frame| {
            let names = ["a", "b", "c", "d", "e", "f", "g"].into_iter().enumerate();
            let at = |point: usize| match strays(frame, point) {
                true => [1e6, -1e6],
                false => [(point % 3) as f64 + 0.01 * frame as f64, (point % 2) as f64],
            };
            names.map(|(point, name)| ("one", name, at(point))).collect()
        });
        number(&scratch.panels("in.csv").0[0]["framing"]["whole"]["reach"])
    };
    let clean = reach(&|_, _| false);
    let once = reach(&|frame, point| frame == 7 && point == 1);
    for spoilt in [once, reach(&|_, point| point == 6), reach(&|frame, _| frame == 20)] {
        assert!((spoilt / clean - 1.0).abs() < 0.02, "{spoilt} against {clean}");
    }
}

#[test]
fn a_long_file_is_thinned_with_a_warning_and_a_short_one_beside_it_is_not() {
    let scratch = Scratch::with(WALK);
    scratch.tracks("long.csv", 200_000, |frame| vec![("one", "a", [(frame % 977) as f64, 1.0])]);
    let (panels, warnings) = scratch.panels("long.csv in.bvh");
    assert!(warnings.contains("long.csv: 1 frame in 4 is shown"), "{warnings}");
    let kept = Value::from_iter((0..200_000).step_by(4).chain([199_999]));
    assert!(panels[0]["clock"]["frames"] == kept);
    assert_eq!(panels[1]["clock"]["frames"], Value::from_iter(0..120));
    let warnings = scratch.succeeds("view long.csv --height 64 -o out.gif").err;
    assert!(warnings.contains("thinned to 750 frames"), "{warnings}");
    assert_eq!(scratch.gif().0.len(), 750);
}

#[test]
fn a_gif_lasts_as_long_as_the_motion_and_shows_both_sides_in_each_panel() {
    let scratch = Scratch::with(WALK);
    scratch.succeeds("view in.bvh in.bvh --end 1 --speed 0.5 --height 160 -o out.gif");
    let (frames, width) = scratch.gif();
    // 31 frames at half of 30 a second.
    assert_eq!(frames.iter().map(|(_, delay)| delay).sum::<u16>(), 207);
    assert!(frames.windows(2).all(|pair| pair[0].0 != pair[1].0));
    for colour in [[0x1c, 0x74, 0xd9, 0xff], [0xee, 0x74, 0x10, 0xff]] {
        let pixels = frames[0].0.as_chunks::<4>().0.iter().enumerate();
        let halves: Vec<_> = pixels
            .filter(|(_, pixel)| **pixel == colour)
            .map(|(at, _)| at % width < width / 2)
            .collect();
        assert!(halves.contains(&true) && halves.contains(&false), "{colour:?}");
    }
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::with(WALK);
    scratch.tracks("in.csv", 5, |frame| {
        vec![(HOSTILE, HOSTILE, [frame as f64, 0.0]), ("other", HOSTILE, [0.0, 3.0])]
    });
    let (panels, _) = scratch.panels(&format!("in.csv --title {HOSTILE}"));
    assert!(panels[0]["title"] == HOSTILE && !scratch.text("out.html").contains("<b>"));

    scratch.succeeds(&format!("view in.csv --title {HOSTILE}\u{1}. --poses 3 -o out.svg"));
    let svg = scratch.text("out.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let texts = svg.descendants().filter(|node| node.has_tag_name("text"));
    let texts: Vec<_> = texts.map(|node| node.text().unwrap().trim()).collect();
    assert_eq!(texts[0], format!("{HOSTILE} ."));
    assert_eq!(texts.iter().filter(|text| **text == HOSTILE).count(), 3);
    let captions: Vec<_> = texts.into_iter().filter(|text| text.contains("frame")).collect();
    assert_eq!(captions, ["0.00 s · frame 0", "0.07 s · frame 2", "0.13 s · frame 4"]);
}

#[test]
fn one_point_in_one_frame_is_drawn_and_none_is_refused() {
    let scratch = Scratch::with(WALK);
    scratch.tracks("one.csv", 1, |_| vec![("one", "a", [1.0, 2.0, 3.0])]);
    assert_eq!(scratch.panels("one.csv").0[0]["clock"]["frames"], Value::from([0]));
    scratch.succeeds("view one.csv -o out.svg");
    assert_eq!(scratch.text("out.svg").matches("<circle").count(), 1);
    scratch.succeeds("view one.csv -o out.gif");
    assert_eq!(scratch.gif().0.len(), 1);

    scratch.tracks("none.csv", 3, |_| vec![("one", "a", [f64::NAN; 2])]);
    scratch.fails("view none.csv -o o.gif", 1, "none.csv: every point is missing");
    scratch
        .tracks("vast.csv", 3, |_| vec![("one", "a", [1.7e308; 2]), ("one", "b", [-1.7e308; 2])]);
    scratch.fails("view vast.csv -o o.gif", 1, "too large to draw");
    fs::copy(data("quirks/frames_zero.bvh"), scratch.path("zero.bvh")).unwrap();
    scratch.fails("view zero.bvh -o o.gif", 1, "zero.bvh: it has no frames");
    assert!(!scratch.path("o.gif").exists());
}

#[test]
fn no_input_is_overwritten_and_a_flag_needs_a_file_that_uses_it() {
    let scratch = Scratch::with_arm();
    fs::copy(scratch.path("in.bvh"), scratch.path("second.svg")).unwrap();
    scratch.fails("view in.bvh second.svg -o second.svg", 1, "never overwritten");
    scratch.fails("view arm.csv --structure second.svg -o second.svg", 1, "never overwritten");
    assert_eq!(scratch.text("second.svg"), scratch.text("in.bvh"));
    scratch.fails("view in.bvh -o out.png", 2, ".html or .gif or .svg");
    scratch.fails("view in.bvh --clip Walk -o out.svg", 1, "--clip does not apply");
    scratch.succeeds("view in.bvh arm.csv --individual one --root Hips -o out.svg");
}
