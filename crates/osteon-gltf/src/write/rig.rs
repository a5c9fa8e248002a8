//! A skeleton as glTF's nodes and bind matrices.

use osteon_rotation::nalgebra::Matrix4;
use osteon_skeleton::{Node, Skeleton, Transform};
use serde_json::json;

use super::json::{Raw, raw};
use crate::Error;
use crate::extras::{self, NodeExtras};

pub(super) fn nodes(skeleton: &Skeleton) -> Result<Vec<Raw>, Error> {
    let mut children = vec![Vec::new(); skeleton.node_count()];
    for (index, node) in skeleton.nodes().iter().enumerate() {
        if let Some(parent) = node.parent() {
            children[parent.index()].push(index);
        }
    }
    skeleton.nodes().iter().zip(&children).map(|(own, children)| node(own, children)).collect()
}

pub(super) fn node(node: &Node, children: &[usize]) -> Result<Raw, Error> {
    let Transform { translation, rotation, scale } = node.rest().cast::<f32>();
    if !translation.iter().chain(&scale).all(|number| number.is_finite()) {
        let what = format!("node `{}`", node.name());
        return Err(Error::Unwritable { what, problem: "it has a number beyond the range of f32" });
    } else if node.name().len() > crate::LONGEST_NAME {
        return Err(Error::Unwritable {
            what: "a node".to_owned(),
            problem: "its name is too long",
        });
    }
    let euler_order = (!node.is_end_site()).then(|| node.euler_order().to_string());
    let mut object = json!({
        "name": node.name(),
        "translation": translation.as_slice(),
        "rotation": rotation.coords.map(|number| number.clamp(-1.0, 1.0)).as_slice(),
        "scale": scale.as_slice(),
        "extras": extras::write(NodeExtras { end_site: node.is_end_site(), euler_order }),
    });
    if !children.is_empty() {
        object["children"] = children.into();
    }
    Ok(raw(object))
}

/// Those of the rest pose, column by column; `None` if it has none that `f32` holds.
pub(super) fn inverse_binds(
    skeleton: &Skeleton,
    world: &Transform,
) -> Result<Option<Vec<f32>>, Error> {
    let rest = skeleton.forward(&skeleton.rest_pose())?;
    let inverses = skeleton.joint_nodes().iter().map(|joint| {
        let inverse: Matrix4<f32> =
            (world.to_affine() * rest[joint.index()]).inverse()?.to_matrix().cast();
        inverse.iter().all(|number| number.is_finite()).then_some(inverse)
    });
    Ok(inverses.collect::<Option<Vec<_>>>().map(|all| all.iter().flatten().copied().collect()))
}
