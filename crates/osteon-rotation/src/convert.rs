//! Conversion of slices.

use crate::error::{check_length, check_multiple};
use crate::kernel::{self, BLOCK, MAX_WIDTH};
use crate::real::{Floats, FloatsMut, cast_into, widened};
use crate::{Defect, Error, Real, Representation, RotationFormat, single};

/// About how many rotations [`convert`] makes room for at once.
const PIECE: usize = 2048;

/// Converts every rotation of `values` into `out`, without allocating. The two float types may
/// differ. Between equal formats the values are checked and copied.
///
/// ```
/// use osteon_rotation::{EulerOrder, Representation, convert_into};
///
/// let half_turn = [std::f64::consts::PI, 0.0, 0.0];
/// let mut quaternion = [0.0f32; 4];
/// convert_into(&half_turn, EulerOrder::Zyx, Representation::Quaternion, &mut quaternion)?;
/// assert_eq!(quaternion[3], 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `conversions_keep_the_rotation`: going from any format to any other changes the rotation by
///   under 1e-12 rad in `f64` and 1e-6 in `f32`, at gimbal lock and half-turns too.
/// - `converted_quaternions_are_canonical`: quaternions made from another representation are
///   unit with w ≥ 0, and at a half-turn their largest component is positive.
/// - `bulk_conversion_matches_single_values`: on every instruction set and for every length,
///   each result is within 1e-12 of the function for one value, such as [`to_6d`](crate::to_6d).
/// - `conversion_ignores_neighbours`: a rotation converts to the same bits wherever it stands in
///   the slice.
/// - `f32_conversion_agrees_with_f64`: 6D and quaternions in `f32` are converted in `f32`. Each
///   number is within 1e-6 of the `f64` result, and the errors are the same.
/// - `bad_rotations_are_found_by_index`: the error names the first rotation that is zero,
///   degenerate or not finite.
///
/// # Errors
///
/// [`Error::Invalid`] for numbers that are no rotation, after which `out` is partly written.
/// Otherwise for a slice of the wrong length, or Euler angles with no order.
pub fn convert_into<A: Real, B: Real>(
    values: &[A],
    from: impl Into<RotationFormat>,
    to: impl Into<RotationFormat>,
    out: &mut [B],
) -> Result<(), Error> {
    let (from, to) = (from.into(), to.into());
    check_multiple("values", values.len(), from.period()?)?;
    check_length("out", out.len(), values.len() / from.width() * to.width())?;
    check_multiple("out", out.len(), to.period()?)?;

    let narrow = match (A::floats(values), B::floats_mut(out)) {
        (Floats::F32(values), FloatsMut::F32(out)) => {
            kernel::narrow(values, from.representation(), to.representation(), out)
        }
        _ => None,
    };
    if narrow == Some(true) {
        return Ok(());
    }
    let (mut wide_in, mut wide_out) = ([0.0; BLOCK * MAX_WIDTH], [0.0; BLOCK * MAX_WIDTH]);
    let mut conversion = kernel::Conversion::new(&from, &to);
    let blocks = values.chunks(BLOCK * from.width()).zip(out.chunks_mut(BLOCK * to.width()));
    for (block, (values, out)) in blocks.enumerate() {
        let is_left = |row: &[B]| row[0].widen().is_nan();
        if narrow.is_some() && !out.chunks(to.width()).any(is_left) {
            continue;
        }
        let wide = widened(values, &mut wide_in);
        let valid = match B::floats_mut(out) {
            FloatsMut::F64(out) => conversion.next_block(wide, out),
            FloatsMut::F32(out) => {
                let valid = conversion.next_block(wide, &mut wide_out[..out.len()]);
                if narrow.is_some() {
                    let rows = wide_out.chunks(to.width()).zip(out.chunks_mut(to.width()));
                    rows.filter(|(_, out)| out[0].is_nan())
                        .for_each(|(row, out)| cast_into(row, out));
                } else {
                    cast_into(&wide_out, out);
                }
                valid
            }
        };
        valid.map_err(|lane| invalid(wide, from.representation(), lane, block * BLOCK))?;
    }
    Ok(())
}

/// Converts frames of `joints` unit quaternions to 6D, straight into the rows of a tensor, which
/// start `stride` values apart in `out`. The numbers are those of [`convert_into`].
///
/// It is only a short cut. It gives false, and [`convert_into`] must do the work, if a quaternion is
/// not nearly unit, a frame has under eight, or the frames do not fit.
#[must_use]
pub fn try_six_d_into_rows(
    quaternions: &[f32],
    joints: usize,
    stride: usize,
    out: &mut [f32],
) -> bool {
    let fits = || {
        let frames = quaternions.len() / 4 / joints;
        let end = frames.checked_sub(1)?.checked_mul(stride)?.checked_add(6 * joints)?;
        Some(frames * joints * 4 == quaternions.len() && stride >= 6 * joints && end <= out.len())
    };
    joints >= osteon_simd::single::EIGHT
        && fits() == Some(true)
        && osteon_simd::run(kernel::ToSixD { quaternions, count: joints, stride, out })
}

/// Allocating form of [`convert_into`].
///
/// # Errors
///
/// Those of [`convert_into`].
pub fn convert<T: Real>(
    values: &[T],
    from: impl Into<RotationFormat>,
    to: impl Into<RotationFormat>,
) -> Result<Vec<T>, Error> {
    let (from, to) = (from.into(), to.into());
    let (from_period, to_period) = (from.period()?, to.period()?);
    let len = values.len() / from.width() * to.width();
    check_multiple("values", values.len(), from_period)?;
    check_multiple("out", len, to_period)?;
    // Zeroing a piece at a time keeps it in the cache until it is written.
    let frame = (from_period / from.width()).saturating_mul(to_period / to.width());
    let piece = PIECE.next_multiple_of(frame);
    let mut out = Vec::with_capacity(len);
    for (count, values) in values.chunks(piece.saturating_mul(from.width())).enumerate() {
        let start = out.len();
        out.resize(start + values.len() / from.width() * to.width(), T::default());
        convert_into(values, &from, &to, &mut out[start..]).map_err(|error| match error {
            Error::Invalid { index, defect } => {
                Error::Invalid { index: count * piece + index, defect }
            }
            other => other,
        })?;
    }
    Ok(out)
}

/// Explains why a kernel refused rotation `index` of a block that starts at rotation `first`.
#[cold]
pub(crate) fn invalid(
    block: &[f64],
    representation: Representation,
    index: usize,
    first: usize,
) -> Error {
    let width = representation.width();
    let values = &block[index * width..][..width];
    let defect = match representation {
        _ if !single::is_finite(values) => Defect::NotFinite,
        Representation::Quaternion => Defect::ZeroQuaternion,
        Representation::SixD | Representation::SixDRows => Defect::Degenerate6d,
        Representation::Matrix => Defect::ImproperMatrix,
        Representation::Euler | Representation::AxisAngle => Defect::NotFinite,
    };
    Error::Invalid { index: first + index, defect }
}
