//! Small glTF files, put together by hand.

use std::path::Path;

use osteon::gltf::{Asset, Error};
use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;

#[derive(Clone, Debug)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    pub fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "nodes": nodes, "buffers": [{ "byteLength": 0 }],
            "bufferViews": [], "accessors": [], "animations": [],
        });
        Self { json, binary: Vec::new() }
    }

    fn push(list: &mut Value, item: Value) -> usize {
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        Self::push(&mut self.json["bufferViews"], view)
    }

    pub fn float_view(&mut self, numbers: &[f32]) -> usize {
        self.view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn accessor(&mut self, accessor: Value) -> usize {
        Self::push(&mut self.json["accessors"], accessor)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.float_view(elements.as_flattened());
        self.accessor(json!({ "bufferView": view, "componentType": FLOAT, "type": kind, "count": elements.len() }))
    }

    /// Adds a channel to the first animation.
    pub fn animate(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        output: usize,
    ) {
        if self.json["animations"] == json!([]) {
            self.json["animations"] = json!([{ "channels": [], "samplers": [] }]);
        }
        let input = self.floats::<1>(times.as_chunks().0);
        let animation = &mut self.json["animations"][0];
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = Self::push(&mut animation["samplers"], sampler);
        let channel = json!({ "sampler": sampler, "target": { "node": node, "path": path } });
        Self::push(&mut animation["channels"], channel);
    }

    /// A skinned arm of two joints, whose shoulder rises by 2 in a second. Accessor 0 is its
    /// values, 1 its times, and 2 the inverse bind matrices.
    pub fn arm() -> Self {
        let mut file = Self::new(json!([
            { "name": "shoulder", "children": [1] },
            { "name": "elbow", "translation": [1, 0, 0] },
        ]));
        let rise = file.floats(&[[0.0; 3], [0.0, 2.0, 0.0]]);
        file.animate(0, "translation", "LINEAR", &[0.0, 1.0], rise);
        let identity: [f32; 16] = std::array::from_fn(|at| f32::from(at % 5 == 0));
        let binds = file.floats(&[identity; 2]);
        file.json["skins"] = json!([{ "joints": [0, 1], "inverseBindMatrices": binds }]);
        file
    }

    /// With the value at a JSON pointer set, or added.
    #[must_use]
    pub fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.into(),
            object => object[key] = value.into(),
        }
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = 28 + text.len() + self.binary.len();
        let parts: [&[u8]; 9] = [
            b"glTF",
            &word(2),
            &word(total),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ];
        parts.concat()
    }

    pub fn read(&self) -> Result<Asset, Error> {
        Asset::from_bytes(&self.glb())
    }

    /// Saves the JSON alone in `folder`, with its buffer at `uri`, and opens that.
    pub fn open_in(&self, folder: &Path, uri: &str) -> Result<Asset, Error> {
        let path = folder.join("model.gltf");
        std::fs::write(&path, self.clone().with("/buffers/0/uri", uri).json.to_string()).unwrap();
        Asset::open(path)
    }
}
