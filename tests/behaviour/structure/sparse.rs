//! Tables whose few rows are far apart in time.

use osteon::prelude::*;
use osteon::rotation::SignedAxis;

use crate::refused;

/// A nose 1.5 above a heel, in each of these frames.
fn standing(frames: impl IntoIterator<Item = u32>, unseen: impl Fn(u32) -> bool) -> PointTable {
    let mut rows = PointTable::builder(["individual", "keypoint"]);
    for frame in frames {
        let x = if unseen(frame) { f64::NAN } else { 0.0 };
        for (name, z) in [("nose", 1.5), ("left_heel", 0.0)] {
            rows.push(&["walker", name], f64::from(frame), &[x, x, x + z], None).unwrap();
        }
    }
    rows.build().unwrap()
}

#[test]
fn a_stray_frame_number_is_not_filled_in() {
    let table = standing([0, 1, 8_000_000], |_| false);
    refused(table.figures(), "6 rows would have to be spread over 16000002");
    assert_eq!(table.guess_up().unwrap(), Some(SignedAxis::PosZ));
    assert_eq!(table.body_size().unwrap(), 1.5);
}

#[test]
fn a_few_labelled_frames_of_a_long_video_are_filled_in() {
    let table = standing((0..20).map(|label| label * 30_000).chain([570_001]), |_| false);
    assert_eq!(table.figures().unwrap()[0].times.len(), 570_002);
}

#[test]
fn body_size_comes_from_the_frames_that_show_the_body() {
    assert_eq!(standing(0..10, |frame| frame > 2).body_size().unwrap(), 1.5);
}
