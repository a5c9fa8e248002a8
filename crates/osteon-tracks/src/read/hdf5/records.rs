//! HDF5 tables, whose rows are records with named fields.

use hdf5_pure::{CompoundMember, Datatype, DatatypeByteOrder};

use super::store::{Store, damaged};
use crate::Error;

#[derive(Default)]
pub(super) struct Records {
    name: String,
    fields: Vec<CompoundMember>,
    size: usize,
    bytes: Vec<u8>,
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Number {
    size: usize,
    is_float: bool,
    is_signed: bool,
    is_big_endian: bool,
}

impl Number {
    /// Also gives how many of them a value of this type has.
    fn of(datatype: &Datatype) -> Option<(Self, usize)> {
        let (size, order, is_float, is_signed) = match datatype {
            Datatype::FloatingPoint { size: size @ (4 | 8), byte_order, .. } => {
                (size, byte_order, true, true)
            }
            Datatype::FixedPoint { size: size @ 1..=8, byte_order, layout } => {
                (size, byte_order, false, layout.signed)
            }
            Datatype::BitField { size: size @ 1, byte_order, .. } => {
                (size, byte_order, false, false)
            }
            Datatype::Enumeration { base_type, .. } => return Self::of(base_type),
            Datatype::Array { base_type, dimensions } => {
                let (number, count) = Self::of(base_type)?;
                let all =
                    dimensions.iter().try_fold(count, |all, &it| all.checked_mul(it as usize));
                return Some((number, all?));
            }
            _ => return None,
        };
        let is_big_endian = *order == DatatypeByteOrder::BigEndian;
        Some((Self { size: *size as usize, is_float, is_signed, is_big_endian }, 1))
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let mut word = [0; 8];
        word[..self.size].copy_from_slice(&bytes[..self.size]);
        if self.is_big_endian {
            word[..self.size].reverse();
        }
        let (bits, unused) = (u64::from_le_bytes(word), 64 - 8 * self.size);
        match self {
            Self { is_float: true, size: 4, .. } => f32::from_bits(bits as u32).into(),
            Self { is_float: true, .. } => f64::from_bits(bits),
            Self { is_signed: true, .. } => ((bits << unused).cast_signed() >> unused) as f64,
            _ => bits as f64,
        }
    }
}

impl Records {
    /// A table that is absent has no rows.
    pub(super) fn read(file: &Store, name: &str) -> Result<Self, Error> {
        let Some((dataset, shape)) = file.array(name)? else { return Ok(Self::default()) };
        let (Datatype::Compound { size, members }, &[rows]) =
            (dataset.datatype().map_err(damaged)?, &shape[..])
        else {
            return Err(Error::invalid(format!("`{name}` in the HDF5 file is not a table")));
        };
        let size = size as usize;
        file.check_room(name, (rows as u64).saturating_mul(size.div_ceil(8) as u64))?;
        let bytes = dataset.read_raw().map_err(damaged)?;
        if size == 0 || bytes.len() != rows * size {
            return Err(Error::invalid(format!("the HDF5 file is damaged: `{name}` is not whole")));
        }
        Ok(Self { name: name.to_owned(), fields: members, size, bytes })
    }

    fn field(&self, name: &str) -> Option<&CompoundMember> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// `len` bytes of a field in each row, if the rows have room for them.
    fn cells(&self, field: &CompoundMember, len: usize) -> Option<impl Iterator<Item = &[u8]>> {
        let start = usize::try_from(field.byte_offset).ok()?;
        let end = start.checked_add(len).filter(|&end| end <= self.size)?;
        Some(self.bytes.chunks(self.size).map(move |row| &row[start..end]))
    }

    /// A column for each of a field's numbers.
    pub(super) fn columns(&self, name: &str) -> Result<Vec<Vec<f64>>, Error> {
        let columns = self.field(name).and_then(|field| {
            let (number, count) = Number::of(&field.datatype)?;
            let len = count.checked_mul(number.size).filter(|&len| len > 0)?;
            let column = |at: usize| {
                Some(
                    self.cells(field, len)?
                        .map(|cell| number.read(&cell[at * number.size..]))
                        .collect(),
                )
            };
            (0..count).map(column).collect()
        });
        columns.ok_or_else(|| {
            Error::invalid(format!("the HDF5 table `{}` has no numbers named `{name}`", self.name))
        })
    }

    /// These fields of each row.
    pub(super) fn rows<const N: usize>(&self, names: [&str; N]) -> Result<Vec<[f64; N]>, Error> {
        let mut rows = vec![[0.0; N]; self.bytes.len() / self.size.max(1)];
        for (at, name) in names.into_iter().enumerate().filter(|_| !self.bytes.is_empty()) {
            rows.iter_mut().zip(&self.columns(name)?[0]).for_each(|(row, value)| row[at] = *value);
        }
        Ok(rows)
    }

    /// A field's text in each row, if it holds text.
    pub(super) fn texts(&self, name: &str) -> Option<Vec<String>> {
        let field = self.field(name)?;
        let Datatype::String { size, .. } = field.datatype else { return None };
        let text = |cell: &[u8]| osteon_text::decode(cell).trim_end_matches('\0').to_owned();
        Some(self.cells(field, size as usize)?.map(text).collect())
    }
}
