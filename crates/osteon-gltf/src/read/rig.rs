//! From the file's nodes to a skeleton.

use std::ops::Range;

use osteon_rotation::from_wxyz;
use osteon_rotation::nalgebra::{Matrix4, Vector3};
use osteon_skeleton::{Affine, Node, NodeId, Skeleton, Transform};

use super::names;
use super::schema::Root;
use super::tree::Tree;
use crate::Error;
use crate::above::Above;
use crate::error::{entry, invalid};
use crate::extras::{self, NodeExtras};

#[derive(Clone, Copy)]
enum Role {
    Unused,
    /// With everything above it.
    Folded(Above),
    Kept(NodeId, Option<Above>),
}

pub(crate) struct Rig {
    pub skeleton: Skeleton,
    pub joints: Vec<NodeId>,
    pub file_nodes: Vec<usize>,
    /// For each node of the file.
    roles: Vec<Role>,
}

impl Rig {
    /// The skeleton of `joints`, which may repeat, with their ancestors and end sites.
    pub(super) fn new(
        root: &Root,
        tree: &Tree,
        joints: &[usize],
        skins: Range<usize>,
    ) -> Result<Self, Error> {
        let flags = |nodes: &mut dyn Iterator<Item = usize>| {
            let mut flags = vec![false; root.nodes.len()];
            for node in nodes {
                entry(&root.nodes, "node", node)?;
                flags[node] = true;
            }
            Ok::<_, Error>(flags)
        };
        let channels = root.animations.iter().flat_map(|animation| &animation.channels);
        let animated = flags(&mut channels.filter_map(|it| Some(it.target.transform()?.0)))?;
        let skinned =
            flags(&mut root.skins[skins].iter().flat_map(|it| &it.joints).map(|it| it.value()))?;
        let mut is_joint = flags(&mut joints.iter().copied())?;
        let mut needed = is_joint.clone();
        for &index in tree.order.iter().rev() {
            if let Some(parent) = tree.parents[index] {
                needed[parent] |= needed[index];
            }
        }

        let names = names::filled("node", root.nodes.iter().map(|node| node.name.as_deref()));
        let mut roles = vec![Role::Unused; root.nodes.len()];
        let (mut nodes, mut file_nodes) = (Vec::new(), Vec::new());
        for &index in &tree.order {
            let (source, name) = (&root.nodes[index], &names[index]);
            let noted: NodeExtras = extras::read(&source.extras).unwrap_or_default();
            let (parent, above) = match tree.parents[index].map(|parent| roles[parent]) {
                Some(Role::Unused) => continue,
                Some(Role::Kept(parent, _)) => (Some(parent.index()), None),
                Some(Role::Folded(above)) => (None, Some(above)),
                None => (None, None),
            };
            let is_leaf = source.children.as_ref().is_none_or(Vec::is_empty);
            let tip_of = parent.filter(|_| noted.end_site && is_leaf && !skinned[index]);
            if !needed[index] && tip_of.is_none() {
                continue;
            }
            let rest = local_transform(source)
                .map_err(|problem| invalid(format!("node {index} (`{name}`)"), problem))?;
            let rest = above.map_or(rest, |above| above.transform(rest));
            let is_fixture = parent.is_none() && !is_joint[index] && !animated[index];
            if let Some(above) = Above::new(rest).filter(|_| is_fixture) {
                roles[index] = Role::Folded(above);
                continue;
            }
            if name.len() > crate::LONGEST_NAME {
                let problem =
                    format!("its name has over {} bytes; shorten it", crate::LONGEST_NAME);
                return Err(invalid(format!("node {index}"), problem));
            }
            let node = match tip_of {
                Some(parent) => Node::end_site(name, parent, [0.0; 3]).with_rest(rest),
                None => Node::joint(name, parent, rest),
            };
            let order = noted.euler_order.and_then(|order| order.parse().ok());
            is_joint[index] &= !node.is_end_site();
            roles[index] = Role::Kept(NodeId::new(nodes.len()), above);
            nodes.push(node.with_euler_order(order.unwrap_or_default()));
            file_nodes.push(index);
        }
        if nodes.is_empty() {
            return Err(Error::NoNodes);
        }
        let mut rig =
            Self { skeleton: Skeleton::new(nodes)?, joints: Vec::new(), file_nodes, roles };
        let once = joints.iter().filter(|&&joint| std::mem::take(&mut is_joint[joint]));
        rig.joints = once.filter_map(|&joint| rig.node(joint)).collect();
        Ok(rig)
    }

    /// The skeleton with these nodes of the file as its pairs, if they are all joints that can be.
    pub fn with_pairs(&self, pairs: &[[usize; 2]]) -> Option<Skeleton> {
        let joint = |node: usize| self.skeleton.node_joints()[self.node(node)?.index()];
        let pairs = pairs.iter().map(|&[left, right]| joint(left).zip(joint(right)));
        self.skeleton.clone().with_pairs(pairs.collect::<Option<Vec<_>>>()?).ok()
    }

    /// Where a node of the file is in the skeleton, if it is.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        self.placed(index).map(|(node, _)| node)
    }

    /// [`Self::node`], and what was folded into it.
    pub fn placed(&self, index: usize) -> Option<(NodeId, Option<Above>)> {
        match self.roles.get(index)? {
            Role::Kept(node, above) => Some((*node, *above)),
            _ => None,
        }
    }
}

pub(crate) fn local_transform(node: &gltf::json::Node) -> Result<Transform, &'static str> {
    let matrix = node.matrix.map(|matrix| Matrix4::from_column_slice(&matrix).cast::<f64>());
    if let Some(matrix) = matrix.filter(|matrix| *matrix != Matrix4::identity()) {
        return decompose(&matrix).ok_or("its matrix is not a translation, rotation and scale");
    }
    let [x, y, z, w] = node.rotation.unwrap_or_default().0.map(f64::from);
    let [translation, scale] =
        [node.translation.unwrap_or([0.0; 3]), node.scale.unwrap_or([1.0; 3])]
            .map(|vector| Vector3::from(vector).cast::<f64>());
    if !translation.iter().chain(&scale).all(|number| number.is_finite()) {
        return Err("it has a number beyond the range of f32");
    }
    let rotation = from_wxyz([w, x, y, z]).map_err(|_| "its rotation is zero or not finite")?;
    Ok(Transform { translation, rotation, scale })
}

/// Unlike [`Transform::from_matrix`], this takes a scale of zero, which is how nodes are hidden.
fn decompose(matrix: &Matrix4<f64>) -> Option<Transform> {
    let mut affine = Affine::from_matrix(matrix).ok()?;
    let flat = [0, 1, 2].map(|axis| affine.linear.column(axis).amax() == 0.0);
    for axis in (0..3).filter(|&axis| flat[axis]) {
        // Any direction at right angles to the other axes will do.
        let [a, b] = [1, 2].map(|step| affine.linear.column((axis + step) % 3).into_owned());
        let spare = Vector3::ith((a + b).iamin(), 1.0);
        let options = [a.cross(&b), (a + b).cross(&spare), spare];
        affine.linear.set_column(axis, &options.iter().find_map(|it| it.try_normalize(0.0))?);
    }
    let mut local = affine.to_transform().ok()?;
    (0..3).filter(|&axis| flat[axis]).for_each(|axis| local.scale[axis] = 0.0);
    Some(local)
}
