//! The matrices that deform a mesh.

use osteon_rotation::Real;
use osteon_rotation::nalgebra::Matrix4;
use osteon_skeleton::{Affine, NodeId, Skeleton};

use crate::Error;
use crate::error::{check_length, check_node};

/// The nodes that a mesh is weighted to, each with its inverse bind matrix, which takes the mesh
/// into that node's frame.
///
/// ```
/// use osteon_anim::Skin;
/// use osteon_anim::skeleton::Skeleton;
///
/// let rig = Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]])?;
/// let mut pose = rig.rest_pose::<f32>();
/// pose[0].translation.x = 2.0;
///
/// let skinning = Skin::from_rest(&rig)?.matrices(&rig.forward(&pose)?)?;
/// assert_eq!(skinning[1].transform_point(&[0.0, 1.0, 0.0].into()), [2.0, 1.0, 0.0].into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Skin<T: Real = f64> {
    node_count: usize,
    nodes: Vec<NodeId>,
    inverse_binds: Vec<Matrix4<T>>,
}

impl<T: Real> Skin<T> {
    /// A skin whose joints are these nodes, in the mesh's order.
    ///
    /// # Errors
    ///
    /// If there is no such node, or a matrix is not finite and affine.
    pub fn new(
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = (NodeId, Matrix4<T>)>,
    ) -> Result<Self, Error> {
        let (nodes, inverse_binds): (Vec<_>, Vec<_>) = joints.into_iter().unzip();
        for (&node, matrix) in nodes.iter().zip(&inverse_binds) {
            let index = check_node(node, skeleton.node_count())?;
            let problem = "has an inverse bind matrix that is not finite and affine";
            Affine::from_matrix(matrix).map_err(|_| Error::of_node(skeleton, index, problem))?;
        }
        Ok(Self { node_count: skeleton.node_count(), nodes, inverse_binds })
    }

    /// The skin of a mesh modelled around the rest pose, over every joint.
    ///
    /// # Errors
    ///
    /// If a rest scale is zero.
    pub fn from_rest(skeleton: &Skeleton) -> Result<Self, Error> {
        let world = skeleton.forward(&skeleton.rest_pose::<f64>())?;
        let joints = skeleton.joint_nodes().iter().map(|&node| {
            let flat = || Error::of_node(skeleton, node.index(), "rests at a scale of zero");
            Ok((node, world[node.index()].inverse().ok_or_else(flat)?.to_matrix().map(T::narrow)))
        });
        Self::new(skeleton, joints.collect::<Result<Vec<_>, Error>>()?)
    }

    /// The node of each of the mesh's joints.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The inverse bind matrix of each of the mesh's joints.
    pub fn inverse_binds(&self) -> &[Matrix4<T>] {
        &self.inverse_binds
    }

    /// The same skin in another float type.
    pub fn cast<U: Real>(&self) -> Skin<U> {
        let cast = |matrix: &Matrix4<T>| matrix.map(|number| U::narrow(number.widen()));
        let inverse_binds = self.inverse_binds.iter().map(cast).collect();
        Skin { node_count: self.node_count, nodes: self.nodes.clone(), inverse_binds }
    }

    /// Writes each joint's world matrix times its inverse bind matrix, without allocating.
    ///
    /// `world` is from [`Pose::world_matrices`](crate::Pose::world_matrices) or, as after IK, from
    /// [`Skeleton::forward`].
    ///
    /// # Invariants
    ///
    /// - `skinning_carries_points_with_their_joint`: a point fixed to a joint in the bind pose is
    ///   taken to the same place on that joint in any pose, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// Unless `world` has one matrix per node and `out` one per joint of the skin.
    pub fn matrices_into(
        &self,
        world: &[impl Copy + Into<Matrix4<T>>],
        out: &mut [Matrix4<T>],
    ) -> Result<(), Error> {
        check_length("world", world.len(), self.node_count, "one per node")?;
        check_length("out", out.len(), self.nodes.len(), "one per joint of the skin")?;
        for ((out, node), node_from_mesh) in
            out.iter_mut().zip(&self.nodes).zip(&self.inverse_binds)
        {
            *out = world[node.index()].into() * node_from_mesh;
        }
        Ok(())
    }

    /// Allocating form of [`Self::matrices_into`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::matrices_into`].
    pub fn matrices(
        &self,
        world: &[impl Copy + Into<Matrix4<T>>],
    ) -> Result<Vec<Matrix4<T>>, Error> {
        let mut out = vec![Matrix4::identity(); self.nodes.len()];
        self.matrices_into(world, &mut out)?;
        Ok(out)
    }
}
