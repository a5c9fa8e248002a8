//! NumPy's arrays, in and out.

use numpy::ndarray::ArrayD;
use numpy::{AllowTypeChange, Element, IntoPyArray, PyArrayLikeDyn, PyReadonlyArrayDyn};
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use osteon::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::Result;

/// Anything that NumPy makes an array of numbers of. `float32` stays so, and all else is `float64`.
pub enum Input<'py> {
    F32(PyReadonlyArrayDyn<'py, f32>),
    F64(PyReadonlyArrayDyn<'py, f64>),
}

fn in_c_order<'py, T: Element>(
    array: Bound<'py, PyArrayDyn<T>>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let is_plain = array.is_c_contiguous() && array.data().is_aligned();
    let array = if is_plain { array } else { array.call_method1("copy", ("C",))?.cast_into()? };
    array.try_readonly().map_err(|error| PyValueError::new_err(error.to_string()))
}

impl<'py> Input<'py> {
    pub fn new(object: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast::<PyArrayDyn<f64>>() {
            return in_c_order(array.clone()).map(Self::F64);
        }
        // A tensor of another library keeps its type this way.
        let object = object.py().import("numpy")?.call_method1("asarray", (object,))?;
        if let Ok(array) = object.cast::<PyArrayDyn<f32>>() {
            return in_c_order(array.clone()).map(Self::F32);
        }
        let array: PyArrayLikeDyn<'py, f64, AllowTypeChange> = object.extract()?;
        in_c_order((**array).clone()).map(Self::F64)
    }

    /// A copy that work on another thread can own.
    pub fn to_array(&self) -> Result<Array> {
        Ok(match self {
            Self::F32(array) => Array::new(array.as_slice()?.to_vec(), array.shape())?,
            Self::F64(array) => Array::new(array.as_slice()?.to_vec(), array.shape())?,
        })
    }
}

pub fn owned(object: &Bound<'_, PyAny>) -> Result<Array> {
    Input::new(object)?.to_array()
}

/// Hands the values to NumPy without a copy.
pub fn shaped<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> Result<Bound<'py, PyAny>> {
    Ok(ArrayD::from_shape_vec(shape, values)?.into_pyarray(py).into_any())
}

/// Hands an array to NumPy, with a copy only if a clip still shares it.
pub fn given(py: Python<'_>, array: Array) -> Result<Bound<'_, PyAny>> {
    let shape = array.shape().to_vec();
    match array.dtype() {
        Dtype::F32 => shaped(py, array.into_vec::<f32>(), &shape),
        _ => shaped(py, array.into_vec::<f64>(), &shape),
    }
}
