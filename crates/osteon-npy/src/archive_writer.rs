//! Writes `.npz` archives.

use std::io::{self, Seek, Write};

use osteon_motion::rotation::Real;
use zip::ZipWriter;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

use crate::fused::Fused;
use crate::write::{check_fills, float_kind, write_floats, write_header};

/// Writes an uncompressed `.npz` with fixed dates, so that equal arrays give equal bytes. An empty
/// shape is a scalar.
pub struct ArchiveWriter<W: Write + Seek>(ZipWriter<Fused<W>>);

impl<W: Write + Seek> std::fmt::Debug for ArchiveWriter<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ArchiveWriter").finish_non_exhaustive()
    }
}

impl<W: Write + Seek> ArchiveWriter<W> {
    /// An archive with no arrays yet.
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new(Fused::new(out)))
    }

    fn start(&mut self, key: &str, kind: &str, shape: &[usize]) -> io::Result<()> {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Stored)
            .large_file(true);
        self.0.start_file(format!("{key}.npy"), options).map_err(plain)?;
        write_header(&mut self.0, kind, shape)
    }

    /// Starts an array that is too large to hold. [`Self::append`] must then fill its shape.
    ///
    /// # Errors
    ///
    /// Those of the output.
    pub fn start_floats<T: Real>(&mut self, key: &str, shape: &[usize]) -> io::Result<()> {
        self.start(key, &float_kind::<T>(), shape)
    }

    /// Adds values to the array that was [started](Self::start_floats).
    ///
    /// # Errors
    ///
    /// Those of the output.
    pub fn append<T: Real>(&mut self, values: &[T]) -> io::Result<()> {
        write_floats(&mut self.0, values)
    }

    /// Adds an array of floats.
    ///
    /// # Errors
    ///
    /// Those of the output, or if the values do not fill the shape.
    pub fn floats<T: Real>(&mut self, key: &str, shape: &[usize], values: &[T]) -> io::Result<()> {
        check_fills(shape, values.len())?;
        self.start_floats::<T>(key, shape)?;
        self.append(values)
    }

    /// Adds an array of integers.
    ///
    /// # Errors
    ///
    /// Those of the output, or if the values do not fill the shape.
    pub fn integers(&mut self, key: &str, shape: &[usize], values: &[i64]) -> io::Result<()> {
        check_fills(shape, values.len())?;
        self.start(key, "<i8", shape)?;
        self.0.write_all(bytemuck::cast_slice(values))
    }

    /// Adds an array of booleans.
    ///
    /// # Errors
    ///
    /// Those of the output, or if the values do not fill the shape.
    pub fn booleans(&mut self, key: &str, shape: &[usize], values: &[bool]) -> io::Result<()> {
        check_fills(shape, values.len())?;
        self.start(key, "|b1", shape)?;
        self.0.write_all(bytemuck::cast_slice(values))
    }

    /// Adds an array of text.
    ///
    /// # Errors
    ///
    /// Those of the output, or if the values do not fill the shape.
    pub fn strings(
        &mut self,
        key: &str,
        shape: &[usize],
        values: &[impl AsRef<str>],
    ) -> io::Result<()> {
        check_fills(shape, values.len())?;
        let width = values.iter().map(|value| value.as_ref().chars().count()).fold(1, usize::max);
        self.start(key, &format!("<U{width}"), shape)?;
        // NumPy's strings are UTF-32, padded with zeros to one width.
        values.iter().try_for_each(|value| {
            let units = value.as_ref().chars().map(u32::from).chain(std::iter::repeat(0));
            self.0.write_all(bytemuck::cast_slice(&units.take(width).collect::<Vec<_>>()))
        })
    }

    /// Adds one string.
    ///
    /// # Errors
    ///
    /// Those of the output.
    pub fn string(&mut self, key: &str, value: &str) -> io::Result<()> {
        self.strings(key, &[], &[value])
    }

    /// Writes the list of arrays, which makes the archive whole.
    ///
    /// # Errors
    ///
    /// Those of the output.
    pub fn finish(self) -> io::Result<()> {
        self.0.finish().map_err(plain)?.flush()
    }
}

/// A failure of the disk as itself, so that its message is not given twice.
fn plain(error: ZipError) -> io::Error {
    if let ZipError::Io(error) = error { error } else { error.into() }
}
