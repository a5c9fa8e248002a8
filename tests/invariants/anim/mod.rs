mod blend;
mod clip;
mod controller;
mod player;
mod root_motion;
mod skeleton;

use std::sync::Arc;

use osteon::anim::{BoundClip, Clip, Pose};
use osteon::nalgebra::{Quaternion, UnitQuaternion};
use osteon::rotation::Real;
use osteon::skeleton::{Skeleton, Transform};

use crate::common::{gap, largest};

fn bound<const N: usize>(rig: &Arc<Skeleton>, clips: &[Clip; N]) -> [BoundClip; N] {
    clips.each_ref().map(|clip| clip.bind(rig.clone()).unwrap())
}

fn widened<T: Real>(pose: &Pose<T>) -> Vec<Transform> {
    pose.iter().map(|local| local.cast()).collect()
}

fn narrowed<T: Real>(pose: &[Transform]) -> Pose<T> {
    Pose::from_transforms(&pose.iter().map(Transform::cast).collect::<Vec<_>>()).unwrap()
}

/// The largest difference in any number, with a quaternion equal to its negation.
fn pose_gap(a: &[Transform], b: &[Transform]) -> f64 {
    assert_eq!(a.len(), b.len());
    let node_gap = |(a, b): (&Transform, &Transform)| {
        let turn = b.rotation.coords * a.rotation.dot(&b.rotation).signum();
        [
            gap(a.rotation.coords.as_slice(), turn.as_slice()),
            gap(a.translation.as_slice(), b.translation.as_slice()),
            gap(a.scale.as_slice(), b.scale.as_slice()),
        ]
    };
    largest(a.iter().zip(b).flat_map(node_gap))
}

fn quaternion([w, x, y, z]: [f64; 4]) -> UnitQuaternion<f64> {
    UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z))
}

/// The same turn, the shorter way round, by a share of its angle.
fn share_of(turn: UnitQuaternion<f64>, share: f64) -> UnitQuaternion<f64> {
    let half = turn.imag().norm().atan2(turn.w.abs()) * share;
    let axis = turn.imag().try_normalize(0.0).unwrap_or_default() * turn.w.signum();
    UnitQuaternion::new_unchecked(Quaternion::from_parts(half.cos(), axis * half.sin()))
}

/// Lerp and slerp, from their definitions.
fn mixed(a: &Transform, b: &Transform, weight: f64) -> Transform {
    Transform {
        translation: a.translation * (1.0 - weight) + b.translation * weight,
        rotation: a.rotation * share_of(a.rotation.inverse() * b.rotation, weight),
        scale: a.scale * (1.0 - weight) + b.scale * weight,
    }
}

fn mixed_pose(a: &[Transform], b: &[Transform], weight: f64) -> Vec<Transform> {
    a.iter().zip(b).map(|(a, b)| mixed(a, b, weight)).collect()
}
