//! What a competent user would write without this project. Neither allocates while it is timed.

use osteon::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::Real;

pub struct PlainFk<T: Real> {
    joints: Vec<(Option<usize>, Vector3<T>)>,
    world: Vec<(UnitQuaternion<T>, Vector3<T>)>,
}

impl<T: Real> PlainFk<T> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let offsets = skeleton.joints().map(|joint| joint.rest().cast::<T>().translation);
        Self {
            joints: skeleton.parents(Space::Joint).into_iter().zip(offsets).collect(),
            world: vec![(UnitQuaternion::identity(), Vector3::zeros()); skeleton.joint_count()],
        }
    }

    /// Normalises each quaternion, as ours does.
    pub fn run(&mut self, root_pos: &[T], rotations: &[T], out: &mut [T]) {
        let count = self.joints.len();
        let frames = rotations
            .as_chunks::<4>()
            .0
            .chunks(count)
            .zip(out.as_chunks_mut::<3>().0.chunks_mut(count));
        for ((rotations, out), root) in frames.zip(root_pos.as_chunks::<3>().0) {
            for (joint, ((parent, offset), &[w, x, y, z])) in
                self.joints.iter().zip(rotations).enumerate()
            {
                let local = UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z));
                self.world[joint] = match parent.map(|parent| self.world[parent]) {
                    Some((rotation, position)) => (rotation * local, position + rotation * offset),
                    None => (local, Vector3::from(*root)),
                };
                out[joint] = self.world[joint].1.into();
            }
        }
    }
}

/// The closed form, with three calls of `sin_cos` a rotation.
pub fn euler_to_quaternion(angles: &[f64], orders: &[EulerOrder], out: &mut [f64]) {
    let rotations = angles.as_chunks::<3>().0.iter().zip(orders.iter().cycle());
    for ((angles, order), out) in rotations.zip(out.as_chunks_mut::<4>().0) {
        let [(s1, c1), (s2, c2), (s3, c3)] = angles.map(|angle| (angle / 2.0).sin_cos());
        let [i, j, k] = order.axes().map(|axis| axis.index());
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let w = c1 * c2 * c3 - parity * s1 * s2 * s3;
        out[0] = w.abs();
        out[1 + i] = w.signum() * (s1 * c2 * c3 + parity * c1 * s2 * s3);
        out[1 + j] = w.signum() * (c1 * s2 * c3 - parity * s1 * c2 * s3);
        out[1 + k] = w.signum() * (c1 * c2 * s3 + parity * s1 * s2 * c3);
    }
}

/// Reads every quaternion and writes every position, in order, with next to no arithmetic.
pub fn stream<T: Real>(rotations: &[T], out: &mut [T]) {
    for (&[w, x, y, z], out) in rotations.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
        *out = [w, x, y + z];
    }
}
