//! Which joints touch the ground.

use crate::parts::mentions;
use crate::{JointId, Skeleton, Space};

impl Skeleton {
    /// The last joint named like foot or toe on each branch, lowest in the rest pose first.
    /// Joints that end in a tip or a toe are preferred, which leaves out IK targets.
    pub fn feet(&self) -> Vec<JointId> {
        let (nodes, names) = (self.nodes(), self.bare_names());
        let named = |node: usize, words| {
            self.node_joints()[node].is_some_and(|joint| mentions(&names[joint.index()], words))
        };
        let mut feet: Vec<_> = (0..nodes.len()).map(|node| named(node, "foot toe")).collect();
        let mut has_tip = vec![false; nodes.len()];
        for edge in self.graph(Space::Node).edges() {
            has_tip[edge.parent] |= nodes[edge.child].is_end_site() || named(edge.child, "toe");
        }
        if feet.iter().zip(&has_tip).any(|(&foot, &tip)| foot && tip) {
            feet.iter_mut().zip(has_tip).for_each(|(foot, tip)| *foot &= tip);
        }
        let mut above_a_foot = vec![false; nodes.len()];
        for edge in self.graph(Space::Node).edges().iter().rev() {
            above_a_foot[edge.parent] |= feet[edge.child] || above_a_foot[edge.child];
        }
        let (rest, up) =
            (self.rest_positions(Space::Node), self.rest_up().unwrap_or(self.axes().up()));
        let height = |node: usize| rest[node][up.axis().index()] * up.sign();
        let mut last: Vec<_> =
            (0..nodes.len()).filter(|&node| feet[node] && !above_a_foot[node]).collect();
        last.sort_by(|&a, &b| {
            height(a).total_cmp(&height(b)).then(nodes[a].name().cmp(nodes[b].name()))
        });
        last.into_iter().filter_map(|node| self.node_joints()[node]).collect()
    }
}
