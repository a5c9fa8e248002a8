//! What a user would write without Osteon.

use glam::{Affine3A, Quat, Vec3};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;

/// A pose in glam's types, and the loop that defines G.
pub struct GlamRig {
    parents: Vec<Option<usize>>,
    locals: Vec<(Vec3, Quat, Vec3)>,
    world: Vec<Affine3A>,
}

impl GlamRig {
    pub fn new(skeleton: &Skeleton) -> Self {
        let locals = skeleton.rest_pose::<f32>().into_iter().map(|local| {
            let [scale, translation] = [local.scale, local.translation].map(|v| v.data.0[0].into());
            (scale, Quat::from_array(local.rotation.coords.into()), translation)
        });
        let world = vec![Affine3A::IDENTITY; skeleton.node_count()];
        Self { parents: skeleton.parents(Space::Node), locals: locals.collect(), world }
    }

    pub fn forward(&mut self) {
        for (joint, &(scale, rotation, translation)) in self.locals.iter().enumerate() {
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            self.world[joint] = self.parents[joint].map_or(local, |up| self.world[up] * local);
        }
    }
}

/// Textbook FABRIK, to 1e-4 in 20 iterations. `lengths` is scratch, so that it need not allocate.
pub fn plain_fabrik(points: &mut [Vector3<f64>], target: Vector3<f64>, lengths: &mut Vec<f64>) {
    lengths.clear();
    lengths.extend(points.windows(2).map(|ends| (ends[1] - ends[0]).norm()));
    let (base, links) = (points[0], lengths.len());
    if (target - base).norm() >= lengths.iter().sum() {
        let direction = (target - base).normalize();
        (0..links).for_each(|i| points[i + 1] = points[i] + direction * lengths[i]);
        return;
    }
    for _ in 0..20 {
        points[links] = target;
        for i in (0..links).rev() {
            points[i] = points[i + 1] + (points[i] - points[i + 1]).normalize() * lengths[i];
        }
        points[0] = base;
        for i in 0..links {
            points[i + 1] = points[i] + (points[i + 1] - points[i]).normalize() * lengths[i];
        }
        if (points[links] - target).norm() < 1e-4 {
            break;
        }
    }
}
