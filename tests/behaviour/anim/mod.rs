//! Clips, players and the Bevy plugin: worked examples, known pitfalls and bad input.

mod allocation;
#[cfg(feature = "bevy")]
mod bevy;
mod clips;
mod controller;
mod examples;
mod limits;
mod machines;
mod parts;
mod pitfalls;
mod playing;

use std::sync::Arc;

use osteon::anim::{BoundClip, Clip, Curve, Pose, Track};
use osteon::nalgebra::Matrix4;
use osteon::rotation::Real;
use osteon::skeleton::{Node, Skeleton};

const NO_TURN: [f64; 4] = [1.0, 0.0, 0.0, 0.0];

/// A trunk and a left arm, z up.
fn torso() -> Arc<Skeleton> {
    let bone = |name, parent, offset: [f64; 3]| {
        Node::from_matrix(name, parent, &Matrix4::new_translation(&offset.into())).unwrap()
    };
    let bones = [
        bone("root", None, [0.0; 3]),
        bone("hip", Some(0), [0.0, 0.0, 0.9]),
        bone("spine", Some(1), [0.0, 0.0, 0.3]),
        bone("l_shoulder", Some(2), [-0.3, 0.0, 0.2]),
        bone("l_elbow", Some(3), [-0.28, 0.0, 0.0]),
        bone("l_wrist", Some(4), [-0.25, 0.0, 0.0]),
    ];
    Arc::new(Skeleton::new(bones).unwrap())
}

fn about_z(degrees: f64) -> [f64; 4] {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    [cosine, 0.0, 0.0, sine]
}

/// The shoulder turns about z through these angles, evenly spaced in time.
fn swing(duration: f64, degrees: &[f64]) -> Clip {
    let step = duration / (degrees.len() - 1).max(1) as f64;
    let (times, turns): (Vec<_>, Vec<_>) =
        degrees.iter().enumerate().map(|(key, &angle)| (key as f64 * step, about_z(angle))).unzip();
    let track = Track::new("l_shoulder").with_rotation(Curve::linear(times, turns).unwrap());
    Clip::new("swing", duration, [track]).unwrap()
}

/// The root goes from the origin to `x` along x.
fn slide(duration: f64, x: f64) -> Clip {
    let keys = Curve::linear([0.0, duration], [[0.0; 3], [x, 0.0, 0.0]]).unwrap();
    Clip::new("slide", duration, [Track::new("root").with_translation(keys)]).unwrap()
}

fn on_torso<T: Real>(clip: Clip) -> BoundClip<T> {
    clip.bind(torso()).unwrap()
}

fn shoulder_degrees(pose: &Pose) -> f64 {
    pose.transforms()[3].rotation.scaled_axis().z.to_degrees()
}

fn root_x(pose: &Pose) -> f64 {
    pose.transforms()[0].translation.x
}

#[track_caller]
fn close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
