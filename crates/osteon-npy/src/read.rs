//! Reads one array.

use npyz::half::f16;
use npyz::{DType, NpyFile, Order, TypeChar, TypeStr};
use osteon_motion::{Array, checked_len};

use crate::Error;

/// Whether a file that starts with `head` is a `.npy`.
pub fn is_npy(head: &[u8]) -> bool {
    head.starts_with(b"\x93NUMPY")
}

/// Reads a `.npy` file of numbers, row-major whatever order it has.
///
/// `float16` and `float32` give `f32`. `float64`, integers and booleans give `f64`. A scalar has
/// the shape `[1]`.
///
/// # Errors
///
/// If the file is cut short or holds anything else, such as a pickle.
pub fn read(bytes: &[u8]) -> Result<Array, Error> {
    Npy::parse(bytes)?.numbers()
}

/// The shape in the header of a plain array, which NumPy keeps short and writes in one way.
///
/// `npyz` takes exponential time on nested brackets, and overflows on a huge shape.
fn plain_shape(bytes: &[u8]) -> Option<Vec<usize>> {
    let (len, rest) = match bytes.get(6..)? {
        [1, _, low, high @ 0..=1, rest @ ..] | [2 | 3, _, low, high @ 0..=1, 0, 0, rest @ ..] => {
            (u16::from_le_bytes([*low, *high]), rest)
        }
        _ => return None,
    };
    let header = str::from_utf8(rest.get(..len.into())?).ok()?;
    let (sizes, _) = header.split_once('(')?.1.split_once(')')?;
    let sizes = sizes.split(',').map(str::trim).filter(|size| !size.is_empty());
    let is_flat = header.starts_with('{') && header.matches(['(', '[', '{']).count() == 2;
    sizes.map(|size| size.parse().ok()).collect::<Option<_>>().filter(|_| is_flat)
}

/// An array whose bytes fill its shape.
pub(crate) struct Npy<'a> {
    file: NpyFile<&'a [u8]>,
    kind: TypeStr,
    shape: Vec<usize>,
}

impl<'a> Npy<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let not_plain = || Error::invalid("it is not a plain NumPy array");
        let shape = plain_shape(bytes).ok_or_else(not_plain)?;
        // Even beside an empty axis, whose product hides the others.
        checked_len(&shape.iter().map(|&size| size.max(1)).collect::<Vec<_>>())?;
        let mut data = bytes;
        let header = npyz::NpyHeader::from_reader(&mut data).map_err(Error::invalid)?;
        let DType::Plain(kind) = header.dtype() else { return Err(not_plain()) };
        if kind.uses_pickled_array() {
            return Err(Error::Pickled);
        }
        let size = kind.num_bytes().filter(|&size| size > 0);
        if size.and_then(|size| size.checked_mul(shape.iter().product())) != Some(data.len()) {
            let found = data.len();
            return Err(Error::invalid(format!(
                "{found} bytes do not fill the shape {shape:?} of {kind}"
            )));
        }
        Ok(Self { file: NpyFile::with_header(header, data), kind, shape })
    }

    /// The values in row-major order.
    fn values<T: npyz::Deserialize + Clone>(self) -> Result<Vec<T>, Error> {
        let (order, strides) = (self.file.order(), self.file.strides().to_vec());
        let stored = self.file.into_vec::<T>().map_err(Error::invalid)?;
        if order == Order::C {
            return Ok(stored);
        }
        let place = |index: usize| {
            let axes = self.shape.iter().zip(&strides).rev();
            let step = |(at, rest): (usize, usize), (size, &stride): (&usize, &u64)| {
                (at + rest % size * stride as usize, rest / size)
            };
            axes.fold((0, index), step).0
        };
        Ok((0..stored.len()).map(|index| stored[place(index)].clone()).collect())
    }

    fn converted<T: npyz::Deserialize + Clone, R: From<T>>(self) -> Result<Vec<R>, Error> {
        Ok(self.values::<T>()?.into_iter().map(R::from).collect())
    }

    pub(crate) fn numbers(self) -> Result<Array, Error> {
        let shape = if self.shape.is_empty() { vec![1] } else { self.shape.clone() };
        Ok(match (self.kind.type_char(), self.kind.size_field()) {
            (TypeChar::Float, 2) => Array::new(self.converted::<f16, f32>()?, shape),
            (TypeChar::Float, 4) => Array::new(self.values::<f32>()?, shape),
            (TypeChar::Float, 8) => Array::new(self.values::<f64>()?, shape),
            (TypeChar::Int | TypeChar::Uint | TypeChar::Bool, _) => {
                Array::from_integers(self.integers()?, shape)
            }
            _ => return Err(self.is_not("numbers")),
        }?)
    }

    pub(crate) fn integers(self) -> Result<Vec<i64>, Error> {
        match (self.kind.type_char(), self.kind.size_field()) {
            (TypeChar::Bool, _) => self.converted::<bool, _>(),
            (TypeChar::Int, 1) => self.converted::<i8, _>(),
            (TypeChar::Int, 2) => self.converted::<i16, _>(),
            (TypeChar::Int, 4) => self.converted::<i32, _>(),
            (TypeChar::Int, 8) => self.values(),
            (TypeChar::Uint, 1) => self.converted::<u8, _>(),
            (TypeChar::Uint, 2) => self.converted::<u16, _>(),
            (TypeChar::Uint, 4) => self.converted::<u32, _>(),
            (TypeChar::Uint, 8) => (self.values::<u64>()?.into_iter())
                .map(|value| value.try_into().map_err(Error::invalid))
                .collect(),
            _ => Err(self.is_not("integers")),
        }
    }

    pub(crate) fn strings(self) -> Result<Vec<String>, Error> {
        match self.kind.type_char() {
            TypeChar::UnicodeStr | TypeChar::ByteStr => self.values(),
            _ => Err(self.is_not("strings")),
        }
    }

    fn is_not(&self, wanted: &str) -> Error {
        Error::invalid(format!("it holds {}, not {wanted}", self.kind))
    }
}
