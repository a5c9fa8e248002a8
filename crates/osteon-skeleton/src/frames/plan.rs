//! What the FK kernel does at each node, worked out once per skeleton.

use crate::{Node, Space};

/// Where a node's parent's world transform is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Parent {
    /// It is a root.
    World,
    /// In registers: the parent is the node just before.
    Previous,
    Slot(usize),
}

/// One node's work. A joint's world transform waits in a slot until its last child has read it,
/// so a human needs three or four slots however many joints it has.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub(super) parent: Parent,
    /// The joint, unless it is a leaf.
    pub(super) turning: Option<usize>,
    /// `None` unless it has several children, or another node comes before its child.
    pub(super) own_slot: Option<usize>,
    /// Whether `offset` is other than zero.
    pub(super) shifts: bool,
    /// `None` for an end site.
    pub(super) joint: Option<usize>,
    /// The rest translation, times `scale`.
    pub(super) offset: [f64; 3],
    /// The product of the ancestors' scales.
    pub(super) scale: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) slots: usize,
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

impl Plan {
    fn new(nodes: &[Node], space: Space) -> Self {
        let wanted = || {
            nodes.iter().enumerate().filter(|(_, node)| space == Space::Node || !node.is_end_site())
        };
        let mut children_left = vec![0usize; nodes.len()];
        for parent in wanted().filter_map(|(_, node)| node.parent()) {
            children_left[parent.index()] += 1;
        }
        let (mut slot_of, mut scale_of) = (vec![None; nodes.len()], vec![1.0; nodes.len()]);
        let (mut plan, mut free, mut joints) =
            (Self { steps: Vec::new(), slots: 0 }, Vec::new(), 0..);
        let mut previous = None;
        let mut following = wanted().skip(1);
        for (index, node) in wanted() {
            let parent = node.parent().map(|parent| parent.index());
            let parent_slot = parent.and_then(|parent| slot_of[parent]);
            if let Some(parent) = parent {
                children_left[parent] -= 1;
                free.extend(parent_slot.filter(|_| children_left[parent] == 0));
            }
            let next_parent = following.next().and_then(|(_, next)| next.parent());
            let child_is_next = next_parent.is_some_and(|parent| parent.index() == index);
            if children_left[index] > usize::from(child_is_next) {
                let slot = free.pop().unwrap_or(plan.slots);
                plan.slots = plan.slots.max(slot + 1);
                slot_of[index] = Some(slot);
            }
            let scale = parent.map_or(1.0, |parent| scale_of[parent]);
            scale_of[index] = scale * node.rest().scale.x;
            let joint = if node.is_end_site() { None } else { joints.next() };
            let follows_parent = previous.replace(index).is_some_and(|node| Some(node) == parent);
            plan.steps.push(Step {
                parent: match follows_parent {
                    true => Parent::Previous,
                    false => parent_slot.map_or(Parent::World, Parent::Slot),
                },
                turning: joint.filter(|_| children_left[index] > 0),
                own_slot: slot_of[index],
                shifts: node.rest().translation.iter().any(|&length| length != 0.0),
                joint,
                offset: (node.rest().translation * scale).into(),
                scale,
            });
        }
        plan
    }
}
