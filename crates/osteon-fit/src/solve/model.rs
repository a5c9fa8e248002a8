//! A rig, as the solver needs it.

use osteon_ik::Limit;
use osteon_skeleton::{Skeleton, Space};

use super::{Rotation, Vector};
use crate::Error;

pub(super) struct Part {
    /// The root's is itself.
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    /// In the parent's frame, with every scale above it applied.
    pub(super) offset: Vector,
    pub(super) rest: Rotation,
    pub(super) limit: Option<Limit>,
    /// Whether it is on the left or the right.
    pub(super) is_sided: bool,
}

pub(crate) struct Model {
    pub(super) nodes: Vec<Part>,
    /// The body size at rest.
    pub(super) size: f64,
}

impl Model {
    pub(crate) fn new(rig: &Skeleton, limits: &[(String, Limit)]) -> Result<Self, Error> {
        let (mut nodes, mut scales, sides) = (Vec::<Part>::new(), Vec::new(), rig.sides());
        for (index, (node, joint)) in rig.nodes().iter().zip(rig.node_joints()).enumerate() {
            let (rest, parent) = (node.rest(), node.parent().map(|parent| parent.index()));
            let unfit = |problem| Err(Error::Rig { joint: node.name().to_owned(), problem });
            if parent.is_none() && index > 0 {
                return unfit("is a second root");
            } else if rest.scale.max() - rest.scale.min() > 1e-4 * rest.scale.amax() {
                return unfit("has an uneven scale");
            }
            let above = parent.map_or(1.0, |parent| scales[parent]);
            scales.push(above * rest.scale.x);
            parent.into_iter().for_each(|parent| nodes[parent].children.push(index));
            let is_sided = joint.is_some_and(|joint| sides[joint.index()].is_some());
            nodes.push(Part {
                parent: parent.unwrap_or(0),
                children: Vec::new(),
                offset: rest.translation * above,
                rest: rest.rotation,
                limit: None,
                is_sided,
            });
        }
        for (joint, limit) in limits {
            let part = &mut nodes[rig.joint_nodes()[rig.find_joint(joint)?.index()].index()];
            part.limit = Some(limit.relative_to(&part.rest)?);
        }
        let size =
            osteon_skeleton::body_size(rig.rest_positions(Space::Node).as_flattened(), nodes.len());
        Ok(Self { nodes, size: if size > 0.0 { size } else { 1.0 } })
    }
}

impl Part {
    pub(super) fn clamp(&self, rotation: Rotation) -> Rotation {
        self.limit.map_or(rotation, |limit| limit.clamp(&rotation))
    }
}
