//! The file's nodes as a forest.

use super::schema::Root;
use crate::Error;
use crate::error::{entry, invalid};

pub(super) struct Tree {
    pub parents: Vec<Option<usize>>,
    /// Every node, in the file's order as far as parents can come first.
    pub order: Vec<usize>,
}

impl Tree {
    pub fn new(root: &Root) -> Result<Self, Error> {
        let count = root.nodes.len();
        let mut parents = vec![None; count];
        for (parent, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten().map(|child| child.value()) {
                entry(&root.nodes, "node", child)?;
                if parents[child].replace(parent).is_some_and(|other| other != parent) {
                    return Err(invalid(format!("node {child}"), "it has more than one parent"));
                }
            }
        }
        // The node whose walk towards the root first came by each.
        let mut found_from = vec![None; count];
        let mut order = Vec::with_capacity(count);
        for start in 0..count {
            let (placed, mut next) = (order.len(), Some(start));
            while let Some(node) = next.filter(|&node| found_from[node].is_none()) {
                found_from[node] = Some(start);
                order.push(node);
                next = parents[node];
            }
            if let Some(node) = next.filter(|&node| found_from[node] == Some(start)) {
                return Err(invalid(format!("node {node}"), "it is its own ancestor"));
            }
            order[placed..].reverse();
        }
        Ok(Self { parents, order })
    }

    /// The nodes of the default scene, or of the first. All of them if that has none.
    pub fn scene_nodes(&self, root: &Root) -> Result<Vec<usize>, Error> {
        let scene = match root.scene {
            Some(index) => Some(entry(&root.scenes, "scene", index)?),
            None => root.scenes.first(),
        };
        let tops = scene.map_or(&[][..], |scene| &scene.nodes);
        let mut shown = vec![tops.is_empty(); self.parents.len()];
        for &top in tops {
            entry(&root.nodes, "node", top)?;
            shown[top] = true;
        }
        for &node in &self.order {
            shown[node] |= self.parents[node].is_some_and(|parent| shown[parent]);
        }
        Ok(self.order.iter().copied().filter(|&node| shown[node]).collect())
    }
}
