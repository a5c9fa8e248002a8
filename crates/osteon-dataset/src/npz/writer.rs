//! Writes arrays as `.npy`, alone or in an archive.

use std::io::{self, Seek, Write};

use npyz::{DType, WriteOptions, WriterBuilder};
use osteon_pack::Tensor;
use osteon_rotation::{Real, with_floats};
use zip::ZipWriter;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

use super::fused::Fused;

fn write_header(out: impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let shape: Vec<_> = shape.iter().map(|&size| size as u64).collect();
    let dtype = DType::new_scalar(kind.parse().map_err(io::Error::other)?);
    WriteOptions::new_header_only()
        .dtype(dtype)
        .shape(&shape)
        .writer(out)
        .write_header_only()
        .map(drop)
}

fn float_kind<T: Real>() -> String {
    format!("<f{}", size_of::<T>())
}

fn float_bytes<T: Real>(values: &[T]) -> &[u8] {
    with_floats!(T::floats(values), |values| bytemuck::cast_slice(values))
}

/// Writes a tensor as a `.npy` file, which `numpy.load` opens.
///
/// # Errors
///
/// Those of `out`.
pub fn write_npy<T: Real>(mut out: impl Write, tensor: &Tensor<T>) -> io::Result<()> {
    write_header(&mut out, &float_kind::<T>(), tensor.shape())?;
    out.write_all(float_bytes(tensor.as_slice()))
}

/// An uncompressed archive with fixed dates, so that equal arrays give equal bytes.
pub(super) struct Writer<W: Write + Seek>(ZipWriter<Fused<W>>);

impl<W: Write + Seek> Writer<W> {
    pub(super) fn new(out: W) -> Self {
        Self(ZipWriter::new(Fused::new(out)))
    }

    fn start(&mut self, key: &str, kind: &str, shape: &[usize]) -> io::Result<()> {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Stored)
            .large_file(true);
        self.0.start_file(format!("{key}.npy"), options).map_err(plain)?;
        write_header(&mut self.0, kind, shape)
    }

    /// Starts an array whose values come through [`Self::append`].
    pub(super) fn start_floats<T: Real>(&mut self, key: &str, shape: &[usize]) -> io::Result<()> {
        self.start(key, &float_kind::<T>(), shape)
    }

    pub(super) fn append<T: Real>(&mut self, values: &[T]) -> io::Result<()> {
        self.0.write_all(float_bytes(values))
    }

    pub(super) fn floats<T: Real>(
        &mut self,
        key: &str,
        shape: &[usize],
        values: &[T],
    ) -> io::Result<()> {
        self.start_floats::<T>(key, shape)?;
        self.append(values)
    }

    pub(super) fn integers(
        &mut self,
        key: &str,
        shape: &[usize],
        values: &[i64],
    ) -> io::Result<()> {
        self.start(key, "<i8", shape)?;
        self.0.write_all(bytemuck::cast_slice(values))
    }

    pub(super) fn booleans(
        &mut self,
        key: &str,
        shape: &[usize],
        values: &[bool],
    ) -> io::Result<()> {
        self.start(key, "|b1", shape)?;
        self.0.write_all(bytemuck::cast_slice(values))
    }

    /// NumPy's strings are UTF-32, padded with zeros to one width.
    pub(super) fn strings(
        &mut self,
        key: &str,
        shape: &[usize],
        values: &[impl AsRef<str>],
    ) -> io::Result<()> {
        let width =
            values.iter().map(|value| value.as_ref().chars().count()).max().unwrap_or(0).max(1);
        self.start(key, &format!("<U{width}"), shape)?;
        values.iter().try_for_each(|value| {
            let padded: Vec<_> = value
                .as_ref()
                .chars()
                .map(u32::from)
                .chain(std::iter::repeat(0))
                .take(width)
                .collect();
            self.0.write_all(bytemuck::cast_slice(&padded))
        })
    }

    pub(super) fn string(&mut self, key: &str, value: &str) -> io::Result<()> {
        self.strings(key, &[], &[value])
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.0.finish().map_err(plain)?.flush()
    }
}

/// A failure of the disk as itself, so that its message is not given twice.
fn plain(error: ZipError) -> io::Error {
    if let ZipError::Io(error) = error { error } else { error.into() }
}
