//! Playback as one would first write it with glam: a joint at a time.

use glam::{Affine3A, Mat4, Quat, Vec3};
use osteon::anim::{Clip, Curve};
use osteon::skeleton::Skeleton;

#[derive(Clone, Copy)]
pub struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Local {
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, weight),
            rotation: self.rotation.slerp(other.rotation, weight),
            scale: self.scale.lerp(other.scale, weight),
        }
    }
}

macro_rules! forward {
    ($name:ident, $matrix:ident) => {
        pub fn $name(parents: &[Option<usize>], pose: &[Local], world: &mut [$matrix]) {
            for (joint, (parent, at)) in parents.iter().zip(pose).enumerate() {
                let local =
                    $matrix::from_scale_rotation_translation(at.scale, at.rotation, at.translation);
                world[joint] = match parent {
                    Some(parent) => world[*parent] * local,
                    None => local,
                };
            }
        }
    };
}

forward!(forward_affine, Affine3A);
forward!(forward_mat4, Mat4);

struct Channel<V> {
    times: Vec<f32>,
    values: Vec<V>,
}

impl<V: Copy> Channel<V> {
    fn new<const N: usize>(curve: &Curve<N>, value: fn([f32; N]) -> V) -> Self {
        Self {
            times: curve.times().iter().map(|&time| time as f32).collect(),
            values: curve.values().iter().map(|key| value(key.map(|n| n as f32))).collect(),
        }
    }

    fn at(&self, time: f32, mix: impl Fn(V, V, f32) -> V) -> V {
        let next = self.times.partition_point(|&key| key <= time).min(self.times.len() - 1);
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        mix(self.values[next - 1], self.values[next], share)
    }
}

struct Track {
    offset: Vec3,
    translation: Option<Channel<Vec3>>,
    rotation: Channel<Quat>,
    scale: Option<Channel<Vec3>>,
}

/// A clip that has a track with rotations for each joint, in order.
pub struct PlainClip {
    duration: f64,
    tracks: Vec<Track>,
}

impl PlainClip {
    pub fn new(clip: &Clip, skeleton: &Skeleton) -> Self {
        let tracks = clip.tracks().iter().zip(skeleton.rest_pose()).map(|(track, rest)| Track {
            offset: Vec3::from_array(rest.translation.into()),
            translation: track.translation().map(|curve| Channel::new(curve, Vec3::from_array)),
            rotation: Channel::new(track.rotation().unwrap(), |[w, x, y, z]| {
                Quat::from_xyzw(x, y, z, w)
            }),
            scale: track.scale().map(|curve| Channel::new(curve, Vec3::from_array)),
        });
        Self { duration: clip.duration(), tracks: tracks.collect() }
    }

    pub fn sample(&self, time: f64) -> impl Iterator<Item = Local> {
        let time = time.rem_euclid(self.duration) as f32;
        self.tracks.iter().map(move |Track { offset, translation, rotation, scale }| Local {
            translation: translation.as_ref().map_or(*offset, |keys| keys.at(time, Vec3::lerp)),
            rotation: rotation.at(time, Quat::slerp),
            scale: scale.as_ref().map_or(Vec3::ONE, |keys| keys.at(time, Vec3::lerp)),
        })
    }
}
