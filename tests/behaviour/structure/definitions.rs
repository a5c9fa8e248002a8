//! Structures, presets and tables: how they are built, printed and refused.

use osteon::prelude::*;
use osteon::structure::{ExampleTable, Joint, Segment, Warning};

use super::{NAN, bending, knee, leg};
use crate::common::sample;
use crate::common::tracks::path;
use crate::refused;

#[test]
fn a_typo_is_warned_of_with_the_nearest_spelling() {
    let mut table = ExampleTable::new().keypoints(5).build().unwrap();
    let warnings = table
        .attach(Structure::builder().segment(Segment::new("head", "necc")).build().unwrap())
        .unwrap();
    assert!(
        matches!(&warnings[..], [Warning::PointsAbsent { points, nearest, .. }] if *points == ["necc"] && *nearest == [Some("neck".to_owned())])
    );
    assert_eq!(
        (table.row_count(), table.structure("keypoint").unwrap().structure().points().len()),
        (750, 2)
    );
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
    let angles =
        bending(knee(), &[0.5, NAN]).with_fps(50.0).unwrap().angles().unwrap().in_degrees();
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
    refused(path([(0, 0.0), (1, 0.0)]).with_fps(30.0).unwrap().resample(1e12), "check the times");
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
fn declaring_a_rate_never_resamples_and_resampling_needs_one() {
    let table = path([(0, 0.0), (1, 1.0)]);
    refused(table.clone().resample(60.0), "needs a frame rate");
    let timed = table.with_fps(30.0).unwrap();
    assert_eq!(timed.clone().with_fps(30.0).unwrap(), timed);
    refused(timed.clone().with_fps(60.0), "or resample it");
    assert_eq!(timed.resample(60.0).unwrap().row_count(), 3);
}
