//! A walker whose angles are known, as Plug-in Gait's markers and as keypoints.
//!
//! It is built forward, from the angles to the points. x is forward, y left, z up, in millimetres.

use std::f64::consts::TAU;

use osteon::gait::Measurements;
use osteon::nalgebra::{Rotation3, Vector3};
use osteon::prelude::*;

pub const FPS: f64 = 100.0;
pub const STRIDE_TIME: f64 = 1.2;
pub const SPEED: f64 = 1100.0;
const LEG_LENGTH: f64 = 900.0;
/// The knee's and the ankle's, on the left and on the right.
const WIDTHS: [[f64; 2]; 2] = [[100.0, 106.0], [70.0, 66.0]];

pub fn measurements() -> Measurements {
    Measurements::new().leg_length([LEG_LENGTH; 2]).knee_width(WIDTHS[0]).ankle_width(WIDTHS[1])
}

pub fn mirrored_measurements() -> Measurements {
    let [knee, ankle] = WIDTHS.map(|[left, right]| [right, left]);
    measurements().knee_width(knee).ankle_width(ankle)
}

/// The hip's flexion, adduction and rotation, then the knee's and the ankle's flexion, in radians.
pub fn leg_angles(side: usize, time: f64) -> [f64; 5] {
    let phase = TAU * (time / STRIDE_TIME + side as f64 / 2.0);
    let swing = (phase + 1.5).cos().max(0.0).powi(2);
    let lean = 0.02 * side as f64;
    [
        0.1 + 0.36 * phase.cos(),
        0.05 * phase.sin(),
        0.1 * phase.cos() + lean,
        0.1 + swing,
        0.1 * phase.sin(),
    ]
}

fn about(axis: usize, angle: f64) -> Rotation3<f64> {
    Rotation3::from_axis_angle(&Vector3::ith_axis(axis), angle)
}

pub type Points = Vec<(String, Vector3<f64>)>;

/// The markers, then the same body as OpenPose's points, with the arms at these flexions.
pub fn body(legs: [[f64; 5]; 2], [shoulder, elbow]: [f64; 2]) -> [Points; 2] {
    let (mut markers, mut keypoints) = (Vec::new(), Vec::new());
    let (pelvis, down) = (Vector3::new(0.0, 0.0, 960.0), -Vector3::z());
    for (side, (letter, s)) in [("L", 1.0), ("R", -1.0)].into_iter().enumerate() {
        let [flexion, adduction, rotation, knee_flexion, ankle_flexion] = legs[side];
        let out = Vector3::y() * s;
        // Davis's regression, for a leg of 900 with ASIS 240 apart and markers of radius 7.
        let hip = pelvis + Vector3::new(-46.817171, s * 77.714667, -96.585469);
        let thigh = about(1, -flexion) * about(0, -s * adduction) * about(2, -s * rotation);
        let shank = thigh * about(1, knee_flexion);
        let foot = shank * about(1, -ankle_flexion);
        let knee = hip + thigh * down * 420.0;
        let ankle = knee + shank * down * 400.0;
        let [heel, toe] = [-60.0, 130.0].map(|x| ankle + foot * Vector3::new(x, 0.0, -30.0));
        let mut mark = |name: &str, at| markers.push((format!("{letter}{name}"), at));
        mark("ASI", pelvis + out * 120.0);
        mark("PSI", pelvis + out * 45.0 - Vector3::x() * 160.0);
        mark("THI", knee + thigh * (out * 110.0 - down * 180.0));
        mark("KNE", knee + thigh * out * (WIDTHS[0][side] / 2.0 + 7.0));
        mark("TIB", ankle + shank * (out * 90.0 - down * 150.0));
        mark("ANK", ankle + shank * out * (WIDTHS[1][side] / 2.0 + 7.0));
        mark("HEE", heel);
        mark("TOE", toe);

        let top = Vector3::new(hip.x, s * 180.0, 1400.0);
        let bend = top + about(1, -shoulder) * down * 300.0;
        let wrist = bend + about(1, -shoulder - elbow) * down * 260.0;
        let names = ["Hip", "Knee", "Ankle", "Heel", "BigToe", "Shoulder", "Elbow", "Wrist"];
        let points = names.into_iter().zip([hip, knee, ankle, heel, toe, top, bend, wrist]);
        keypoints.extend(points.map(|(name, at)| (format!("{letter}{name}"), at)));
    }
    keypoints.push(("Nose".to_owned(), Vector3::new(63.0, 0.0, 1600.0)));
    [markers, keypoints]
}

pub fn table(frames: impl IntoIterator<Item = Points>, dimensions: usize) -> PointTable {
    let mut rows = PointTable::builder(["individual", "keypoint"]);
    for (frame, points) in frames.into_iter().enumerate() {
        for (name, at) in points {
            rows.push(&["walker", &name], frame as f64, &at.as_slice()[..dimensions], None)
                .unwrap();
        }
    }
    rows.build().unwrap().with_fps(FPS).unwrap().with_unit("mm")
}

/// The markers of a walk along +x, whose lowest foot slides no more than the angles make it.
pub fn walk(frames: usize) -> PointTable {
    let frame = |frame: usize| {
        let time = frame as f64 / FPS;
        let [markers, _] = body([0, 1].map(|side| leg_angles(side, time)), [0.0; 2]);
        markers.into_iter().map(|(name, at)| (name, at + Vector3::x() * SPEED * time)).collect()
    };
    table((0..frames).map(frame), 3)
}

/// The mirror image, with each point under its partner's name.
pub fn mirrored(points: Points) -> Points {
    let partner = |name: String| match name.split_at(1) {
        ("L", rest) => format!("R{rest}"),
        ("R", rest) => format!("L{rest}"),
        _ => name,
    };
    points.into_iter().map(|(name, at)| (partner(name), Vector3::new(at.x, -at.y, at.z))).collect()
}

/// `left_knee` for `right_knee`, and the other way.
pub fn other_side(joint: &str) -> String {
    match joint.split_once('_') {
        Some(("left", rest)) => format!("right_{rest}"),
        Some(("right", rest)) => format!("left_{rest}"),
        _ => joint.to_owned(),
    }
}
