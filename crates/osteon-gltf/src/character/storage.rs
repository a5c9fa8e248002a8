//! A file's buffers and images, gathered into one binary chunk.

use serde_json::{Value, json};

use crate::read::buffers::Buffers;
use crate::write::binary::Binary;
use crate::write::json::{Raw, raw};
use crate::{Error, Warning};

/// A whole number, which glTF lets be written as `1.0`.
pub(super) fn whole(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

/// Takes a list out of an object.
pub(super) fn take_list(object: &mut Value, key: &str) -> Vec<Value> {
    match object.as_object_mut().and_then(|object| object.remove(key)) {
        Some(Value::Array(list)) => list,
        _ => Vec::new(),
    }
}

/// Takes the buffers, views and accessors out of `json`. Every view and accessor keeps its index,
/// since extensions that we do not know may refer to them. Also gives the buffers that have no
/// bytes, which meshopt's views stand in.
pub(super) fn gather(
    json: &mut Value,
    buffers: &mut Buffers<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<(Binary, Vec<Raw>), Error> {
    let (mut binary, mut others, mut places) = (Binary::default(), Vec::new(), Vec::new());
    for (index, buffer) in take_list(json, "buffers").into_iter().enumerate() {
        places.push(match buffers.is_stored(index) {
            true => (0, binary.push_bytes(buffers.load(index)?.iter().copied())),
            false => {
                others.push(raw(buffer));
                (others.len(), 0)
            }
        });
    }
    let relocate = |view: &mut Value| {
        if let Some(&(buffer, start)) = whole(&view["buffer"]).and_then(|old| places.get(old)) {
            view["byteOffset"] =
                whole(&view["byteOffset"]).unwrap_or(0).saturating_add(start).into();
            view["buffer"] = buffer.into();
        }
    };
    for mut view in take_list(json, "bufferViews") {
        relocate(&mut view);
        let extensions = view.get_mut("extensions").and_then(Value::as_object_mut);
        extensions.into_iter().flat_map(|all| all.values_mut()).for_each(relocate);
        binary.views.push(raw(view));
    }
    binary.accessors = take_list(json, "accessors").into_iter().map(raw).collect();

    let mut uris = Vec::new();
    for image in json.get_mut("images").and_then(Value::as_array_mut).into_iter().flatten() {
        let is_embedded =
            |uri: &str| uri.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("data:"));
        let Some(uri) = image["uri"].as_str().filter(|uri| !is_embedded(uri)) else { continue };
        match buffers.file(uri).ok().and_then(|bytes| Some((media_type(&bytes)?, bytes))) {
            Some((media_type, bytes)) => {
                image.as_object_mut().and_then(|image| image.remove("uri"));
                image["bufferView"] = binary.push_view(bytes).into();
                image["mimeType"] = json!(media_type);
            }
            None => uris.push(uri.chars().take(200).collect()),
        }
    }
    warnings.extend((!uris.is_empty()).then_some(Warning::ImagesNotEmbedded { uris }));
    Ok((binary, others))
}

/// Of the images that glTF and its extensions allow. No other file is copied into a GLB.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    let marks: [(usize, &[u8], _); 6] = [
        (0, b"\x89PNG", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (8, b"WEBP", "image/webp"),
        (0, b"\xabKTX 20", "image/ktx2"),
        (4, b"ftypavi", "image/avif"),
        (0, b"DDS ", "image/vnd-ms.dds"),
    ];
    let has = |at: usize, mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    marks.into_iter().find(|&(at, mark, _)| has(at, mark)).map(|(.., media_type)| media_type)
}
