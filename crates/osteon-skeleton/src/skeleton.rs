//! The tree: building it and looking things up.

use std::sync::OnceLock;

use nalgebra::UnitQuaternion;
use osteon_rotation::{AxisTurn, EulerOrder, Real, Representation, RotationFormat};

use crate::error::check_length;
use crate::frames::Plans;
use crate::{Axes, Error, JointId, Node, NodeId, Pair, Roles, Space, Transform, symmetry};

/// A tree of joints and end sites, or several, with a rest pose, axes and left/right pairs.
///
/// Parents come before their children. Names may repeat. Two skeletons are equal if their nodes,
/// pairs and axes are; a fitted [mirror](Self::with_fitted_mirror) or [stance](Self::stance) does
/// not count.
///
/// ```
/// use osteon_skeleton::{Node, Pair, Skeleton, Space};
///
/// let legs = Skeleton::new([
///     Node::joint("Hips", None, [0.0, 0.9, 0.0]),
///     Node::joint("LeftLeg", Some(0), [0.1, -0.4, 0.0]),
///     Node::joint("RightLeg", Some(0), [-0.1, -0.4, 0.0]),
/// ])?;
/// assert_eq!(legs.parents(Space::Joint), [None, Some(0), Some(0)]);
/// assert_eq!(legs.pairs(Space::Joint), [Pair { left: 1, right: 2 }]);
/// assert_eq!(legs.rest_positions(Space::Joint)[1], [0.1, 0.5, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Skeleton {
    nodes: Vec<Node>,
    joint_nodes: Vec<NodeId>,
    node_joints: Vec<Option<JointId>>,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) axes: Axes,
    pub(crate) plans: Plans,
    /// For each joint, the reflection of its frame, negated so that it is a turn.
    pub(crate) mirror_frames: Option<Vec<AxisTurn>>,
    /// Each node's local rotation when standing, if the rest pose does not stand.
    pub(crate) stance: Option<Vec<UnitQuaternion<f64>>>,
    pub(crate) roles: OnceLock<Roles>,
}

impl PartialEq for Skeleton {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes && self.pairs == other.pairs && self.axes == other.axes
    }
}

impl Skeleton {
    /// Builds a skeleton. Pairs are [found by name](crate::find_pairs) and the axes are
    /// [guessed](Self::guess_axes) from the rest pose.
    ///
    /// ```
    /// use osteon_skeleton::{Node, Skeleton, Space};
    ///
    /// let legs = Skeleton::new([
    ///     Node::joint("Hips", None, [0.0, 0.9, 0.0]),
    ///     Node::joint("L_Hip", Some(0), [0.1, 0.0, 0.0]),
    ///     Node::end_site("L_Sole", 1, [0.0, -0.9, 0.0]),
    ///     Node::joint("R_Hip", Some(0), [-0.1, 0.0, 0.0]),
    ///     Node::end_site("R_Sole", 3, [0.0, -0.9, 0.0]),
    /// ])?;
    /// assert_eq!((legs.joint_count(), legs.node_count()), (3, 5));
    /// assert_eq!(legs.pairs(Space::Node).len(), 2);
    /// # Ok::<(), osteon_skeleton::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no nodes, a parent does not come first or is an end site, or a rest
    /// transform is not finite.
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Result<Self, Error> {
        let mut skeleton = Self::unannotated(nodes.into_iter().collect())?;
        skeleton.pairs = symmetry::detect(&skeleton);
        skeleton.axes = skeleton.guess_axes::<f64>(&[], None)?.axes;
        Ok(skeleton)
    }

    /// A skeleton with no pairs and the default axes.
    pub(crate) fn unannotated(nodes: Vec<Node>) -> Result<Self, Error> {
        if nodes.is_empty() {
            return Err(Error::Empty);
        }
        let (mut joint_nodes, mut node_joints) = (Vec::new(), Vec::with_capacity(nodes.len()));
        for (index, node) in nodes.iter().enumerate() {
            if let Some(problem) = problem(node, &nodes[..index]) {
                return Err(Error::Node { index, name: node.name().to_owned(), problem });
            }
            node_joints.push((!node.is_end_site()).then(|| JointId::new(joint_nodes.len())));
            joint_nodes.extend((!node.is_end_site()).then_some(NodeId::new(index)));
        }
        let plans = Plans::new(&nodes);
        Ok(Self {
            nodes,
            joint_nodes,
            node_joints,
            pairs: Vec::new(),
            axes: Axes::default(),
            plans,
            mirror_frames: None,
            stance: None,
            roles: OnceLock::new(),
        })
    }

    /// One unrotated joint at each point, each the child of the last, named `bone_0`, `bone_1`, …
    ///
    /// # Invariants
    ///
    /// - `chain_rests_on_its_points`: the rest positions are the points, within 1e-12 at unit
    ///   scale.
    ///
    /// # Errors
    ///
    /// If there are no points or one is not finite.
    pub fn chain(points: &[[f64; 3]]) -> Result<Self, Error> {
        let names: Vec<_> = (0..points.len()).map(|index| format!("bone_{index}")).collect();
        Self::named_chain(points, &names)
    }

    /// [`Self::chain`] with a name for each point.
    ///
    /// # Errors
    ///
    /// Those of [`Self::chain`], or a different number of names.
    pub fn named_chain(points: &[[f64; 3]], names: &[impl AsRef<str>]) -> Result<Self, Error> {
        check_length("names", names.len(), points.len(), "one per point")?;
        Self::new(points.iter().zip(names).enumerate().map(|(index, (point, name))| {
            let parent = index.checked_sub(1);
            let from = parent.map_or([0.0; 3], |parent| points[parent]);
            Node::joint(name.as_ref(), parent, [0, 1, 2].map(|axis| point[axis] - from[axis]))
        }))
    }

    /// Every node, indexed by [`NodeId`].
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The joints, in the order of [`JointId`].
    pub fn joints(&self) -> impl ExactSizeIterator<Item = &Node> + Clone {
        self.joint_nodes.iter().map(|node| &self.nodes[node.index()])
    }

    /// The number of joints, J.
    pub fn joint_count(&self) -> usize {
        self.joint_nodes.len()
    }

    /// The number of joints and end sites, N.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// J or N.
    pub fn count(&self, space: Space) -> usize {
        match space {
            Space::Joint => self.joint_count(),
            Space::Node => self.node_count(),
        }
    }

    /// The node of each joint.
    pub fn joint_nodes(&self) -> &[NodeId] {
        &self.joint_nodes
    }

    /// The joint of each node; `None` for an end site.
    pub fn node_joints(&self) -> &[Option<JointId>] {
        &self.node_joints
    }

    fn nodes_in(&self, space: Space) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(move |node| space == Space::Node || !node.is_end_site())
    }

    /// The names in `space`.
    pub fn names(&self, space: Space) -> Vec<&str> {
        self.nodes_in(space).map(Node::name).collect()
    }

    /// The index of each parent in `space`; `None` for a root.
    pub fn parents(&self, space: Space) -> Vec<Option<usize>> {
        let index = |parent: NodeId| match space {
            Space::Joint => self.node_joints[parent.index()].map(JointId::index),
            Space::Node => Some(parent.index()),
        };
        self.nodes_in(space).map(|node| node.parent().and_then(index)).collect()
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|&index| self.nodes[index].parent().is_none()).map(NodeId::new)
    }

    /// Each joint's Euler order.
    pub fn euler_orders(&self) -> Vec<EulerOrder> {
        self.joints().map(Node::euler_order).collect()
    }

    /// How its rotations are written in `representation`: Euler angles take its joints' orders.
    pub fn rotation_format(&self, representation: Representation) -> RotationFormat {
        match representation {
            Representation::Euler => RotationFormat::euler(self.euler_orders()),
            other => other.into(),
        }
    }

    /// Each node's rest transform: a pose to edit and pass to [`Self::forward`].
    pub fn rest_pose<T: Real>(&self) -> Vec<Transform<T>> {
        self.nodes.iter().map(|node| node.rest().cast()).collect()
    }

    /// The first way in which this tree differs from `expected`, in names, parents or end sites;
    /// `None` if there is none. Rest poses and the names of end sites may differ.
    pub fn hierarchy_difference(&self, expected: &Self) -> Option<String> {
        let describe = |skeleton: &Self, index: usize| match skeleton.nodes.get(index) {
            Some(node) => {
                let name = if node.is_end_site() { "an end site" } else { node.name() };
                node.parent().map_or(format!("the root {name}"), |parent| {
                    format!("{name} under {}", skeleton.nodes[parent.index()].name())
                })
            }
            None => "missing".to_owned(),
        };
        let key =
            |node: &Node| (node.parent(), (!node.is_end_site()).then(|| node.name().to_owned()));
        let mut indices = 0..self.node_count().max(expected.node_count());
        let index = indices
            .find(|&index| self.nodes.get(index).map(key) != expected.nodes.get(index).map(key))?;
        Some(format!(
            "node {index} is {}, but should be {}",
            describe(self, index),
            describe(expected, index)
        ))
    }

    /// The joint with this name.
    ///
    /// # Errors
    ///
    /// If no joint has it, or several do.
    pub fn find_joint(&self, name: &str) -> Result<JointId, Error> {
        self.find(Space::Joint, name).map(JointId::new)
    }

    /// The node with this name.
    ///
    /// # Errors
    ///
    /// If no node has it, or several do.
    pub fn find_node(&self, name: &str) -> Result<NodeId, Error> {
        self.find(Space::Node, name).map(NodeId::new)
    }

    fn find(&self, space: Space, name: &str) -> Result<usize, Error> {
        let mut found = self.nodes_in(space).enumerate().filter(|(_, node)| node.name() == name);
        let what = space.name();
        match (found.next(), found.next()) {
            (Some((index, _)), None) => Ok(index),
            (None, _) => Err(Error::UnknownName { what, name: name.to_owned() }),
            _ => Err(Error::RepeatedName { what, name: name.to_owned() }),
        }
    }
}

fn problem(node: &Node, earlier: &[Node]) -> Option<&'static str> {
    let Transform { translation, rotation, scale } = node.rest();
    match node.parent().map(|parent| earlier.get(parent.index())) {
        Some(None) => Some("does not come after its parent; list parents first"),
        Some(Some(parent)) if parent.is_end_site() => {
            Some("is the child of an end site; make its parent a joint")
        }
        None if node.is_end_site() => Some("is an end site with no parent; put it under a joint"),
        _ if !translation
            .iter()
            .chain(scale)
            .chain(&rotation.coords)
            .all(|value| value.is_finite()) =>
        {
            Some("has a rest transform that is not finite")
        }
        _ if (rotation.norm() - 1.0).abs() > 1e-6 => {
            Some("has a rest rotation that is not unit; normalise it")
        }
        _ => None,
    }
}
