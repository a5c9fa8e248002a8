//! What cleaning repairs, and what it leaves alone.

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::structure::Segment;

use crate::common::markers::{FPS, body, leg_angles, table};
use crate::common::sample;
use crate::common::tracks::{moved, position, same_rows};

fn repaired(table: &PointTable) -> PointTable {
    table.clean(&Cleaning::new().swaps(true)).unwrap().table
}

#[test]
fn pairs_by_name_are_repaired_beside_a_structure_s_own() {
    let mut walk = osteon::fit::point_table(&sample("turning/adult"), Space::Joint).unwrap();
    let hands = Structure::builder().segment(Segment::new("LeftHand", "RightHand"));
    walk.attach(hands.pair("LeftHand", "RightHand").build().unwrap()).unwrap();
    for [left, right] in [["LeftHand", "RightHand"], ["LeftToe", "RightToe"]] {
        let swapped = moved(&walk, |name, frame, at| match (40..50).contains(&frame) {
            true if name == left => position(&walk, right, frame),
            true if name == right => position(&walk, left, frame),
            _ => at,
        });
        assert!(same_rows(&repaired(&swapped), &walk, 0.0), "{left}");
    }
}

#[test]
fn legs_that_cross_in_a_side_view_are_not_swapped_at_gaps() {
    let frame = |frame: usize| {
        let [_, points] = body([0, 1].map(|side| leg_angles(side, frame as f64 / FPS)), [0.0; 2]);
        // The camera stands a little ahead, so that the left of the body is always to one side.
        let seen = |at: Vector3<f64>| Vector3::new(at.x + 0.3 * at.y, -at.z, 0.0);
        let is_hidden = |name: &str| name.ends_with("Ankle") && frame % 100 < 2;
        let hidden = |(name, at): (String, _)| {
            if is_hidden(&name) { (name, seen(at) * f64::NAN) } else { (name, seen(at)) }
        };
        let is_tracked = |name: &str| ["Shoulder", "Hip", "Ankle"].contains(&&name[1..]);
        points.into_iter().filter(|(name, _)| is_tracked(name)).map(hidden).collect()
    };
    let walk = table((0..600).map(frame), 2);
    assert!(same_rows(&repaired(&walk), &walk, 0.0));
}

#[test]
fn hampel_leaves_a_spike_under_its_least_size() {
    let mut table = PointTable::builder(["keypoint"]);
    for frame in 0..9 {
        table.push(&["still"], f64::from(frame), &[0.0, 0.0], None).unwrap();
        table
            .push(&["tip"], f64::from(frame), &[10.0, if frame == 4 { 1.0 } else { 0.0 }], None)
            .unwrap();
    }
    let table = table.build().unwrap();
    let spike = |least| {
        let steps = Cleaning::new().hampel(osteon::structure::Hampel::new().least(least));
        position(&table.clean(&steps).unwrap().table, "tip", 4).y
    };
    assert_eq!([0.09, 0.11].map(spike), [0.0, 1.0]);
}
