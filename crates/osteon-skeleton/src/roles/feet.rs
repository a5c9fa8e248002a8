//! Which joints touch the ground.

use super::{Role, Term};
use crate::{JointId, Skeleton, Space};

impl Skeleton {
    /// The last foot or toe joint on each branch, by [role](Self::roles) or by name, lowest in the
    /// rest pose first. Joints that end in a tip or a toe are preferred, and IK controls left out.
    pub fn feet(&self) -> Vec<JointId> {
        let (nodes, roles) = (self.nodes(), self.roles());
        let reading = |node: usize| Some(roles.readings[self.node_joints()[node]?.index()]);
        let term = |node: usize| match roles.get(self.node_joints()[node]?.index()) {
            Some(Role::Foot(_)) => Some(Term::Foot),
            Some(Role::Toes(_)) => Some(Term::Toe),
            _ => reading(node)?.link(),
        };
        let mut feet: Vec<_> = (0..nodes.len())
            .map(|node| matches!(term(node), Some(Term::Foot | Term::Toe)))
            .collect();
        let mut has_tip = vec![false; nodes.len()];
        for edge in self.graph(Space::Node).edges() {
            has_tip[edge.parent] |= reading(edge.child).is_none_or(|child| child.is_tip)
                || term(edge.child) == Some(Term::Toe);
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
