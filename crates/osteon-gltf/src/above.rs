//! What lies above a skeleton in its file.

use osteon_rotation::nalgebra::{Quaternion, Vector3};
use osteon_skeleton::Transform;

/// The nodes that were folded into a topmost joint, as one transform. Its scale is even, so it
/// acts on a translation, a rotation and a scale each alone, and linearly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Above(Transform);

impl Above {
    /// A scale counts as even within the rounding of `f32`.
    pub fn new(local: Transform) -> Option<Self> {
        let scale = Vector3::repeat(local.scale.mean());
        ((local.scale - scale).amax() <= 5e-7 * scale.amax())
            .then_some(Self(Transform { scale, ..local }))
    }

    /// What takes the folded values back to the file's. A node that is scaled to nothing has none.
    pub fn inverse(&self) -> Option<Self> {
        let (rotation, scale) = (self.0.rotation.inverse(), self.0.scale.x.recip());
        let translation = rotation * self.0.translation * -scale;
        let inverse = Transform { translation, rotation, scale: Vector3::repeat(scale) };
        scale.is_finite().then_some(Self(inverse))
    }

    pub fn point(&self, point: [f64; 3]) -> [f64; 3] {
        (self.0.translation + Vector3::from(self.vector(point))).into()
    }

    pub fn vector(&self, vector: [f64; 3]) -> [f64; 3] {
        (self.0.rotation * Vector3::from(self.scale(vector))).into()
    }

    pub fn scale(&self, scale: [f64; 3]) -> [f64; 3] {
        scale.map(|number| number * self.0.scale.x)
    }

    pub fn rotation(&self, [w, x, y, z]: [f64; 4]) -> [f64; 4] {
        let turned = self.0.rotation.into_inner() * Quaternion::new(w, x, y, z);
        [turned.w, turned.i, turned.j, turned.k]
    }

    pub fn transform(&self, local: Transform) -> Transform {
        Transform {
            translation: self.point(local.translation.into()).into(),
            rotation: self.0.rotation * local.rotation,
            scale: self.scale(local.scale.into()).into(),
        }
    }
}
