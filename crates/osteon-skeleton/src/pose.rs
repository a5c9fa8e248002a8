//! Forward kinematics of one pose, and its inverse.

use osteon_rotation::Real;

use crate::error::check_length;
use crate::{Affine, Error, LocalPose, NodeId, Skeleton, Space, Transform};

impl Skeleton {
    /// Writes each node's world transform from its local one, without allocating.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless both slices have one entry per node; `out` stays untouched.
    pub fn forward_into<T: Real>(
        &self,
        pose: &(impl LocalPose<T> + ?Sized),
        out: &mut [Affine<T>],
    ) -> Result<(), Error> {
        check_length("pose", pose.node_count(), self.node_count(), "one per node")?;
        check_length("out", out.len(), self.node_count(), "one per node")?;
        for (index, node) in self.nodes().iter().enumerate() {
            let parent_from_node = pose.local(NodeId::new(index)).to_affine();
            out[index] = node
                .parent()
                .map_or(parent_from_node, |parent| out[parent.index()] * parent_from_node);
        }
        Ok(())
    }

    /// Allocating form of [`Self::forward_into`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::forward_into`].
    pub fn forward<T: Real>(&self, pose: &[Transform<T>]) -> Result<Vec<Affine<T>>, Error> {
        let mut out = vec![Affine::identity(); self.node_count()];
        self.forward_into(pose, &mut out)?;
        Ok(out)
    }

    /// Writes the pose that has these world transforms, without allocating.
    ///
    /// # Invariants
    ///
    /// - `world_to_local_inverts_fk`: a pose with positive scales comes back from its world
    ///   transforms, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless both slices have one entry per node, or [`Error::Node`] for one
    /// that is sheared or flattened relative to its parent.
    pub fn world_to_local_into<T: Real>(
        &self,
        world: &[Affine<T>],
        out: &mut [Transform<T>],
    ) -> Result<(), Error> {
        check_length("world", world.len(), self.node_count(), "one per node")?;
        check_length("out", out.len(), self.node_count(), "one per node")?;
        for (index, node) in self.nodes().iter().enumerate() {
            let parent_from_world = node
                .parent()
                .map_or(Some(Affine::identity()), |parent| world[parent.index()].inverse());
            let local =
                parent_from_world.and_then(|inverse| (inverse * world[index]).to_transform().ok());
            out[index] = local.ok_or_else(|| Error::Node {
                index,
                name: node.name().to_owned(),
                problem: "is sheared, flattened or not finite relative to its parent",
            })?;
        }
        Ok(())
    }

    /// Allocating form of [`Self::world_to_local_into`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_to_local_into`].
    pub fn world_to_local<T: Real>(&self, world: &[Affine<T>]) -> Result<Vec<Transform<T>>, Error> {
        let mut out = vec![Transform::identity(); self.node_count()];
        self.world_to_local_into(world, &mut out)?;
        Ok(out)
    }

    /// Where the rest pose puts each joint or node.
    pub fn rest_positions(&self, space: Space) -> Vec<[f64; 3]> {
        let world = self.forward(&self.rest_pose()).expect("the rest pose has one entry per node");
        let nodes = self.nodes().iter().zip(world);
        nodes
            .filter(|(node, _)| space == Space::Node || !node.is_end_site())
            .map(|(_, at)| at.position())
            .collect()
    }
}
