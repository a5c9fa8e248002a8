//! To and from ndarray 0.17.

use ndarray::{ArrayViewD, Dimension};
use osteon_rotation::Real;

use crate::{Array, Error};

impl Array {
    /// A read-only view, if the values are of type `T`.
    pub fn view017<T: Real>(&self) -> Option<ArrayViewD<'_, T>> {
        ArrayViewD::from_shape(self.shape(), self.as_slice()?).ok()
    }
}

impl<T: Real, D: Dimension> TryFrom<ndarray::Array<T, D>> for Array {
    type Error = Error;

    /// Adopts a row-major array's storage, and copies any other. A scalar is refused.
    fn try_from(array: ndarray::Array<T, D>) -> Result<Self, Error> {
        let (shape, len) = (array.shape().to_vec(), array.len());
        if !array.is_standard_layout() {
            return Self::new(array.iter().copied().collect::<Vec<T>>(), shape);
        }
        let (mut values, start) = array.into_raw_vec_and_offset();
        values.drain(..start.unwrap_or(0));
        values.truncate(len);
        Self::new(values, shape)
    }
}
