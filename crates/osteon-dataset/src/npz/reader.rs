//! Reads arrays from an archive. Memory follows the bytes that are there, never a declared shape.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use npyz::{DType, NpyHeader, Order};
use osteon_motion::{Array, MAX_VALUES, checked_len};
use zip::ZipArchive;

use crate::Error;
use crate::error::Cause;

pub(super) struct Reader {
    archive: ZipArchive<BufReader<File>>,
    /// The bytes that may yet be unpacked.
    room: u64,
}

/// An archive may unpack to this many bytes, and [`MOST_COMPRESSION`] times its size more.
const ANY_BYTES: u64 = 64 << 20;
const MOST_COMPRESSION: u64 = 100;

/// The shape in the header of a plain array, which NumPy keeps short and writes in one way.
///
/// The parser takes exponential time on nested brackets, and overflows on a huge shape.
fn plain_shape(bytes: &[u8]) -> Option<Vec<usize>> {
    let &[1, _, low, high @ 0..=1] = bytes.get(6..10)? else { return None };
    let header = str::from_utf8(bytes[10..].get(..u16::from_le_bytes([low, high]).into())?).ok()?;
    let (sizes, _) = header.split_once('(')?.1.split_once(')')?;
    let sizes = sizes.split(',').map(str::trim).filter(|size| !size.is_empty());
    let is_flat = header.starts_with('{') && header.matches(['(', '[', '{']).count() == 2;
    sizes.map(|size| size.parse().ok()).collect::<Option<_>>().filter(|_| is_flat)
}

struct Raw {
    /// Such as `<f8`.
    kind: String,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Raw {
    fn parse(mut bytes: Vec<u8>) -> Result<Self, Cause> {
        let shape = plain_shape(&bytes).ok_or("it is not a plain NumPy array")?;
        // Even beside an empty axis, whose product hides the others.
        checked_len(&shape.iter().map(|&size| size.max(1)).collect::<Vec<_>>())?;
        let mut rest = &bytes[..];
        let header = NpyHeader::from_reader(&mut rest)?;
        let (DType::Plain(kind), Order::C) = (header.dtype(), header.order()) else {
            return Err(
                "it is not a plain row-major array; save it through `numpy.ascontiguousarray`"
                    .into(),
            );
        };
        if kind.to_string().contains('O') {
            return Err("it holds pickled objects; save the array alone".into());
        }
        let expected = kind
            .num_bytes()
            .filter(|&size| size > 0)
            .and_then(|size| size.checked_mul(checked_len(&shape).ok()?));
        if expected != Some(rest.len()) {
            return Err(
                format!("{} bytes do not fill the shape {shape:?} of {kind}", rest.len()).into()
            );
        }
        bytes.drain(..bytes.len() - expected.unwrap_or(0));
        Ok(Self { kind: kind.to_string(), shape, bytes })
    }

    fn floats(self) -> Result<Array, Cause> {
        let Self { kind, shape, bytes } = self;
        match kind.as_str() {
            "<f8" => Ok(Array::new(
                bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect::<Vec<_>>(),
                shape,
            )?),
            "<f4" => Ok(Array::new(
                bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>(),
                shape,
            )?),
            _ => Err(format!("it holds {kind}; save it as float32 or float64").into()),
        }
    }
}

/// Reads a row-major NumPy array of `f32` or `f64`.
///
/// # Errors
///
/// If the file cannot be read, is cut short, or holds anything else, such as a pickle.
pub fn read_npy(path: impl AsRef<Path>) -> Result<Array, Error> {
    let path = path.as_ref();
    Raw::parse(std::fs::read(path).map_err(Error::io(path))?)
        .and_then(Raw::floats)
        .map_err(|problem| Error::damaged(path, problem))
}

impl Reader {
    pub(super) fn new(file: File) -> Result<Self, Cause> {
        let room = ANY_BYTES + MOST_COMPRESSION * file.metadata()?.len();
        Ok(Self { archive: ZipArchive::new(BufReader::new(file))?, room })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.archive.index_for_name(&format!("{key}.npy")).is_some()
    }

    /// Reads `key` and decodes it, naming the key in any error.
    fn decode<R>(
        &mut self,
        key: &str,
        decode: impl FnOnce(Raw) -> Result<R, Cause>,
    ) -> Result<R, Cause> {
        if !self.has(key) {
            return Err(format!("it has no `{key}`, so it is not a dataset of pybvh-ml").into());
        }
        self.raw(key).and_then(decode).map_err(|cause| format!("`{key}`: {cause}").into())
    }

    fn raw(&mut self, key: &str) -> Result<Raw, Cause> {
        let mut bytes = Vec::new();
        let member = self.archive.by_name(&format!("{key}.npy"))?;
        let size = member.size();
        self.room = self.room.checked_sub(size).ok_or_else(|| {
 format!("the archive unpacks to over {MOST_COMPRESSION} times its size; save it uncompressed")
})?;
        // One byte more, since the checksum is tested only at the end.
        member.take(size.min(MAX_VALUES as u64 * 8) + 1).read_to_end(&mut bytes)?;
        Raw::parse(bytes)
    }

    pub(super) fn floats(&mut self, key: &str) -> Result<Array, Cause> {
        self.decode(key, Raw::floats)
    }

    /// Integers, or booleans as 0 and 1.
    pub(super) fn integers(&mut self, key: &str) -> Result<Vec<i64>, Cause> {
        self.decode(key, |Raw { kind, bytes, .. }| match kind.as_str() {
            "<i8" => Ok(bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect()),
            "<i4" => Ok(bytes
                .as_chunks()
                .0
                .iter()
                .map(|&value| i32::from_le_bytes(value).into())
                .collect()),
            "|b1" => Ok(bytes.into_iter().map(i64::from).collect()),
            _ => Err(format!("it holds {kind}, not integers").into()),
        })
    }

    pub(super) fn strings(&mut self, key: &str) -> Result<Vec<String>, Cause> {
        self.decode(key, |Raw { kind, bytes, .. }| {
            let width: usize =
                kind.strip_prefix("<U").ok_or(format!("it holds {kind}, not strings"))?.parse()?;
            let text = |units: &[[u8; 4]]| {
                units
                    .iter()
                    .map(|&unit| u32::from_le_bytes(unit))
                    .take_while(|&unit| unit != 0)
                    .map(char::from_u32)
                    .collect()
            };
            bytes
                .as_chunks()
                .0
                .chunks(width)
                .map(text)
                .collect::<Option<_>>()
                .ok_or("it is not valid Unicode".into())
        })
    }

    pub(super) fn string(&mut self, key: &str) -> Result<String, Cause> {
        self.strings(key)?.pop().ok_or(format!("`{key}` is empty").into())
    }
}
