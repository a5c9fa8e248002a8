//! Strategies for your own property tests.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{Joint, PointTable, Segment, Structure};

/// A connected structure on the points `p0`, `p1` and so on, of which there are at least three.
///
/// It has any root, segments that run either way and perhaps cycles. Its joints have no axes.
pub fn structure(points: Range<usize>) -> impl Strategy<Value = Structure> {
    let links = vec(any::<(Index, bool)>(), points.start.max(3) - 1..points.end.max(4) - 1);
    (links, vec(any::<[Index; 2]>(), 0..3), vec(any::<[Index; 2]>(), 1..4), any::<Index>())
        .prop_map(|(tree, cycles, joints, root)| {
            let (count, name) = (tree.len() + 1, |point: usize| format!("p{point}"));
            let two_of = |count: usize, [a, b]: &[Index; 2]| {
                [a.index(count), (a.index(count) + 1 + b.index(count - 1)) % count]
            };
            let tree = tree.iter().zip(1..).map(|((parent, outward), child)| {
                if *outward { [parent.index(child), child] } else { [child, parent.index(child)] }
            });
            let ends: Vec<_> = tree.chain(cycles.iter().map(|pick| two_of(count, pick))).collect();
            let segments = ends.iter().zip(0..).map(|(&[from, to], index)| {
                Segment::new(name(from), name(to)).named(format!("s{index}"))
            });
            let joints = joints.iter().map(|pick| two_of(ends.len(), pick)).zip(0..).map(
                |([a, b], index)| {
                    Joint::new(format!("s{a}"), format!("s{b}")).named(format!("j{index}"))
                },
            );
            let builder =
                Structure::builder().points((0..count).map(name)).segments(segments).joints(joints);
            builder.root(name(root.index(count))).build().expect("the structure is valid")
        })
}

/// A table with a [`structure`] attached, and one or two individuals with its points in one to five
/// frames, in 2 or 3 `dimensions`. Coordinates are within ±10.
///
/// Each row is missing with probability `gaps`, and absent with the same.
pub fn point_table(
    points: Range<usize>,
    dimensions: usize,
    gaps: f64,
) -> impl Strategy<Value = PointTable> {
    (structure(points), 1..3usize, 1..6usize).prop_flat_map(
        move |(structure, individuals, frames)| {
            let row = (proptest::array::uniform3(-10.0..10.0), 0.0..1.0, 0.0..1.0);
            vec(row, individuals * frames * structure.points().len()).prop_map(move |rows| {
                let (mut table, points) =
                    (PointTable::builder(["individual", "keypoint"]), structure.points());
                for (index, (position, confidence, luck)) in rows.into_iter().enumerate() {
                    let (individual, point) = (
                        ["a", "b"][index / frames / points.len()],
                        &points[index / frames % points.len()],
                    );
                    let position = if luck < gaps { [f64::NAN; 3] } else { position };
                    if luck < 1.0 - gaps || index == 0 {
                        table
                            .push(
                                &[individual, point],
                                (index % frames) as f64,
                                &position[..dimensions.clamp(2, 3)],
                                Some(confidence),
                            )
                            .expect("the row fits");
                    }
                }
                let mut table = table.build().expect("the rows are distinct");
                table.attach(structure.clone()).expect("the key exists");
                table
            })
        },
    )
}
