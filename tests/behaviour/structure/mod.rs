//! Structures and point tables, with the small bodies that their tests share.

mod angles;
mod cleaning;
mod definitions;
mod findings;
mod jumps_and_swaps;
mod parts;
mod printing;
mod quality;
mod repairs;
mod sparse;
mod tables;
mod time;

use osteon::prelude::*;
use osteon::structure::{Joint, Segment};

const NAN: f64 = f64::NAN;

fn leg(knee: Joint) -> Structure {
    let segments =
        [Segment::new("hip", "knee").named("thigh"), Segment::new("knee", "ankle").named("shin")];
    Structure::builder().segments(segments).joint(knee).root("hip").build().unwrap()
}

fn knee() -> Joint {
    Joint::new("thigh", "shin").named("knee")
}

/// The structure's points, in its order, in each frame.
fn posed<const D: usize, const V: usize>(
    structure: Structure,
    frames: &[[[f64; D]; V]],
) -> PointTable {
    let mut table = PointTable::builder(["keypoint"]);
    for (frame, points) in frames.iter().enumerate() {
        for (name, position) in structure.points().iter().zip(points) {
            table.push(&[name], frame as f64, position, None).unwrap();
        }
    }
    let mut table = table.build().unwrap();
    table.attach(structure).unwrap();
    table
}

fn bending(knee: Joint, angles: &[f64]) -> PointTable {
    posed(
        leg(knee),
        &angles
            .iter()
            .map(|angle| [[-1.0, 0.0], [0.0; 2], [angle.cos(), angle.sin()]])
            .collect::<Vec<_>>(),
    )
}

/// The x column of the first series.
fn xs(table: &PointTable) -> Vec<f64> {
    table.find(&[]).unwrap().column("x").unwrap().to_vec()
}
