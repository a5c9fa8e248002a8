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

#[inline(always)]
pub(crate) fn cast<A: Real, B: Real>(rotation: &UnitQuaternion<A>) -> UnitQuaternion<B> {
    let [w, x, y, z] = [rotation.w, rotation.i, rotation.j, rotation.k];
    let cast = |value: A| B::narrow(value.widen());
    UnitQuaternion::new_unchecked(Quaternion::new(cast(w), cast(x), cast(y), cast(z)))
}

#[inline(always)]
pub(crate) fn is_unit(rotation: &Rotation) -> bool {
    (rotation.norm_squared() - 1.0).abs() < 1e-3
}

/// `rotation * vector`, which nalgebra does not always inline.
#[inline(always)]
pub(crate) fn rotate(rotation: &Rotation, vector: &Vector) -> Vector {
    let axis = Vector::new(rotation.i, rotation.j, rotation.k);
    let twice = (axis + axis).cross(vector);
    vector + twice * rotation.w + axis.cross(&twice)
}

/// `a * b`, likewise.
#[inline(always)]
pub(crate) fn compose(a: &Quaternion<f64>, b: &Quaternion<f64>) -> Quaternion<f64> {
    Quaternion::new(
        (a.w * b.w - a.i * b.i) - (a.j * b.j + a.k * b.k),
        (a.w * b.i + a.i * b.w) + (a.j * b.k - a.k * b.j),
        (a.w * b.j + a.j * b.w) + (a.k * b.i - a.i * b.k),
        (a.w * b.k + a.k * b.w) + (a.i * b.j - a.j * b.i),
    )
}

/// One over the root. Written so, the root and the division do not wait for each other.
#[inline(always)]
pub(crate) fn unit_scale(squared: f64) -> f64 {
    squared.sqrt() * squared.recip()
}

#[inline(always)]
pub(crate) fn unit(vector: Vector) -> Option<Vector> {
    let squared = vector.norm_squared();
    (squared > TINY).then(|| vector * unit_scale(squared))
}

/// The rotation of a quaternion of any length but zero.
#[inline(always)]
pub(crate) fn normalized(turn: Quaternion<f64>) -> Rotation {
    Rotation::new_unchecked(turn * unit_scale(turn.norm_squared()))
}

/// A fixed unit vector at right angles to `vector`. It is in the xy plane if `vector` is, so that
/// chains in two dimensions stay there.
pub(crate) fn perpendicular(vector: &Vector) -> Vector {
    let other = if vector.z.abs() < 0.9 * vector.norm() { Vector::z() } else { Vector::x() };
    unit(other.cross(vector)).unwrap_or(Vector::x())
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

/// The cosine and sine, times some factor, of half the angle whose own are `cos` and `sin` times
/// `length`.
#[inline(always)]
pub(crate) fn half_angle(cos: f64, sin: f64, length: f64) -> (f64, f64) {
    if cos > -0.999 * length { (length + cos, sin) } else { (sin, length - cos) }
}

/// The turn about the unit `axis` that brings `from` to the side where `to` is; none if either
/// lies along it.
pub(crate) fn swivel(axis: &Vector, from: &Vector, to: &Vector) -> Rotation {
    match [from, to].map(|vector| across(vector, axis).and_then(unit)) {
        [Some(from), Some(to)] => {
            let (cos, sin) = half_angle(from.dot(&to), from.cross(&to).dot(axis), 1.0);
            normalized(Quaternion::from_parts(cos, axis * sin))
        }
        _ => Rotation::identity(),
    }
}

/// `from` turned by a share `weight` of the way to `to`.
#[inline(always)]
pub(crate) fn blend(from: &Rotation, to: &Rotation, weight: f64) -> Rotation {
    if weight >= 1.0 { *to } else { osteon_rotation::slerp(from, to, weight) }
}
