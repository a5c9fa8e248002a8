//! What `convert` writes with no options, and the limits that it keeps.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::fs;

use osteon::prelude::*;

use crate::Scratch;

/// Every joint's position in the first frame, as any reader of the file gets it.
fn first_pose(scratch: &Scratch, file: &str) -> Vec<[f64; 3]> {
    let table = osteon::io::open(scratch.path(file)).unwrap().points().unwrap().value;
    table.series().map(|series| series.position(0).unwrap().into()).collect()
}

#[track_caller]
fn assert_moved(found: &[[f64; 3]], from: &[[f64; 3]], change: impl Fn([f64; 3]) -> [f64; 3]) {
    assert_eq!(found.len(), from.len());
    for (found, expected) in found.iter().zip(from.iter().copied().map(change)) {
        let is_near = |axis: usize| (found[axis] - expected[axis]).abs() < 1e-4;
        assert!((0..3).all(is_near), "{found:?} is not {expected:?}");
    }
}

fn adult() -> (Scratch, Vec<[f64; 3]>) {
    let scratch = Scratch::with("samples/turning/adult.bvh");
    let centimetres = first_pose(&scratch, "in.bvh");
    (scratch, centimetres)
}

#[test]
fn a_glb_is_upright_and_in_metres_whatever_the_bvh() {
    let (scratch, centimetres) = adult();
    for (flags, unit) in
        [("1", "cm"), ("10", "mm"), ("0.01 --target-up +z", "m"), ("0.3937007874", "in")]
    {
        scratch.succeeds(&format!("convert in.bvh -o other.bvh --scale {flags}"));
        let said = scratch.succeeds("convert other.bvh -o out.glb").err;
        assert!(said.contains(&format!("{unit} is taken")) && said.contains("--unit"), "{said}");
        assert_moved(&first_pose(&scratch, "out.glb"), &centimetres, |at| at.map(|it| it / 100.0));
    }
}

#[test]
fn a_unit_or_a_scale_overrules_the_guess() {
    let (scratch, centimetres) = adult();
    for (flag, factor) in [("--unit mm", 0.001), ("--scale 0.02", 0.02)] {
        assert_eq!(scratch.succeeds(&format!("convert in.bvh -o out.glb {flag}")).err, "");
        assert_moved(&first_pose(&scratch, "out.glb"), &centimetres, |at| at.map(|it| it * factor));
    }
}

#[test]
fn a_unit_converts_gltf_from_metres() {
    let (scratch, centimetres) = adult();
    scratch.succeeds("convert in.bvh -o walk.glb");
    for output in ["out.csv", "out.trc", "out.bvh"] {
        scratch.succeeds(&format!("convert walk.glb -o {output} --unit cm"));
        assert_moved(&first_pose(&scratch, output), &centimetres, |at| at);
    }
    scratch.fails("convert walk.glb -o out.glb --unit cm", 1, "always in m (see --scale)");
}

#[test]
fn a_trc_is_y_up_even_if_only_the_floor_shows_which_way_that_is() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let mut text = "keypoint,time (s),x,y,z\n".to_owned();
    let markers = [[900.0, 2100.0, 30.0], [1000.0, 2000.0, 950.0], [1020.0, 2010.0, 1700.0]];
    for (marker, [x, y, z]) in markers.iter().enumerate() {
        (0..3).for_each(|row| writeln!(text, "M{marker},0.0{row},{x},{y},{z}").unwrap());
    }
    fs::write(scratch.path("lab.csv"), text).unwrap();
    assert!(scratch.succeeds("convert lab.csv -o out.trc").err.contains("up was +z"));
    assert_moved(&first_pose(&scratch, "out.trc"), &markers, |[x, y, z]| [x, z, -y]);

    scratch.succeeds("convert lab.csv -o kept.trc --target-up +z");
    scratch.succeeds("clean kept.trc -o cleaned.trc");
    assert_moved(&first_pose(&scratch, "cleaned.trc"), &markers, |at| at);
}

#[test]
fn a_lower_rate_leaves_a_tremor_out_of_tracked_points() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let mut text = "keypoint,time (s),x,y\n".to_owned();
    for time in (0..480).map(|row| f64::from(row) / 120.0) {
        writeln!(text, "hand,{time},{},{}", (TAU * 29.0 * time).sin(), (TAU * time).sin()).unwrap();
    }
    fs::write(scratch.path("in.csv"), text).unwrap();
    scratch.succeeds("convert in.csv -o out.csv --fps 30");
    let table = Tracks::open(scratch.path("out.csv")).unwrap().table;
    let hand = table.find(&["hand"]).unwrap();
    assert_eq!(hand.times().len(), 120);
    for row in 4..116 {
        let (at, sway) = (hand.position(row).unwrap(), (TAU * hand.times()[row]).sin());
        assert!(at.x.abs() < 0.1 && (at.y - sway).abs() < 0.01, "row {row}: {at:?}");
    }
}

#[test]
fn a_bvh_over_the_limit_is_refused_from_its_size() {
    let scratch = Scratch::with("quirks/clean.bvh");
    // A terabyte that takes no room, and that could never be read into memory.
    fs::File::options().write(true).open(scratch.path("in.bvh")).unwrap().set_len(1 << 40).unwrap();
    scratch.fails("info in.bvh", 1, "1073741824");
}

#[test]
fn a_least_confidence_of_zero_keeps_every_point() {
    let scratch = Scratch::with("quirks/clean.bvh");
    fs::write(scratch.path("in.csv"), "keypoint,time,x,y,confidence\na,0,1,2,0\n").unwrap();
    assert!(scratch.succeeds("clean in.csv --min-confidence 0").out.contains("a,0,1.0,2.0,0.0"));
}

#[test]
fn json_gives_each_warning_its_kind() {
    let info = Scratch::with("quirks/two_roots.bvh").json("info in.bvh --json");
    let kinds = info["warning_kinds"].as_array().unwrap();
    assert!(kinds.contains(&"root_assumed".into()), "{info}");
    assert_eq!(kinds.len(), info["warnings"].as_array().unwrap().len());
}
