//! Directions and turns, with an answer for every degenerate case.

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_rotation::Real;

pub(crate) type Vector = Vector3<f64>;
pub(crate) type Rotation = UnitQuaternion<f64>;

/// A vector with a smaller squared length has no direction.
pub(crate) const TINY: f64 = 1e-120;

/// Directions whose squared sine is below this count as lying on one line. It is above the
/// rounding of `f32`, so that noise does not choose which way a straight chain bends.
pub(crate) const IN_LINE: f64 = 1e-11;

/// Whether it is within 1e30 of the origin, so that products fit `f64` and answers fit `f32`.
#[inline]
pub(crate) fn is_usable(vector: &Vector) -> bool {
    vector.norm_squared() <= 1e60
}

#[inline]
pub(crate) fn widen<T: Real>(vector: impl Into<[T; 3]>) -> Vector {
    vector.into().map(T::widen).into()
}

#[inline]
pub(crate) fn cast<A: Real, B: Real>(rotation: &UnitQuaternion<A>) -> UnitQuaternion<B> {
    let [w, x, y, z] = [rotation.w, rotation.i, rotation.j, rotation.k];
    let cast = |value: A| B::narrow(value.widen());
    UnitQuaternion::new_unchecked(Quaternion::new(cast(w), cast(x), cast(y), cast(z)))
}

#[inline]
pub(crate) fn unit(vector: Vector) -> Option<Vector> {
    let squared = vector.norm_squared();
    // The root and the division do not wait for each other.
    (squared > TINY).then(|| vector * (squared.sqrt() * squared.recip()))
}

/// The rotation of a quaternion of any length but zero.
#[inline]
pub(crate) fn normalized(turn: Quaternion<f64>) -> Rotation {
    let squared = turn.norm_squared();
    Rotation::new_unchecked(turn * (squared.sqrt() * squared.recip()))
}

/// A fixed unit vector at right angles to `vector`.
pub(crate) fn perpendicular(vector: &Vector) -> Vector {
    unit(vector.cross(&Vector::ith(vector.iamin(), 1.0))).unwrap_or(Vector::x())
}

/// The part of `vector` at right angles to the unit `axis`, unless the two are in line.
#[inline]
pub(crate) fn across(vector: &Vector, axis: &Vector) -> Option<Vector> {
    let part = vector - axis * vector.dot(axis);
    (part.norm_squared() > IN_LINE * vector.norm_squared() + TINY).then_some(part)
}

/// The shortest turn from one direction to another: none if either is zero, and about a fixed
/// perpendicular if they are opposite.
#[inline]
pub(crate) fn arc(from: &Vector, to: &Vector) -> Rotation {
    let (Some(from), Some(to)) = (unit(*from), unit(*to)) else { return Rotation::identity() };
    // Going through the halfway vector stays accurate close to a half-turn.
    let halfway = from + to;
    let squared = halfway.norm_squared();
    if squared < 1e-24 {
        return Rotation::new_unchecked(Quaternion::from_imag(perpendicular(&from)));
    }
    normalized(Quaternion::from_parts(squared / 2.0, from.cross(&halfway)))
}

/// The turn about the unit `axis` by the angle whose cosine and sine are in this proportion.
#[inline]
pub(crate) fn turn_about(axis: &Vector, cos: f64, sin: f64) -> Rotation {
    let length = (cos * cos + sin * sin).sqrt();
    if length < TINY {
        return Rotation::identity();
    }
    let (w, along) = if cos >= 0.0 { (length + cos, sin) } else { (sin, length - cos) };
    normalized(Quaternion::from_parts(w, axis * along))
}

/// The turn about the unit `axis` that brings `from` to the side where `to` is; none if either
/// lies along it.
#[inline]
pub(crate) fn swivel(axis: &Vector, from: &Vector, to: &Vector) -> Rotation {
    match (across(from, axis), across(to, axis)) {
        (Some(from), Some(to)) => turn_about(axis, from.dot(&to), from.cross(&to).dot(axis)),
        _ => Rotation::identity(),
    }
}

/// `from` turned by a share `weight` of the way to `to`.
#[inline]
pub(crate) fn blend(from: &Rotation, to: &Rotation, weight: f64) -> Rotation {
    if weight >= 1.0 { *to } else { osteon_rotation::slerp(from, to, weight) }
}
