//! Where a tip should go, and how much.

use nalgebra::{UnitQuaternion, Vector3};
use osteon_rotation::Real;
use osteon_skeleton::{approximate, rotations_close};

use crate::Error;
use crate::error::{check_point, check_tolerance, require};
use crate::geometry::{Rotation, Vector, cast, is_unit, widen};

/// A position in the skeleton's world space, a weight, and perhaps a rotation.
///
/// # Invariants
///
/// - `weight_runs_from_the_input_to_the_solution`: for every solver of bones, weight 0 returns the
///   pose bit for bit. Without limits, a weight between 0 and 1 is that slerp from the input's
///   rotations to those of weight 1, within 1e-9.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target<T: Real = f64> {
    position: Vector3<T>,
    rotation: Option<UnitQuaternion<T>>,
    weight: T,
}

impl<T: Real> Target<T> {
    /// A target of weight 1, from an array or a vector.
    pub fn new(position: impl Into<[T; 3]>) -> Self {
        Self { position: position.into().into(), rotation: None, weight: T::one() }
    }

    /// Sets how far the pose goes towards the solution. Solvers clamp it to between 0 and 1.
    #[must_use]
    pub fn with_weight(mut self, weight: T) -> Self {
        self.weight = weight;
        self
    }

    /// Also turns the tip to this rotation in the world, as for a hand on a handle (default none).
    /// An [`Aim`](crate::Aim) refuses it.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Option<UnitQuaternion<T>>>) -> Self {
        self.rotation = rotation.into();
        self
    }

    /// The rotation, if it has one.
    pub fn rotation(&self) -> Option<UnitQuaternion<T>> {
        self.rotation
    }

    #[inline]
    pub(crate) fn checked_rotation(&self) -> Result<Option<Rotation>, Error> {
        let rotation = self.rotation.as_ref().map(cast);
        require(rotation.as_ref().is_none_or(is_unit), "the target's rotation", "unit")
            .map(|()| rotation)
    }

    /// The position.
    pub fn position(&self) -> Vector3<T> {
        self.position
    }

    /// The weight, as given.
    pub fn weight(&self) -> T {
        self.weight
    }

    /// The position and the clamped weight.
    #[inline]
    pub(crate) fn checked(&self) -> Result<(Vector, f64), Error> {
        let weight = self.weight.widen();
        require(weight.is_finite(), "the target's weight", "finite")?;
        Ok((check_point("the target", widen(self.position))?, weight.clamp(0.0, 1.0)))
    }

    fn all_pairs(&self, other: &Self, close: impl Fn(T, T) -> bool) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.position.iter().chain([&it.weight]));
        ours.zip(theirs).all(|(&a, &b)| close(a, b))
            && match (&self.rotation, &other.rotation) {
                (Some(a), Some(b)) => rotations_close(a, b, close),
                (a, b) => a == b,
            }
    }
}

/// A world position for a joint to face, or none. An array, a vector and an `Option` of a vector
/// each convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pole<T: Real = f64>(pub(crate) Option<Vector3<T>>);

impl<T: Real> From<Option<Vector3<T>>> for Pole<T> {
    #[inline]
    fn from(position: Option<Vector3<T>>) -> Self {
        Self(position)
    }
}

impl<T: Real> From<Vector3<T>> for Pole<T> {
    #[inline]
    fn from(position: Vector3<T>) -> Self {
        Self(Some(position))
    }
}

impl<T: Real> From<[T; 3]> for Pole<T> {
    #[inline]
    fn from(position: [T; 3]) -> Self {
        Self(Some(position.into()))
    }
}

impl<T: Real> Target<T> {
    /// The position, weight and pole of a solve, once they and its tolerance are checked.
    #[inline]
    pub(crate) fn checked_with(
        &self,
        pole: Option<Vector3<T>>,
        tolerance: f64,
    ) -> Result<(Vector, f64, Option<Vector>), Error> {
        check_tolerance(tolerance)?;
        let (position, weight) = self.checked()?;
        Ok((position, weight, pole.map(|pole| check_point("the pole", widen(pole))).transpose()?))
    }
}

approximate!([T: Real] Target<T>, T);
