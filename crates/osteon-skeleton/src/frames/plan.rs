//! What the FK kernel does at each node, worked out once per skeleton.

use crate::{Node, Space};

/// One node's work. A joint's world transform waits in a slot until its last child has read it,
/// so a human needs three or four slots however many joints it has.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub(super) parent_slot: Option<usize>,
    /// `None` for a leaf.
    pub(super) own_slot: Option<usize>,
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
        for (index, node) in wanted() {
            let parent = node.parent().map(|parent| parent.index());
            let parent_slot = parent.and_then(|parent| slot_of[parent]);
            if let Some(parent) = parent {
                children_left[parent] -= 1;
                free.extend(parent_slot.filter(|_| children_left[parent] == 0));
            }
            if children_left[index] > 0 {
                let slot = free.pop().unwrap_or(plan.slots);
                plan.slots = plan.slots.max(slot + 1);
                slot_of[index] = Some(slot);
            }
            let scale = parent.map_or(1.0, |parent| scale_of[parent]);
            scale_of[index] = scale * node.rest().scale.x;
            plan.steps.push(Step {
                parent_slot,
                own_slot: slot_of[index],
                joint: if node.is_end_site() { None } else { joints.next() },
                offset: (node.rest().translation * scale).into(),
                scale,
            });
        }
        plan
    }
}
