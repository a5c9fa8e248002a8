//! Signed and clinical angles, and steps, on a walker that is built from its angles.

use osteon::gait::{Analysis, Calibration, Error, Event, EventKind, Measurements};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::Side;
use osteon::structure::{AngleTable, FindingKind, Hampel};
use osteon::tracks::structure_from_bytes;

use crate::common::markers::{self, FPS, Points, body, leg_angles, table};
use crate::common::tracks::{moved, position, same_rows};
use crate::{assert_close, refused};

fn measured(mut points: PointTable, structure: Structure) -> AngleTable {
    points.attach(structure.respelled(points.point_key().levels())).unwrap();
    points.angles().unwrap()
}

fn clinical(points: &PointTable, calibration: &Calibration) -> Result<AngleTable, Error> {
    let calibrated = calibration.run(&Preset::PlugInGait.structure(), points)?;
    Ok(measured(points.clone(), calibrated.structure))
}

fn known() -> Calibration {
    Calibration::new().measurements(markers::measurements())
}

fn series<'a>(angles: &'a AngleTable, joint: &str) -> &'a [f64] {
    angles.find(&[joint]).unwrap().angles()
}

fn without(points: &PointTable, gone: &[&str]) -> PointTable {
    let mut kept = points.point_key().levels().to_vec();
    kept.retain(|name| !gone.contains(&name.as_str()));
    points.select("keypoint", &kept).unwrap()
}

#[test]
fn a_preset_is_positive_in_flexion_and_negative_in_extension() {
    for [hip, knee, ankle, shoulder, elbow] in [
        [0.0; 5],
        [0.35, 1.0, 0.2, 2.0, 1.5],
        [-0.35, -0.15, -0.4, -0.6, -0.1],
        [1.9, 2.4, 0.0, 0.0, 2.5],
    ] {
        let [_, points] = body([[hip, 0.0, 0.0, knee, ankle]; 2], [shoulder, elbow]);
        type Turn = fn(Vector3<f64>) -> Vector3<f64>;
        let views: [(usize, Turn); 5] = [
            (3, |at| at),
            (3, |at| Vector3::new(-at.y, at.z, -at.x)),
            // Left-handed axes, and then pictures with y down in which the body faces each way.
            (3, |at| at.xzy()),
            (2, |at| Vector3::new(at.x, -at.z, 0.0)),
            (2, |at| Vector3::new(-at.x, -at.z, 0.0)),
        ];
        for (dimensions, view) in views {
            let seen = points.iter().map(|(name, at)| (name.clone(), view(*at))).collect();
            let angles = measured(table([seen], dimensions), Preset::Body25.structure());
            let found = ["hip", "knee", "ankle", "shoulder", "elbow"].map(|joint| {
                ["left", "right"].map(|side| series(&angles, &format!("{side}_{joint}"))[0])
            });
            let expected = [hip, knee, ankle, shoulder, elbow].map(|angle| [angle; 2]);
            assert_close(found.as_flattened(), expected.as_flattened(), 1e-9);
            assert!(series(&angles, "neck")[0].abs() < 0.01);
        }
    }
}

#[test]
fn a_2d_walker_with_no_feet_who_turns_round_keeps_the_sign_of_flexion() {
    let frame = |frame: usize| -> Points {
        let legs = [0, 1].map(|side| leg_angles(side, frame as f64 / FPS));
        let [_, points] =
            body(legs.map(|[hip, _, _, knee, _]| [hip, 0.0, 0.0, knee, 0.0]), [0.0; 2]);
        let way = if frame < 150 { 1.0 } else { -1.0 };
        points.into_iter().map(|(name, at)| (name, Vector3::new(way * at.x, -at.z, 0.0))).collect()
    };
    let angles = measured(table((0..300).map(frame), 2), Preset::Coco17.structure());
    let expected: Vec<_> = (0..300).map(|frame| leg_angles(0, f64::from(frame) / FPS)[0]).collect();
    assert_close(series(&angles, "left_hip"), &expected, 1e-9);
}

#[test]
fn plug_in_gait_gives_back_the_angles_that_the_markers_were_made_from() {
    let angles = clinical(&markers::walk(60), &known()).unwrap();
    let joints = ["hip_flexion", "hip_adduction", "hip_rotation", "knee_flexion", "ankle_flexion"];
    for (index, side) in ["left", "right"].into_iter().enumerate() {
        for (place, joint) in joints.into_iter().enumerate() {
            let expected: Vec<_> =
                (0..60).map(|it| leg_angles(index, f64::from(it) / FPS)[place]).collect();
            assert_close(series(&angles, &format!("{side}_{joint}")), &expected, 1e-6);
        }
    }
}

#[test]
fn what_is_missing_is_named() {
    let walk = markers::walk(5);
    refused(clinical(&without(&walk, &["LTHI", "RPSI"]), &known()), "`RPSI`, `LTHI`");
    let hidden = moved(&walk, |name, _, at| if name == "RKNE" { at * f64::NAN } else { at });
    refused(clinical(&hidden, &known()), "`RKNE`");
    let with = |measurements| clinical(&walk, &Calibration::new().measurements(measurements));
    refused(with(markers::measurements().knee_width(None)), "`LKneeWidth`, `RKneeWidth`");
    refused(with(markers::measurements().leg_length([0.9; 2])), "`LLegLength` is 0.9");
    refused(Calibration::new().run(&Preset::OpenCap.structure(), &walk), "`L.ASIS_study`");
    refused(Analysis::new().run(&without(&walk, &["RASI"])), "right hip, such as RASI");
}

#[test]
fn a_standing_trial_gives_the_widths_and_the_feet_that_the_walk_lacks() {
    let [mut standing, _] = body([[0.0; 5]; 2], [0.0; 2]);
    for (outer, inner, width) in [
        ("LKNE", "LKNM", -100.0),
        ("RKNE", "RKNM", 106.0),
        ("LANK", "LMED", -70.0),
        ("RANK", "RMED", 66.0),
    ] {
        let (_, at) = *standing.iter().find(|(name, _)| name == outer).unwrap();
        standing.push((inner.to_owned(), at + Vector3::y() * (width + f64::copysign(14.0, width))));
    }
    let (walk, lengths) = (markers::walk(20), Measurements::new().leg_length([900.0; 2]));
    let calibration = Calibration::new().measurements(lengths).standing(table([standing], 3));
    let heelless = without(&walk, &["LHEE", "RHEE"]);
    refused(clinical(&heelless, &known()), "`LHEE`, `RHEE`");
    let [found, expected] =
        [clinical(&heelless, &calibration), clinical(&walk, &known())].map(Result::unwrap);
    assert!(same_rows(&found, &expected, 1e-6));
}

#[test]
fn a_c3d_file_may_state_the_feet_in_degrees() {
    let ankle = |plantar_flexion: f64, turn: f64| {
        let stated =
            [("LSTATICPLANTFLEX", plantar_flexion), ("LStaticRotOff", turn), ("LLegLength", 0.0)];
        let stated = Measurements::from_c3d(&stated.map(|(name, it)| (name.to_owned(), it)).into());
        let calibration = Calibration::new().measurements(stated.or(markers::measurements()));
        series(&clinical(&markers::walk(1), &calibration).unwrap(), "left_ankle_flexion")[0]
    };
    let slope = 30.0_f64.atan2(130.0);
    assert_close(&[ankle(slope, 0.02), ankle(slope.to_degrees(), 1.1)], &[0.0; 2], 1e-6);
}

#[test]
fn a_walk_has_its_cadence_and_a_squat_has_no_strides() {
    let gait = Analysis::new().run(&markers::walk(400)).unwrap().remove(0);
    let mean = |name| gait.parameter(name, None).unwrap().mean;
    assert_close(&[mean("cadence"), mean("step_time")], &[100.0, 0.6], 0.02);
    assert!(mean("step_time_symmetry").abs() < 4.0 && gait.strides.len() >= 4);

    let squat = |frame: usize| {
        let depth = 0.6 - 0.6 * (frame as f64 / 20.0).cos();
        let [markers, _] = body([[1.3 * depth, 0.0, 0.0, 1.5 * depth, 0.2 * depth]; 2], [0.0; 2]);
        markers
    };
    assert_eq!(Analysis::new().run(&table((0..600).map(squat), 3)), Err(Error::NoWalking));
}

#[test]
fn known_events_are_preferred_and_an_unmarked_strike_makes_no_double_stride() {
    let strikes =
        [0.12, 1.32, 3.72].map(|time| Event::from_labels("Left", "Foot Strike", time).unwrap());
    let analysis = strikes.into_iter().fold(Analysis::new(), |it, event| it.event(None, event));
    let gait = analysis.run(&markers::walk(400)).unwrap().remove(0);
    assert_eq!((&gait.events[..], gait.strides.len()), (&strikes[..], 1));

    let cycles = gait.cycles(&clinical(&markers::walk(400), &known()).unwrap());
    let hip = cycles.iter().find(|cycle| cycle.joint == "left_hip_flexion").unwrap();
    assert_close(&[hip.angles[25].unwrap().mean], &[leg_angles(0, 0.42)[0]], 1e-6);

    let off = Event { side: Side::Right, kind: EventKind::Off, time: 1.0 };
    assert_eq!(Event::from_labels("", "RTO", 1.0), Some(off));
    assert_eq!(Event::from_labels("General", "Event", 1.0), None);
}

const FRAMES: &str = include_str!("../compat/samples/0.2/structure.toml");

#[test]
fn a_structure_file_has_frames_virtual_points_and_euler_angles() {
    let points = [("a", [5.0, 5.0, 0.0]), ("b", [5.0, 9.0, 0.0]), ("c", [3.0, 6.0, 0.0])];
    let mut points = table([points.map(|(name, at)| (name.to_owned(), at.into())).into()], 3);
    let structure = structure_from_bytes(FRAMES.as_bytes()).unwrap();
    assert_eq!(points.attach(structure.clone()).unwrap(), []);
    let attached = points.structure("keypoint").unwrap();
    assert_close(
        position(&attached.with_midpoints().unwrap(), "top", 0).as_slice(),
        &[5.0, 6.0, 2.0],
        1e-12,
    );
    assert_close(
        series(&attached.angles().unwrap(), "yaw"),
        &[-90.0_f64.to_radians() - 0.25],
        1e-12,
    );

    assert_close(series(&attached.angles().unwrap(), "bend"), &[2.0_f64.atan2(-3.0)], 1e-12);
    let centre = position(&attached.with_midpoints().unwrap(), "centre", 0);
    assert_close(centre.as_slice(), &[5.0 + 3.0_f64.sqrt(), 6.0, 0.0], 1e-12);

    let calibrated =
        known().run(&Preset::PlugInGait.structure(), &markers::walk(2)).unwrap().structure;
    for structure in
        Preset::ALL.iter().map(|preset| preset.structure()).chain([structure, calibrated])
    {
        let mut file = Vec::new();
        osteon::tracks::write_structure(&structure, &mut file).unwrap();
        assert_eq!(structure_from_bytes(&file).unwrap(), structure);
    }
    for (old, new, message) in [
        ("axis = \"y\"", "axis = \"x\"", "gives one axis twice"),
        ("to = \"c\"", "to = \"top\"", "needs itself"),
        ("axis = \"z\", reverse", "reverse", "must be x, y or z"),
        ("frame = \"body\"", "frame = \"bdy\"", "no frame `bdy`"),
    ] {
        refused(structure_from_bytes(FRAMES.replace(old, new).as_bytes()), message);
    }
}

#[test]
fn a_swap_between_two_gaps_is_found_and_undone() {
    let walk = markers::walk(200);
    let is_hidden = |frame| (60..70).contains(&frame) || (100..110).contains(&frame);
    let whole =
        moved(
            &walk,
            |name, frame, at| {
                if name.ends_with("ANK") && is_hidden(frame) { at * f64::NAN } else { at }
            },
        );
    let mut swapped = moved(&whole, |name, frame, at| match (name, frame) {
        ("LANK", 70..100) => position(&walk, "RANK", frame),
        ("RANK", 70..100) => position(&walk, "LANK", frame),
        _ => at,
    });
    let cleaned = swapped.clean(&Cleaning::new().swaps(true)).unwrap();
    assert_eq!(cleaned.table, whole);
    swapped.attach(Preset::PlugInGait.structure()).unwrap();
    let mut found = swapped.check().unwrap().findings;
    found.retain(|finding| finding.kind == FindingKind::Swap);
    assert!(found == cleaned.swaps && (found[0].first_frame, found[0].last_frame) == (70, 99));
}

#[test]
fn a_spike_is_removed_and_a_tremble_is_not() {
    let noisy = moved(&markers::walk(50), |name, frame, at| match (name, frame) {
        ("LASI", 10) => at + Vector3::z() * 2.0,
        ("RASI", 20) => at + Vector3::z() * 80.0,
        _ => at,
    });
    let cleaned = noisy.clean(&Cleaning::new().hampel(Hampel::new())).unwrap();
    assert_eq!((cleaned.despiked, position(&cleaned.table, "RASI", 20).z), (1, 960.0));
}
