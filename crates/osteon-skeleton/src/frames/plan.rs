//! What the FK kernel does at each node, worked out once per skeleton.
//!
//! The kernel keeps a world rotation for each turn and a world position for each vertex. Both are
//! counted from 1, since 0 is the world's own.

use crate::{Node, Space};

/// Finds the world rotation of a joint that is no leaf.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Turn {
    pub(super) joint: usize,
    /// The parent's turn.
    pub(super) above: usize,
}

/// Finds the world position of a vertex other than the first.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Place {
    pub(super) vertex: usize,
    /// The parent's vertex and turn.
    pub(super) parent: usize,
    pub(super) turn: usize,
    /// `None` for an end site.
    pub(super) joint: Option<usize>,
    /// The rest translation, times `scale`; `None` for zero.
    pub(super) offset: Option<[f64; 3]>,
    /// The product of the ancestors' scales.
    pub(super) scale: f64,
}

/// Steps go by depth, so that neighbours seldom wait for each other.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub(super) turns: Vec<Turn>,
    pub(super) places: Vec<Place>,
}

/// The plans for joints and for nodes; none if a scale is uneven.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plans(Option<[Plan; 2]>);

impl Plans {
    pub(crate) fn new(nodes: &[Node]) -> Self {
        let even = nodes.iter().all(|node| node.rest().scale.min() == node.rest().scale.max());
        Self(even.then(|| [Plan::new(nodes, Space::Joint), Plan::new(nodes, Space::Node)]))
    }

    pub(super) fn get(&self, space: Space) -> Option<&Plan> {
        self.0.as_ref().map(|plans| &plans[usize::from(space == Space::Node)])
    }
}

/// What is known of a node, or by default of the world.
#[derive(Clone, Copy, Default)]
struct Known {
    depth: usize,
    vertex: usize,
    turn: usize,
    joint: Option<usize>,
    has_children: bool,
    /// With its own.
    scale: f64,
}

impl Plan {
    fn new(nodes: &[Node], space: Space) -> Self {
        let world = Known { scale: 1.0, ..Known::default() };
        let above = |known: &[Known], index: usize| {
            nodes[index].parent().map_or(world, |parent| known[parent.index()])
        };
        let is_wanted = |&index: &usize| space == Space::Node || !nodes[index].is_end_site();
        let mut wanted: Vec<_> = (0..nodes.len()).filter(is_wanted).collect();
        let (mut known, mut joints) = (vec![world; nodes.len()], 0..);
        for (&index, vertex) in wanted.iter().zip(1..) {
            let (node, Known { depth, scale, .. }) = (&nodes[index], above(&known, index));
            let joint = if node.is_end_site() { None } else { joints.next() };
            let scale = scale * node.rest().scale.x;
            known[index] = Known { depth: depth + 1, vertex, joint, scale, ..world };
            if let Some(parent) = node.parent() {
                known[parent.index()].has_children = true;
            }
        }
        wanted.sort_by_key(|&index| known[index].depth);

        let mut plan = Self { turns: Vec::new(), places: Vec::with_capacity(wanted.len()) };
        for index in wanted {
            let Known { vertex: parent, turn, scale, .. } = above(&known, index);
            let Known { vertex, joint, has_children, .. } = known[index];
            if let Some(joint) = joint.filter(|_| has_children) {
                plan.turns.push(Turn { joint, above: turn });
                known[index].turn = plan.turns.len();
            }
            if index > 0 {
                let offset = <[f64; 3]>::from(nodes[index].rest().translation * scale);
                let offset = Some(offset).filter(|offset| *offset != [0.0; 3]);
                plan.places.push(Place { vertex, parent, turn, joint, offset, scale });
            }
        }
        plan
    }
}
