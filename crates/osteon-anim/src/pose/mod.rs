//! One local transform per node, laid out for speed.

mod approximate;
mod mask;

use std::fmt;

pub use mask::Mask;
use osteon_rotation::Real;
use osteon_rotation::nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};
use osteon_simd::wide::{Row, WIDTH};
use osteon_skeleton::{LocalPose, NodeId, Skeleton, Transform};

use crate::Error;
use crate::error::{check_length, check_node, weight};
use crate::kernel::{Group, Weights, kernels};
use crate::reuse::clone_by_field;

/// The local [`Transform`] of every node of a skeleton, stored so that eight are worked on at once.
///
/// IK and retargeting work on it in place, as a [`LocalPose`]. Only constructors, `clone` and
/// methods that return a `Vec` allocate.
pub struct Pose<T: Real = f64> {
    count: usize,
    pub(crate) groups: Vec<Group<T>>,
}

/// In the order of a [`Group`].
#[inline]
fn numbers<T: Real>(Transform { translation: t, rotation: q, scale: s }: &Transform<T>) -> [T; 10] {
    [t.x, t.y, t.z, q.w, q.i, q.j, q.k, s.x, s.y, s.z]
}

fn check_transform<T: Real>(index: usize, transform: &Transform<T>) -> Result<(), Error> {
    let is_unit = (transform.rotation.norm_squared().widen() - 1.0).abs() <= 1e-4;
    match is_unit && numbers(transform).iter().all(T::is_finite) {
        true => Ok(()),
        false => Err(Error::Transform { index }),
    }
}

impl<T: Real> Pose<T> {
    fn identity(count: usize) -> Self {
        let group = numbers(&Transform::identity()).map(|number| Row([number; WIDTH]));
        Self { count, groups: vec![group; count.div_ceil(WIDTH)] }
    }

    /// The skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        let mut pose = Self::identity(skeleton.node_count());
        pose.write_rest(skeleton);
        pose
    }

    pub(crate) fn write_rest(&mut self, skeleton: &Skeleton) {
        for (index, node) in skeleton.nodes().iter().enumerate() {
            self.write(index, &node.rest().cast());
        }
    }

    /// From one transform per node.
    ///
    /// # Errors
    ///
    /// If one is not finite, or its rotation is not unit.
    pub fn from_transforms(transforms: &[Transform<T>]) -> Result<Self, Error> {
        let mut pose = Self::identity(transforms.len());
        pose.set_transforms(transforms)?;
        Ok(pose)
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.count
    }

    pub(crate) fn check_count(&self, buffer: &'static str, nodes: usize) -> Result<(), Error> {
        check_length(buffer, self.count, nodes, "one per node")
    }

    pub(crate) fn check_finite(&self) -> Result<(), Error> {
        self.iter().enumerate().try_for_each(|(node, transform)| check_transform(node, &transform))
    }

    #[inline]
    pub(crate) fn read(&self, node: usize) -> Transform<T> {
        let group = &self.groups[node / WIDTH];
        let at = |row: usize| group[row].0[node % WIDTH];
        Transform {
            translation: Vector3::new(at(0), at(1), at(2)),
            rotation: UnitQuaternion::new_unchecked(Quaternion::new(at(3), at(4), at(5), at(6))),
            scale: Vector3::new(at(7), at(8), at(9)),
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, node: usize, transform: &Transform<T>) {
        for (row, number) in self.groups[node / WIDTH].iter_mut().zip(numbers(transform)) {
            row.0[node % WIDTH] = number;
        }
    }

    /// One node's transform; `None` if there is no such node.
    pub fn get(&self, node: NodeId) -> Option<Transform<T>> {
        (node.index() < self.count).then(|| self.read(node.index()))
    }

    /// Replaces one node's transform.
    ///
    /// # Errors
    ///
    /// If there is no such node, and those of [`Self::from_transforms`].
    pub fn set(&mut self, node: NodeId, transform: Transform<T>) -> Result<(), Error> {
        check_transform(check_node(node, self.count)?, &transform)?;
        self.write(node.index(), &transform);
        Ok(())
    }

    /// Each node's transform.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Transform<T>> + Clone {
        (0..self.count).map(|node| self.read(node))
    }

    /// Writes each node's transform.
    ///
    /// # Errors
    ///
    /// Unless `out` has one entry per node.
    pub fn transforms_into(&self, out: &mut [Transform<T>]) -> Result<(), Error> {
        check_length("out", out.len(), self.count, "one per node")?;
        out.iter_mut().zip(self.iter()).for_each(|(out, transform)| *out = transform);
        Ok(())
    }

    /// Allocating form of [`Self::transforms_into`].
    pub fn transforms(&self) -> Vec<Transform<T>> {
        self.iter().collect()
    }

    /// Replaces every transform, or after an error none.
    ///
    /// # Errors
    ///
    /// Unless there is one per node, and those of [`Self::from_transforms`].
    pub fn set_transforms(&mut self, transforms: &[Transform<T>]) -> Result<(), Error> {
        check_length("transforms", transforms.len(), self.count, "one per node")?;
        let each = || transforms.iter().enumerate();
        each().try_for_each(|(node, transform)| check_transform(node, transform))?;
        each().for_each(|(node, transform)| self.write(node, transform));
        Ok(())
    }

    fn check_weights(&self, overall: f64, mask: Option<&Mask<T>>) -> Result<f64, Error> {
        mask.map_or(Ok(()), |mask| mask.check_count(self.count))?;
        weight(overall)
    }

    /// Blends, or with a reference adds. The sizes and the weight are already checked.
    pub(crate) fn mix_in(
        &mut self,
        other: &Self,
        reference: Option<&Self>,
        overall: f64,
        mask: Option<&Mask<T>>,
    ) {
        let weights = Weights { overall, mask: mask.map(|mask| &mask.rows[..]) };
        let (kernels, out) = (kernels::<T>(), &mut self.groups);
        match reference {
            Some(reference) => (kernels.add)(&other.groups, &reference.groups, weights, out),
            None => (kernels.blend)(&other.groups, weights, out),
        }
    }

    /// Moves towards `other` by `weight`, clamped to [0, 1], times each node's weight in `mask`.
    /// Translations and scales go in a straight line, and rotations by slerp.
    ///
    /// # Invariants
    ///
    /// - `blending_is_lerp_and_slerp`: on every instruction set, each node is within 1e-14 of
    ///   that definition at unit scale, and within 1e-6 in `f32`. A node of weight 0 stays exactly.
    ///
    /// # Errors
    ///
    /// If the numbers of nodes differ, or `weight` is not finite.
    pub fn blend(
        &mut self,
        other: &Self,
        weight: f64,
        mask: Option<&Mask<T>>,
    ) -> Result<(), Error> {
        other.check_count("other", self.count)?;
        self.mix_in(other, None, self.check_weights(weight, mask)?, mask);
        Ok(())
    }

    /// Adds how `pose` differs from `reference`, weighted as in [`Self::blend`].
    ///
    /// Translations add, and scales multiply, except where the reference's is zero. Each node turns
    /// about its own axes, by `reference⁻¹ · pose`.
    ///
    /// # Invariants
    ///
    /// - `adding_applies_a_difference`: added to its reference, a pose gives that share of the way
    ///   to itself; added in full to any other, it makes the same change to each node in the
    ///   node's own frame; within 1e-12 at unit scale.
    ///
    /// # Errors
    ///
    /// Those of [`Self::blend`].
    pub fn add_difference(
        &mut self,
        pose: &Self,
        reference: &Self,
        weight: f64,
        mask: Option<&Mask<T>>,
    ) -> Result<(), Error> {
        pose.check_count("pose", self.count)?;
        reference.check_count("reference", self.count)?;
        self.mix_in(pose, Some(reference), self.check_weights(weight, mask)?, mask);
        Ok(())
    }

    /// Writes each node's matrix in the skeleton's own space.
    ///
    /// # Invariants
    ///
    /// - `pose_matrices_match_plain_fk`: on every instruction set, with uneven scales and several
    ///   roots, each is within 1e-12 of [`Skeleton::forward`] at unit scale, and within 1e-4 in
    ///   `f32`.
    ///
    /// # Errors
    ///
    /// Unless the pose and `out` have one entry per node.
    pub fn world_matrices_into(
        &self,
        skeleton: &Skeleton,
        out: &mut [Matrix4<T>],
    ) -> Result<(), Error> {
        self.check_count("pose", skeleton.node_count())?;
        check_length("out", out.len(), self.count, "one per node")?;
        (kernels::<T>().forward)(skeleton.nodes(), &self.groups, out);
        Ok(())
    }

    /// Allocating form of [`Self::world_matrices_into`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_matrices_into`].
    pub fn world_matrices(&self, skeleton: &Skeleton) -> Result<Vec<Matrix4<T>>, Error> {
        let mut out = vec![Matrix4::identity(); self.count];
        self.world_matrices_into(skeleton, &mut out)?;
        Ok(out)
    }
}

clone_by_field!(Pose: count, groups);

impl<T: Real> LocalPose<T> for Pose<T> {
    fn node_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn local(&self, node: NodeId) -> Transform<T> {
        self.read(node.index())
    }

    #[inline]
    fn edit_local(&mut self, node: NodeId, change: impl FnOnce(&mut Transform<T>)) {
        let mut local = self.read(node.index());
        change(&mut local);
        self.write(node.index(), &local);
    }
}

impl<T: Real> fmt::Debug for Pose<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
