//! Rest rotations, which BVH has no place for: its rest pose is the one with every angle zero.

use osteon_motion::{Array, Take};
use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_rotation::{Representation, to_wxyz};
use osteon_skeleton::{Node, Space};

use crate::Error;

/// The same world positions and the same rest pose, with each joint's frame turned so that it lines
/// up with the world's at rest.
pub(crate) fn without_rest_rotations(take: &Take) -> Result<Take, Error> {
    let (skeleton, arrays, unturned) = (take.skeleton(), take.arrays(), UnitQuaternion::identity());
    let rotations = arrays.require_joint_rot("writing BVH")?;
    if skeleton.joints().all(|joint| joint.rest().rotation == unturned) {
        return Ok(take.clone());
    }
    let (mut rest, mut world) = (skeleton.rest_pose::<f64>(), Vec::new());
    let above = |world: &[UnitQuaternion<f64>], node: &Node| {
        node.parent().map_or(unturned, |parent| world[parent.index()])
    };
    for (node, local) in skeleton.nodes().iter().zip(&mut rest) {
        let parent = above(&world, node);
        world.push(parent * local.rotation);
        (local.translation, local.rotation) = (parent * local.translation, unturned);
    }
    // The rest rotations, in the world, of each joint's parent and of the joint.
    let joints = skeleton.joints().zip(skeleton.joint_nodes());
    let frames: Vec<_> =
        joints.map(|(node, at)| (above(&world, node), world[at.index()])).collect();

    let shape = |width| [take.frame_count(), skeleton.count(Space::Joint), width];
    let turned = rotations.quaternions()?;
    let turned = turned.as_chunks().0.iter().zip(frames.iter().cycle());
    let turned = turned.flat_map(|(&[w, x, y, z], (parent, own))| {
        let local = UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z));
        to_wxyz(&(parent * local * own.inverse()))
    });
    let turned = Array::new(turned.collect::<Vec<f64>>(), shape(4))?;
    let mut arrays = arrays.to_builder().joint_rot(turned, Representation::Quaternion);
    if let Some(offsets) = take.arrays().joint_offset().map(Array::values::<f64>) {
        let turned = offsets.as_chunks().0.iter().zip(frames.iter().cycle());
        let turned = turned
            .flat_map(|(&offset, (parent, _))| <[f64; 3]>::from(parent * Vector3::from(offset)));
        arrays = arrays.joint_offset(Array::new(turned.collect::<Vec<_>>(), shape(3))?);
    }
    Ok(Take::new(skeleton.with_rest_pose(&rest)?, arrays.build()?, take.fps())?)
}
