//! The filters, against their formulas and SciPy.

use std::f64::consts::{PI, TAU};

use osteon::prelude::*;
use osteon::structure::{Butterworth, Hampel};

use super::{NAN, xs};
use crate::common::tracks::path;
use crate::{assert_close, refused};

fn smoothed(values: &[f64], filter: Butterworth) -> Vec<f64> {
    let table = path(values.iter().copied().enumerate()).with_fps(50.0).unwrap();
    xs(&table.clean(&Cleaning::new().butterworth(filter)).unwrap().table)
}

#[test]
fn butterworth_has_the_textbook_gain_and_no_delay() {
    let warped = |hertz: f64| (PI * hertz / 50.0).tan();
    for (order, hertz) in (1..=6).flat_map(|order| [2.0, 6.0, 11.0].map(|hertz| (order, hertz))) {
        let gain = 1.0 / (1.0 + (warped(hertz) / warped(6.0)).powi(2 * order));
        let wave = |gain: f64| -> Vec<f64> {
            (0..300)
                .map(|frame| 3.0 + gain * (TAU * hertz * f64::from(frame) / 50.0).sin())
                .collect()
        };
        let found = smoothed(&wave(1.0), Butterworth::new(6.0).order(order as usize));
        assert_close(&found[140..160], &wave(gain)[140..160], 1e-9);
    }
}

/// From `sosfiltfilt(butter(order, 6, fs=50, output="sos"), x)`, with `padlen=5` for six frames.
#[test]
fn butterworth_treats_the_ends_as_scipy_does() {
    let usual: Butterworth = serde_json::from_str(r#"{"cutoff": 6}"#).unwrap();
    assert_eq!(usual, Butterworth::new(6.0));
    for (filter, frames, expected) in [
        (usual.order(2), 18, [11.9957712841, 17.2704006218, 18.8143292373, 22.0043736272]),
        (usual.order(3), 18, [12.0044995317, 17.3102825137, 18.8155509416, 22.0066265008]),
        (usual, 18, [12.0075061675, 17.3245586434, 18.8252580885, 21.9829268626]),
        (usual, 6, [11.702898639, 16.8992846004, 19.1477823758, 22.6639391571]),
    ] {
        let values: Vec<_> =
            (0..frames).map(|frame| (frame * frame * 7 % 11 + 12) as f64).collect();
        let found = smoothed(&values, filter);
        assert_close(&[0, 2, frames - 3, frames - 1].map(|frame| found[frame]), &expected, 1e-9);
    }
}

#[test]
fn hampel_matches_its_definition() {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
    };
    let mut rng = KeyedRng::from_seed(1);
    let values: Vec<_> = (0..200).map(|_| 5.0 + rng.normal().powi(3)).collect();
    for (filter, half, threshold) in
        [(Hampel::new(), 3, 3.0), (Hampel::new().half_window(5).threshold(1.5), 5, 1.5)]
    {
        let plain = |row: usize| {
            let window = &values[row.saturating_sub(half)..=(row + half).min(199)];
            let middle = median(window.to_vec());
            let deviation =
                1.4826 * median(window.iter().map(|value| (value - middle).abs()).collect());
            if (values[row] - middle).abs() > threshold * deviation { middle } else { values[row] }
        };
        let expected: Vec<_> = (0..200).map(plain).collect();
        let cleaned = path(values.iter().copied().enumerate())
            .clean(&Cleaning::new().hampel(filter))
            .unwrap();
        assert_close(&xs(&cleaned.table), &expected, 0.0);
        assert_eq!(cleaned.despiked, (0..200).filter(|&row| expected[row] != values[row]).count());
    }
    let still = path((0..9).map(|frame| (frame, 1.0)));
    assert_eq!(still.clean(&Cleaning::new().hampel(Hampel::new())).unwrap().despiked, 0);
}

#[test]
fn filling_draws_straight_lines_and_holds_only_short_ends() {
    let rows = [
        (10, NAN),
        (11, NAN),
        (12, 3.0),
        (15, 9.0),
        (16, NAN),
        (17, 5.0),
        (21, 1.0),
        (22, NAN),
        (23, NAN),
    ];
    let table = path(rows).with_fps(20.0).unwrap();
    let filled = |steps: Cleaning| {
        let cleaned = table.clean(&steps).unwrap();
        (xs(&cleaned.table), cleaned.filled)
    };
    let (values, count) = filled(Cleaning::new().fill(2).hold_ends(true));
    assert_close(&values, &[3.0, 3.0, 3.0, 5.0, 7.0, 9.0, 7.0, 5.0, 1.0, 1.0, 1.0], 1e-9);
    assert_eq!(count, 7);
    let (values, count) = filled(Cleaning::new().fill(1).hold_ends(true));
    assert_close(&values, &[NAN, NAN, 3.0, 9.0, 7.0, 5.0, 1.0, NAN, NAN], 1e-9);
    assert_eq!(count, 1);
    let long = path([(0, 0.0), (1, NAN), (9, 9.0), (10, 10.0)]).with_fps(20.0).unwrap();
    assert_eq!(long.clean(&Cleaning::new().fill(2)).unwrap().filled, 0, "absent frames count too");
}

#[test]
fn settings_out_of_range_are_refused() {
    let table = path([(0, 0.0), (1, 1.0)]).with_fps(50.0).unwrap();
    let smooth = |filter| table.clean(&Cleaning::new().butterworth(filter));
    for cutoff in [0.0, -1.0, 25.0, NAN] {
        refused(smooth(Butterworth::new(cutoff)), "a positive number of hertz below 25");
    }
    assert!(smooth(Butterworth::new(24.9).order(16)).is_ok());
    refused(smooth(Butterworth::new(6.0).order(17)), "1 to 16");
    refused(
        table.clean(&Cleaning::new().hampel(Hampel::new().threshold(0.0))),
        "a positive number",
    );
    refused(table.clean(&Cleaning::new().min_confidence(NAN)), "the least confidence");
}
