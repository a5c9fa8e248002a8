//! A character's JSON, edited in place so that what we do not know survives.

use osteon_rotation::AxisTurn;
use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::Transform;
use serde_json::{Value, json};

use super::Character;
use super::animations::Animations;
use super::storage::{self, take_list, whole};
use crate::asset::SourceFile;
use crate::error::invalid;
use crate::read::accessors::Accessors;
use crate::read::buffers::Buffers;
use crate::read::container::Container;
use crate::read::rig::local_transform;
use crate::write::json::raw;
use crate::{Error, Writer, Written};

pub(super) fn write(
    writer: &Writer,
    character: &Character<'_>,
    SourceFile { bytes, folder, max_bytes }: &SourceFile,
) -> Result<Written, Error> {
    let (asset, mut warnings) = (character.asset, Vec::new());
    let (turn, axes) = writer.turn(character.axes, &mut warnings)?;
    let Container { root, json, binary } = Container::parse(bytes)?;
    let mut json: Value = serde_json::from_str(osteon_text::decode(&json).trim_end_matches('\0'))
        .map_err(|error| invalid("the JSON", error))?;
    let mut buffers =
        Buffers::new(&root, binary, folder.as_deref(), bytes.len() as u64, *max_bytes)?;
    let (binary, others) = storage::gather(&mut json, &mut buffers, &mut warnings)?;

    let (old, mut animations) = (take_list(&mut json, "animations"), Vec::new());
    let mut encoder =
        Animations { asset, root: &root, accessors: Accessors::new(&root, buffers), binary };
    for (clip, start) in &character.new {
        let replaced = character.replaced(clip.name());
        let replaced = replaced.and_then(|index| Some((index, old.get(index)?.clone())));
        animations.push(encoder.encode(clip, *start, replaced, &mut warnings)?);
    }
    // A node that is animated may not have a matrix.
    let channels = animations.iter().filter_map(|it| it["channels"].as_array()).flatten();
    for node in channels.filter_map(|channel| whole(&channel["target"]["node"])) {
        let object = json["nodes"].get_mut(node).and_then(Value::as_object_mut);
        if object.and_then(|object| object.remove("matrix")).is_some() {
            let local = local_transform(&root.nodes[node]);
            place(
                &mut json["nodes"][node],
                &local.map_err(|it| invalid(format!("node {node}"), it))?,
            );
        }
    }
    for ((mut animation, clip), _) in
        old.into_iter().zip(&asset.clips).zip(&character.kept).filter(|(_, kept)| **kept)
    {
        // A clip with no name goes by its index, which may have changed.
        if animation.is_object() {
            animation["name"] = clip.name().into();
        }
        animations.push(animation);
    }
    if !animations.is_empty() {
        json["animations"] = animations.into();
    }
    if turn != AxisTurn::between(character.axes.up(), character.axes.up()) || writer.scale != 1.0 {
        let world = Transform::rigid(Vector3::zeros(), turn.to_quaternion());
        put_under(&mut json, &Transform { scale: Vector3::repeat(writer.scale), ..world });
    }
    if let Some(noted) = json.pointer_mut("/extras/osteon/axes") {
        *noted = json!(axes);
    }
    let object = json.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), raw(it)));
    Ok(Written { bytes: encoder.binary.into_glb(object.collect(), others)?, warnings })
}

fn place(node: &mut Value, local: &Transform) {
    let Transform { translation, rotation, scale } = local.cast::<f32>();
    node["translation"] = json!(translation.as_slice());
    node["rotation"] = json!(rotation.coords.map(|number| number.clamp(-1.0, 1.0)).as_slice());
    node["scale"] = json!(scale.as_slice());
}

/// Puts the topmost nodes under a new one for each set of scenes that they are in.
fn put_under(json: &mut Value, world: &Transform) {
    let (mut nodes, mut scenes) = (take_list(json, "nodes"), take_list(json, "scenes"));
    let indices = |list: &Value| -> Vec<_> {
        list.as_array().into_iter().flatten().filter_map(whole).collect()
    };
    let mut shown_in = vec![Some(Vec::new()); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        // A skinned mesh follows its joints, wherever its own node is.
        let is_skinned = node.get("skin").is_some() && node.get("children").is_none();
        for below in indices(&node["children"]).into_iter().chain(is_skinned.then_some(index)) {
            shown_in[below] = None;
        }
    }
    for (scene, object) in scenes.iter().enumerate() {
        for top in indices(&object["nodes"]) {
            shown_in.get_mut(top).into_iter().flatten().for_each(|list| list.push(scene));
        }
    }
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (top, list) in shown_in.into_iter().enumerate() {
        list.into_iter().for_each(|list| groups.entry(list).or_default().push(top));
    }
    for (list, tops) in groups {
        for scene in list {
            let mut shown = indices(&scenes[scene]["nodes"]);
            shown.retain(|top| tops.binary_search(top).is_err() && *top != nodes.len());
            shown.push(nodes.len());
            scenes[scene]["nodes"] = json!(shown);
        }
        let mut node = json!({ "name": "World", "children": tops });
        place(&mut node, world);
        nodes.push(node);
    }
    json["nodes"] = nodes.into();
    if !scenes.is_empty() {
        json["scenes"] = scenes.into();
    }
}
