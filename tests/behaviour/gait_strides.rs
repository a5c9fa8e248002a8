//! Which steps count as walking.

use osteon::gait::Analysis;
use osteon::nalgebra::{Rotation3, Vector3};
use osteon::prelude::*;

use crate::common::markers::{FPS, SPEED, STRIDE_TIME, walk};
use crate::common::tracks::moved;

fn strides(table: &PointTable) -> usize {
    Analysis::new().up(SignedAxis::PosZ).run(table).map_or_else(
        |error| {
            assert!(osteon::io::Error::from(error).is_no_walking());
            0
        },
        |gaits| gaits[0].strides.len(),
    )
}

#[test]
fn data_that_is_a_mirror_image_has_the_same_events() {
    let events = |table: &PointTable| Analysis::new().run(table).unwrap().remove(0).events;
    let plain = events(&walk(300));
    // Each foot strikes and leaves once in a stride.
    assert!(plain.len() >= (4.0 * (3.0 / STRIDE_TIME).floor()) as usize);
    assert_eq!(events(&moved(&walk(300), |_, _, at| Vector3::new(at.x, -at.y, at.z))), plain);
}

#[test]
fn stepping_sideways_is_no_walking() {
    let with_pelvis_turned = |degrees: f64| {
        moved(&walk(300), |name, frame, at| {
            let middle = Vector3::x() * SPEED * frame as f64 / FPS;
            let turn = Rotation3::new(Vector3::z() * degrees.to_radians());
            if name.ends_with("SI") { middle + turn * (at - middle) } else { at }
        })
    };
    assert!(strides(&with_pelvis_turned(25.0)) >= 2);
    assert_eq!(strides(&with_pelvis_turned(50.0)), 0);
}

/// The walk, with every point moved and every time later by this much.
fn elsewhere(by: Vector3<f64>, frames: f64) -> PointTable {
    let mut rows = PointTable::builder(["individual", "keypoint"]);
    for ((labels, time), at) in crate::common::tracks::rows(&moved(&walk(400), |_, _, at| at + by))
    {
        rows.push(
            &[&labels[0], &labels[1]],
            (f64::from_bits(time) * FPS).round() + frames,
            &at[..3],
            None,
        )
        .unwrap();
    }
    rows.build().unwrap().with_fps(FPS).unwrap().with_unit("mm")
}

#[test]
fn a_walk_is_the_same_wherever_and_whenever_it_starts() {
    let gait = |table: PointTable| Analysis::new().run(&table).unwrap().remove(0);
    let (plain, later) = (gait(walk(400)), gait(elsewhere(Vector3::new(-9e3, 4e3, 0.0), 6000.0)));
    assert!(plain.strides.len() >= 3);
    assert_eq!(
        (later.events.len(), later.strides.len()),
        (plain.events.len(), plain.strides.len())
    );
    for (a, b) in plain.strides.iter().zip(&later.strides) {
        assert!((b.start - a.start - 60.0).abs() < 1e-9 && (b.length - a.length).abs() < 1e-9);
    }
}
