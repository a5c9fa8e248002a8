//! Looking up many names at once.

use std::collections::HashMap;

use crate::{Error, NodeId, Skeleton};

/// Finds nodes by name in constant time, where [`Skeleton::find_node`] would search each time.
#[derive(Debug)]
pub struct NameIndex<'a>(HashMap<&'a str, Option<NodeId>>);

impl<'a> NameIndex<'a> {
    /// Indexes the nodes of `skeleton`.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let mut nodes = HashMap::with_capacity(skeleton.node_count());
        for (index, node) in skeleton.nodes().iter().enumerate() {
            nodes
                .entry(node.name())
                .and_modify(|id| *id = None)
                .or_insert(Some(NodeId::new(index)));
        }
        Self(nodes)
    }

    /// `None` if no node has the name.
    ///
    /// # Errors
    ///
    /// If several do.
    pub fn find(&self, name: &str) -> Result<Option<NodeId>, Error> {
        let repeated = || Error::RepeatedName { what: "node", name: name.to_owned() };
        self.0.get(name).map(|node| node.ok_or_else(repeated)).transpose()
    }
}
