//! The binary chunk, and the accessors into it.

use std::collections::HashMap;

use serde_json::json;

use super::json::{Object, Raw, raw};
use crate::Error;

const FLOAT: u32 = 5126;

#[derive(Default)]
pub(crate) struct Binary {
    pub bytes: Vec<u8>,
    pub views: Vec<Raw>,
    pub accessors: Vec<Raw>,
    /// The accessor of each list of times, by its bits.
    times: HashMap<Vec<u32>, usize>,
}

impl Binary {
    /// Adds bytes on a boundary of four, and returns where they start.
    pub fn push_bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        start
    }

    /// Adds bytes, and returns their buffer view.
    pub fn push_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.push_bytes(bytes);
        let length = self.bytes.len() - start;
        self.views.push(raw(json!({ "buffer": 0, "byteOffset": start, "byteLength": length })));
        self.views.len() - 1
    }

    /// Adds elements of `width` numbers, and returns their accessor.
    pub fn push(&mut self, kind: &str, width: usize, numbers: &[f32]) -> usize {
        let index = self.accessors.len();
        let view = self.push_view(numbers.iter().flat_map(|number| number.to_le_bytes()));
        let mut accessor = json!({
            "bufferView": view,
            "componentType": FLOAT,
            "type": kind,
            "count": numbers.len() / width,
        });
        // Scalars may be times, which must state their range.
        if width == 1 {
            for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
                accessor[key] = json!([numbers.iter().copied().reduce(pick)]);
            }
        }
        self.accessors.push(raw(accessor));
        index
    }

    /// Adds increasing times, unless they are there already, and returns their accessor.
    pub fn push_times(&mut self, times: &[f32]) -> usize {
        let bits: Vec<_> = times.iter().map(|time| time.to_bits()).collect();
        if let Some(&index) = self.times.get(&bits) {
            return index;
        }
        let index = self.push("SCALAR", 1, times);

        self.times.insert(bits, index);
        index
    }

    /// The whole file. `root` is its JSON but for what refers to this chunk, and `others` are
    /// the buffers after it.
    pub fn into_glb(self, mut root: Object<'_>, others: Vec<Raw>) -> Result<Vec<u8>, Error> {
        let has_data = !self.bytes.is_empty();
        if has_data {
            let own = raw(json!({ "byteLength": self.bytes.len() }));
            root.insert("buffers", raw([own].into_iter().chain(others).collect::<Vec<_>>()));
        }
        let lists = [("bufferViews", self.views), ("accessors", self.accessors)].into_iter();
        root.extend(lists.filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, raw(list))));
        let json = Box::<str>::from(raw(root)).into_string().into_bytes();
        let unwritable = |problem| Error::Unwritable { what: "the motion".to_owned(), problem };
        // The `gltf` crate works out the header itself, but would let the length wrap.
        let length = u32::try_from(json.len() + self.bytes.len() + 32)
            .map_err(|_| unwritable("GLB holds at most 4 GiB"))?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        let glb = gltf::Glb { header, json: json.into(), bin: has_data.then(|| self.bytes.into()) };
        glb.to_vec().map_err(|_| unwritable("the container could not be made"))
    }
}
