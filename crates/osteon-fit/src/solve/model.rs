//! A rig, as the solver needs it.

use osteon_ik::Limit;
use osteon_skeleton::{Affine, Role, Side, Skeleton};

use super::{Rotation, Vector};
use crate::Error;

pub(super) struct Part {
    /// Its index in the rig.
    node: usize,
    /// The root's is itself.
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    /// In the parent's frame, with every scale above it applied.
    pub(super) offset: Vector,
    pub(super) rest: Rotation,
    pub(super) limit: Option<Limit>,
    /// Whether it is on the left or the right.
    pub(super) is_sided: bool,
    /// For a person's upper arm or thigh, the way that the limb bends, in its own frame.
    pub(super) bends: Option<Vector>,
}

pub(crate) struct Model {
    pub(super) nodes: Vec<Part>,
    /// The body size at rest.
    pub(super) size: f64,
}

/// Elbows bend forward and knees back. `world` is the rig's stance.
fn bends(rig: &Skeleton, world: &[Affine]) -> Option<Vec<(usize, Vector)>> {
    let node = |role| Some(rig.joint_nodes()[rig.roles().find(role)?].index());
    let between = |from, to| Some(world[node(to)?].translation - world[node(from)?].translation);
    let up = between(Role::Foot(Side::Left), Role::UpperArm(Side::Left))?;
    let forward = between(Role::Thigh(Side::Right), Role::Thigh(Side::Left))?.cross(&up);
    let limbs = Side::ALL
        .iter()
        .flat_map(|&side| [(Role::UpperArm(side), forward), (Role::Thigh(side), -forward)]);
    let local = |(role, way): (Role, Vector)| {
        Some((node(role)?, world[node(role)?].linear.tr_mul(&way).try_normalize(0.0)?))
    };
    rig.stands_upright()?.then(|| limbs.filter_map(local).collect())
}

impl Model {
    /// Of the nodes at and below `root`, from the rig's stance.
    pub(crate) fn new(
        rig: &Skeleton,
        root: usize,
        limits: &[(String, Limit)],
    ) -> Result<Self, Error> {
        let (mut nodes, mut scales, sides) = (Vec::<Part>::new(), Vec::new(), rig.sides());
        let (stance, mut parts) = (rig.stance(), Vec::<Option<usize>>::new());
        for (index, (node, joint)) in rig.nodes().iter().zip(rig.node_joints()).enumerate() {
            let (rest, parent) = (&stance[index], node.parent().map(|parent| parent.index()));
            let unfit = |problem| Err(Error::Rig { joint: node.name().to_owned(), problem });
            if parent.is_none() && index > 0 {
                return unfit("is a second root");
            } else if rest.scale.max() - rest.scale.min() > 1e-4 * rest.scale.amax() {
                return unfit("has an uneven scale");
            }
            let above = parent.map_or(1.0, |parent| scales[parent]);
            scales.push(above * rest.scale.x);
            let (parent, own) = (parent.and_then(|parent| parts[parent]), nodes.len());
            parts.push((parent.is_some() || index == root).then_some(own));
            parent.into_iter().for_each(|parent| nodes[parent].children.push(own));
            nodes.extend(parts[index].map(|_| Part {
                node: index,
                parent: parent.unwrap_or(0),
                children: Vec::new(),
                offset: rest.translation * above,
                rest: rest.rotation,
                limit: None,
                bends: None,
                is_sided: joint.is_some_and(|joint| sides[joint.index()].is_some()),
            }));
        }
        for (joint, limit) in limits {
            let node = rig.joint_nodes()[rig.find_joint(joint)?.index()].index();
            if let Some(part) = parts[node] {
                nodes[part].limit = Some(limit.relative_to(&rig.nodes()[node].rest().rotation)?);
            }
        }
        let world = rig.forward(&stance)?;
        for (node, way) in bends(rig, &world).into_iter().flatten() {
            parts[node].into_iter().for_each(|part| nodes[part].bends = Some(way));
        }
        let points: Vec<_> = nodes.iter().flat_map(|part| world[part.node].position()).collect();
        let size = osteon_skeleton::body_size(&points, nodes.len());
        Ok(Self { nodes, size: if size > 0.0 { size } else { 1.0 } })
    }

    /// The rig's node for each part.
    pub(crate) fn rig_nodes(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().map(|part| part.node)
    }
}

impl Part {
    pub(super) fn clamp(&self, rotation: Rotation) -> Rotation {
        self.limit.map_or(rotation, |limit| limit.clamp(&rotation))
    }
}
