//! HumanML3D's 263 features of SMPL's 22 body joints, both ways.
//!
//! Joints are in metres, with y up, at 20 frames a second. T frames give T − 1 rows:
//!
//! | columns | row t |
//! |---|---|
//! | 0 | half the turn to the next frame |
//! | 1, 2 | the root's step along the ground, in the next frame's heading |
//! | 3 | the root's height |
//! | 4 to 66 | joints 1 to 21, from the root's ground position, in the heading |
//! | 67 to 192 | their bones' 6D rotations |
//! | 193 to 258 | every joint's step, in the heading |
//! | 259 to 262 | whether the left ankle and foot, then the right ones, are still |
//!
//! Trained models depend on two oddities of the published features, so both are kept: the heading
//! takes the hips from right to left but the shoulders from left to right, and the first frame's is
//! forced to +z. A third is not. The published column 0 changes sign for one row where the heading
//! crosses 180°, which turns the rest of the clip the wrong way.

use osteon_motion::{Array, Centering, KeypointSet, Keypoints, Motion, MotionArrays};
use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::{UnitQuaternion, Vector3};
use osteon_skeleton::{Node, Role, Roles, Side, Skeleton, Space};

use crate::Error;
use crate::error::check_shape;

/// The values in a row.
pub const WIDTH: usize = 263;
/// Rows a second.
pub const FPS: f64 = 20.0;
/// SMPL's body joints, in its order.
pub const JOINTS: [&str; COUNT] = [
    "pelvis",
    "left_hip",
    "right_hip",
    "spine1",
    "left_knee",
    "right_knee",
    "spine2",
    "left_ankle",
    "right_ankle",
    "spine3",
    "left_foot",
    "right_foot",
    "neck",
    "left_collar",
    "right_collar",
    "head",
    "left_shoulder",
    "right_shoulder",
    "left_elbow",
    "right_elbow",
    "left_wrist",
    "right_wrist",
];

const COUNT: usize = 22;
/// The root's entry is not used, here or below.
const PARENTS: [usize; COUNT] =
    [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19];
/// The lengths of the bones that every clip is given.
const BONES: [f64; COUNT] = [
    0.0, 0.103074, 0.109883, 0.131568, 0.393623, 0.390188, 0.143190, 0.432433, 0.425644, 0.057365,
    0.143382, 0.149419, 0.219360, 0.137487, 0.143383, 0.103039, 0.131614, 0.122984, 0.256840,
    0.263092, 0.266012, 0.269876,
];
/// The joints whose rotation is taken from the heading, and not from the bone before.
const CHAIN_STARTS: [usize; 5] = [1, 2, 3, 13, 14];
const FEET: [usize; 4] = [7, 10, 8, 11];
/// The squared step, in square metres, under which a foot is still.
const STILL: f64 = 0.002;
/// The heading is smoothed by a Gaussian of this deviation in frames, cut off at four of them.
const SMOOTHING: usize = 20;

type Point = Vector3<f64>;
type Turn = UnitQuaternion<f64>;
type Pose = [Point; COUNT];

fn rest_direction(joint: usize) -> Point {
    match joint {
        1 | 13 => Point::x(),
        2 | 14 => -Point::x(),
        3 | 6 | 9 | 12 => Point::y(),
        10 | 11 | 15 => Point::z(),
        _ => -Point::y(),
    }
}

/// The shortest turn from one direction to another.
fn arc(from: Point, to: Point) -> Turn {
    let across = if from.z.abs() > from.y.abs() || from.x != 0.0 {
        Point::y_axis()
    } else {
        Point::x_axis()
    };
    Turn::rotation_between(&from, &to)
        .unwrap_or(Turn::from_axis_angle(&across, std::f64::consts::PI))
}

fn yaw(angle: f64) -> Turn {
    Turn::from_axis_angle(&Point::y_axis(), angle)
}

/// The yaw that takes a direction on the ground to +z.
fn yaw_to_z(forward: Point) -> f64 {
    -forward.x.atan2(forward.z)
}

/// SMPL's 22 joints of a clip that has them, with y up and at 20 frames a second.
///
/// Joints are found by SMPL's names. Twenty-two points that are named otherwise will do if they are
/// in its order. Any unit will, since every clip is given the same bones.
///
/// # Errors
///
/// If a joint is missing, or the points are 2D.
pub fn body(clip: &Motion) -> Result<Keypoints, Error> {
    let points = match clip {
        Motion::Take(take) => crate::points::of_take(take, Space::Joint)?,
        Motion::Keypoints(points) if points.keypoint_set().dimensions() == 3 => {
            points.with_centering(Centering::World)?
        }
        _ => return Err(Error::unsuited("HumanML3D's features need 3D joints")),
    };
    let columns = columns_of(points.keypoint_set().names())?;
    let upright = points.with_up(SignedAxis::PosY);
    let (values, width) = (upright.positions().values::<f64>(), upright.positions().shape()[1]);
    let frames = values.as_chunks::<3>().0.chunks_exact(width);
    let joints = keypoints(frames.map(|frame| columns.map(|column| frame[column])).collect())?;
    Ok(joints.with_fps(points.fps().unwrap_or(FPS))?.resample(FPS)?)
}

/// A body of SMPL's joints and the standard bones, in a T-pose, to retarget other rigs onto. Its
/// bones point roughly as SMPL's do, as the features' models expect.
///
/// # Errors
///
/// None in practice: the skeleton is checked as any other is.
pub fn rig() -> Result<Skeleton, Error> {
    const HIP_HEIGHT: f64 = 0.97;
    let node = |joint: usize| {
        let [x, y, z] = match JOINTS[joint].rsplit('_').next() {
            Some("hip") => [6.0, -8.5, -1.5],
            Some("knee") => [4.0, -38.5, 0.0],
            Some("ankle") => [-1.5, -42.5, -3.5],
            Some("foot") => [4.0, -6.0, 12.5],
            Some("spine1") => [0.0, 12.5, -4.0],
            Some("spine2") => [0.0, 14.0, 2.5],
            Some("neck") => [0.0, 21.0, -3.5],
            Some("head") => [0.0, 9.0, 5.0],
            Some("collar") => [7.5, 11.5, -2.0],
            Some("shoulder") => [12.0, 4.5, -1.5],
            Some("elbow") => [26.0, -1.5, -2.5],
            Some("wrist") => [26.5, 1.0, -0.5],
            _ => [0.0, 1.0, 0.0],
        };
        let outward = if JOINTS[joint].starts_with("right") { -x } else { x };
        let offset = Point::new(outward, y, z).normalize()
            * if joint == 0 { HIP_HEIGHT } else { BONES[joint] };
        Node::joint(JOINTS[joint], (joint > 0).then_some(PARENTS[joint]), <[f64; 3]>::from(offset))
    };
    Ok(Skeleton::new((0..COUNT).map(node))?)
}

/// Whether [`body`] finds its joints among these.
pub fn has_joints(names: &[impl AsRef<str>]) -> bool {
    columns_of(names).is_ok()
}

fn columns_of(names: &[impl AsRef<str>]) -> Result<[usize; COUNT], Error> {
    let found =
        JOINTS.map(|joint| names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(joint)));
    let Some(missing) = found.iter().position(Option::is_none) else {
        return Ok(found.map(Option::unwrap_or_default));
    };
    let roles = Roles::of_points(names);
    let fits = |(index, role)| roles.get(index) == Some(role);
    let landmarks = [
        (1, Role::Thigh(Side::Left)),
        (5, Role::Shin(Side::Right)),
        (18, Role::Forearm(Side::Left)),
    ];
    let is_numbered =
        names.iter().enumerate().all(|(index, name)| name.as_ref() == index.to_string());
    if names.len() >= COUNT && (is_numbered || landmarks.into_iter().all(fits)) {
        return Ok(std::array::from_fn(|joint| joint));
    }
    Err(Error::unsuited(format!(
        "HumanML3D's features need SMPL's 22 joints, and there is no `{}`; fit a rig to other points first",
        JOINTS[missing]
    )))
}

fn keypoints(frames: Vec<[[f64; 3]; COUNT]>) -> Result<Keypoints, Error> {
    let set = KeypointSet::new(JOINTS, (1..COUNT).map(|joint| (joint, PARENTS[joint])))?;
    let arrays = MotionArrays::builder()
        .root_pos(frames.iter().map(|frame| frame[0]).collect::<Vec<_>>())
        .joint_pos(frames)
        .position_centering(Centering::World);
    Ok(Keypoints::new(set.with_root(JOINTS[0]), arrays.build()?, Some(FPS))?)
}

/// The poses on the standard bones, standing on the floor at the origin and facing +z.
fn standardized(mut poses: Vec<Pose>) -> Vec<Pose> {
    let bone = |pose: &Pose, joint: usize| pose[joint] - pose[PARENTS[joint]];
    let ratio = (BONES[5] + BONES[8]) / (bone(&poses[0], 5).norm() + bone(&poses[0], 8).norm());
    for pose in &mut poses {
        let old = *pose;
        pose[0] *= ratio;
        for joint in 1..COUNT {
            let direction = bone(&old, joint).try_normalize(0.0).unwrap_or(rest_direction(joint));
            pose[joint] = pose[PARENTS[joint]] + direction * BONES[joint];
        }
    }
    let (first, floor) =
        (poses[0], poses.iter().flatten().map(|joint| joint.y).fold(f64::MAX, f64::min));
    let rightward = first[2] - first[1] + first[17] - first[16];
    let (origin, turn) =
        (Point::new(first[0].x, floor, first[0].z), yaw(yaw_to_z(Point::y().cross(&rightward))));
    poses.iter_mut().flatten().for_each(|joint| *joint = turn * (*joint - origin));
    poses
}

/// Each frame's yaw from the world to its heading.
fn headings(poses: &[Pose]) -> Vec<f64> {
    let across = |pose: &Pose| (pose[1] - pose[2] + pose[17] - pose[16]).try_normalize(0.0);
    let forwards: Vec<_> =
        poses.iter().map(|pose| Point::y().cross(&across(pose).unwrap_or_default())).collect();
    let radius = 4 * SMOOTHING;
    let weight =
        |tap: usize| (-0.5 * (tap.abs_diff(radius) as f64 / SMOOTHING as f64).powi(2)).exp();
    let weights: Vec<_> = (0..=2 * radius).map(weight).collect();
    let smoothed = |frame: usize| {
        let taps = weights.iter().enumerate();
        taps.map(|(tap, weight)| {
            forwards[(frame + tap).saturating_sub(radius).min(poses.len() - 1)] * *weight
        })
        .sum()
    };
    (0..poses.len()).map(|frame| if frame == 0 { 0.0 } else { yaw_to_z(smoothed(frame)) }).collect()
}

fn push_row(row: &mut Vec<f64>, [pose, next]: [&Pose; 2], [heading, next_heading]: [f64; 2]) {
    let (local, turn) = (yaw(heading), next_heading - heading);
    let step = yaw(next_heading) * (next[0] - pose[0]);
    row.extend([turn.sin().atan2(turn.cos()) / 2.0, step.x, step.z, pose[0].y]);
    let ground = Point::new(pose[0].x, 0.0, pose[0].z);
    pose[1..].iter().for_each(|joint| row.extend(&(local * (joint - ground))));
    let mut bones = [local; COUNT];
    for joint in 1..COUNT {
        bones[joint] = arc(rest_direction(joint), pose[joint] - pose[PARENTS[joint]]);
        let before = if CHAIN_STARTS.contains(&joint) { local } else { bones[PARENTS[joint]] };
        row.extend(
            &(before.inverse() * bones[joint]).to_rotation_matrix().matrix().as_slice()[..6],
        );
    }
    pose.iter().zip(next).for_each(|(joint, next)| row.extend(&(local * (next - joint))));
    row.extend(FEET.map(|foot| f64::from((next[foot] - pose[foot]).norm_squared() < STILL)));
}

/// The features, (T − 1, 263), of joints, (T, 22, 3), with y up and at 20 frames a second.
///
/// # Errors
///
/// For another shape, under two frames, a gap, or legs of no length.
pub fn features(joints: &Array) -> Result<Array, Error> {
    let frames = joints.frame_count();
    check_shape("joints", joints.shape(), &[frames, COUNT, 3])?;
    osteon_motion::checked_len(&[frames, WIDTH])?;
    let values = joints.values::<f64>();
    if frames < 2 {
        return Err(Error::TooShort { needed: 2, frames });
    } else if let Some(at) = values.iter().position(|value| !value.is_finite()) {
        let (joint, frame) = (JOINTS[at / 3 % COUNT], at / 3 / COUNT);
        return Err(Error::unsuited(format!(
            "`{joint}` is a gap (NaN) in frame {frame}, and HumanML3D's features can have none; fill it"
        )));
    }
    let poses = values.as_chunks::<3>().0.as_chunks::<COUNT>().0.iter();
    let poses = standardized(poses.map(|pose| pose.map(Point::from)).collect());
    let (headings, mut rows) = (headings(&poses), Vec::with_capacity(frames * WIDTH));
    for frame in 1..frames {
        push_row(
            &mut rows,
            [&poses[frame - 1], &poses[frame]],
            [headings[frame - 1], headings[frame]],
        );
    }
    if !rows.iter().all(|value| value.is_finite()) {
        return Err(Error::unsuited(
            "the right leg has no length in frame 0, so the body has no size",
        ));
    }
    Ok(Array::new(rows, [frames - 1, WIDTH])?)
}

/// The joints, a frame for each row, of features, (T, 263). Only the first 67 columns are read, as
/// in the published recovery.
///
/// # Invariants
///
/// - `humanml3d_features_give_their_joints_back`: joints that are recovered from features give the
///   same joints again, within 1e-9 m and up to their place and facing, however far the body turns.
///
/// # Errors
///
/// For another shape.
pub fn joints(features: &Array) -> Result<Keypoints, Error> {
    check_shape("features", features.shape(), &[features.frame_count(), WIDTH])?;
    let (mut heading, mut ground) = (0.0, Point::zeros());
    let values = features.values::<f64>();
    let poses = values.chunks_exact(WIDTH).map(|row| {
        let world = yaw(-heading);
        let pose = std::array::from_fn(|joint| match joint {
            0 => [ground.x, row[3], ground.z],
            _ => (world * Point::from_column_slice(&row[1 + joint * 3..][..3]) + ground).into(),
        });
        heading += 2.0 * row[0];
        ground += yaw(-heading) * Point::new(row[1], 0.0, row[2]);
        pose
    });
    keypoints(poses.collect())
}
