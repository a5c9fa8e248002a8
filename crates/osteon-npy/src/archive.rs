//! Reads the arrays of a `.npz`.

use std::io::{Read, Seek, SeekFrom};

use osteon_motion::{Array, MAX_VALUES};
use zip::ZipArchive;

use crate::Error;
use crate::read::Npy;

/// An archive may unpack to this many bytes, and [`MOST_COMPRESSION`] times its size more.
const ANY_BYTES: u64 = 64 << 20;
const MOST_COMPRESSION: u64 = 100;

/// Whether a file that starts with `head` is a zip archive, as a `.npz` is.
pub fn is_npz(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
}

/// A `.npz` file. Only the arrays that are asked for are read, so pickled ones beside them do no
/// harm. Every error names its key.
#[derive(Debug)]
pub struct Archive<R> {
    zip: ZipArchive<R>,
    /// The bytes that may yet be unpacked.
    room: u64,
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the list of arrays.
    ///
    /// # Errors
    ///
    /// If it is not a whole zip archive.
    pub fn new(mut file: R) -> Result<Self, Error> {
        let size = file.seek(SeekFrom::End(0)).map_err(Error::invalid)?;
        let room = size.saturating_mul(MOST_COMPRESSION).saturating_add(ANY_BYTES);
        Ok(Self { zip: ZipArchive::new(file).map_err(Error::invalid)?, room })
    }

    /// Whether there is an array of this name.
    pub fn has(&self, key: &str) -> bool {
        self.zip.index_for_name(&format!("{key}.npy")).is_some()
    }

    /// An array of numbers, as [`read`](crate::read()) gives it.
    ///
    /// # Errors
    ///
    /// If it is missing, damaged or of something else.
    pub fn array(&mut self, key: &str) -> Result<Array, Error> {
        self.decode(key, |array| array.numbers())
    }

    /// An array of integers, or of booleans as 0 and 1, flattened.
    ///
    /// # Errors
    ///
    /// If it is missing, damaged or of something else.
    pub fn integers(&mut self, key: &str) -> Result<Vec<i64>, Error> {
        self.decode(key, |array| array.integers())
    }

    /// An array of text or of ASCII bytes, flattened.
    ///
    /// # Errors
    ///
    /// If it is missing, damaged or of something else.
    pub fn strings(&mut self, key: &str) -> Result<Vec<String>, Error> {
        self.decode(key, |array| array.strings())
    }

    /// One string.
    ///
    /// # Errors
    ///
    /// If it is missing, damaged, empty or of something else.
    pub fn string(&mut self, key: &str) -> Result<String, Error> {
        self.decode(key, |array| array.strings()?.pop().ok_or(Error::invalid("it is empty")))
    }

    fn decode<T>(
        &mut self,
        key: &str,
        decode: impl FnOnce(Npy<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.has(key) {
            return Err(Error::MissingKey { key: key.to_owned() });
        }
        let decoded = self.unpack(key).and_then(|bytes| decode(Npy::parse(&bytes)?));
        decoded.map_err(|cause| Error::Member { key: key.to_owned(), cause: cause.into() })
    }

    fn unpack(&mut self, key: &str) -> Result<Vec<u8>, Error> {
        let member = self.zip.by_name(&format!("{key}.npy")).map_err(Error::invalid)?;
        let (size, mut bytes) = (member.size(), Vec::new());
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            Error::invalid(format!(
                "the archive unpacks to over {MOST_COMPRESSION} times its size; save it uncompressed"
            ))
        })?;
        // One byte more, since the checksum is tested only at the end.
        let mut limited = member.take(size.min(MAX_VALUES as u64 * 8) + 1);
        limited.read_to_end(&mut bytes).map_err(Error::invalid)?;
        Ok(bytes)
    }
}
