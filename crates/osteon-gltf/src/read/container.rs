//! GLB or plain JSON.

use std::borrow::Cow;

use osteon_text::decode;
use serde_json::Value;

use super::schema::{Root, Versioned};
use crate::Error;
use crate::error::invalid;

const MAGIC: &[u8] = b"glTF";

/// Whether these bytes, a whole file or its first few thousand, look like GLB or glTF's JSON.
///
/// ```
/// assert!(osteon_gltf::is_gltf(br#"{"asset": {"version": "2.0"}}"#));
/// assert!(!osteon_gltf::is_gltf(b"HIERARCHY"));
/// ```
pub fn is_gltf(bytes: &[u8]) -> bool {
    const KEYS: [&str; 8] = [
        "asset",
        "accessors",
        "animations",
        "buffers",
        "bufferViews",
        "extensionsUsed",
        "nodes",
        "scenes",
    ];
    bytes.starts_with(MAGIC) || {
        let text = decode(bytes);
        text.trim_start().starts_with('{')
            && KEYS.iter().any(|key| text.contains(&format!("\"{key}\"")))
    }
}

pub(crate) struct Container<'a> {
    pub root: Root,
    /// The JSON, as it was stored.
    pub json: Cow<'a, [u8]>,
    /// GLB's own buffer.
    pub binary: Option<Cow<'a, [u8]>>,
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(MAGIC) {
            return Ok(Self { root: parse_json(bytes)?, json: bytes.into(), binary: None });
        }
        let damaged = |problem: String| invalid("the GLB container", problem);
        let words = bytes.as_chunks().0;
        let Some(&[_, version, length]) = words.first_chunk() else {
            return Err(damaged("it is cut short inside its header".to_owned()));
        };
        let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
        if version != 2 {
            return Err(Error::Version { found: version.to_string() });
        }
        let whole = bytes.get(..length).filter(|_| length >= 20).ok_or_else(|| {
            damaged(format!("it has {} bytes, but its header says {length}", bytes.len()))
        })?;
        let glb = gltf::Glb::from_slice(whole).map_err(|error| damaged(error.to_string()))?;
        Ok(Self { root: parse_json(&glb.json)?, json: glb.json, binary: glb.bin })
    }
}

fn parse_json(bytes: &[u8]) -> Result<Root, Error> {
    let text = decode(bytes);
    // Some writers pad with zeros instead of spaces.
    let text = text.trim_end_matches('\0').as_bytes();
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err(Error::NotGltf);
    }
    let root =
        serde_json::from_slice::<Root>(text).or_else(|error| with_integers(text).ok_or(error));
    let version = match &root {
        Ok(root) => root.asset.as_ref().map(|asset| asset.version.clone()),
        Err(_) => serde_json::from_slice(text).ok().map(|old: Versioned| old.asset.version),
    };
    match (root, version) {
        (_, Some(found)) if found.split('.').next() != Some("2") => Err(Error::Version { found }),
        (Err(error), _) => Err(invalid("the JSON", error)),
        (Ok(_), None) => Err(invalid("the JSON", "it has no `asset`, so it is not glTF")),
        (Ok(root), Some(_)) => Ok(root),
    }
}

/// A second try, because glTF lets an integer be written as `1.0` or `1e0`.
fn with_integers(text: &[u8]) -> Option<Root> {
    let mut json: Value = serde_json::from_slice(text).ok()?;
    let mut pending = vec![&mut json];
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values_mut()),
            _ => {
                let whole = value.as_f64().filter(|&number| f64::from(number as u32) == number);
                whole.inspect(|&number| *value = (number as u32).into());
            }
        }
    }
    serde_json::from_str(&json.to_string()).ok()
}
