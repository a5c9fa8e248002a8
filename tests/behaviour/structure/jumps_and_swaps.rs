//! What a check calls a jump or a swap, on either side of each stated threshold.

use std::ops::Range;

use osteon::prelude::*;
use osteon::structure::{Check, Finding, FindingKind};

use super::{NAN, posed};
use crate::assert_close;

fn findings(table: PointTable, kind: FindingKind) -> Vec<Finding> {
    let table = table.with_fps(50.0).unwrap();
    let report = table.structure("keypoint").unwrap().check(&Check::new()).unwrap();
    report.findings.into_iter().filter(|finding| finding.kind == kind).collect()
}

fn frames(findings: &[Finding]) -> Vec<(i64, i64)> {
    findings.iter().map(|finding| (finding.first_frame, finding.last_frame)).collect()
}

fn roster(points: &[&str]) -> Structure {
    Structure::builder().points(points.iter().copied()).build().unwrap()
}

/// The jumps of a point that is `off` a steady path of 80 frames. The body is 100 long, so the
/// least jump is 5.
fn jumps(off: impl Fn(i32) -> f64) -> Vec<Finding> {
    let pose = |frame: i32| {
        let x = 7.0 + 3.0 * f64::from(frame);
        [[x + off(frame), 0.0], [x, 100.0], [x, 0.0]]
    };
    let poses: Vec<_> = (0..80).map(pose).collect();
    findings(posed(roster(&["tail", "head", "rump"]), &poses), FindingKind::Jump)
}

fn away(frames: Range<i32>, by: f64) -> impl Fn(i32) -> f64 {
    move |frame| if frames.contains(&frame) { by } else { 0.0 }
}

#[test]
fn a_jump_is_over_a_twentieth_of_body_size() {
    assert_eq!(jumps(away(20..23, 4.9)), []);
    let found = jumps(away(20..23, 5.1));
    assert_eq!((frames(&found), found[0].name.as_str()), (vec![(20, 22)], "tail"));
    let Finding { value, allowed, start, end, .. } = found[0];
    assert_close(&[value, allowed, start, end], &[5.1, 5.0, 20.0 / 50.0, 22.0 / 50.0], 1e-9);
}

#[test]
fn a_jump_back_within_30_frames_is_the_same_finding() {
    assert_eq!(frames(&jumps(away(20..50, 9.0))), [(20, 49)]);
    assert_eq!(frames(&jumps(away(20..51, 9.0))), [(20, 20), (51, 51)]);
    let back_by = |back: f64| jumps(|frame| away(20..80, 20.0)(frame) - away(30..80, back)(frame));
    assert_eq!(frames(&back_by(12.0)), [(20, 29)]);
    assert_eq!(frames(&back_by(8.0)), [(20, 20), (30, 30)]);
}

#[test]
fn up_to_five_frames_at_an_end_are_the_ones_at_fault() {
    let found = [0..5, 0..6, 75..80, 74..80].map(|range| frames(&jumps(away(range, 9.0))));
    assert_eq!(found, [[(0, 4)], [(6, 6)], [(75, 79)], [(74, 74)]]);

    // In a short track it is the shorter side, or the later one of two equal sides.
    let short = |before: usize| {
        let pose = |frame| [[if frame < before { 9.0 } else { 0.0 }, 0.0], [0.0, 100.0]];
        let poses: Vec<_> = (0..8).map(pose).collect();
        frames(&findings(posed(roster(&["tail", "head"]), &poses), FindingKind::Jump))
    };
    assert_eq!([3, 4, 5].map(short), [[(0, 2)], [(4, 7)], [(5, 7)]]);
}

#[test]
fn a_gap_of_up_to_three_frames_is_looked_across_and_allows_more() {
    let across = |lost: i32, by: f64| {
        jumps(|frame| away(40 - lost..40, NAN)(frame) + away(40..80, by)(frame))
    };
    let found = across(3, 21.0);
    assert_eq!(frames(&found), [(40, 40)]);
    assert_close(&[found[0].value], &[21.0], 1e-9);
    assert_eq!(across(3, 19.0), [], "four steps may each be off by 5");
    assert_eq!(across(4, 500.0), []);
}

#[test]
fn a_fast_but_smooth_movement_is_no_jump() {
    let burst = |steps: [f64; 3]| {
        jumps(|frame| (40..).zip(steps).map(|(at, step)| away(at..80, step)(frame)).sum())
    };
    assert_eq!(burst([10.0, 14.0, 10.0]), []);
    assert_eq!(frames(&burst([10.0, 24.0, 18.0])), [(40, 40)]);
}

#[test]
fn a_shaky_point_must_jump_eight_times_its_usual_or_thirty_if_alone() {
    // Steps of ±0.5 are each 1 from the median of the seven around them.
    let shaky = |frame: i32, by: f64| f64::from(frame % 2) * 0.5 + away(41..80, by)(frame);
    assert_eq!(jumps(|frame| shaky(frame, 6.5)), []);
    let found = jumps(|frame| shaky(frame, 7.5));
    assert_close(&[found[0].value, found[0].allowed], &[8.5, 8.0], 1e-9);

    // Twice as shaky, after a long rest, which says nothing of what is usual.
    let alone = |by: f64| {
        let poses: Vec<_> =
            (-100..80).map(|frame| [[2.0 * shaky(frame.max(0), by), 0.0]]).collect();
        findings(posed(roster(&["tail"]), &poses), FindingKind::Jump)
    };
    assert_eq!(alone(28.0), []);
    let found = alone(30.0);
    assert_close(&[found[0].value, found[0].allowed], &[62.0, 60.0], 1e-9);
}

/// The swaps in 40 frames of two hands, traded in some of them, on a body about 100 long.
fn swaps(traded: Range<i32>, hands: impl Fn(f64) -> [[f64; 2]; 2]) -> Vec<Finding> {
    let pose = |frame: i32| {
        let [left, right] = hands(frame.into());
        let head = [left[0].midpoint(right[0]), 100.0];
        if traded.contains(&frame) { [right, left, head] } else { [left, right, head] }
    };
    let poses: Vec<_> = (0..40).map(pose).collect();
    findings(posed(roster(&["left_hand", "right_hand", "head"]), &poses), FindingKind::Swap)
}

fn side_by_side(apart: f64, speed: f64) -> impl Fn(f64) -> [[f64; 2]; 2] {
    move |frame| [[speed * frame + 50.0, 0.0], [speed * frame + 50.0, apart]]
}

#[test]
fn a_swap_names_its_pair_and_their_greatest_distance() {
    let found = swaps(10..18, |frame| [[3.0, 1.0], [13.0 + frame, 1.0]]);
    assert_eq!((frames(&found), found[0].name.as_str()), (vec![(10, 17)], "left_hand/right_hand"));
    assert_close(&[found[0].value], &[27.0], 1e-12);
}

#[test]
fn a_swap_is_found_at_any_speed_unless_the_points_nearly_touch() {
    for speed in [0.0, 2.0, 30.0] {
        for (traded, apart) in [(10..18, 1.5), (20..21, 20.0), (20..22, 20.0)] {
            let expected = (traded.start.into(), i64::from(traded.end) - 1);
            assert_eq!(frames(&swaps(traded, side_by_side(apart, speed))), [expected], "{speed}");
        }
        assert_eq!(swaps(10..18, side_by_side(1.1, speed)), []);
    }
}

#[test]
fn with_one_change_of_sides_the_shorter_part_is_swapped_if_it_is_clear() {
    let found = [0..8, 32..40, 0..22, 18..40].map(|traded| swaps(traded, side_by_side(7.0, 1.0)));
    assert_eq!(found.map(|found| frames(&found)), [[(0, 7)], [(32, 39)], [(22, 39)], [(0, 17)]]);
    for traded in [0..8, 32..40] {
        assert_eq!(swaps(traded, side_by_side(5.0, 1.0)), []);
    }
}

#[test]
fn points_that_pass_each_other_or_only_shake_are_not_swapped() {
    let passing = |frame: f64| [1.0, -1.0].map(|way| [way * 20.0 * (frame - 19.5), way]);
    assert_eq!(swaps(0..0, passing), []);

    for seed in 0..10 {
        let shaking = |apart: f64| {
            move |frame: f64| {
                let mut rng = KeyedRng::new(seed, 0, frame as u64);
                [0.0, apart].map(|x| [x + 3.0 * rng.normal(), 3.0 * rng.normal()])
            }
        };
        assert_eq!(swaps(0..0, shaking(3.0)), [], "seed {seed}");
        assert_eq!(frames(&swaps(10..18, shaking(40.0))), [(10, 17)], "seed {seed}");
    }
}

#[test]
fn sides_are_remembered_across_a_gap() {
    let hidden_for = |lost: f64| {
        swaps(30..40, |frame| match (30.0 - lost..30.0).contains(&frame) {
            true => [[NAN; 2]; 2],
            false => side_by_side(20.0, 0.0)(frame),
        })
    };
    for lost in [3.0, 4.0, 10.0] {
        assert_eq!(frames(&hidden_for(lost)), [(30, 39)]);
    }
}
