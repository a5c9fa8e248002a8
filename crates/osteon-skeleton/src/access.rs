//! Lets functions take a skeleton or a pose in whatever form the caller has it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use osteon_rotation::Real;

use crate::{NodeId, Skeleton, Transform};

/// A skeleton for something to keep. An `Arc`, or a reference to one, is shared; a plain reference
/// is copied.
pub trait IntoShared {
    /// The skeleton, behind an `Arc`.
    fn into_shared(self) -> Arc<Skeleton>;
}

impl IntoShared for Skeleton {
    fn into_shared(self) -> Arc<Skeleton> {
        Arc::new(self)
    }
}

impl IntoShared for Arc<Skeleton> {
    fn into_shared(self) -> Arc<Skeleton> {
        self
    }
}

impl<S: IntoShared + Clone> IntoShared for &S {
    fn into_shared(self) -> Arc<Skeleton> {
        self.clone().into_shared()
    }
}

/// One local [`Transform`] per node, however it is stored: a slice, a `Vec`, an array or a player's
/// pose. IK and retargeting work on any of them in place.
pub trait LocalPose<T: Real> {
    /// The number of nodes.
    fn node_count(&self) -> usize;

    /// One node's transform. It may panic if there is no such node.
    fn local(&self, node: NodeId) -> Transform<T>;

    /// Changes one node's transform. It may panic if there is no such node.
    fn edit_local(&mut self, node: NodeId, change: impl FnOnce(&mut Transform<T>));
}

macro_rules! in_a_row {
    ($([$($size:tt)*] $type:ty),+) => {$(
        impl<T: Real, $($size)*> LocalPose<T> for $type {
            #[inline(always)]
            fn node_count(&self) -> usize {
                self.len()
            }

            #[inline(always)]
            fn local(&self, node: NodeId) -> Transform<T> {
                self[node.index()]
            }

            #[inline(always)]
            fn edit_local(&mut self, node: NodeId, change: impl FnOnce(&mut Transform<T>)) {
                change(&mut self[node.index()]);
            }
        }
    )+};
}

in_a_row!([] [Transform<T>], [] Vec<Transform<T>>, [const N: usize] [Transform<T>; N]);

macro_rules! by_node {
    ($($type:ty),+) => {$(
        impl<V> Index<NodeId> for $type {
            type Output = V;

            #[inline]
            fn index(&self, node: NodeId) -> &V {
                &self[node.index()]
            }
        }

        impl<V> IndexMut<NodeId> for $type {
            #[inline]
            fn index_mut(&mut self, node: NodeId) -> &mut V {
                &mut self[node.index()]
            }
        }
    )+};
}

by_node!([V], Vec<V>);
