//! Fitting through noise, gaps and slips.

use osteon::fit::{Fitter, point_table};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::{Role, Side};

use crate::common::fit::{noisy, steps};
use crate::common::humanoid::{Build, path_of};
use crate::common::tracks::moved;
use crate::common::{largest, points};

/// A stiff body that glides along x at a metre a second.
fn gliding(frames: usize, fps: f64) -> Take {
    Build::default().moving(frames, fps, |_, _| [0.0; 3], |time| [time, 1.0, 0.0])
}

fn hidden(table: &PointTable, is_hidden: impl Fn(&str, i64) -> bool) -> PointTable {
    moved(table, |name, frame, at| if is_hidden(name, frame) { at * f64::NAN } else { at })
}

#[test]
fn the_noise_that_is_reported_is_the_noise_that_was_added() {
    let take = gliding(40, 30.0);
    let fitted = Fitter::new().fit_rig(&noisy(&take, 0.002).0, take.skeleton()).unwrap();
    let ratio = fitted.noise / (0.002 * take.body_size().unwrap());
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn residuals_count_only_the_frames_that_show_their_point() {
    let take = gliding(10, 30.0);
    let table = hidden(&point_table(&take, Space::Joint).unwrap(), |name, frame| {
        name == "LeftHand" && frame > 6
    });
    let fitted = Fitter::new().fit_rig(&table, take.skeleton()).unwrap();
    for residual in &fitted.residuals {
        assert_eq!(residual.frames, if residual.joint == "LeftHand" { 7 } else { 10 });
        assert!(residual.max < 1e-3);
    }
}

#[test]
fn smoothing_reaches_the_last_frame_and_crosses_a_gap_of_two() {
    let take = gliding(41, 20.0);
    let table = noisy(&take, 0.05).0;
    let roughness = |table: &PointTable, frames: std::ops::Range<usize>, smooth| {
        let fitted = Fitter::new().smooth(smooth).fit_rig(table, take.skeleton()).unwrap().take;
        let path = points(fitted.arrays().root_pos());
        largest(path[frames].windows(3).map(|at| (at[0] - at[1] * 2.0 + at[2]).norm()))
    };
    assert!(roughness(&table, 36..41, true) < 0.2 * roughness(&table, 0..41, false));
    // No stretch is long enough to be smoothed alone.
    let broken = hidden(&table, |_, frame| frame % 4 > 1);
    assert!(roughness(&broken, 0..41, true) < 0.5 * roughness(&broken, 0..41, false));
}

#[test]
fn a_calibration_pose_is_no_slip_but_a_later_leap_is_spread() {
    let arm = Role::UpperArm(Side::Left);
    let leap = |at: f64| {
        let pose = |time, role| if role == arm && time > at { [0.0, 0.0, -1.4] } else { [0.0; 3] };
        let take = Build::default().moving(12, 60.0, pose, |_| [0.0, 1.0, 0.0]);
        let fitter = Fitter::new();
        let fitted = fitter.fit_rig(&noisy(&take, 0.0004).0, take.skeleton()).unwrap().take;
        let elbow = path_of(&fitted, Role::Forearm(Side::Left));
        (largest(steps(&fitted)), (elbow[1] - elbow[11]).norm())
    };
    // 900° a second is 15° a frame.
    let [(first, late), (later, _)] = [0.001, 0.09].map(leap);
    assert!(first > 75.0 && late < 0.01 && later < 16.0, "{first}, {late}, {later}");
}

#[test]
fn a_chest_whose_shoulders_are_hidden_keeps_its_twist() {
    let pose = |_, role| if role == Role::Spine { [0.0, 0.8, 0.0] } else { [0.0; 3] };
    let take = Build { spine: 1, ..Build::default() }.moving(12, 30.0, pose, |_| [0.0, 1.0, 0.0]);
    let is_of_arm = |name: &str| ["Arm", "Hand"].iter().any(|part| name.ends_with(part));
    let table = point_table(&take, Space::Joint).unwrap();
    let names: Vec<_> = table
        .point_key()
        .levels()
        .iter()
        .map(String::as_str)
        .filter(|name| !name.ends_with("Shoulder"))
        .collect();
    let table = hidden(&table.select("keypoint", &names).unwrap(), |name, frame| {
        is_of_arm(name) && (4..8).contains(&frame)
    });
    let fitted = Fitter::new().fit_rig(&table, take.skeleton()).unwrap().take;
    let [ours, theirs] = [&fitted, &take].map(|take| path_of(take, Role::UpperArm(Side::Left)));
    let off: Vec<Vector3<f64>> = ours.iter().zip(theirs).map(|(a, b)| a - b).collect();
    assert!(largest(off.iter().map(|it| it.norm())) < 0.01, "{off:?}");
}

#[test]
fn a_structure_s_rig_has_its_sibling_bones_in_their_mean_arrangement() {
    use osteon::structure::Segment;
    // The two bones are 90° apart on average, but in no single frame.
    let pose = |frame: i32| {
        let (sin, cos) = (45.0 + 10.0 * (-1f64).powi(frame)).to_radians().sin_cos();
        let points = [("hub", [0.0; 3]), ("a", [sin, cos, 0.0]), ("b", [-sin, cos, 0.0])];
        points.into_iter().map(|(name, at)| (name.to_owned(), at.into())).collect()
    };
    let bones = [Segment::new("hub", "a"), Segment::new("hub", "b")];
    let structure = Structure::builder().segments(bones).root("hub").build().unwrap();
    let table = crate::common::markers::table((0..200).map(pose), 3);
    let take = Fitter::new().smooth(false).fit_structure(&table, &structure).unwrap().take;
    let rig = take.skeleton();
    let [a, b] = ["a", "b"].map(|it| rig.nodes()[rig.find_node(it).unwrap()].rest().translation);
    assert!((a.angle(&b).to_degrees() - 90.0).abs() < 0.5, "{a}{b}");
}
