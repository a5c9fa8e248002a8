//! Building, reading, editing and comparing tables.

use approx::{abs_diff_eq, relative_eq};
use osteon::prelude::*;
use osteon::structure::{ExampleTable, Segment};

use super::{NAN, bending, knee, leg, xs};
use crate::common::tracks::path;
use crate::{assert_close, refused};

/// Ann has a nose and a tail on day 2, and Bob a tail on day 10.
fn mice() -> PointTable {
    let mut rows = PointTable::builder(["day", "individual", "part"]);
    rows.context("day").unwrap();
    rows.push(&["10", "bob", "tail"], 0.0, &[7.0, 8.0, 9.0], None).unwrap();
    rows.push(&["2", "ann", "nose"], 1.0, &[NAN, 0.0, 0.0], Some(0.1)).unwrap();
    rows.push(&["2", "ann", "nose"], 0.0, &[1.0, 2.0, 3.0], Some(0.9)).unwrap();
    rows.push(&["2", "ann", "tail"], 0.0, &[3.0, 4.0, 5.0], Some(0.5)).unwrap();
    rows.build().unwrap()
}

#[test]
fn keys_are_identity_then_context_and_integer_labels_sort_by_value() {
    let table = mice();
    let keys =
        table.keys().iter().map(|key| (key.name(), key.is_context(), key.levels().join(" ")));
    let expected =
        [("individual", false, "bob ann"), ("part", false, "tail nose"), ("day", true, "2 10")];
    assert_eq!(
        keys.collect::<Vec<_>>(),
        expected.map(|(name, context, levels)| (name, context, levels.to_owned()))
    );
    assert_eq!((table.key("day").unwrap().name(), table.key("week")), ("day", None));
    assert_eq!((table.point_key().name(), table.has_confidence()), ("part", true));
    assert!(!path([(0, 0.0)]).has_confidence());

    let mut fixed = PointTable::builder(["keypoint"]);
    fixed.levels("keypoint", ["10", "2"]).unwrap();
    for point in ["1", "2", "10"] {
        fixed.push(&[point], 0.0, &[0.0; 2], None).unwrap();
    }
    refused(fixed.context("keypiont"), "did you mean `keypoint`");
    assert_eq!(fixed.build().unwrap().point_key().levels(), ["10", "2", "1"]);
    refused(PointTable::builder([""]).build(), "a key has an empty name");
}

#[test]
fn a_series_gives_its_rows_and_can_be_edited() {
    let mut table = mice();
    let nose = table.find(&["ann", "nose"]).unwrap();
    assert_eq!([0, 1, 2].map(|row| nose.position(row)), [Some([1.0, 2.0, 3.0].into()), None, None]);
    assert_eq!(table.series().map(|series| series.missing_count()).collect::<Vec<_>>(), [0, 0, 1]);
    assert_eq!(path([(0, NAN), (1, 0.0), (2, NAN)]).find(&[]).unwrap().missing_count(), 2);
    assert_eq!((nose.label("day"), nose.label("week"), nose.column("w")), (Some("2"), None, None));
    let found = |labels: &[&str]| Some(table.find(labels)?.labels().collect::<Vec<_>>().join(" "));
    assert_eq!(
        [found(&["nose"]), found(&["tail", "2"])],
        ["ann nose 2", "ann tail 2"].map(|labels| Some(labels.to_owned()))
    );
    assert_eq!(found(&["nose", "ann"]), None);
    assert_close(table.find(&["bob"]).unwrap().confidence().unwrap(), &[NAN], 0.0);

    for mut series in
        table.series_mut().filter(|series| series.view().label("part") == Some("nose"))
    {
        series.confidence_mut().unwrap()[1] = 0.25;
        series.columns_mut().last().unwrap()[0] = -3.0;
    }
    let nose = table.find(&["ann", "nose"]).unwrap();
    assert_eq!(
        (nose.confidence().unwrap(), nose.column("z").unwrap()),
        (&[0.9, 0.25][..], &[-3.0, 0.0][..])
    );
}

#[test]
fn series_and_single_rows_add_up() {
    let mut rows = PointTable::builder(["keypoint"]);
    rows.push_series(&["p"], [2.0, 3.0], vec![vec![2.0, 3.0]; 2], None).unwrap();
    rows.push_series(&["p"], [0.0], vec![vec![0.0]; 2], Some(vec![0.5])).unwrap();
    rows.push(&["p"], 1.0, &[1.0; 2], None).unwrap();
    refused(rows.push_series(&["p"], [9.0], vec![vec![]; 2], None), "found 0; pass 1");
    let table = rows.build().unwrap();
    assert_eq!(xs(&table), [0.0, 1.0, 2.0, 3.0]);
    assert_close(table.find(&[]).unwrap().confidence().unwrap(), &[0.5, NAN, NAN, NAN], 0.0);

    let mut infinite = PointTable::builder(["keypoint"]);
    infinite.push_series(&["p"], [0.0, 1.0], vec![vec![f64::INFINITY; 2]; 2], None).unwrap();
    refused(infinite.build(), "a finite number, or NaN");
}

#[test]
fn figures_hold_the_points_that_each_individual_has_or_those_of_a_structure() {
    let mut table = mice();
    let figures = table.figures().unwrap();
    let described =
        figures.iter().map(|figure| format!("{}: {}", figure.name(), figure.points.join(" ")));
    assert_eq!(described.collect::<Vec<_>>(), ["bob/10: tail", "ann/2: tail nose"]);

    let structure =
        Structure::builder().points(["nose", "tail"]).midpoint("belly", ["nose", "tail"]);
    table.attach_to(structure.build().unwrap(), "part", "body").unwrap();
    let body = table.structure("body").unwrap();
    let ann = &body.figures().unwrap()[1];
    assert_eq!(ann.points, ["nose", "tail", "belly"]);
    assert_close(&ann.positions[..9], &[1.0, 2.0, 3.0, 3.0, 4.0, 5.0, 2.0, 3.0, 4.0], 0.0);
    assert_close(ann.confidence.as_ref().unwrap(), &[0.9, 0.5, 0.5, 0.1, NAN, NAN], 0.0);

    table
        .attach_to(Structure::builder().points(["nose"]).build().unwrap(), "part", "face")
        .unwrap();
    assert_eq!(
        table.structure("face").unwrap().recorded().unwrap(),
        table.select("part", &["nose"]).unwrap()
    );
}

#[test]
fn lengths_convert_between_units() {
    let table = path([(0, 508.0)]).with_unit("mm");
    for (unit, expected) in [("mm", 508.0), ("cm", 50.8), ("dm", 5.08), ("M", 0.508), ("in", 20.0)]
    {
        let converted = table.clone().in_unit(unit).unwrap();
        assert_eq!(converted.unit(), Some(unit));
        assert_close(&xs(&converted), &[expected], 1e-12);
        assert_close(&xs(&converted.in_unit("cm").unwrap()), &[50.8], 1e-12);
    }
    refused(table.in_unit("ft"), "there is no unit `ft`");
    refused(path([(0, 1.0)]).in_unit("m"), "`unstated`");
}

#[test]
fn tables_compare_by_header_labels_times_and_numbers() {
    let table = path([(0, 100.0), (1, NAN)]);
    let near = path([(0, 100.5), (1, NAN)]);
    assert!(abs_diff_eq!(table, near, epsilon = 0.6) && !abs_diff_eq!(table, near, epsilon = 0.4));
    assert!(
        relative_eq!(table, near, max_relative = 0.006)
            && !relative_eq!(table, near, max_relative = 0.004)
    );
    assert!(abs_diff_eq!(table, table) && !abs_diff_eq!(table, near) && !relative_eq!(table, near));
    let (one, next) = (path([(0, 1.0)]), path([(0, 1.0 + f64::EPSILON)]));
    assert!(abs_diff_eq!(one, next) && relative_eq!(one, next, epsilon = 0.0));
    for other in [
        path([(0, 100.0), (1, 0.0)]),
        path([(0, 100.0), (2, NAN)]),
        path([(0, 100.0)]),
        table.clone().with_unit("m"),
    ] {
        assert_ne!(table, other);
    }
}

#[test]
fn a_stored_table_keeps_its_gaps_clock_and_unit() {
    let table = mice().with_clock(30.0, 5).unwrap().with_unit("cm");
    let text = serde_json::to_string(&table).unwrap();
    assert_eq!(serde_json::from_str::<PointTable>(&text).unwrap(), table);
}

#[test]
fn measurements_remember_their_structure_and_rebuild_a_plain_table() {
    let mut table = bending(knee(), &[0.5, 1.0]);
    table
        .attach_to(Structure::builder().points(["hip"]).build().unwrap(), "keypoint", "extra")
        .unwrap();
    let mut segments = table.segments().unwrap();
    assert_eq!((table.measured_with(), segments.measured_with()), (None, Some(&leg(knee()))));

    segments
        .attach_to(Structure::builder().points(["shin"]).build().unwrap(), "segment", "lower")
        .unwrap();
    let rebuilt = segments.to_points(&table).unwrap();
    assert_eq!(
        rebuilt.structures().map(|attached| attached.name()).collect::<Vec<_>>(),
        ["keypoint"]
    );
    assert_eq!((rebuilt.column_names(), rebuilt.measured_with()), (&["x", "y"][..], None));
    refused(
        segments.to_points(&table.with_fps(30.0).unwrap()),
        "both count frames, or both seconds",
    );

    let mut example = ExampleTable::new().frames(2).dimensions(3).build().unwrap();
    let roster = Structure::builder().points(["1"]).build().unwrap();
    example.attach_to(roster, "individual", "team").unwrap();
    example
        .attach(
            Structure::builder()
                .segment(Segment::new("head", "neck"))
                .root("head")
                .build()
                .unwrap(),
        )
        .unwrap();
    let rebuilt = example.segments().unwrap().to_points(&example).unwrap();
    assert_eq!(
        (rebuilt.dimensions(), rebuilt.has_confidence(), rebuilt.structures().len()),
        (3, false, 2)
    );
}

#[test]
fn an_example_table_is_bounded() {
    refused(
        ExampleTable::new().frames(1 << 11).individuals(1 << 10).build(),
        "spread over 23068672",
    );
    refused(ExampleTable::new().dimensions(4).build(), "2 or 3");
}
