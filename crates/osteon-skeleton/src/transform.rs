//! Local and world transforms.

use std::ops::Mul;

use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion, Vector3};
use osteon_rotation::Real;

use crate::Error;

/// A node relative to its parent: scale, then rotate, then translate (`T·R·S`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform<T: Real = f64> {
    /// Applied last.
    pub translation: Vector3<T>,
    /// Applied second.
    pub rotation: UnitQuaternion<T>,
    /// Applied first, along the node's own axes.
    pub scale: Vector3<T>,
}

impl<T: Real> Transform<T> {
    /// No change.
    pub fn identity() -> Self {
        Self::rigid(Vector3::zeros(), UnitQuaternion::identity())
    }

    /// A transform of unit scale.
    pub fn rigid(translation: Vector3<T>, rotation: UnitQuaternion<T>) -> Self {
        Self { translation, rotation, scale: Vector3::repeat(T::one()) }
    }

    /// The same transform in another float type.
    pub fn cast<U: Real>(&self) -> Transform<U> {
        let cast = |value: T| U::narrow(value.widen());
        Transform {
            translation: self.translation.map(cast),
            rotation: UnitQuaternion::new_unchecked(self.rotation.coords.map(cast).into()),
            scale: self.scale.map(cast),
        }
    }

    /// The same transform as a matrix and a translation.
    #[inline]
    pub fn to_affine(&self) -> Affine<T> {
        let mut linear = self.rotation.to_rotation_matrix().into_inner();
        for (mut column, scale) in linear.column_iter_mut().zip(&self.scale) {
            column *= *scale;
        }
        Affine { linear, translation: self.translation }
    }
}

impl<T: Real> Default for Transform<T> {
    fn default() -> Self {
        Self::identity()
    }
}

impl<T: Real> From<[T; 3]> for Transform<T> {
    /// A pure translation.
    fn from(translation: [T; 3]) -> Self {
        Self::rigid(translation.into(), UnitQuaternion::identity())
    }
}

/// A node in world space: `point ↦ linear · point + translation`. Unlike a [`Transform`], it can
/// hold the shear that a rotation under an uneven scale makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine<T: Real = f64> {
    /// Rotation, scale and shear.
    pub linear: Matrix3<T>,
    /// Where the node's origin is.
    pub translation: Vector3<T>,
}

impl<T: Real> Affine<T> {
    /// No change.
    pub fn identity() -> Self {
        Self { linear: Matrix3::identity(), translation: Vector3::zeros() }
    }

    /// Where the node's origin is.
    pub fn position(&self) -> [T; 3] {
        self.translation.into()
    }

    /// Transforms a point.
    #[inline]
    pub fn apply(&self, point: &Vector3<T>) -> Vector3<T> {
        self.linear * point + self.translation
    }

    /// The inverse; `None` if the transform flattens space.
    pub fn inverse(&self) -> Option<Self> {
        let linear = self.linear.try_inverse()?;
        Some(Self { linear, translation: -(linear * self.translation) })
    }

    /// The homogeneous 4×4 matrix.
    pub fn to_matrix(&self) -> Matrix4<T> {
        self.linear.to_homogeneous().append_translation(&self.translation)
    }

    /// Splits into translation, rotation and scale. A reflection becomes a negative x scale.
    ///
    /// # Errors
    ///
    /// [`Error::Shear`] if the axes are more than 1e-4 rad off square, or one is zero or not
    /// finite.
    pub fn to_transform(&self) -> Result<Transform<T>, Error> {
        let linear = self.linear.map(T::widen);
        let mut scale = Vector3::from_fn(|axis, _| linear.column(axis).norm());
        scale.x *= linear.determinant().signum();
        let axes = linear * Matrix3::from_diagonal(&scale.map(f64::recip));
        let square =
            (axes.transpose() * axes - Matrix3::identity()).iter().all(|off| off.abs() <= 1e-4);
        if !square || !self.translation.iter().all(T::is_finite) {
            return Err(Error::Shear);
        }
        let rotation =
            UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(axes));
        let rotation = UnitQuaternion::new_normalize(rotation.into_inner());
        Ok(Transform { translation: self.translation.map(T::widen), rotation, scale }.cast())
    }
}

impl<T: Real> Default for Affine<T> {
    fn default() -> Self {
        Self::identity()
    }
}

impl<T: Real> Mul for Affine<T> {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { linear: self.linear * inner.linear, translation: self.apply(&inner.translation) }
    }
}

impl<T: Real> From<Affine<T>> for Matrix4<T> {
    fn from(affine: Affine<T>) -> Self {
        affine.to_matrix()
    }
}
