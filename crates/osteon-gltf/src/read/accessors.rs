//! Numbers from buffers: strided, normalised and sparse.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use osteon_motion::MAX_VALUES;

use super::buffers::Buffers;
use super::schema::Root;
use crate::Error;
use crate::error::{entry, invalid};

pub(crate) struct Accessors<'a> {
    root: &'a Root,
    buffers: Buffers<'a>,
    values_read: u64,
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Number {
    component: ComponentType,
    normalized: bool,
}

impl Number {
    fn decode(self, bytes: &[u8]) -> f64 {
        let (two, four) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
        let (value, most): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(four()).into(),
            ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(two()).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(two()).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
        };
        if self.normalized { (value / most).max(-1.0) } else { value }
    }
}

impl<'a> Accessors<'a> {
    pub fn new(root: &'a Root, buffers: Buffers<'a>) -> Self {
        Self { root, buffers, values_read: 0 }
    }

    /// An accessor whose elements must have N numbers.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>, Error> {
        let accessor = entry(&self.root.accessors, "accessor", index)?;
        let (expected, name) = match N {
            1 => (Type::Scalar, "SCALAR"),
            2 => (Type::Vec2, "VEC2"),
            3 => (Type::Vec3, "VEC3"),
            4 => (Type::Vec4, "VEC4"),
            _ => (Type::Mat4, "MAT4"),
        };
        if accessor.type_ != Checked::Valid(expected) {
            return Err(faulty(index, &format!("its `type` must be {name} where it is used")));
        }
        let Checked::Valid(component) = accessor.component_type else {
            return Err(faulty(index, "its `componentType` is unknown"));
        };
        let (number, count) =
            (Number { component: component.0, normalized: accessor.normalized }, accessor.count);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(
                index,
                view.value(),
                accessor.byte_offset.unwrap_or_default(),
                count,
                number,
            )?,
            None => vec![[0.0; N]; self.spend(index, count.0, N)?],
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(index, sparse, number, &mut elements)?;
        }
        Ok(elements)
    }

    /// Counts `count` elements of `width` values against the size of the file, and returns the
    /// count. With no buffer, or used over and over, a few bytes could otherwise ask for gigabytes.
    fn spend(&mut self, index: usize, count: u64, width: usize) -> Result<usize, Error> {
        self.values_read = self.values_read.saturating_add(count.saturating_mul(width as u64));
        let allowed = self.buffers.bytes_read().saturating_mul(16).saturating_add(1 << 22);
        let allowed = allowed.min(MAX_VALUES as u64);
        if self.values_read > allowed {
            let problem =
                format!("it brings the file's numbers beyond the {allowed} allowed at its size");
            return Err(faulty(index, &problem));
        }
        Ok(count as usize)
    }

    fn substitute<const N: usize>(
        &mut self,
        index: usize,
        Sparse { count, indices, values, .. }: &Sparse,
        number: Number,
        elements: &mut [[f64; N]],
    ) -> Result<(), Error> {
        use ComponentType::{U8, U16, U32};
        let component = match indices.component_type {
            Checked::Valid(component) if matches!(component.0, U8 | U16 | U32) => component.0,
            _ => return Err(faulty(index, "its sparse indices are not unsigned integers")),
        };
        let whole = Number { component, normalized: false };
        let places =
            self.elements(index, indices.buffer_view.value(), indices.byte_offset, *count, whole)?;
        let values =
            self.elements(index, values.buffer_view.value(), values.byte_offset, *count, number)?;
        for ([place], value) in places.into_iter().zip(values) {
            *elements
                .get_mut(place as usize)
                .ok_or_else(|| faulty(index, "a sparse index is past its end"))? = value;
        }
        Ok(())
    }

    fn elements<const N: usize>(
        &mut self,
        index: usize,
        view: usize,
        offset: USize64,
        count: USize64,
        number: Number,
    ) -> Result<Vec<[f64; N]>, Error> {
        let (size, (bytes, stride)) = (number.component.size(), self.buffers.view(view)?);
        let stride = stride.unwrap_or(size * N);
        let span = count
            .0
            .saturating_sub(1)
            .saturating_mul(stride as u64)
            .saturating_add((size * N) as u64);
        if stride < size * N {
            return Err(faulty(index, "its elements are longer than the `byteStride`"));
        } else if offset.0.saturating_add(span) > bytes.len() as u64 {
            return Err(faulty(index, "it runs past the end of its buffer view"));
        }
        let count = self.spend(index, count.0, N)?;
        let element = |bytes: &[u8]| std::array::from_fn(|at| number.decode(&bytes[at * size..]));
        let bytes = &self.buffers.view(view)?.0[offset.0 as usize..];
        Ok(bytes.chunks(stride).take(count).map(element).collect())
    }
}

fn faulty(index: usize, problem: &str) -> Error {
    invalid(format!("accessor {index}"), problem)
}
