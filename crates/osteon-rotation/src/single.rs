//! One rotation at a time, in plain scalar code. These are also the oracles of the kernels.

use nalgebra::{Matrix3, Quaternion, Rotation3, UnitQuaternion, Vector3};

use crate::{Defect, EulerOrder, Real};

/// Lengths and determinants up to this count as zero.
pub(crate) const NEGLIGIBLE: f64 = 1e-12;
/// Vectors whose angle has a sine up to this count as parallel. It is above `f32` rounding.
pub(crate) const PARALLEL: f64 = 1e-6;
/// A quaternion with |w| up to this is a half-turn: the sign of its w is only rounding.
pub(crate) const HALF_TURN: f64 = 1e-15;
/// With |cos b| up to this, the first Euler angle is rounding noise and is set to zero.
pub(crate) const GIMBAL_LOCK: f64 = 1e-13;

pub(crate) fn widen<T: Real>(rotation: &UnitQuaternion<T>) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize(rotation.coords.map(T::widen).into())
}

pub(crate) fn narrow<T: Real>(rotation: UnitQuaternion<f64>) -> UnitQuaternion<T> {
    UnitQuaternion::new_unchecked(rotation.coords.map(T::narrow).into())
}

pub(crate) fn is_finite(values: &[f64]) -> bool {
    values.iter().map(|value| value * value).sum::<f64>().is_finite()
}

fn finite<T: Real, const N: usize>(values: [T; N]) -> Result<[f64; N], Defect> {
    let values = values.map(T::widen);
    if is_finite(&values) { Ok(values) } else { Err(Defect::NotFinite) }
}

/// The rotation of three Euler angles.
pub fn from_euler<T: Real>(angles: [T; 3], order: EulerOrder) -> UnitQuaternion<T> {
    let [a, b, c] = std::array::from_fn(|n| {
        let (sin, cos) = (angles[n].widen() / 2.0).sin_cos();
        Quaternion::from_parts(cos, Vector3::ith(order.axes()[n].index(), sin))
    });
    narrow(UnitQuaternion::new_unchecked(a * b * c))
}

/// Euler angles: the middle one in [−π/2, π/2], the others in [−π, π]. At gimbal lock the
/// first is zero.
///
/// # Invariants
///
/// - `euler_angles_survive_gimbal_lock`: with the middle angle at any distance from ±π/2, zero
///   included, the angles give the rotation back within 1e-12 rad.
pub fn to_euler<T: Real>(rotation: &UnitQuaternion<T>, order: EulerOrder) -> [T; 3] {
    let m = widen(rotation).to_rotation_matrix();
    let [i, j, k] = order.axes().map(|axis| axis.index());
    let s = order.parity();
    let cos_b = m[(j, k)].hypot(m[(k, k)]);
    let a = if cos_b <= GIMBAL_LOCK { 0.0 } else { (-s * m[(j, k)]).atan2(m[(k, k)]) };
    // Solving c from a cancels whatever error a has near the lock.
    let (sin_a, cos_a) = a.sin_cos();
    let c = (s * cos_a * m[(j, i)] + sin_a * m[(k, i)])
        .atan2(cos_a * m[(j, j)] + s * sin_a * m[(k, j)]);
    [a, (s * m[(i, k)]).atan2(cos_b), c].map(T::narrow)
}

/// The rotation of a quaternion `[w, x, y, z]` of any length. Its sign is kept.
///
/// # Errors
///
/// If it is zero or not finite.
pub fn from_wxyz<T: Real>(wxyz: [T; 4]) -> Result<UnitQuaternion<T>, Defect> {
    let [w, x, y, z] = finite(wxyz)?;
    UnitQuaternion::try_new(Quaternion::new(w, x, y, z), NEGLIGIBLE)
        .map(narrow)
        .ok_or(Defect::ZeroQuaternion)
}

/// `[w, x, y, z]` with w ≥ 0. At a half-turn, the largest component is positive.
pub fn to_wxyz<T: Real>(rotation: &UnitQuaternion<T>) -> [T; 4] {
    let (w, v) = (rotation.w.widen(), rotation.vector().map(T::widen));
    let (w, lead) = if w.abs() <= HALF_TURN { (0.0, v[v.iamax()]) } else { (w.abs(), w) };
    let v = v * lead.signum();
    [w, v.x, v.y, v.z].map(T::narrow)
}

/// The rotation whose first column is along the first vector and whose second is nearest the
/// second (Gram–Schmidt).
///
/// # Errors
///
/// If a vector is zero, the two are parallel, or a value is not finite.
///
/// # Invariants
///
/// - `six_d_decodes_to_a_proper_rotation`: any non-degenerate 6D value, in bulk or alone, gives
///   an orthonormal matrix of determinant +1 whose first column is along the first vector,
///   within 1e-12.
pub fn from_6d<T: Real>(columns: [T; 6]) -> Result<UnitQuaternion<T>, Defect> {
    let values = finite(columns)?;
    let unit = |v: Vector3<f64>, least| v.try_normalize(least).ok_or(Defect::Degenerate6d);
    let x = unit(Vector3::from_column_slice(&values[..3]), NEGLIGIBLE)?;
    let toward_y = unit(Vector3::from_column_slice(&values[3..]), NEGLIGIBLE)?;
    let y = unit(x.cross(&toward_y), PARALLEL)?.cross(&x);
    Ok(narrow(matrix_to_quaternion(Matrix3::from_columns(&[x, y, x.cross(&y)]))))
}

/// The first two columns of the matrix.
pub fn to_6d<T: Real>(rotation: &UnitQuaternion<T>) -> [T; 6] {
    let m = to_matrix(rotation);
    [m[0], m[3], m[6], m[1], m[4], m[7]]
}

/// As [`from_6d`], for PyTorch3D's layout: two rows.
///
/// # Errors
///
/// Those of [`from_6d`].
pub fn from_6d_rows<T: Real>(rows: [T; 6]) -> Result<UnitQuaternion<T>, Defect> {
    Ok(from_6d(rows)?.inverse())
}

/// The first two rows of the matrix, which is PyTorch3D's layout.
pub fn to_6d_rows<T: Real>(rotation: &UnitQuaternion<T>) -> [T; 6] {
    to_6d(&rotation.inverse())
}

/// The rotation about `vector` by its length.
pub fn from_axis_angle<T: Real>(vector: [T; 3]) -> UnitQuaternion<T> {
    let vector = Vector3::from(vector.map(T::widen));
    let angle = vector.norm();
    let (sin, cos) = (angle / 2.0).sin_cos();
    let scale = if angle > NEGLIGIBLE { sin / angle } else { 0.5 };
    narrow(UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, vector * scale)))
}

/// The unit axis times the angle, which is in [0, π].
///
/// # Invariants
///
/// - `tiny_angles_keep_their_digits`: an axis-angle vector as short as 1e-200 comes back from
///   every other representation with a relative error under 1e-12.
pub fn to_axis_angle<T: Real>(rotation: &UnitQuaternion<T>) -> [T; 3] {
    let [w, x, y, z] = to_wxyz(&widen(rotation));
    let sin = Vector3::new(x, y, z).norm();
    let scale = if sin > NEGLIGIBLE { 2.0 * sin.atan2(w) / sin } else { 2.0 };
    [x, y, z].map(|value| T::narrow(value * scale))
}

/// The rotation of a row-major matrix. One that is slightly off orthonormal gives a rotation
/// that is as slightly off it.
///
/// # Errors
///
/// If it mirrors, is singular or is not finite.
pub fn from_matrix<T: Real>(rows: [T; 9]) -> Result<UnitQuaternion<T>, Defect> {
    let matrix = Matrix3::from_row_slice(&finite(rows)?);
    if matrix.determinant() > NEGLIGIBLE {
        Ok(narrow(matrix_to_quaternion(matrix)))
    } else {
        Err(Defect::ImproperMatrix)
    }
}

/// The matrix, row-major.
pub fn to_matrix<T: Real>(rotation: &UnitQuaternion<T>) -> [T; 9] {
    let matrix = widen(rotation).to_rotation_matrix();
    std::array::from_fn(|n| T::narrow(matrix[(n / 3, n % 3)]))
}

fn matrix_to_quaternion(matrix: Matrix3<f64>) -> UnitQuaternion<f64> {
    widen(&UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(matrix)))
}
