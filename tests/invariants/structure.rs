use std::collections::BTreeSet;

use osteon::prelude::*;
use osteon::structure::strategy::{point_table, structure};
use osteon::structure::{Joint, Segment, Warning};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::tracks::{rows, same_rows};

type Link = (&'static str, &'static str, &'static str);

/// Mostly the usual one, so that about half of the structures are valid.
fn mostly<T: Clone + std::fmt::Debug + 'static>(
    usual: T,
    others: &[T],
) -> impl Strategy<Value = T> + use<T> {
    prop_oneof![24 => Just(usual), 1 => select(others.to_vec())]
}

fn link(
    usual: Link,
    names: &'static [&'static str],
    ends: &'static [&'static str],
) -> impl Strategy<Value = Link> {
    (mostly(usual.0, names), mostly(usual.1, ends), mostly(usual.2, ends))
}

fn distinct(names: &[&str]) -> bool {
    !names.contains(&"") && names.iter().collect::<BTreeSet<_>>().len() == names.len()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn a_structure_builds_exactly_when_no_rule_fails(
        points in ["a", "b", "c"].map(|point| mostly(point, &["", "a", "d"])),
        segments in [("s", "a", "b"), ("t", "b", "c"), ("u", "c", "a")].map(|usual| link(usual, &["", "s"], &["a", "b", "?"])),
        length in mostly(1.0, &[0.0, -1.0, f64::INFINITY, f64::NAN]),
        joints in [("j", "s", "t"), ("k", "t", "s")].map(|usual| link(usual, &["", "j"], &["s", "t", "?"])),
        axis in select(&["x", "y", "z", "u", "u", "u", "s", "?"][..]),
        [min, max, rest] in [-1.0, 1.0, 0.0].map(|usual| weighted(0.8, mostly(usual, &[-2.0, 1.0, 2.0]))),
        root in mostly("a", &["?"]),
    ) {
        let (segment_names, joint_names) = (segments.map(|segment| segment.0), joints.map(|joint| joint.0));
        let joins = |links: &[Link], known: &[&str]| links.iter().all(|(_, a, b)| a != b && known.contains(a) && known.contains(b));
        let ordered = |low: Option<f64>, high: Option<f64>| low.zip(high).is_none_or(|(low, high)| low <= high);
        let valid = distinct(&points) && distinct(&segment_names) && distinct(&joint_names)
            && joins(&segments, &points) && (length == 1.0 || length.is_nan()) && joins(&joints, &segment_names)
            && (["x", "y", "z"].contains(&axis) || (segment_names.contains(&axis) && joints.iter().all(|(_, a, b)| *a != axis && *b != axis)))
            && ordered(min, max) && ordered(min, rest) && ordered(rest, max) && points.contains(&root);
        let built = Structure::builder()
            .points(points)
            .segments(segments.map(|(name, from, to)| Segment::new(from, to).named(name).with_length(length)))
            .joints(joints.map(|(name, a, b)| Joint::new(a, b).named(name).about(axis).with_limits(min, max).with_rest(rest)))
            .root(root)
            .build();
        prop_assert_eq!(built.is_ok(), valid, "{:?}", built);
    }

    #[test]
    fn inferred_points_are_the_endpoints_in_order(listed in structure(3..9)) {
        let inferred = Structure::builder().segments(listed.segments().to_vec()).build()?;
        let mut expected = Vec::new();
        for end in listed.segments().iter().map(Segment::from).chain(listed.segments().iter().map(Segment::to)) {
            if !expected.contains(&end) {
                expected.push(end);
            }
        }
        prop_assert_eq!(inferred.points(), expected);
    }

    #[test]
    fn expectations_do_not_change_measurements(table in point_table(3..7, 3, 0.1), length in 0.1..9.0, rest in -3.0..3.0) {
        let plain = table.structure("keypoint")?;
        let expecting = Structure::builder()
            .segments(plain.structure().segments().iter().map(|segment| segment.clone().with_length(length)))
            .joints(plain.structure().joints().iter().map(|joint| joint.clone().with_limits(rest - 0.1, rest + 0.1).with_rest(rest)));
        let mut other = table.clone();
        other.attach(expecting.build()?)?;
        let mut expected = crate::measure::angles_of(&table);
        for mut series in expected.series_mut() {
            series.columns_mut().flatten().for_each(|angle| *angle -= rest);
        }
        prop_assert!(same_rows(&table.segments()?, &other.segments()?, 0.0) && same_rows(&expected, &other.angles()?, 0.0));
    }

    #[test]
    fn rows_sort_by_keys_then_time(order in Just((0..24usize).collect::<Vec<_>>()).prop_shuffle(), count in 1..=24usize) {
        let (points, trials) = (["toe", "hip"], ["2", "10", "30"]);
        let build = |order: &[usize]| {
            // The context key is declared first, yet sorts last.
            let mut table = PointTable::builder(["trial", "keypoint"]);
            table.levels("keypoint", points).unwrap();
            for &row in order {
                table.push(&[trials[row / 4 % 3], points[row / 12]], (row % 4) as f64, &[row as f64, 0.0], None).unwrap();
            }
            table.build().unwrap()
        };
        let mut sorted = order[..count].to_vec();
        sorted.sort();
        let table = build(&order[..count]);
        prop_assert_eq!(&table, &build(&sorted));
        prop_assert!(table.series().flat_map(|series| series.column("x").unwrap()).map(|&x| x as usize).eq(sorted));
    }

    #[test]
    fn attaching_leaves_the_rows_alone(table in point_table(3..6, 2, 0.1), other in structure(3..9), variable in select(&["individual", "keypoint"][..])) {
        let mut changed = table.clone();
        changed.attach_to(other.clone(), variable, "other")?;
        prop_assert!(same_rows(&changed, &table, 0.0));
        prop_assert_eq!(changed.detach("other")?, other);
        prop_assert_eq!(changed, table);
    }

    #[test]
    fn a_reused_name_is_replaced_in_place(mut table in point_table(3..4, 2, 0.0), names in vec(select(&["keypoint", "a", "b", "c"][..]), 1..8)) {
        let mut expected = vec![("keypoint", table.structure("keypoint")?.structure().points()[0].clone())];
        for (index, name) in names.into_iter().enumerate() {
            table.attach_to(Structure::builder().points([index.to_string()]).build()?, "individual", name)?;
            match expected.iter_mut().find(|(own, _)| *own == name) {
                Some(entry) => entry.1 = index.to_string(),
                None => expected.push((name, index.to_string())),
            }
        }
        prop_assert_eq!(table.structures().map(|attached| (attached.name(), attached.structure().points()[0].clone())).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn absent_points_are_the_ones_warned_of(mut table in point_table(3..7, 2, 0.3), other in structure(3..9)) {
        let present: BTreeSet<_> = rows(&table).into_keys().map(|(labels, _)| labels[1].clone()).collect();
        let absent: Vec<_> = other.points().iter().filter(|point| !present.contains(*point)).cloned().collect();
        match &table.attach(other.to_builder().midpoint("middle", ["p0", "p1"]).build()?)?[..] {
            [] => prop_assert!(absent.is_empty()),
            [Warning::PointsAbsent { points, .. }] => prop_assert!(*points == absent && !absent.is_empty()),
            more => prop_assert!(false, "{more:?}"),
        }
    }
}
