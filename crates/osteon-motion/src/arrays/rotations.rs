//! The rotation stream, which knows how it is written.

use std::borrow::Cow;

use osteon_rotation::{Real, Representation, RotationFormat, convert_into, with_floats};

use crate::{Array, Dtype, Error, Stream};

/// Rotations, (F, J, C), with their representation and Euler orders, which change only by
/// conversion.
#[derive(Clone, Debug, PartialEq)]
pub struct Rotations {
    array: Array,
    format: RotationFormat,
}

/// `format` with exactly one Euler order per joint, so that equal formats compare equal.
fn per_joint(format: RotationFormat, joints: usize) -> Result<RotationFormat, Error> {
    match format.euler_orders() {
        orders if format.representation() != Representation::Euler || orders.len() == joints => {
            Ok(format)
        }
        &[order] => Ok(RotationFormat::euler(vec![order; crate::checked_len(&[joints])?])),
        orders => Err(Error::EulerOrders { joints, orders: orders.len() }),
    }
}

impl Rotations {
    pub(super) fn new(array: Array, format: RotationFormat) -> Result<Self, Error> {
        match *array.shape() {
            [_, joints, width] if joints > 0 && width == format.width() => {
                Ok(Self { format: per_joint(format, joints)?, array })
            }
            _ => Err(Error::Shape {
                stream: Stream::JointRot,
                expected: format!("(F, J, {}) for `{}`", format.width(), format.representation()),
                found: array.shape().to_vec(),
            }),
        }
    }

    pub(super) fn with_array(&self, array: Array) -> Self {
        Self { array, format: self.format.clone() }
    }

    pub(super) fn into_parts(self) -> (Array, RotationFormat) {
        (self.array, self.format)
    }

    /// The values.
    pub fn array(&self) -> &Array {
        &self.array
    }

    /// How they are written. Euler angles have one order per joint.
    pub fn format(&self) -> &RotationFormat {
        &self.format
    }

    /// The representation.
    pub fn representation(&self) -> Representation {
        self.format.representation()
    }

    /// J.
    pub fn joint_count(&self) -> usize {
        self.array.shape()[1]
    }

    /// The same rotations in another format and the same float type; shared if nothing changes.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRotation`] for numbers that are no rotation, or [`Error::EulerOrders`].
    pub fn convert(&self, format: impl Into<RotationFormat>) -> Result<Self, Error> {
        self.convert_as(format, self.array.dtype())
    }

    /// [`Self::convert`] straight into another float type, rounding once.
    ///
    /// # Errors
    ///
    /// Those of [`Self::convert`].
    pub fn convert_as(
        &self,
        format: impl Into<RotationFormat>,
        dtype: Dtype,
    ) -> Result<Self, Error> {
        let format = per_joint(format.into(), self.joint_count())?;
        if format == self.format {
            return Ok(self.with_array(self.array.cast(dtype)));
        }
        let array = with_floats!(self.array.floats(), |values| self.encode(
            values,
            &self.format,
            &format,
            dtype
        ))?;
        Ok(Self { array, format })
    }

    /// The rotations as `[w, x, y, z]` quaternions, (F, J, 4); borrowed if they are stored so.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRotation`] for numbers that cannot be converted.
    pub fn quaternions(&self) -> Result<Cow<'_, [f64]>, Error> {
        if self.representation() == Representation::Quaternion {
            return Ok(self.array.values());
        }
        let to = Representation::Quaternion.into();
        with_floats!(self.array.floats(), |values| self.converted(values, &self.format, &to))
            .map(Cow::Owned)
    }

    /// Other quaternions for the same joints, in this format and float type.
    pub(crate) fn encode_like(&self, quaternions: &[f64]) -> Result<Array, Error> {
        self.encode(
            quaternions,
            &Representation::Quaternion.into(),
            &self.format,
            self.array.dtype(),
        )
    }

    fn encode<T: Real>(
        &self,
        values: &[T],
        from: &RotationFormat,
        to: &RotationFormat,
        dtype: Dtype,
    ) -> Result<Array, Error> {
        let shape =
            [values.len() / from.width() / self.joint_count(), self.joint_count(), to.width()];
        Ok(match dtype {
            Dtype::F32 => Array::filled(self.converted::<T, f32>(values, from, to)?, shape),
            Dtype::F64 => Array::filled(self.converted::<T, f64>(values, from, to)?, shape),
        })
    }

    fn converted<A: Real, B: Real>(
        &self,
        values: &[A],
        from: &RotationFormat,
        to: &RotationFormat,
    ) -> Result<Vec<B>, Error> {
        let mut out =
            vec![B::default(); crate::checked_len(&[values.len() / from.width(), to.width()])?];
        convert_into(values, from, to, &mut out)
            .map_err(|error| Error::locate(error, self.joint_count()))?;
        Ok(out)
    }
}
