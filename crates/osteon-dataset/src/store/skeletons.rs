//! Stores each distinct skeleton once.

use std::collections::HashMap;
use std::sync::Arc;

use osteon_skeleton::{Skeleton, Space};

/// Numbers skeletons in the order in which they first come.
#[derive(Default)]
pub(crate) struct Skeletons {
    distinct: Vec<Arc<Skeleton>>,
    /// The indices of those with the same bones, to the bit.
    by_bones: HashMap<Vec<u64>, Vec<usize>>,
}

impl Skeletons {
    pub(crate) fn index_of(&mut self, skeleton: &Arc<Skeleton>) -> usize {
        let bones = skeleton
            .nodes()
            .iter()
            .flat_map(|node| &node.rest().translation)
            .map(|value| value.to_bits());
        let alike = self.by_bones.entry(bones.collect()).or_default();
        // Equal skeletons can still differ in their fitted mirror.
        let same = |other: &Skeleton| {
            *other == **skeleton
                && other.reflection(Space::Joint) == skeleton.reflection(Space::Joint)
        };
        alike.iter().copied().find(|&index| same(&self.distinct[index])).unwrap_or_else(|| {
            alike.push(self.distinct.len());
            self.distinct.push(skeleton.clone());
            self.distinct.len() - 1
        })
    }

    pub(crate) fn into_vec(self) -> Vec<Arc<Skeleton>> {
        self.distinct
    }
}
