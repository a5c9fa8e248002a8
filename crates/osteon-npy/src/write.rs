//! Writes arrays as `.npy`.

use std::io::{self, Write};

use npyz::{DType, WriteOptions, WriterBuilder};
use osteon_motion::rotation::{Real, with_floats};

pub(crate) fn write_header(out: impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let shape: Vec<_> = shape.iter().map(|&size| size as u64).collect();
    let dtype = DType::new_scalar(kind.parse().map_err(io::Error::other)?);
    WriteOptions::new_header_only()
        .dtype(dtype)
        .shape(&shape)
        .writer(out)
        .write_header_only()
        .map(drop)
}

pub(crate) fn float_kind<T: Real>() -> String {
    format!("<f{}", size_of::<T>())
}

pub(crate) fn write_floats<T: Real>(mut out: impl Write, values: &[T]) -> io::Result<()> {
    with_floats!(T::floats(values), |values| out.write_all(bytemuck::cast_slice(values)))
}

pub(crate) fn check_fills(shape: &[usize], found: usize) -> io::Result<()> {
    if shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size)) == Some(found) {
        return Ok(());
    }
    let problem = format!("{found} values do not fill the shape {shape:?}");
    Err(io::Error::new(io::ErrorKind::InvalidInput, problem))
}

/// Writes row-major values as a `.npy` file, which `numpy.load` opens.
///
/// # Errors
///
/// Those of `out`, or if the values do not fill the shape.
pub fn write<T: Real>(mut out: impl Write, shape: &[usize], values: &[T]) -> io::Result<()> {
    check_fills(shape, values.len())?;
    write_header(&mut out, &float_kind::<T>(), shape)?;
    write_floats(out, values)
}
