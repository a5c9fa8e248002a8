//! What a user would write without Osteon.

use std::ops::Mul;

use glam::{Quat, Vec3};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;

/// The loop that defines G, over the skeleton's rest pose. `matrix` takes a scale, a rotation and
/// a translation.
pub fn glam_forward<M: Copy + Default + Mul<Output = M>>(
    skeleton: &Skeleton,
    matrix: impl Fn(Vec3, Quat, Vec3) -> M,
) -> impl FnMut() {
    let locals = skeleton.rest_pose::<f32>().into_iter().map(|local| {
        let [scale, shift] = [local.scale, local.translation].map(|it| Vec3::from_array(it.into()));
        (scale, Quat::from_array(local.rotation.coords.into()), shift)
    });
    let (parents, locals) = (skeleton.parents(Space::Node), Vec::from_iter(locals));
    let mut world = vec![M::default(); parents.len()];
    move || {
        let world = std::hint::black_box(&mut world[..]);
        for (joint, (parent, at)) in parents.iter().zip(&locals).enumerate() {
            let local = matrix(at.0, at.1, at.2);
            world[joint] = match parent {
                Some(parent) => world[*parent] * local,
                None => local,
            };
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
