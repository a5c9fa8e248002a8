//! Skeletons in terms of 4×4 matrices and names.

use nalgebra::Matrix4;
use osteon_rotation::Real;

use crate::{Affine, Error, NameIndex, Node, Skeleton, Transform};

impl<T: Real> Affine<T> {
    /// From a homogeneous matrix that acts on column vectors.
    ///
    /// # Errors
    ///
    /// [`Error::NotAffine`] unless it is finite and its last row is `[0, 0, 0, 1]`, within 1e-6.
    pub fn from_matrix(matrix: &Matrix4<T>) -> Result<Self, Error> {
        let last_row = matrix.row(3).map(T::widen) - Matrix4::identity().row(3);
        if !matrix.iter().all(T::is_finite) || last_row.amax() > 1e-6 {
            return Err(Error::NotAffine);
        }
        Ok(Self {
            linear: matrix.fixed_view::<3, 3>(0, 0).into(),
            translation: matrix.fixed_view::<3, 1>(0, 3).into(),
        })
    }
}

impl<T: Real> Transform<T> {
    /// Splits a homogeneous matrix into translation, rotation and scale.
    ///
    /// # Errors
    ///
    /// Those of [`Affine::from_matrix`] and [`Affine::to_transform`].
    pub fn from_matrix(matrix: &Matrix4<T>) -> Result<Self, Error> {
        Affine::from_matrix(matrix)?.to_transform()
    }

    /// The homogeneous 4×4 matrix, `T·R·S`.
    pub fn to_matrix(&self) -> Matrix4<T> {
        self.to_affine().to_matrix()
    }
}

impl Node {
    /// A [joint](Self::joint) from its bind matrix, relative to its parent.
    ///
    /// # Invariants
    ///
    /// - `bind_matrices_are_kept_or_refused`: a matrix `T·R·S`, mirrored or not, comes back within
    ///   1e-12 at unit scale, and one sheared by 0.01 or more is refused.
    ///
    /// # Errors
    ///
    /// Those of [`Transform::from_matrix`].
    pub fn from_matrix(
        name: impl Into<String>,
        parent: Option<usize>,
        bind: &Matrix4<f64>,
    ) -> Result<Self, Error> {
        Ok(Self::joint(name, parent, Transform::from_matrix(bind)?))
    }
}

impl Skeleton {
    /// Each node's world matrix. An override replaces the whole local matrix of the node that it
    /// names; other nodes rest. Names that no node has are ignored.
    ///
    /// ```
    /// use osteon_skeleton::Skeleton;
    /// use osteon_skeleton::nalgebra::{Matrix4, Vector3};
    ///
    /// let arm = Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]])?;
    /// let moved = Matrix4::new_translation(&Vector3::x());
    /// assert_eq!(arm.world_matrices(&[("bone_0", moved)])?[1][(0, 3)], 1.0);
    /// assert_eq!(arm.joint_positions(&[])?, [[0.0; 3], [0.0, 1.0, 0.0]]);
    /// # Ok::<(), osteon_skeleton::Error>(())
    /// ```
    ///
    /// # Invariants
    ///
    /// - `overriding_with_bind_changes_nothing`: overriding any nodes with their rest matrices
    ///   gives exactly what no overrides give.
    /// - `overrides_move_only_descendants`: an override moves its node and that node's descendants
    ///   as one, within 1e-9 at unit scale, and every other node stays exactly.
    ///
    /// # Errors
    ///
    /// If several nodes have an override's name, or its matrix is [not affine](Error::NotAffine).
    pub fn world_matrices(
        &self,
        overrides: &[(&str, Matrix4<f64>)],
    ) -> Result<Vec<Matrix4<f64>>, Error> {
        let names = NameIndex::new(self);
        let mut world: Vec<_> = self.nodes().iter().map(|node| node.rest().to_affine()).collect();
        for (name, matrix) in overrides {
            let parent_from_node = Affine::from_matrix(matrix)?;
            if let Some(node) = names.find(name)? {
                world[node.index()] = parent_from_node;
            }
        }
        for (index, node) in self.nodes().iter().enumerate() {
            if let Some(parent) = node.parent() {
                world[index] = world[parent.index()] * world[index];
            }
        }
        Ok(world.iter().map(Affine::to_matrix).collect())
    }

    /// Where [`Self::world_matrices`] puts each joint. End sites are left out.
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_matrices`].
    pub fn joint_positions(
        &self,
        overrides: &[(&str, Matrix4<f64>)],
    ) -> Result<Vec<[f64; 3]>, Error> {
        let world = self.world_matrices(overrides)?;
        Ok(self
            .joint_nodes()
            .iter()
            .map(|node| world[node.index()].column(3).xyz().into())
            .collect())
    }
}
