//! An HDF5 file's arrays, each checked against the size of the file before it is read.

use std::ops::Range;

use hdf5_pure::{Dataset, File};

use crate::Error;

/// Deflate shrinks nothing by more than this, so a larger array is a damaged size.
const MOST_COMPRESSION: u64 = 1032;
/// A file may unpack to this many numbers, and [`NUMBERS_A_BYTE`] more for each of its bytes.
const ANY_NUMBERS: u64 = 1 << 24;
const NUMBERS_A_BYTE: u64 = 32;

pub(super) fn damaged(error: hdf5_pure::Error) -> Error {
    Error::invalid(format!(
        "the HDF5 file is damaged or cut short, or stored in a way that cannot be read: {error}"
    ))
}

pub(super) struct Store(pub(super) File);

impl Store {
    /// An array that is not empty, with its shape.
    pub(super) fn array(&self, name: &str) -> Result<Option<(Dataset, Vec<usize>)>, Error> {
        let (group, own_name) = match name.rsplit_once('/') {
            Some((group, own)) => (self.0.group(group).map_err(damaged)?, own),
            None => (self.0.root(), name),
        };
        if !group.datasets().map_err(damaged)?.iter().any(|own| own == own_name) {
            return Ok(None);
        }
        let dataset = self.0.dataset(name).map_err(damaged)?;
        let (shape, element) =
            (dataset.shape().map_err(damaged)?, dataset.element_size().map_err(damaged)?);
        for shape in
            [Some(shape.clone()), dataset.chunk_shape().map_err(damaged)?].into_iter().flatten()
        {
            let bytes =
                shape.iter().fold(element.max(1), |bytes, &size| bytes.saturating_mul(size));
            if bytes / MOST_COMPRESSION > self.0.file_size() {
                return Err(Error::invalid(format!(
                    "the HDF5 file is damaged: `{name}` is larger than the file could hold"
                )));
            }
        }
        // The library makes room for a chunk's stated size before it looks at the file's. What it
        // cannot list here has no chunks, has a checksum on them, or fails when it is read.
        let mut stored = dataset.chunks().into_iter().flatten();
        if stored.any(|chunk| chunk.address.saturating_add(chunk.storage_size) > self.0.file_size())
        {
            return Err(Error::invalid(format!(
                "the HDF5 file is damaged or cut short: a part of `{name}` lies beyond its end"
            )));
        }
        let chunk = dataset.chunk_shape().map_err(damaged)?.unwrap_or_default();
        self.check_room(name, chunk.into_iter().fold(element.div_ceil(8), u64::saturating_mul))?;
        Ok((!shape.contains(&0))
            .then(|| (dataset, shape.iter().map(|&size| size as usize).collect())))
    }

    /// Refuses to hold far more numbers than a recording of this size has.
    pub(super) fn check_room(&self, name: &str, numbers: u64) -> Result<(), Error> {
        let most = ANY_NUMBERS + NUMBERS_A_BYTE * self.0.file_size();
        if numbers <= most {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "`{name}` unpacks to over {most} numbers, the limit for a file of its size; save it uncompressed"
        )))
    }

    /// All of an array's numbers, and its shape; none if there is no such array.
    pub(super) fn all_numbers(&self, name: &str) -> Result<(Vec<f64>, Vec<usize>), Error> {
        let Some((dataset, shape)) = self.array(name)? else { return Ok(Default::default()) };
        let len = shape.iter().product();
        self.check_room(name, len as u64)?;
        Ok((numbers(&dataset, 0..shape.first().copied().unwrap_or(1), len)?, shape))
    }

    /// An array of names.
    pub(super) fn strings(&self, name: &str) -> Result<Vec<String>, Error> {
        let names = self.texts(name)?;
        names.iter().try_for_each(|name| crate::text::check_name(name)).map_err(Error::invalid)?;
        Ok(names)
    }

    pub(super) fn texts(&self, name: &str) -> Result<Vec<String>, Error> {
        let Some((dataset, shape)) = self.array(name)? else { return Ok(Vec::new()) };
        let count = shape.iter().product::<usize>() as u64;
        if count > self.0.file_size() {
            return Err(Error::invalid(format!("`{name}` has more names than the file has bytes")));
        }
        let fixed = count * dataset.element_size().map_err(damaged)?;
        self.check_room(name, fixed.max(dataset.vlen_string_payload_size().unwrap_or(0)))?;
        dataset.read_string().map_err(damaged)
    }
}

/// These entries along an array's first axis, which have `len` values in all.
pub(super) fn numbers(
    dataset: &Dataset,
    rows: Range<usize>,
    len: usize,
) -> Result<Vec<f64>, Error> {
    let values = dataset.read_f64_rows(rows.start as u64, rows.len() as u64).map_err(damaged)?;
    if values.len() == len {
        Ok(values)
    } else {
        Err(Error::invalid("the HDF5 file is damaged: an array does not have its stated size"))
    }
}
