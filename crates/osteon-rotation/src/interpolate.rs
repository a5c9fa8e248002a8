//! The shortest path between two rotations: its length, and points along it.

use nalgebra::UnitQuaternion;

use crate::convert::invalid;
use crate::error::{check_length, check_multiple};
use crate::kernel::{self, BLOCK};
use crate::real::{Floats, FloatsMut, cast_into, widened};
use crate::single::{NEGLIGIBLE, narrow, widen};
use crate::{Error, Real, Representation, from_wxyz};

/// The angle of the rotation that takes `a` to `b`, in [0, π].
///
/// # Invariants
///
/// - `geodesic_distance_is_a_metric`: it is symmetric, ignores quaternion signs, obeys the
///   triangle inequality and equals the angle turned, within 1e-14.
pub fn geodesic_distance<T: Real>(a: &UnitQuaternion<T>, b: &UnitQuaternion<T>) -> T {
    let between = widen(a).inverse() * widen(b);
    T::narrow(2.0 * between.vector().norm().atan2(between.w.abs()))
}

/// [`geodesic_distance`] for each pair of `[w, x, y, z]` quaternions.
///
/// # Errors
///
/// For slices of unequal or ragged length, or a quaternion that is zero or not finite.
pub fn geodesic_distances<T: Real>(a: &[T], b: &[T]) -> Result<Vec<T>, Error> {
    check_multiple("a", a.len(), 4)?;
    check_length("b", b.len(), a.len())?;
    let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate();
    pairs
        .map(|(index, (a, b))| {
            let read = |wxyz| from_wxyz(wxyz).map_err(|defect| Error::Invalid { index, defect });
            Ok(geodesic_distance(&read(*a)?, &read(*b)?))
        })
        .collect()
}

/// Goes from `a` at `t` = 0 to `b` at `t` = 1 the short way, at constant speed, and extrapolates
/// beyond. The result is on the side of `a`.
///
/// ```
/// use osteon_rotation::{from_axis_angle, geodesic_distance, slerp};
///
/// let (a, b) = (from_axis_angle([0.0, 0.0, 0.2]), from_axis_angle([0.0, 0.0, 1.0f64]));
/// assert!((geodesic_distance(&a, &slerp(&a, &b, 0.25)) - 0.2).abs() < 1e-12);
/// ```
///
/// # Invariants
///
/// - `slerp_turns_at_constant_speed`: for `t` in [0, 1] the result is `t` of the distance from
///   `a` and the rest from `b`, within 1e-12 rad, however near or far the two are.
pub fn slerp<T: Real>(a: &UnitQuaternion<T>, b: &UnitQuaternion<T>, t: T) -> UnitQuaternion<T> {
    let (a, b, t) = (widen(a).coords, widen(b).coords, t.widen());
    let b = if a.dot(&b) < 0.0 { -b } else { b };
    let angle = 2.0 * (a - b).norm().atan2((a + b).norm());
    let weight = |share: f64| if angle > NEGLIGIBLE { (share * angle).sin() } else { share };
    narrow(UnitQuaternion::new_normalize((a * weight(1.0 - t) + b * weight(t)).into()))
}

/// [`slerp`] for each pair of `[w, x, y, z]` quaternions, without allocating.
///
/// # Invariants
///
/// - `bulk_slerp_matches_single_values`: on every instruction set and for every length, each
///   result is within 1e-12 of [`slerp`].
///
/// # Errors
///
/// For slices of unequal or ragged length, a quaternion that is zero or not finite, or a `t`
/// that is not finite.
pub fn slerp_into<T: Real>(a: &[T], b: &[T], t: T, out: &mut [T]) -> Result<(), Error> {
    check_multiple("a", a.len(), 4)?;
    check_length("b", b.len(), a.len())?;
    check_length("out", out.len(), a.len())?;
    let t = Some(t.widen()).filter(|t| t.is_finite()).ok_or(Error::Parameter)?;
    let run = |a: &[f64], b: &[f64], out: &mut [f64], first: usize| {
        kernel::slerp(a, b, t, out).map_err(|index| {
            let a_is_valid = from_wxyz(a.as_chunks().0[index]).is_ok();
            invalid(if a_is_valid { b } else { a }, Representation::Quaternion, index, first)
        })
    };
    if let (Floats::F64(a), Floats::F64(b), FloatsMut::F64(out)) =
        (T::floats(a), T::floats(b), T::floats_mut(out))
    {
        return run(a, b, out, 0);
    }
    const STEP: usize = BLOCK * 4;
    let [mut wide_a, mut wide_b, mut wide_out] = [[0.0; STEP]; 3];
    for (block, ((a, b), out)) in
        a.chunks(STEP).zip(b.chunks(STEP)).zip(out.chunks_mut(STEP)).enumerate()
    {
        run(
            widened(a, &mut wide_a),
            widened(b, &mut wide_b),
            &mut wide_out[..a.len()],
            block * BLOCK,
        )?;
        cast_into(&wide_out, out);
    }
    Ok(())
}
