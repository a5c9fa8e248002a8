//! Checking and cleaning tracks.

use osteon::prelude::*;
use osteon::structure::{Butterworth, Check, FindingKind, Hampel, Segment};

use super::{NAN, bending, knee, leg, posed};
use crate::common::sample;
use crate::common::tracks::{close, moved, path, position};
use crate::refused;

#[test]
fn frames_that_were_labelled_now_and_then_are_not_consecutive() {
    let step = |frames: &[usize]| path(frames.iter().map(|&frame| (frame, 0.0))).time_step();
    assert_eq!(
        [step(&[0, 5, 10, 20]), step(&[11, 200, 420, 600]), step(&[0, 1, 3, 5, 7]), step(&[4])],
        [5.0, 1.0, 1.0, 1.0]
    );
}

#[test]
fn faults_are_placed_at_the_ends_across_gaps_and_in_a_side_view() {
    let walk = osteon::fit::point_table(&sample("straight/adult"), Space::Joint).unwrap();
    let frames_of = |table: &PointTable, kind: FindingKind| {
        table
            .check()
            .unwrap()
            .findings
            .iter()
            .filter(|finding| finding.kind == kind)
            .map(|finding| (finding.first_frame, finding.last_frame))
            .collect::<Vec<_>>()
    };
    let displaced = |away: std::ops::Range<i64>, lost: &[i64]| {
        moved(&walk, |name, frame, point| {
            if name != "Head" {
                point
            } else if lost.contains(&frame) {
                point * NAN
            } else {
                point.add_scalar(if away.contains(&frame) { 60.0 } else { 0.0 })
            }
        })
    };
    assert_eq!(
        [displaced(0..3, &[]), displaced(117..120, &[]), displaced(50..51, &[49, 51])]
            .map(|table| frames_of(&table, FindingKind::Jump)),
        [[(0, 2)], [(117, 119)], [(50, 50)]]
    );

    // From the side, each left point passes in front of its right one twice a stride.
    let lateral = sample("straight/adult").skeleton().axes().lateral().vector();
    let side = moved(&walk, |_, _, point| point - lateral * lateral.dot(&point));
    assert_eq!(frames_of(&side, FindingKind::Swap), []);
    for first in 30..60 {
        let other =
            |name: &str| name.replace("Left", "?").replace("Right", "Left").replace('?', "Right");
        let swapped = moved(&side, |name, frame, point| {
            if (first..first + 6).contains(&frame) {
                position(&side, &other(name), frame)
            } else {
                point
            }
        });
        let found = frames_of(&swapped, FindingKind::Swap);
        assert!(
            found.contains(&(first, first + 5))
                && found.iter().all(|(from, to)| *from > first - 20 && *to < first + 25),
            "{first}: {found:?}"
        );
    }
}

#[test]
fn a_check_reports_limits_expected_lengths_and_absent_frames() {
    let found = |table: &PointTable, options: Check| {
        let findings =
            table.structure("keypoint").unwrap().check(&options.jump(9.0)).unwrap().findings;
        findings
            .iter()
            .map(|finding| {
                (
                    finding.kind,
                    finding.first_frame,
                    finding.last_frame,
                    (finding.value * 1e6).round() / 1e6,
                )
            })
            .collect::<Vec<_>>()
    };
    let limited = bending(knee().with_limits(0.0, 2.5), &[0.0, 2.4, 2.6, 2.8, 2.4, -0.1]);
    assert_eq!(
        found(&limited, Check::new()),
        [(FindingKind::Limit, 2, 3, 2.8), (FindingKind::Limit, 5, 5, -0.1)]
    );
    assert_eq!(found(&bending(knee().with_limits(2.0, 4.0), &[2.5, 3.5]), Check::new()), []);

    refused(bending(knee().with_limits(0.0, 150.0), &[0.0]).check(), "radians, not degrees");

    let expecting =
        Structure::builder().segment(Segment::new("a", "b").with_length(2.0)).build().unwrap();
    let short = posed(expecting, &[[[0.0, 0.0], [1.7, 0.0]]; 3]);
    assert_eq!(
        (found(&short, Check::new()), found(&short, Check::new().length_tolerance(0.2))),
        (vec![(FindingKind::Length, 0, 2, 1.7)], vec![])
    );
    let bone = Structure::builder().segment(Segment::new("a", "b")).build().unwrap();
    let wobbling = posed(bone, &[0.8, 1.0, 1.2].map(|length| [[0.0, 0.0], [length, 0.0]]));
    assert_eq!(found(&wobbling, Check::new()), [(FindingKind::Spread, 0, 2, 0.29652)]);

    let mut sparse = path([(0, NAN), (1, 0.0), (2, 0.0), (3, NAN), (6, 0.0), (7, 0.0), (8, NAN)]);
    sparse.attach(Structure::builder().points(["p"]).build().unwrap()).unwrap();
    assert_eq!(
        (found(&sparse, Check::new()), found(&sparse, Check::new().allowed_gap(3))),
        (
            [(0, 0, 1.0), (3, 5, 3.0), (8, 8, 1.0)]
                .map(|(first, last, count)| (FindingKind::Gap, first, last, count))
                .to_vec(),
            vec![]
        )
    );
    sparse.attach(leg(knee())).unwrap();
    refused(sparse.check(), "none of the structure's points");
}

#[test]
fn cleaning_masks_despikes_holds_ends_and_resamples() {
    let xs = |table: &PointTable| table.find(&[]).unwrap().column("x").unwrap().to_vec();
    let spiked = path((0..).zip([0.0, 1.0, 2.0, 30.0, 4.0, 5.0, 6.0]))
        .clean(&Cleaning::new().hampel(Hampel::new()))
        .unwrap();
    assert_eq!((xs(&spiked.table), spiked.despiked), (vec![0.0, 1.0, 2.0, 4.0, 4.0, 5.0, 6.0], 1));

    let mut unsure = PointTable::builder(["keypoint"]);
    unsure
        .push_series(
            &["p"],
            [0.0, 1.0, 2.0, 3.0, 4.0],
            vec![vec![1.0, 2.0, 3.0, 4.0, 5.0]; 2],
            Some(vec![0.1, 0.5, NAN, 0.2, 0.2]),
        )
        .unwrap();
    let (unsure, steps) = (unsure.build().unwrap(), Cleaning::new().min_confidence(0.5).fill(1));
    assert!(close(&xs(&unsure.clean(&steps).unwrap().table), &[NAN, 2.0, 3.0, NAN, NAN], 0.0));
    let held = unsure.clean(&steps.hold_ends(true)).unwrap();
    assert!(
        close(&xs(&held.table), &[2.0, 2.0, 3.0, NAN, NAN], 0.0)
            && (held.masked, held.filled) == (3, 1)
    );

    let doubled = path([(0, 0.0), (1, 2.0), (2, NAN), (3, 4.0), (6, 8.0), (7, 9.0)])
        .with_fps(10.0)
        .unwrap()
        .resample(20.0)
        .unwrap();
    assert!(
        close(&xs(&doubled), &[0.0, 1.0, 2.0, NAN, NAN, NAN, 4.0, 8.0, 8.5, 9.0], 1e-12),
        "{doubled}"
    );
    refused(
        unsure.clean(&Cleaning::new().butterworth(Butterworth::new(6.0))),
        "needs a frame rate",
    );
    refused(
        doubled.clean(&Cleaning::new().butterworth(Butterworth::new(10.0))),
        "below 10, half the frame rate",
    );
    refused(doubled.clean(&Cleaning::new().hampel(Hampel::new().half_window(0))), "1 to 500");
}
