//! Segments and joint angles, against anicore's published numbers and exact cases.

use std::f64::consts::{FRAC_PI_2, PI};

use osteon::prelude::*;
use osteon::structure::{ExampleTable, Joint, Segment, Summary, angle_between, angles_between};

use super::{NAN, bending, knee, leg, posed};
use crate::common::tracks::{close, moved};
use crate::refused;

#[test]
fn the_exact_angles() {
    let (x, y) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert_eq!(
        (angle_between(x, y, None), angle_between(x, y, Some([0.0, 0.0, -1.0]))),
        (Some(FRAC_PI_2), Some(-FRAC_PI_2))
    );
    let axes = [None, Some([0.0, 0.0, 1.0]), Some(x), Some([0.0, -1.0, 1.0])];
    let found = axes.map(|axis| angle_between([0.0, -1.0, 0.0], [1.0, 0.0, 2.0], axis).unwrap());
    assert!(close(&found, &[FRAC_PI_2, FRAC_PI_2, -FRAC_PI_2, 2.5261129449], 1e-10), "{found:?}");
    assert!((angle_between([1.0, 0.0], [1.0, 1e-8], None).unwrap() - 1e-8).abs() < 1e-20);
    assert_eq!(angle_between([1.0, 0.0], [0.0, -1.0], None), Some(FRAC_PI_2));
    assert_eq!(
        [
            angle_between(x, [0.0; 3], None),
            angle_between(x, y, Some([0.0; 3])),
            angle_between(x, y, Some(x)),
            angle_between([NAN, 0.0, 0.0], y, None)
        ],
        [None; 4]
    );

    assert!(close(
        &angles_between(&[x], &[y, x, [0.0; 3]], None).unwrap(),
        &[FRAC_PI_2, 0.0, NAN],
        0.0
    ));
    assert!(angles_between(&[x], &[], None).unwrap().is_empty());
    refused(angles_between(&[x, x], &[y, y, y], None), "found 3; pass 2");

    let table = posed(leg(knee()), &[1.0, -1.0].map(|side| [[0.0, 1.0], [0.0, 0.0], [side, 0.0]]));
    assert_eq!(table.angles().unwrap().find(&["knee"]).unwrap().angles(), [FRAC_PI_2, -FRAC_PI_2]);
}

#[test]
fn the_exact_segment() {
    let mut table = PointTable::builder(["keypoint"]);
    table
        .push(&["a"], 0.0, &[0.0, 0.0], Some(0.9))
        .unwrap()
        .push(&["b"], 0.0, &[3.0, 4.0], Some(0.5))
        .unwrap();
    let mut table = table.build().unwrap().with_unit("cm");
    table.attach(Structure::builder().segment(Segment::new("a", "b")).build().unwrap()).unwrap();
    let segments = table.segments().unwrap();
    let series = segments.find(&["a-b"]).unwrap();
    assert_eq!(
        series.columns().chain(series.confidence()).collect::<Vec<_>>(),
        [[5.0], [0.6], [0.8], [0.5]]
    );
    assert_eq!(
        (segments.column_names(), segments.unit()),
        (&["length", "ux", "uy"][..], Some("cm"))
    );
    refused(table.angles(), "has no joints");
    refused(segments.to_points(&table), "has no root");
}

#[test]
fn the_published_example() {
    let abdomen = [[0.167, -1.60], [-1.09, 0.0512], [-0.465, 1.45]];
    let spine = [(1.54, [0.167, 0.986]), (2.06, [0.857, 0.515]), (2.44, [0.0927, -0.996])];
    let head = [(1.01, [-1.0, 0.00134]), (1.72, [-0.700, -0.715]), (2.15, [-0.0694, 0.998])];
    let along = |from: [f64; 2], (length, unit): (f64, [f64; 2])| {
        [0, 1].map(|axis| from[axis] + length * unit[axis])
    };
    let mut table = ExampleTable::new().frames(3).individuals(1).build().unwrap();
    table.attach(Structure::example()).unwrap();
    let table = moved(&table, |name, time, random| {
        let row = time as usize - 1;
        let neck = along(abdomen[row], spine[row]);
        let known = [("abdomen", abdomen[row]), ("neck", neck), ("head", along(neck, head[row]))]
            .into_iter()
            .find(|(own, _)| *own == name);
        known.map_or(random, |(_, [x, y])| [x, y, 0.0].into())
    });
    let (segments, angles) = (table.segments().unwrap(), table.angles().unwrap());
    let rebuilt = segments.clone().with_median_lengths().to_points(&table).unwrap();
    assert_eq!([segments.row_count(), angles.row_count(), rebuilt.row_count()], [30, 9, 33]);
    assert_eq!(
        segments.keys().iter().map(|key| key.name()).collect::<Vec<_>>(),
        ["individual", "segment", "session", "trial"]
    );
    assert!(close(angles.find(&["1", "neck"]).unwrap().angles(), &[1.74, -2.89, 3.12], 0.005));
    let spread = ["spine", "head"].map(|name| {
        Summary::of(segments.find(&["1", name]).unwrap().lengths()).unwrap().std.unwrap()
    });
    assert!(close(&spread, &[0.451, 0.579], 0.005), "{spread:?}");
    for points in [rebuilt, table.rigid().unwrap()] {
        let neck =
            points.find(&["1", "neck"]).unwrap().columns().flatten().copied().collect::<Vec<_>>();
        assert!(close(&neck, &[0.511, 0.674, -0.274, 0.430, 1.11, -0.601], 0.005), "{neck:?}");
    }
}

#[test]
fn a_world_axis_stays_put_and_a_segment_axis_turns_with_the_subject() {
    let structure = leg(knee().about("z"))
        .to_builder()
        .segment(Segment::new("hip", "other_hip").named("pelvis"));
    let structure = structure
        .points(["hip", "knee", "ankle", "other_hip"])
        .joint(Joint::new("thigh", "shin").named("own").about("pelvis"))
        .joint(Joint::new("thigh", "shin").named("included"));
    let facing = |way: f64| [[0.0, 1.0, 0.0], [0.0; 3], [way, 0.0, 0.0], [0.0, 1.0, way]];
    let angles = posed(structure.build().unwrap(), &[facing(1.0), facing(-1.0)])
        .angles()
        .unwrap()
        .in_degrees();
    assert_eq!(
        angles.series().map(|series| series.angles()).collect::<Vec<_>>(),
        [[90.0, -90.0], [90.0, 90.0], [90.0, 90.0]]
    );
    refused(bending(knee().about("y"), &[0.0]).angles(), "2D data turns only about z");
}

#[test]
fn rebuilding_passes_through_a_segment_of_no_length_but_not_a_gap() {
    let table = posed(
        leg(knee()),
        &[[[1.0, 1.0], [1.0, 1.0], [1.0, 3.0]], [[0.0, 0.0], [NAN, 0.0], [5.0, 5.0]]],
    );
    let segments = table.segments().unwrap();
    assert_eq!(
        (
            segments.find(&["thigh"]).unwrap().lengths()[0],
            segments.find(&["thigh"]).unwrap().direction(0)
        ),
        (0.0, None)
    );
    let ankle = |table: PointTable| {
        [0, 1].map(|row| table.find(&["ankle"]).unwrap().position(row).map(|point| point.y))
    };
    assert_eq!(
        (ankle(segments.to_points(&table).unwrap()), ankle(table.rigid().unwrap())),
        ([Some(3.0), None], [Some(3.0), Some(5.0)])
    );

    refused(
        segments.to_points(&table.select("keypoint", &["knee"]).unwrap()),
        "no row of the root, `hip`",
    );
    refused(segments.to_points(&posed(leg(knee()), &[[[0.0; 3]; 3]])), "is 3D");
    refused(
        segments.to_points(&ExampleTable::new().build().unwrap()),
        "must have the keys keypoint",
    );
    refused(
        leg(knee()).to_builder().points(["hip", "knee", "ankle", "ball"]).build().unwrap().tree(),
        "from the root to `ball`",
    );
}

#[test]
fn angles_unwrap_and_differentiate_between_gaps() {
    let turning = [2.8, 3.0, 3.4, NAN, 4.0, NAN, 4.2, 4.3];
    let angles = bending(knee(), &turning).with_fps(10.0).unwrap().angles().unwrap();
    assert!(
        angles.find(&[]).unwrap().angles()[2] < 0.0
            && close(angles.clone().unwrapped().find(&[]).unwrap().angles(), &turning, 1e-12)
    );
    assert!(close(
        angles.velocities().find(&[]).unwrap().velocities(),
        &[2.0, 3.0, 4.0, NAN, NAN, NAN, 1.0, 1.0],
        1e-9
    ));
    assert!(
        (angles.in_degrees().find(&[]).unwrap().range_of_motion().unwrap().range()
            - 1.5 * 180.0 / PI)
            .abs()
            < 1e-9
    );
}

#[test]
fn a_glitch_does_not_add_a_turn_to_the_range_of_motion() {
    let angles = bending(knee(), &[0.2, 0.4, -2.7, 0.5, 0.7]).angles().unwrap();
    let summary = angles.find(&[]).unwrap().range_of_motion().unwrap();
    assert!(summary.range() < PI + 0.5 && (summary.median - 0.45).abs() < 0.06, "{summary:?}");
}

#[test]
fn a_midpoint_is_used_unless_it_is_recorded() {
    let structure = |name: &str| {
        Structure::builder()
            .points(["hip", "knee", "ankle"])
            .midpoint(name, ["hip", "ankle"])
            .build()
            .unwrap()
    };
    for (name, x) in [("middle", 2.0), ("knee", 9.0)] {
        let table = posed(structure(name), &[[[1.0, 0.0], [9.0, 0.0], [3.0, 0.0]]]);
        assert_eq!(
            table
                .structure("keypoint")
                .unwrap()
                .with_midpoints()
                .unwrap()
                .find(&[name])
                .unwrap()
                .column("x")
                .unwrap(),
            [x]
        );
    }
}
