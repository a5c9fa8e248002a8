//! Frames, seconds and resampling of tables.

use osteon::prelude::*;

use super::{NAN, xs};
use crate::common::tracks::path;
use crate::{assert_close, refused};

/// One point at x = 10 × time, whose confidence falls as 1 / (1 + row).
fn timed(times: &[f64]) -> PointTable {
    let mut rows = PointTable::builder(["keypoint"]);
    for (row, &time) in times.iter().enumerate() {
        rows.push(&["p"], time, &[10.0 * time, 0.0], Some(1.0 / (1.0 + row as f64))).unwrap();
    }
    rows.build().unwrap()
}

#[test]
fn declaring_seconds_numbers_the_frames_from_the_first() {
    let table = timed(&[2.0, 2.1, 2.2, 2.4]).with_clock(20.0, 7).unwrap();
    assert_eq!(
        table.times().iter().map(|&time| table.frame_at(time)).collect::<Vec<_>>(),
        [7, 9, 11, 15]
    );
    assert_eq!((table.fps(), table.row_rate()), (Some(20.0), Some(10.0)));
    assert_eq!(*table.select_frames(9..15).times(), [2.1, 2.2]);
    assert_eq!(timed(&[2.0, 3.0]).row_rate(), None);
    refused(table.clone().with_clock(0.0, 0), "the frame rate is 0");
    refused(table.with_clock(1e308, 0), "a smaller one");
}

#[test]
fn the_time_step_forgives_rounded_times_and_is_the_median_of_uneven_ones() {
    let step = |times: &[f64], fps| timed(times).with_clock(fps, 0).unwrap().time_step();
    assert_close(&[step(&[0.0, 0.033, 0.067, 0.1], 30.0)], &[1.0 / 30.0], 1e-15);
    assert_close(&[step(&[1.0, 1.4, 2.0, 3.0], 10.0)], &[0.2], 1e-15);
    assert_close(&[step(&[1.0, 1.14, 1.29, 1.45], 10.0)], &[0.15], 1e-12);
    assert_close(&[timed(&[0.0, 0.1, 0.3, 0.5]).time_step()], &[0.2], 1e-12);
}

#[test]
fn resampling_is_linear_from_the_first_time_with_the_lesser_confidence() {
    let table = timed(&[2.0, 2.1, 2.2, 2.3, 2.4]).with_clock(10.0, 7).unwrap();
    assert_eq!(table.clone().resample(10.0).unwrap(), table);
    assert_eq!(table.clone().with_fps(10.0).unwrap(), table);
    refused(table.clone().with_fps(15.0), "or resample it");
    refused(timed(&[0.0]).resample(15.0), "needs a frame rate");

    let faster = table.clone().resample(15.0).unwrap();
    let times: Vec<_> = (0..7).map(|frame| 2.0 + f64::from(frame) / 15.0).collect();
    assert_close(&faster.times(), &times, 1e-12);
    assert_close(&xs(&faster), &times.iter().map(|time| 10.0 * time).collect::<Vec<_>>(), 1e-9);
    let confidence = [1.0, 2.0, 3.0, 3.0, 4.0, 5.0, 5.0].map(f64::recip);
    assert_close(faster.find(&[]).unwrap().confidence().unwrap(), &confidence, 0.0);
    assert_eq!((faster.fps(), faster.frame_at(2.0), faster.frame_at(2.4)), (Some(15.0), 7, 13));
    assert_close(&xs(&table.resample(4.0).unwrap()), &[20.0, 22.5], 1e-9);
}

#[test]
fn a_point_that_comes_late_is_resampled_on_the_same_clock() {
    let mut rows = PointTable::builder(["keypoint"]);
    for (point, frames) in [("early", 10..=20), ("late", 13..=17), ("exact", 14..=18)] {
        for frame in frames.map(f64::from) {
            rows.push(&[point], frame, &[frame, 0.0], None).unwrap();
        }
    }
    let table = rows.build().unwrap().with_fps(10.0).unwrap().resample(7.5).unwrap();
    let column = |point| table.find(&[point]).unwrap().column("x").unwrap();
    assert_close(column("late"), &[14.0, 46.0 / 3.0, 50.0 / 3.0], 1e-9);
    assert_close(column("exact"), &[14.0, 46.0 / 3.0, 50.0 / 3.0, 18.0], 1e-9);
}

#[test]
fn resampling_keeps_a_row_that_only_rounding_sets_apart() {
    for error in [-1e-9, 1e-9] {
        let table = timed(&[0.0, 0.1, 0.4 + error, 0.7, 0.8 + error]).with_clock(10.0, 0).unwrap();
        assert_close(&xs(&table.resample(5.0).unwrap()), &[0.0, 4.0, 8.0], 1e-7);
    }
}

#[test]
fn a_rate_that_would_lose_the_times_is_refused() {
    refused(path([(1, 0.0), (1 << 40, 0.0)]).with_fps(1e-300), "keeps the times apart");
    refused(timed(&[1e-300, 2e-300]).with_fps(1e300), "keeps the times apart");
}

#[test]
fn a_figure_has_a_row_for_every_frame() {
    let figures = timed(&[1.0, 1.5, 3.0]).with_clock(2.0, 0).unwrap().figures().unwrap();
    assert_eq!(figures[0].times, [1.0, 1.5, 2.0, 2.5, 3.0]);
    let positions = [[10.0, 0.0, 0.0], [15.0, 0.0, 0.0], [NAN; 3], [NAN; 3], [30.0, 0.0, 0.0]];
    assert_close(&figures[0].positions, positions.as_flattened(), 0.0);
    assert_close(figures[0].confidence.as_ref().unwrap(), &[1.0, 0.5, NAN, NAN, 1.0 / 3.0], 0.0);
}
