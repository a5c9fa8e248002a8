//! New skeletons from old ones.

use osteon_rotation::{AxisTurn, EulerOrder};

use crate::error::{check_index, check_length};
use crate::{Error, JointId, Node, NodeId, Skeleton, Space, Transform};

impl Skeleton {
    fn map_nodes(&self, mut change: impl FnMut(usize, Node) -> Node) -> Result<Self, Error> {
        let nodes =
            self.nodes().iter().cloned().enumerate().map(|(index, node)| change(index, node));
        let mut skeleton = Self::unannotated(nodes.collect())?;
        (skeleton.pairs, skeleton.axes) = (self.pairs.clone(), self.axes);
        skeleton.mirror_frames.clone_from(&self.mirror_frames);
        skeleton.stance.clone_from(&self.stance);
        Ok(skeleton)
    }

    /// The same tree, pairs and axes with another rest pose.
    ///
    /// # Errors
    ///
    /// Unless there is one finite transform per node.
    pub fn with_rest_pose(&self, pose: &[Transform]) -> Result<Self, Error> {
        check_length("pose", pose.len(), self.node_count(), "one per node")?;
        let mut posed = self.map_nodes(|index, node| node.with_rest(pose[index]))?;
        posed.mirror_frames = None;
        if self.nodes().iter().zip(pose).any(|(node, new)| node.rest.rotation != new.rotation) {
            posed.stance = None;
        }
        Ok(posed)
    }

    /// The same skeleton with every rest translation times `factor`.
    ///
    /// # Errors
    ///
    /// If that makes one that is not finite.
    pub fn scaled(&self, factor: f64) -> Result<Self, Error> {
        self.map_nodes(|_, mut node| {
            node.rest.translation *= factor;
            node
        })
    }

    /// The same skeleton with other Euler orders.
    ///
    /// # Errors
    ///
    /// Unless there is one order per joint.
    pub fn with_euler_orders(&self, orders: &[EulerOrder]) -> Result<Self, Error> {
        check_length("orders", orders.len(), self.joint_count(), "one per joint")?;
        self.map_nodes(|index, node| match self.node_joints()[index] {
            Some(joint) => node.with_euler_order(orders[joint.index()]),
            None => node,
        })
    }

    /// The skeleton whose rest pose is this one's, turned. The [axes](Self::axes) stay.
    #[must_use]
    pub fn with_rest_turned(&self, turn: AxisTurn) -> Self {
        let turned = self.map_nodes(|_, mut node| {
            let Transform { translation, rotation, scale } = &mut node.rest;
            *translation = turn.apply((*translation).into()).into();
            let [w, x, y, z] = turn.conjugate([rotation.w, rotation.i, rotation.j, rotation.k]);
            *rotation =
                nalgebra::UnitQuaternion::new_unchecked(nalgebra::Quaternion::new(w, x, y, z));
            // Scales follow their axes but keep their own signs.
            let (moved, signs) = (turn.apply((*scale).into()), turn.apply([1.0; 3]));
            *scale = [0, 1, 2].map(|axis| moved[axis] * signs[axis]).into();
            node
        });
        let mut turned = turned.expect("moving and negating coordinates keeps a skeleton valid");
        for frame in turned.mirror_frames.iter_mut().flatten() {
            *frame = turn * *frame * turn.inverse();
        }
        for rotation in turned.stance.iter_mut().flatten() {
            *rotation = turn.to_quaternion() * *rotation * turn.to_quaternion().inverse();
        }
        turned
    }

    /// `root` and its descendants as a skeleton of their own, in the same order.
    ///
    /// # Errors
    ///
    /// If there is no such joint.
    pub fn subtree(&self, root: JointId) -> Result<Self, Error> {
        check_index("joint", root.index(), self.joint_count())?;
        let root = self.joint_nodes()[root.index()];
        let mut new_index = vec![None; self.node_count()];
        let mut nodes = Vec::new();
        for (index, node) in self.nodes().iter().enumerate() {
            let parent = node.parent().and_then(|parent| new_index[parent.index()]);
            if parent.is_some() || NodeId::new(index) == root {
                new_index[index] = Some(nodes.len());
                nodes.push(node.clone().with_parent(parent));
            }
        }
        let mut subtree = Self::unannotated(nodes)?;
        let new_joint = |node: usize| Some(subtree.node_joints()[new_index[node]?]?.index());
        let pairs = self.pairs(Space::Node).into_iter();
        subtree.pairs = pairs
            .filter_map(|pair| {
                Some(crate::Pair { left: new_joint(pair.left)?, right: new_joint(pair.right)? })
            })
            .collect();
        subtree.axes = self.axes;
        Ok(subtree)
    }
}
