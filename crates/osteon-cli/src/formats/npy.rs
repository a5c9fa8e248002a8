//! NumPy's `.npy`.

use std::io::{self, Write};

use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

/// Writes row-major `values` of this `shape`.
pub fn write<T: AutoSerialize + Copy>(
    out: impl Write,
    shape: &[usize],
    values: &[T],
) -> io::Result<()> {
    let shape: Vec<_> = shape.iter().map(|&size| size as u64).collect();
    let mut writer =
        WriteOptions::<T>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}
