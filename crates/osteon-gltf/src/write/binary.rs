//! The binary chunk, and the accessors into it.

use std::collections::HashMap;

use serde_json::json;

use super::json::{Object, Raw, raw};
use crate::Error;

const FLOAT: u32 = 5126;

#[derive(Default)]
pub(super) struct Binary {
    bytes: Vec<u8>,
    views: Vec<Raw>,
    accessors: Vec<Raw>,
    /// The accessor of each list of times, by its bits.
    times: HashMap<Vec<u32>, usize>,
}

impl Binary {
    /// Adds elements of `width` numbers, and returns their accessor.
    pub fn push(&mut self, kind: &str, width: usize, numbers: &[f32]) -> usize {
        let (index, start) = (self.accessors.len(), self.bytes.len());
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        let length = self.bytes.len() - start;
        self.views.push(raw(json!({ "buffer": 0, "byteOffset": start, "byteLength": length })));
        let mut accessor = json!({
            "bufferView": index,
            "componentType": FLOAT,
            "type": kind,
            "count": numbers.len() / width,
        });
        // The only scalars are times, which are in order and must state their range.
        if width == 1 {
            (accessor["min"], accessor["max"]) =
                (json!([numbers.first()]), json!([numbers.last()]));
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

    /// The whole file. `root` is its JSON but for what refers to this chunk.
    pub fn into_glb(self, mut root: Object) -> Result<Vec<u8>, Error> {
        let has_data = !self.bytes.is_empty();
        if has_data {
            root.insert("buffers", raw(json!([{ "byteLength": self.bytes.len() }])));
            root.insert("bufferViews", raw(self.views));
            root.insert("accessors", raw(self.accessors));
        }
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
