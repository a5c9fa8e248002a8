use std::f64::consts::{PI, TAU};

use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::strategy::{rotation, unit_vector};
use osteon::skeleton::strategy::offset;
use osteon::structure::strategy::point_table;
use osteon::structure::{AngleTable, Joint, Segment, SegmentTable, angle_between};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::gap;
use crate::common::tracks::{close, moved, rows, same_rows};

fn table(gaps: f64) -> impl Strategy<Value = PointTable> {
    (2..4usize).prop_flat_map(move |dimensions| point_table(3..8, dimensions, gaps))
}

/// With one more joint, about a segment of its own, if it is 3D.
fn with_segment_axis(mut table: PointTable) -> PointTable {
    if table.dimensions() == 3 {
        let ends = [("a", "p0", "p1"), ("b", "p1", "p2"), ("axis", "p0", "p3")];
        let structure = table
            .structure("keypoint")
            .unwrap()
            .structure()
            .to_builder()
            .segments(ends.map(|(name, from, to)| Segment::new(from, to).named(name)));
        table
            .attach(
                structure.joint(Joint::new("a", "b").named("twist").about("axis")).build().unwrap(),
            )
            .unwrap();
    }
    table
}

fn twisting(gaps: f64) -> impl Strategy<Value = PointTable> {
    (2..4usize)
        .prop_flat_map(move |dimensions| point_table(4..8, dimensions, gaps))
        .prop_map(with_segment_axis)
}

/// A turn that keeps a 2D table in its plane.
fn turn_for(table: &PointTable, turn: UnitQuaternion<f64>) -> UnitQuaternion<f64> {
    if table.dimensions() == 2 {
        UnitQuaternion::from_axis_angle(&Vector3::z_axis(), turn.angle())
    } else {
        turn
    }
}

fn same_turn(a: f64, b: f64) -> bool {
    ((a - b + PI).rem_euclid(TAU) - PI).abs() < 1e-9
}

fn same_turn_or_gap(a: f64, b: f64) -> bool {
    same_turn(a, b) || (a.is_nan() && b.is_nan())
}

/// A segment of a series' individual at a time, from the points alone. A gap gives NaN.
fn span(table: &PointTable, individual: &str, segment: &str, time: u64) -> Vector3<f64> {
    let structure = table.structure("keypoint").unwrap().structure();
    let segment = structure.segments().iter().find(|it| it.name() == segment).unwrap();
    let at = |point: &str| {
        let series = table.find(&[individual, point])?;
        series.position(series.times().iter().position(|it| it.to_bits() == time)?)
    };
    at(segment.to())
        .zip(at(segment.from()))
        .map_or(Vector3::repeat(f64::NAN), |(to, from)| to - from)
}

/// The table's segments, once their lengths and directions are seen to be those of its points.
#[track_caller]
fn segments_of(table: &PointTable) -> SegmentTable {
    let segments = table.segments().unwrap();
    for ((labels, time), found) in rows(&segments) {
        let span = span(table, &labels[0], &labels[1], time);
        let expected = span.normalize().insert_row(0, span.norm());
        let count = table.dimensions() + 1;
        assert!(close(&found[..count], &expected.as_slice()[..count], 1e-9), "{labels:?}");
    }
    segments
}

/// The table's angles, once they are seen to be those of its points.
#[track_caller]
pub fn angles_of(table: &PointTable) -> AngleTable {
    let (angles, structure) = (table.angles().unwrap(), table.structure("keypoint").unwrap());
    for ((labels, time), found) in rows(&angles) {
        let joint =
            structure.structure().joints().iter().find(|it| it.name() == labels[1]).unwrap();
        let along = |segment| span(table, &labels[0], segment, time).normalize();
        let (a, b) = (along(joint.a()), along(joint.b()));
        let expected = match (table.dimensions(), joint.axis().map(|_| along("axis"))) {
            (2, _) => a.cross(&b).z.atan2(a.dot(&b)),
            (_, Some(axis)) => {
                a.cross(&b).dot(&axis).atan2(a.dot(&b) - a.dot(&axis) * b.dot(&axis))
            }
            (_, None) => a.cross(&b).norm().atan2(a.dot(&b)),
        };
        assert!(same_turn_or_gap(found[0], expected), "{labels:?}: {found:?} against {expected}");
    }
    angles
}

/// Whether each angle of `b` is that of `a`, times its joint's sign.
fn same_angles(a: &AngleTable, b: &AngleTable, sign: impl Fn(&str) -> f64) -> bool {
    let (a, b) = (rows(a), rows(b));
    a.keys().eq(b.keys())
        && a.iter()
            .zip(b.values())
            .all(|(((labels, _), a), b)| same_turn_or_gap(sign(&labels[1]) * a[0], b[0]))
}

fn angle(u: Vector3<f64>, v: Vector3<f64>, axis: Option<Vector3<f64>>) -> f64 {
    angle_between(u.into(), v.into(), axis.map(Into::into)).unwrap_or(f64::NAN)
}

fn with_lengths(mut segments: SegmentTable, length: impl Fn(&str) -> Option<f64>) -> SegmentTable {
    for mut series in segments.series_mut() {
        let length = length(series.view().label("segment").unwrap());
        length.into_iter().for_each(|length| series.lengths_mut().fill(length));
    }
    segments
}

fn positions_match(a: &PointTable, b: &PointTable, wanted: impl Fn(&str) -> bool) -> bool {
    let (a, b, dimensions) = (rows(a), rows(b), a.dimensions());
    a.keys().eq(b.keys())
        && a.iter().zip(b.values()).all(|(((labels, _), a), b)| {
            let apart = gap(&a[..dimensions], &b[..dimensions]);
            if wanted(&labels[1]) { apart <= 1e-9 } else { apart > 1e-9 }
        })
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn angles_stay_in_range(u in unit_vector(), v in unit_vector(), axis in unit_vector(), scale in 0.01..100.0) {
        prop_assert!((0.0..=PI).contains(&angle(u, v, None)) && angle(u, u * scale, None) < 1e-12);
        prop_assert!((angle(u, v, None) - u.dot(&v).clamp(-1.0, 1.0).acos()).abs() < 1e-7);
        if u.cross(&axis).norm().min(v.cross(&axis).norm()) > 1e-3 {
            prop_assert!(angle(u, v, Some(axis)).abs() <= PI && angle(u, u * scale, Some(axis)).abs() < 1e-12);
        }
    }

    #[test]
    fn angles_ignore_scale_and_rotation(vectors in [offset(), offset(), offset()], powers in proptest::array::uniform3(-200.0..200.0), turn in rotation()) {
        let [u, v, axis] = vectors.map(Vector3::from);
        let [su, sv, saxis] = [0, 1, 2].map(|which| turn * [u, v, axis][which] * 10f64.powf(powers[which]));
        prop_assert!(same_turn_or_gap(angle(u, v, None), angle(su, sv, None)) && same_turn_or_gap(angle(u, v, Some(axis)), angle(su, sv, Some(saxis))));
        let is_zero = [u, v, axis].map(|vector| vector == Vector3::zeros());
        prop_assert_eq!([angle(su, sv, None).is_nan(), angle(su, sv, Some(saxis)).is_nan()], [is_zero[0] || is_zero[1], is_zero.contains(&true)]);
    }

    #[test]
    fn swapping_negates_signed_angles(u in unit_vector(), v in unit_vector(), axis in unit_vector()) {
        prop_assert_eq!(angle(u, v, None), angle(v, u, None));
        let signed = angle(u, v, Some(axis));
        prop_assert!(same_turn(-signed, angle(v, u, Some(axis))) && same_turn(-signed, angle(u, v, Some(-axis))));
    }

    #[test]
    fn signed_and_included_angles_agree_across_the_axis(frame in rotation(), turn in -PI..PI) {
        let [u, v, axis] = [Vector3::x(), Vector3::new(turn.cos(), turn.sin(), 0.0), Vector3::z()].map(|vector| frame * vector);
        prop_assert!(same_turn(angle(u, v, Some(axis)), turn) && same_turn(angle(u, v, None), turn.abs()));
    }

    #[test]
    fn directions_are_unit_vectors(table in table(0.1), power in -200.0..200.0) {
        for (series, plain) in moved(&table, |_, _, point| point * 10f64.powf(power)).segments()?.series().zip(segments_of(&table).series()) {
            prop_assert_eq!(series.missing_count(), plain.missing_count());
            for (row, length) in series.lengths().iter().enumerate() {
                prop_assert!(series.direction(row).map_or(length.is_nan(), |unit| *length > 0.0 && (unit.norm() - 1.0).abs() < 1e-12));
            }
        }
    }

    #[test]
    fn segments_follow_similarity_transforms(table in table(0.1), turn in rotation(), scale in 0.1..10.0, shift in offset()) {
        let turn = turn_for(&table, turn);
        let (before, after) = (segments_of(&table), segments_of(&moved(&table, |_, _, point| turn * point * scale + Vector3::from(shift))));
        prop_assert_eq!(before.row_count(), after.row_count());
        for (old, new) in before.series().zip(after.series()) {
            prop_assert!(close(&old.lengths().iter().map(|length| length * scale).collect::<Vec<_>>(), new.lengths(), 1e-9));
            prop_assert!((0..old.times().len()).filter_map(|row| Some((turn * old.direction(row)? - new.direction(row)?).norm())).all(|gap| gap < 1e-9));
        }
    }

    #[test]
    fn reversing_a_segment_negates_its_direction(table in table(0.1)) {
        let backward = table.structure("keypoint")?.structure().segments().iter().map(|segment| Segment::new(segment.to(), segment.from()).named(segment.name()));
        let (mut reversed, mut expected) = (table.clone(), segments_of(&table));
        reversed.attach(Structure::builder().segments(backward).build()?)?;
        expected.series_mut().for_each(|mut series| series.columns_mut().skip(1).flatten().for_each(|value| *value = -*value));
        prop_assert!(same_rows(&reversed.segments()?, &expected, 0.0));
    }

    #[test]
    fn a_missing_point_spoils_only_its_own_segments(table in table(0.0), point in any::<Index>(), axis in 0..2usize) {
        let structure = table.structure("keypoint")?.structure();
        let lost = point.get(structure.points());
        let spoiled = moved(&table, |name, frame, mut position| {
            position[axis] = if name == lost && frame == 0 { f64::NAN } else { position[axis] };
            position
        });
        for (((labels, time), old), new) in rows(&table.segments()?).into_iter().zip(rows(&spoiled.segments()?).into_values()) {
            let segment = structure.segments().iter().find(|segment| segment.name() == labels[1]).unwrap();
            let touched = time == 0 && [segment.from(), segment.to()].contains(&lost.as_str());
            prop_assert!(if touched { new[..=table.dimensions()].iter().all(|value| value.is_nan()) } else { new == old }, "{:?}", labels);
        }
    }

    #[test]
    fn segment_confidence_is_the_lesser_of_its_ends(mut table in table(0.1)) {
        table.series_mut().next().unwrap().confidence_mut().unwrap()[0] = f64::NAN;
        let (points, segments, structure) = (rows(&table), rows(&table.segments()?), table.structure("keypoint")?.structure());
        let mut expected = 0;
        for segment in structure.segments() {
            for ((labels, time), from) in points.iter().filter(|((labels, _), _)| labels[1] == segment.from()) {
                let at = |name: &str| (vec![labels[0].clone(), name.to_owned()], *time);
                let Some(to) = points.get(&at(segment.to())) else { continue };
                let (from, to, found) = (from[from.len() - 1], to[to.len() - 1], *segments[&at(segment.name())].last().unwrap());
                prop_assert!(if (from + to).is_nan() { found.is_nan() } else { found == from.min(to) }, "{} of {} and {}", found, from, to);
                expected += 1;
            }
        }
        prop_assert_eq!(segments.len(), expected);
    }

    #[test]
    fn rebuilding_restores_the_points(table in table(0.0)) {
        // With the root alone, so that the other points cannot be copied.
        let root = table.select("keypoint", &[table.structure("keypoint")?.structure().root().unwrap()])?;
        prop_assert!(positions_match(&table.segments()?.to_points(&root)?, &table, |_| true));
    }

    #[test]
    fn rebuilt_points_follow_the_anchor(table in table(0.0), shift in offset()) {
        let root = table.structure("keypoint")?.structure().root().unwrap();
        let shifted = |table: &PointTable| moved(table, |_, _, point| point + Vector3::from(shift));
        let (segments, anchor) = (table.segments()?.with_median_lengths(), shifted(&table).select("keypoint", &[root])?);
        let rebuilt = segments.to_points(&anchor)?;
        prop_assert!(positions_match(&rebuilt.select("keypoint", &[root])?, &anchor, |_| true));
        prop_assert!(positions_match(&rebuilt, &shifted(&segments.to_points(&table)?), |_| true));
    }

    #[test]
    fn edited_lengths_are_measured_again(table in table(0.0), length in 0.1..5.0) {
        let edited = with_lengths(segments_of(&table), |name| Some(length + name[1..].parse::<f64>().unwrap()));
        let (again, tree) = (rows(&edited.to_points(&table)?.segments()?), table.structure("keypoint")?.structure().tree()?);
        for (key, numbers) in rows(&edited).iter().filter(|((labels, _), _)| tree.iter().any(|branch| labels[1] == format!("s{}", branch.segment))) {
            prop_assert!(close(&numbers[..=table.dimensions()], &again[key], 1e-9));
        }
    }

    #[test]
    fn an_edit_moves_only_its_subtree(table in table(0.0), segment in any::<Index>()) {
        let structure = table.structure("keypoint")?.structure();
        let (edited, mut below) = (segment.index(structure.segments().len()), Vec::new());
        for branch in structure.tree()? {
            if branch.segment == edited || below.contains(&format!("p{}", branch.parent)) {
                below.push(format!("p{}", branch.child));
            }
        }
        let rebuilt = with_lengths(table.segments()?, |name| (name == format!("s{edited}")).then_some(100.0)).to_points(&table)?;
        prop_assert!(positions_match(&rebuilt, &table, |point| !below.iter().any(|name| name == point)));
    }

    #[test]
    fn rigid_tables_keep_their_gaps(table in table(0.1)) {
        let rigid = table.rigid()?;
        let gaps = |table: &PointTable| rows(table).into_iter().map(|(key, numbers)| (key, numbers[0].is_nan(), numbers[numbers.len() - 1])).collect::<Vec<_>>();
        prop_assert_eq!(gaps(&rigid), gaps(&table));
        let tree: Vec<_> = table.structure("keypoint")?.structure().tree()?.iter().map(|branch| format!("s{}", branch.segment)).collect();
        for (old, new) in table.segments()?.series().zip(rigid.segments()?.series()).filter(|(old, _)| tree.iter().any(|name| old.label("segment") == Some(name))) {
            let mut lengths: Vec<_> = old.lengths().iter().copied().filter(|length| !length.is_nan()).collect();
            lengths.sort_by(f64::total_cmp);
            let median = || (lengths[(lengths.len() - 1) / 2] + lengths[lengths.len() / 2]) / 2.0;
            prop_assert!(new.lengths().iter().all(|length| length.is_nan() || (length - median()).abs() < 1e-9));
        }
    }

    #[test]
    fn angles_from_points_equal_angles_from_segments(table in twisting(0.1)) {
        prop_assert!(approx::abs_diff_eq!(angles_of(&table), table.segments()?.angles()?, epsilon = 1e-9));
    }

    #[test]
    fn angles_ignore_position_and_size(table in twisting(0.1), scale in 0.1..10.0, shift in offset()) {
        prop_assert!(same_angles(&angles_of(&table), &moved(&table, |_, _, point| point * scale + Vector3::from(shift)).angles()?, |_| 1.0));
        prop_assert!(same_angles(&table.angles()?, &with_lengths(table.segments()?, |_| Some(scale)).angles()?, |_| 1.0));
    }

    #[test]
    fn turning_keeps_angles_and_mirroring_negates_them(table in twisting(0.1), turn in rotation()) {
        let (turn, angles) = (turn_for(&table, turn), angles_of(&table));
        prop_assert!(same_angles(&angles, &moved(&table, |_, _, point| turn * point).angles()?, |_| 1.0));
        let mirrored = moved(&table, |_, _, point| Vector3::new(-point.x, point.y, point.z));
        let sign = |joint: &str| if table.dimensions() == 2 || joint == "twist" { -1.0 } else { 1.0 };
        prop_assert!(same_angles(&angles, &mirrored.angles()?, sign));
    }

    #[test]
    fn unwrapping_adds_only_whole_turns(table in point_table(3..5, 2, 0.1), degrees: bool) {
        let angles = if degrees { angles_of(&table).in_degrees() } else { angles_of(&table) };
        let unwrapped = angles.clone().unwrapped().in_radians();
        prop_assert!(same_angles(&angles.in_radians(), &unwrapped, |_| 1.0));
        for series in unwrapped.series() {
            let present: Vec<_> = series.angles().iter().filter(|angle| !angle.is_nan()).collect();
            prop_assert!(present.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= PI + 1e-9));
        }
    }
}
