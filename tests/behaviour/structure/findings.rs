//! What a check says of lengths, limits and gaps, and how angles are summarised.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use osteon::prelude::*;
use osteon::structure::{AngleUnit, Check, Finding, FindingKind, Segment, Summary};
use osteon::structure::{angle_between, angles_between};

use super::{NAN, bending, knee, leg, posed};
use crate::{assert_close, refused};

/// The first frame, last frame, value and allowed value of each finding of one kind.
fn found(table: &PointTable, kind: FindingKind) -> Vec<f64> {
    let report = table.structure("keypoint").unwrap().check(&Check::new()).unwrap();
    let numbers =
        |it: &Finding| [it.first_frame as f64, it.last_frame as f64, it.value, it.allowed];
    report.findings.iter().filter(|finding| finding.kind == kind).flat_map(numbers).collect()
}

/// A bone whose length goes round `usual` ± `wobble`, but is `odd` in frame 10, with a third point
/// at `height` above its start.
fn bone(usual: f64, wobble: f64, odd: f64, height: f64) -> PointTable {
    let structure = Structure::builder().points(["a", "b", "top"]).segment(Segment::new("a", "b"));
    let pose = |frame: i32| {
        let length = if frame == 10 { odd } else { usual + wobble * f64::from(frame % 3 - 1) };
        [[0.0, 0.0], [0.0, length], [0.0, height]]
    };
    posed(structure.build().unwrap(), &(0..30).map(pose).collect::<Vec<_>>())
}

#[test]
fn a_length_may_stray_five_robust_deviations_held_to_between_one_and_three_tolerances() {
    for (wobble, allowed) in [(0.0, 2.0), (0.5, 5.0 * 1.4826 * 0.5), (1.0, 6.0)] {
        for way in [1.0, -1.0] {
            let limit = 20.0 + way * allowed;
            let with = |odd| found(&bone(20.0, wobble, odd, 1.0), FindingKind::Length);
            assert_close(&with(limit + way * 0.1), &[10.0, 10.0, limit + way * 0.1, limit], 1e-9);
            assert_close(&with(limit - way * 0.1), &[], 0.0);
        }
    }
    assert_close(&found(&bone(20.0, 0.0, 22.0, 1.0), FindingKind::Length), &[], 0.0);
}

#[test]
fn a_short_segment_may_stray_a_hundredth_of_body_size() {
    let with = |odd| found(&bone(1.0, 0.0, odd, 200.0), FindingKind::Length);
    assert_close(&with(2.9), &[], 0.0);
    assert_close(&with(3.1), &[10.0, 10.0, 3.1, 3.0], 1e-9);
}

#[test]
fn limits_may_be_one_sided_and_forgive_only_rounding() {
    let outside = |joint, angles: &[f64]| found(&bending(joint, angles), FindingKind::Limit);
    let angles = [-3.0, -0.5, 0.5, 3.0];
    assert_close(&outside(knee().with_limits(-1.0, None), &angles), &[0., 0., -3., -1.], 1e-9);
    assert_close(&outside(knee().with_limits(None, 1.0), &angles), &[3., 3., 3., 1.], 1e-9);
    assert_close(&outside(knee().with_limits(0.5, 1.0), &[0.5 - 1e-10, 1.0 + 1e-10]), &[], 0.0);
    assert_eq!(outside(knee().with_limits(0.5, 1.0), &[1.0 + 1e-8]).len(), 4);
    let worst = outside(knee().with_limits(0.5, 1.0), &[0.4, 0.1, 0.3, 0.7, 1.1, 1.4, 1.2]);
    assert_close(&worst, &[0.0, 2.0, 0.1, 0.5, 4.0, 6.0, 1.4, 1.0], 1e-9);

    assert!(bending(knee().with_limits(-6.29, 6.29), &[0.0]).check().is_ok());
    refused(bending(knee().with_limits(-6.3, 0.0), &[0.0]).check(), "over a whole turn");
}

#[test]
fn limits_reach_past_half_a_turn_only_for_signed_angles() {
    let outside = |joint, angle: f64| {
        let pose = [[-1.0, 0.0, 0.0], [0.0; 3], [angle.cos(), angle.sin(), 0.0]];
        found(&posed(leg(joint), &[pose]), FindingKind::Limit)
    };
    assert_close(&outside(knee().about("z").with_limits(2.0, 4.0), 3.9), &[], 0.0);
    assert_close(&outside(knee().about("z").with_limits(-4.0, -2.0), -3.9), &[], 0.0);
    assert_close(&outside(knee().about("z").with_limits(0.5, 6.0), 5.9), &[], 0.0);
    assert_close(&outside(knee().with_limits(-4.0, -2.0), 3.0), &[0.0, 0.0, 3.0, -2.0], 1e-9);
}

#[test]
fn nothing_is_missing_before_one_of_several_individuals_appears() {
    let mut rows = PointTable::builder(["individual", "keypoint"]);
    for (who, hidden) in [("ann", [0, 1, 4, 5, 9]), ("bob", [7, 7, 7, 7, 7])] {
        for frame in 0..10 {
            let x = if hidden.contains(&frame) { NAN } else { 0.0 };
            rows.push(&[who, "nose"], f64::from(frame), &[x, 0.0], None).unwrap();
        }
    }
    let mut table = rows.build().unwrap().with_fps(25.0).unwrap();
    table.attach(Structure::builder().points(["nose"]).build().unwrap()).unwrap();
    assert_close(&found(&table, FindingKind::Gap), &[4., 5., 2., 0., 7., 7., 1., 0.], 0.0);

    let check = |options| table.structure("keypoint").unwrap().check(&options);
    let findings = check(Check::new().allowed_gap(1)).unwrap().findings;
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0].labels, [("individual".to_owned(), "ann".to_owned())]);
    refused(check(Check::new().jump(0.0)), "the least jump is 0; pass a positive number");
    refused(check(Check::new().length_tolerance(-1.0)), "the length tolerance is -1");
    refused(check(Check::new().jump(f64::INFINITY)), "a positive number");
}

#[test]
fn a_summary_passes_over_gaps() {
    let summary = Summary::of(&[9.0, NAN, 2.0, 4.0, 5.0]).unwrap();
    let Summary { count, min, max, mean, median, std, .. } = summary;
    assert_eq!((count, min, max, mean, median, summary.range()), (4, 2.0, 9.0, 5.0, 4.5, 7.0));
    assert_close(&[std.unwrap()], &[(26.0f64 / 3.0).sqrt()], 1e-15);
    assert_eq!(Summary::of(&[3.0]).unwrap().std, None);
    assert_eq!(Summary::of(&[NAN]), None);
}

#[test]
fn angles_know_their_unit() {
    let radians = bending(knee(), &[FRAC_PI_2]).angles().unwrap();
    let degrees = radians.clone().in_degrees().in_degrees();
    assert_eq!(
        [&radians, &degrees].map(|it| it.angle_unit()),
        [AngleUnit::Radians, AngleUnit::Degrees]
    );
    assert_close(degrees.find(&[]).unwrap().angles(), &[90.0], 1e-12);
    assert_eq!(degrees.velocities().column_names(), ["velocity"]);
    let spinning =
        bending(knee(), &[0.0, 3.0, 6.0, 9.0, 12.0]).angles().unwrap().in_degrees().unwrapped();
    assert_close(
        spinning.find(&[]).unwrap().angles(),
        &[0.0, 3.0, 6.0, 9.0, 12.0].map(f64::to_degrees),
        1e-9,
    );
    assert_close(degrees.in_radians().find(&[]).unwrap().angles(), &[FRAC_PI_2], 1e-15);
}

#[test]
fn a_range_of_motion_follows_steady_turning_but_centres_glitches_on_their_mean() {
    let extremes = |angles: &[f64]| {
        let table = bending(knee(), angles).angles().unwrap();
        let [radians, degrees] = [table.clone(), table.in_degrees()]
            .map(|it| it.find(&[]).unwrap().range_of_motion().unwrap());
        assert_close(
            &[degrees.min.to_radians(), degrees.max.to_radians()],
            &[radians.min, radians.max],
            1e-9,
        );
        [radians.min, radians.max]
    };
    assert_close(&extremes(&[0.0, 1.5, 3.0, 4.5, 6.0, 7.5]), &[0.0, 7.5], 1e-9);
    // Each of these has a step of over a quarter turn.
    assert_close(&extremes(&[2.9, 3.3, 1.0, 3.0, 4.0]), &[1.0, 4.0], 1e-9);
    assert_close(&extremes(&[-2.9, -3.3, -1.0, -3.0, -4.0]), &[-4.0, -1.0], 1e-9);
    assert_close(&extremes(&[1.3, 1.4, 4.2, TAU - 1.5, 1.3, 1.3]), &[-1.5, 4.2], 1e-9);
}

#[test]
fn angles_and_lengths_survive_huge_and_tiny_coordinates() {
    let structure = leg(knee().about("z")).to_builder().points(["hip", "knee", "ankle", "side"]);
    let structure = structure
        .segment(Segment::new("knee", "side").named("pin"))
        .joints([knee().named("own").about("pin"), knee().named("included")])
        .build()
        .unwrap();
    let pose = |[thigh, shin, pin]: [f64; 3]| {
        [[-2.0 * thigh, 0.0, 0.0], [0.0; 3], [3.0 * shin, -4.0 * shin, 0.0], [0.0, 0.0, -pin]]
    };
    let mut sizes = vec![[1.0; 3]];
    for size in [1e-200, 1e200] {
        sizes.extend([
            [size, 1.0, 1.0],
            [1.0, size, 1.0],
            [1.0, 1.0, size],
            [size, size, 1.0],
            [size; 3],
        ]);
        assert_close(
            &[angle_between([size, 0.0], [size, size], None).unwrap()],
            &[PI / 4.0],
            1e-15,
        );
    }
    let table = posed(structure, &sizes.iter().copied().map(pose).collect::<Vec<_>>());
    let (angles, bend) = (table.angles().unwrap(), 4f64.atan2(3.0));
    for (joint, angle) in [("knee", -bend), ("own", bend), ("included", bend)] {
        assert_close(angles.find(&[joint]).unwrap().angles(), &[angle; 11], 1e-12);
    }
    let segments = table.segments().unwrap();
    let lengths = segments.find(&["shin"]).unwrap().lengths().iter().zip(&sizes);
    assert_close(
        &lengths.map(|(length, size)| length / size[1]).collect::<Vec<_>>(),
        &[5.0; 11],
        1e-12,
    );
}

#[test]
fn a_segment_along_the_axis_or_an_absent_axis_gives_no_angle() {
    let along = [
        [[0.0, 1e-14, 1.0], [0.0; 3], [1.0, 0.0, 0.0]],
        [[1.0, 0.0, 0.0], [0.0; 3], [0.0, 1e-14, 1.0]],
    ];
    let table = posed(leg(knee().about("z")), &along);
    for angles in [table.angles(), table.segments().unwrap().angles()] {
        assert_close(angles.unwrap().find(&[]).unwrap().angles(), &[NAN; 2], 0.0);
    }

    let structure = leg(knee()).to_builder().points(["hip", "knee", "ankle", "side"]);
    let structure =
        structure.segment(Segment::new("hip", "side")).joint(knee().named("own").about("hip-side"));
    let angles = posed(structure.build().unwrap(), &along).angles().unwrap();
    assert_close(angles.find(&["own"]).unwrap().angles(), &[NAN; 2], 0.0);
}

#[test]
fn batches_of_vectors_pair_up_row_by_row() {
    let (x, y, z) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    let angles = angles_between(&[x, y, y], &[y, x, z], Some(&[z, z, x])).unwrap();
    assert_close(&angles, &[FRAC_PI_2, -FRAC_PI_2, FRAC_PI_2], 1e-15);
}
