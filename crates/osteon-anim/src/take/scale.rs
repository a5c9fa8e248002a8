//! Scale, which a take holds only in its rest pose.

use osteon_rotation::nalgebra::{Matrix3, Vector3};
use osteon_skeleton::{Skeleton, Transform};

/// Scales that differ by less than this share are equal but for an exporter's rounding.
const NOISE: f64 = 1e-5;

pub(super) fn differs(a: &Vector3<f64>, b: &Vector3<f64>) -> bool {
    a.iter().zip(b).any(|(a, b)| (a - b).abs() > NOISE * a.abs())
}

/// The even scale that `scale` nearly is.
pub(super) fn evened(scale: &Vector3<f64>) -> Option<Vector3<f64>> {
    Some(Vector3::repeat(scale.x)).filter(|even| !differs(even, scale))
}

/// Sets every scale to 1 and changes the translations so that no node moves. `stretches` is
/// scratch, one per node.
pub(super) fn remove(skeleton: &Skeleton, pose: &mut [Transform], stretches: &mut [Matrix3<f64>]) {
    for (index, (node, local)) in skeleton.nodes().iter().zip(pose).enumerate() {
        // What the scales so far do to a vector, in the parent's unscaled frame.
        let stretch = node.parent().map_or(Matrix3::identity(), |parent| stretches[parent.index()]);
        stretches[index] =
            local.rotation.inverse().to_rotation_matrix() * stretch * local.to_affine().linear;
        *local = Transform::rigid(stretch * local.translation, local.rotation);
    }
}
