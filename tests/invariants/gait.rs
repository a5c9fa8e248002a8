use std::f64::consts::PI;
use std::sync::LazyLock;

use osteon::gait::{Analysis, Calibration, Gait, Measurements};
use osteon::nalgebra::{Rotation3, Vector3};
use osteon::prelude::*;
use osteon::structure::AngleTable;
use osteon::structure::strategy::point_table;
use proptest::array::{uniform2, uniform3, uniform5};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::markers::{self, Points, body, mirrored, other_side, table};
use crate::common::tracks::{close, moved, same_rows};

fn legs() -> impl Strategy<Value = [[f64; 5]; 2]> {
    let bent = |[hip, adduction, rotation, knee, ankle]: [f64; 5]| {
        [hip, adduction / 2.0, rotation, 0.5 + knee, ankle]
    };
    uniform2(uniform5(-0.6..0.6).prop_map(bent))
}

fn each(points: &Points, change: impl Fn(Vector3<f64>) -> Vector3<f64>) -> Points {
    points.iter().map(|(name, at)| (name.clone(), change(*at))).collect()
}

fn angles(mut points: PointTable, preset: Preset, measurements: Measurements) -> AngleTable {
    let calibration = Calibration::new().measurements(measurements).up(SignedAxis::PosZ);
    let structure = preset.structure().respelled(points.point_key().levels());
    points.attach(calibration.run(&structure, &points).unwrap().structure).unwrap();
    points.angles().unwrap()
}

fn is_mirror_of(own: &AngleTable, image: &AngleTable) -> bool {
    own.series().all(|series| {
        let partner = image.find(&[&other_side(series.label("joint").unwrap())]).unwrap();
        series.missing_count() == 0 && close(series.angles(), partner.angles(), 1e-9)
    })
}

static WALK: LazyLock<(PointTable, Gait)> = LazyLock::new(|| {
    let walk = markers::walk(300);
    let gait = Analysis::new().run(&walk).unwrap().remove(0);
    (walk, gait)
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..crate::config() })]

    #[test]
    fn flexion_ignores_how_the_body_stands(legs in legs(), arms in uniform2(-0.4..1.4), turn in uniform3(-2.0..2.0), shift in uniform3(-9e3..9e3), size in 0.001..9.0) {
        let [_, points] = body(legs, arms);
        let measured = |points: Points, dimensions| angles(table([points], dimensions), Preset::Body25, Measurements::new());
        let own = measured(points.clone(), 3);
        prop_assert_eq!(own.series().len(), 11);
        let elsewhere = each(&points, |at| Rotation3::new(turn.into()) * at * size + Vector3::from(shift));
        prop_assert!(same_rows(&own, &measured(elsewhere, 3), 1e-9));
        prop_assert!(is_mirror_of(&own, &measured(mirrored(points.clone()), 3)));
        let [ahead, back] = [1.0, -1.0].map(|way| measured(each(&points, |at| Vector3::new(way * at.x, at.z, 0.0)), 2));
        prop_assert!(ahead.series().filter(|series| series.missing_count() == 0).count() >= 8);
        prop_assert!(same_rows(&ahead, &back, 1e-9));
    }

    #[test]
    fn clinical_angles_ignore_where_the_subject_is(legs in legs(), heading in -PI..PI, shift in uniform3(-9e3..9e3), unit in select(&["m", "cm", "in"][..])) {
        let trial = table([body(legs, [0.0; 2])[0].clone()], 3);
        let elsewhere = moved(&trial, |_, _, at| Rotation3::new(Vector3::z() * heading) * at + Vector3::from(shift));
        let [own, other] = [trial, elsewhere.in_unit(unit)?].map(|it| angles(it, Preset::PlugInGait, markers::measurements()));
        prop_assert!(own.series().filter(|series| series.missing_count() == 0).count() == 20 && same_rows(&own, &other, 1e-9));
    }

    #[test]
    fn a_mirrored_trial_swaps_left_with_right(legs in legs(), lean in uniform3(-0.3..0.3)) {
        let [upright, _] = body(legs, [0.0; 2]);
        let frames = [each(&upright, |at| Rotation3::new(lean.into()) * at), upright];
        let own = angles(table(frames.clone(), 3), Preset::PlugInGait, markers::measurements());
        let image = angles(table(frames.map(mirrored), 3), Preset::PlugInGait, markers::mirrored_measurements());
        prop_assert!(own.series().len() >= 20 && is_mirror_of(&own, &image) && !is_mirror_of(&own, &own));
    }

    #[test]
    fn a_treadmill_walk_has_the_same_strides(heading in -PI..PI, shift in uniform3(-9e3..9e3), belt in 0.3..1.5) {
        let (walk, own) = &*WALK;
        prop_assert!(own.events.len() >= 6 && own.strides.len() >= 2);
        let carried = |frame: i64| Vector3::x() * belt * markers::SPEED * frame as f64 / markers::FPS;
        let other = moved(walk, |_, frame, at| Rotation3::new(Vector3::z() * heading) * (at - carried(frame)) + Vector3::from(shift));
        let other = Analysis::new().run(&other)?.remove(0);
        prop_assert_eq!((own.events.len(), own.strides.len()), (other.events.len(), other.strides.len()));
        for (own, other) in own.events.iter().zip(&other.events) {
            prop_assert!((own.side, own.kind) == (other.side, other.kind) && (own.time - other.time).abs() < 0.011);
        }
        for (own, other) in own.strides.iter().zip(&other.strides) {
            prop_assert!((other.length / own.length - 1.0).abs() < 0.03, "{own:?} {other:?}");
        }
    }

    #[test]
    fn steady_motion_has_its_speed_and_heading(speed in 0.1..9.0, heading in -3.1..3.1f64, frames in 2..9usize) {
        // With y up, a right-handed turn from +x goes toward −z.
        let velocity = Vector3::new(heading.cos(), 0.0, -heading.sin()) * speed;
        let path = (0..frames).map(|frame| vec![("p".to_owned(), velocity * frame as f64 / markers::FPS)]);
        let speeds = table(path, 3).speeds(SignedAxis::PosY);
        for (name, expected) in [("speed", speed), ("heading", heading)] {
            prop_assert!(close(speeds.find(&["p"]).unwrap().column(name).unwrap(), &vec![expected; frames], 1e-9));
        }
    }

    #[test]
    fn egocentric_points_ignore_where_the_animal_is(points in point_table(3..6, 3, 0.0), heading in -PI..PI, shift in uniform3(-9.0..9.0)) {
        let own = points.egocentric("p0", "p1", SignedAxis::PosY)?;
        let elsewhere = moved(&points, |_, frame, at| Rotation3::new(Vector3::y() * heading * frame as f64) * at + Vector3::from(shift));
        prop_assert!(same_rows(&own, &elsewhere.egocentric("p0", "p1", SignedAxis::PosY)?, 1e-9));
        let lengths = |table: &PointTable| table.segments().unwrap().series().flat_map(|it| it.lengths()).copied().collect::<Vec<_>>();
        prop_assert!(close(&lengths(&own), &lengths(&points), 1e-9));
        let [origin, ahead] = ["p0", "p1"].map(|name| own.find(&["a", name]).unwrap().position(0).unwrap());
        prop_assert!(origin.norm() < 1e-9 && ahead.x > 0.0 && ahead.z.abs() < 1e-9);
    }
}
