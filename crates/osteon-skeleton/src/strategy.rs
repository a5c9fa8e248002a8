//! Proptest strategies. Bones are about one unit long.

use nalgebra::Vector3;
use osteon_rotation::strategy::{euler_order, rotation};
use proptest::array::uniform3;
use proptest::collection::{SizeRange, vec};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{Node, Skeleton, Transform};

/// A vector in the cube from −1 to 1; sometimes zero, as bones sometimes are.
pub fn offset() -> impl Strategy<Value = [f64; 3]> {
    prop_oneof![1 => Just([0.0; 3]), 9 => uniform3(-1.0..1.0f64)]
}

/// A transform whose scale is between 0.8 and 1.25 on each axis.
pub fn transform() -> impl Strategy<Value = Transform> {
    (offset(), rotation(), uniform3(0.8..1.25f64)).prop_map(|(translation, rotation, scale)| {
        Transform { translation: translation.into(), rotation, scale: scale.into() }
    })
}

/// A tree as capture files have them: one root, at least one joint, some end sites, mixed Euler
/// orders, and no rest rotation or scale. Parents come first, but the order need not be
/// depth-first.
pub fn skeleton(joints: impl Into<SizeRange>) -> impl Strategy<Value = Skeleton> {
    let joint = (
        any::<Index>(),
        any::<bool>(),
        offset(),
        euler_order(),
        proptest::option::weighted(0.3, offset()),
    );
    vec(joint, joints).prop_filter_map("a skeleton needs a joint", |joints| {
        let (mut nodes, mut joint_nodes) = (Vec::new(), Vec::new());
        for (index, (branch, continues, offset, order, tip)) in joints.into_iter().enumerate() {
            let parent = joint_nodes
                .last()
                .map(|last| *if continues { last } else { branch.get(&joint_nodes) });
            joint_nodes.push(nodes.len());
            nodes
                .push(Node::joint(format!("joint{index}"), parent, offset).with_euler_order(order));
            nodes.extend(tip.map(|tip| {
                Node::end_site(format!("EndSitejoint{index}"), joint_nodes[index], tip)
            }));
        }
        Skeleton::new(nodes).ok()
    })
}

/// A skeleton as games have them: rest rotations, even or uneven scales, and perhaps several
/// roots.
pub fn game_skeleton(joints: impl Into<SizeRange>) -> impl Strategy<Value = Skeleton> {
    (skeleton(joints), any::<bool>()).prop_flat_map(|(tree, even)| {
        vec((transform(), proptest::bool::weighted(0.05)), tree.node_count()).prop_map(
            move |rests| {
                let nodes = tree.nodes().iter().zip(rests).map(|(node, (mut rest, detach))| {
                    if even {
                        rest.scale = Vector3::repeat(rest.scale.x);
                    }
                    let node = node.clone().with_rest(rest);
                    if detach && !node.is_end_site() { node.with_parent(None) } else { node }
                });
                Skeleton::new(nodes).expect("a valid tree stays valid")
            },
        )
    })
}
