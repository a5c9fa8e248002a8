use osteon::prelude::*;

use crate::Scratch;

#[test]
fn bvh_to_bvh_keeps_everything() {
    for name in ["scale_channels", "two_roots", "six_channels_zero", "no_motion", "decimal_comma"] {
        let scratch = Scratch::with(&format!("quirks/{name}.bvh"));
        scratch.succeeds("convert in.bvh -o out.BVH");
        assert_eq!(
            Document::open(scratch.path("out.BVH")).unwrap(),
            Document::open(scratch.path("in.bvh")).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn resampling_keeps_moving_translations() {
    let scratch = Scratch::with("quirks/six_channels_moving.bvh");
    scratch.succeeds("convert in.bvh -o out.bvh --fps 50");
    let document = Document::open(scratch.path("out.bvh")).unwrap();
    let thigh_x = document.nodes()[4].columns().start;
    assert_eq!(
        document.frames().map(|frame| frame[thigh_x]).collect::<Vec<_>>(),
        [4.0, 4.5, 5.0, 5.5, 6.0]
    );
    assert_eq!(document.frame_time(), Some(0.02));
}

#[test]
fn csv_is_a_long_table_of_world_positions() {
    let scratch = Scratch::with("quirks/clean.bvh");
    scratch.succeeds("convert in.bvh -o out.csv");
    let text = scratch.text("out.csv");
    assert!(
        text.starts_with(
            "individual,keypoint,time,x,y,z\nHips,Hips,0.0,1.0,36.0,-2.0\nHips,Hips,0.04,1.5,"
        ),
        "{text}"
    );
    assert_eq!(text.lines().count(), 1 + 3 * 5);
    scratch.succeeds("convert in.bvh -o out.csv --end-sites");
    assert_eq!(scratch.text("out.csv").matches(",EndSiteHead,").count(), 3);
}

#[test]
fn names_in_csv_stay_text_and_distinct() {
    let scratch = Scratch::with("quirks/clean.bvh");
    scratch
        .edit("Spine", "=1+1,\"x\"")
        .edit("Thigh", "Head")
        .edit("Shin", "Head.1")
        .succeeds("convert in.bvh -o out.csv");
    let rows = csv::Reader::from_path(scratch.path("out.csv")).unwrap().into_records().step_by(3);
    let names: Vec<_> = rows.map(|row| row.unwrap()[1].to_owned()).collect();
    assert_eq!(names, ["Hips", "'=1+1,\"x\"", "Head", "Head.2", "Head.1"]);
}
