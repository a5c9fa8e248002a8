//! Structures, segments and angles, against anicore's published numbers and exact cases.

use std::f64::consts::{FRAC_PI_2, PI};

use osteon::prelude::*;
use osteon::structure::{
    Butterworth, Check, ExampleTable, FindingKind, Hampel, Joint, Segment, Summary, Warning,
    angle_between, angles_between,
};

use crate::common::sample;
use crate::common::tracks::{close, moved, path, position};
use crate::refused;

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
        Summary::of(segments.find(&["1", name]).unwrap().lengths()).unwrap().sd.unwrap()
    });
    assert!(close(&spread, &[0.451, 0.579], 0.005), "{spread:?}");
    for points in [rebuilt, table.rigid().unwrap()] {
        let neck =
            points.find(&["1", "neck"]).unwrap().columns().flatten().copied().collect::<Vec<_>>();
        assert!(close(&neck, &[0.511, 0.674, -0.274, 0.430, 1.11, -0.601], 0.005), "{neck:?}");
    }
}

#[test]
fn a_typo_is_warned_of_with_the_nearest_spelling() {
    let mut table = ExampleTable::new().keypoints(5).build().unwrap();
    let warnings = table
        .attach(Structure::builder().segment(Segment::new("head", "necc")).build().unwrap())
        .unwrap();
    assert!(
        matches!(&warnings[..], [Warning::PointsAbsent { points, nearest, .. }] if *points == ["necc"] && *nearest == [Some("neck".to_owned())])
    );
    assert_eq!((table.row_count(), table.structure("keypoint").unwrap().points().len()), (750, 2));
    let far = table.attach(Structure::builder().points(["tail"]).build().unwrap()).unwrap();
    assert_eq!(far[0].to_string(), "the `keypoint` column has no `tail`");
}

#[test]
fn structures_and_tables_read_well() {
    let expected = "Structure of 3 points, 2 segments, 1 joint\nRoot: hip\nPoints: hip, knee, ankle\n\
        Segments: thigh (hip → knee), shin (knee → ankle)\nJoints: knee (thigh → shin) about z from 0 to 2.5";
    assert_eq!(leg(knee().about("z").with_limits(0.0, 2.5)).to_string(), expected);
    let example = Structure::example();
    assert_eq!(
        example.points().join(" "),
        "abdomen neck hip_right hip_left knee_right knee_left head shoulder_right shoulder_left foot_right foot_left"
    );
    assert!(example.to_string().lines().all(|line| line.chars().count() <= 80));
    let angles = bending(knee(), &[0.5, NAN]).at_fps(50.0).unwrap().angles().unwrap().in_degrees();
    assert_eq!(
        angles.to_string(),
        "2 rows in 1 series, 2D, degrees, 50 fps\njoint: knee\nstructures: keypoint\njoint  time  angle\nknee      0  28.65\nknee   0.02     NA"
    );
    let table = ExampleTable::new().build().unwrap();
    assert!(
        table.to_string().ends_with("… and 1640 more rows")
            && format!("{table:#}").lines().count() > 1650
    );
    assert!(
        table == ExampleTable::new().build().unwrap()
            && table != ExampleTable::new().seed(1).build().unwrap()
    );
}

#[test]
fn several_structures_share_a_table() {
    let mut table = ExampleTable::new().individuals(4).frames(2).build().unwrap();
    refused(table.segments(), "but found none");
    table.attach(Structure::example()).unwrap();
    table
        .attach_to(
            Structure::builder().points(["1", "2", "3", "4"]).build().unwrap(),
            "individual",
            "team",
        )
        .unwrap();
    assert_eq!(
        table.segments().unwrap().structures().map(|attached| attached.name()).collect::<Vec<_>>(),
        ["team"]
    );
    table
        .attach_to(
            Structure::builder()
                .segments([Segment::new("1", "2"), Segment::new("2", "3")])
                .build()
                .unwrap(),
            "individual",
            "defence",
        )
        .unwrap();
    refused(table.segments(), "`keypoint`, `defence`");

    let defence = table.structure("defence").unwrap();
    assert_eq!(
        defence.to_string(),
        "Structure of 3 points, 2 segments, 0 joints\nVariable: individual\nPoints: 1, 2, 3\nSegments: 1 → 2, 2 → 3"
    );
    let (distances, head) = (defence.segments().unwrap(), |who| {
        table.find(&[who, "head"]).unwrap().position(1).unwrap()
    });
    assert_eq!(
        (distances.row_count(), distances.find(&["2-3", "head"]).unwrap().lengths()[1]),
        (2 * 11 * 2, (head("3") - head("2")).norm())
    );
    refused(table.detach("defense"), "did you mean `defence`");
    refused(table.attach_to(Structure::example(), "time", "t"), "no key `time`");
    refused(table.attach_to(Structure::example(), "trial", ""), "empty name");
    assert_eq!(
        serde_json::from_str::<PointTable>(&serde_json::to_string(&table).unwrap()).unwrap(),
        table
    );
}

#[test]
fn rules_fail_in_their_order() {
    let bad = || {
        Structure::builder()
            .segments([Segment::new("a", "a").named("s").with_length(-1.0)])
            .joint(Joint::new("s", "t"))
            .root("?")
    };
    refused(bad().points(["a", "a"]).build(), "point `a` is given twice");
    refused(bad().points(["b"]).build(), "no point `a`");
    refused(bad().build(), "starts and ends at `a`");
    let with = |joint: Joint| leg(knee()).to_builder().joint(joint).root("?").build();
    refused(
        with(Joint::new("thigh", "shim").about("w")),
        "no segment `shim` (did you mean `shin`?)",
    );
    refused(with(Joint::new("thigh", "shin").about("w").with_limits(1.0, 0.0)), "no axis `w`");
    refused(with(Joint::new("thigh", "shin").about("shin")), "its own segment");
    refused(
        with(Joint::new("thigh", "shin").with_limits(1.0, 0.0).with_rest(9.0)),
        "min 1 above max 0",
    );
    refused(with(Joint::new("thigh", "shin")), "no point `?`");
    refused(leg(knee()).to_builder().midpoint("m", ["hip"]).build(), "two or more");
    refused(
        leg(knee()).to_builder().pair("hip", "knee").pair("ankle", "hip").build(),
        "`hip` is in two pairs",
    );
    assert!(Structure::builder().build().unwrap().points().is_empty());
}

#[test]
fn bad_rows_are_refused() {
    let build = |rows: &[(f64, &[f64])]| {
        let mut table = PointTable::builder(["trial"]);
        rows.iter()
            .try_for_each(|(time, position)| table.push(&["1"], *time, position, None).map(drop))?;
        table.build()
    };
    assert_eq!(
        build(&[(0.0, &[1.0, 2.0])]).unwrap().series().next().unwrap().labels().collect::<Vec<_>>(),
        ["centroid", "1"]
    );
    refused(build(&[(3.0, &[1.0, 2.0]), (3.0, &[1.0, 2.0])]), "two rows at time 3");
    refused(build(&[(0.0, &[1.0])]), "pass 2 or 3");
    refused(build(&[(0.0, &[1.0, 2.0]), (1.0, &[1.0, 2.0, 3.0])]), "found 3; pass 2");
    refused(build(&[(NAN, &[1.0, 2.0])]), "a time is NaN");
    refused(build(&[(0.0, &[f64::INFINITY, 2.0])]), "NaN for a gap");
    refused(PointTable::builder(["time"]).build(), "column `time` is given twice");
    refused(path([(0, 0.0), (1, 0.0), (2, 0.0), (1 << 40, 0.0)]).figures(), "check the times");
    refused(path([(0, 0.0), (1, 0.0)]).at_fps(30.0).unwrap().at_fps(1e12), "check the times");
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
    let angles = bending(knee(), &turning).at_fps(10.0).unwrap().angles().unwrap();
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

#[test]
fn presets_are_whole_trees_with_their_sides_paired() {
    for (preset, (recorded, pairs)) in
        Preset::ALL.iter().zip([(17, 8), (26, 11), (25, 11), (33, 16), (25, 10), (22, 8)])
    {
        let structure = preset.structure();
        let added = structure
            .midpoints()
            .iter()
            .filter(|midpoint| midpoint.name().starts_with("mid_"))
            .count();
        assert_eq!(
            (structure.points().len() - added, structure.pairs().len()),
            (recorded, pairs),
            "{preset}"
        );
        assert_eq!(structure.tree().unwrap().len() + 1, structure.points().len());
    }
    // ST-GCN's `neighbor_1base`.
    let mut published = [
        1, 2, 2, 21, 3, 21, 4, 3, 5, 21, 6, 5, 7, 6, 8, 7, 9, 21, 10, 9, 11, 10, 12, 11, 13, 1, 14,
        13, 15, 14, 16, 15, 17, 1, 18, 17, 19, 18, 20, 19, 22, 23, 23, 8, 24, 25, 25, 12,
    ]
    .as_chunks::<2>()
    .0
    .to_vec();
    let mut ours: Vec<_> =
        Preset::Ntu25.structure().ends().iter().map(|ends| ends.map(|point| point + 1)).collect();
    for edges in [&mut published, &mut ours] {
        edges.iter_mut().for_each(|edge| edge.sort());
        edges.sort();
    }
    assert_eq!(ours, published);

    let respelled = Preset::Coco17.structure().respelled(&[
        "Nose",
        "L_Hip",
        "hip.R",
        "LKnee",
        "knee_left",
        "rig:RightKnee",
    ]);
    let spellings = [0, 11, 12, 13, 14].map(|point| respelled.points()[point].as_str());
    assert_eq!(spellings, ["Nose", "L_Hip", "hip.R", "left_knee", "rig:RightKnee"]);
    assert_eq!(
        Preset::Coco17
            .structure()
            .respelled(&(0..17).rev().map(|point| point.to_string()).collect::<Vec<_>>())
            .midpoints()[0]
            .of(),
        ["11", "12"]
    );
    assert_eq!(respelled.to_builder().build().unwrap(), respelled);
}

#[test]
fn a_rig_has_a_joint_wherever_one_bone_follows_another() {
    let chain = Skeleton::named_chain(
        &[[0.0; 3], [0.0, 2.0, 0.0], [0.0, 2.0, 0.0], [0.0, 3.0, 0.0]],
        &["a", "b", "b", "c"],
    )
    .unwrap();
    let structure = Structure::from_skeleton(&chain, Space::Joint);
    assert_eq!(
        structure.segments().iter().map(Segment::length).collect::<Vec<_>>(),
        [Some(2.0), None, Some(1.0)]
    );
    assert_eq!(
        (structure.joints(), structure.root()),
        (&[Joint::new("a-b", "b.1-c").named("b.1")][..], Some("a"))
    );
    assert_eq!(
        Structure::from_skeleton(sample("straight/adult").skeleton(), Space::Joint).pairs().len(),
        8
    );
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
        .at_fps(10.0)
        .unwrap()
        .at_fps(20.0)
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
