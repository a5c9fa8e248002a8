//! The angle between two vectors.

use crate::Error;
use crate::error::check_length;
use crate::nalgebra::Vector3;

/// Below this squared length, what is left of a vector across the axis has no direction.
pub(crate) const TOO_SHORT: f64 = 1e-24;

/// The length, and the unit vector, which is NaN for a zero or missing one.
#[inline]
pub(crate) fn length_and_direction(vector: Vector3<f64>) -> (f64, Vector3<f64>) {
    let length = vector.norm();
    if (1e-150..1e150).contains(&length) || length.is_nan() || vector == Vector3::zeros() {
        return (length, vector / length);
    }
    // The squares overflowed or underflowed.
    let scaled = vector / vector.amax();
    (scaled.norm() * vector.amax(), scaled.normalize())
}

/// Of two unit vectors.
#[inline]
pub(crate) fn unsigned(u: Vector3<f64>, v: Vector3<f64>) -> f64 {
    // `acos` of the dot product would give 0 for a true 1e-8.
    u.cross(&v).norm().atan2(u.dot(&v))
}

/// About a unit `axis`.
#[inline]
pub(crate) fn signed(u: Vector3<f64>, v: Vector3<f64>, axis: Vector3<f64>) -> f64 {
    let [u, v] = [u, v].map(|vector| vector - axis * vector.dot(&axis));
    if u.norm_squared() < TOO_SHORT || v.norm_squared() < TOO_SHORT {
        return f64::NAN;
    }
    u.cross(&v).dot(&axis).atan2(u.dot(&v))
}

/// The angle from `u` to `v`, which have two or three components and any length.
///
/// With no axis it is the included angle, in [0, π]. With one it is signed and right-handed, in
/// [−π, π], between the vectors' parts across the axis. It is `None` if anything is missing or
/// zero, or if a vector lies along the axis to within 1e-12 radians.
///
/// ```
/// use std::f64::consts::FRAC_PI_2;
/// use osteon_structure::angle_between;
///
/// let (x, y) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
/// assert_eq!(angle_between(x, y, None), Some(FRAC_PI_2));
/// assert_eq!(angle_between(x, y, Some([0.0, 0.0, -1.0])), Some(-FRAC_PI_2));
/// ```
///
/// # Invariants
///
/// - `angles_stay_in_range`: results lie in those ranges, and equal directions give 0 within 1e-12.
/// - `angles_ignore_scale_and_rotation`: scaling any argument by a positive number, or turning all
///   of them together, changes nothing within 1e-9.
/// - `swapping_negates_signed_angles`: the included angle is symmetric; swapping the vectors or
///   negating the axis negates the signed one.
/// - `signed_and_included_angles_agree_across_the_axis`: for vectors perpendicular to the axis, the
///   signed angle's size is the included angle, within 1e-9.
pub fn angle_between<const D: usize>(
    u: [f64; D],
    v: [f64; D],
    axis: Option<[f64; 3]>,
) -> Option<f64> {
    const { assert!(D == 2 || D == 3, "vectors have two or three components") };
    let unit = |vector: &[f64]| {
        length_and_direction(Vector3::from_fn(|row, _| vector.get(row).copied().unwrap_or(0.0))).1
    };
    let angle = match axis {
        Some(axis) => signed(unit(&u), unit(&v), unit(&axis)),
        None => unsigned(unit(&u), unit(&v)),
    };
    (!angle.is_nan()).then_some(angle)
}

/// [`angle_between`] for batches, with NaN where it is `None`. A batch of one is repeated.
///
/// # Errors
///
/// [`Error::Length`] if two batches have different sizes other than 1.
pub fn angles_between<const D: usize>(
    u: &[[f64; D]],
    v: &[[f64; D]],
    axes: Option<&[[f64; 3]]>,
) -> Result<Vec<f64>, Error> {
    let sizes = [u.len(), v.len(), axes.map_or(1, <[_]>::len)];
    let mut longer = sizes.into_iter().filter(|&size| size != 1);
    let count = longer.next().unwrap_or(1);
    longer.try_for_each(|size| check_length("vectors in a batch", size, count))?;
    let angle = |row: usize| {
        angle_between(u[row % u.len()], v[row % v.len()], axes.map(|axes| axes[row % axes.len()]))
    };
    Ok((0..count).map(|row| angle(row).unwrap_or(f64::NAN)).collect())
}
