//! A weight for each node.

use osteon_rotation::Real;
use osteon_simd::wide::{Row, WIDTH};
use osteon_skeleton::{NodeId, Skeleton};

use crate::Error;
use crate::error::{check_length, check_node, weight};
use crate::reuse::clone_by_field;

/// How much each node takes of a blend or a layer, from 0 to 1.
///
/// ```
/// use osteon_anim::Mask;
/// use osteon_anim::skeleton::Skeleton;
///
/// let body = Skeleton::named_chain(&[[0.0; 3]; 3], &["hip", "spine", "head"])?;
/// let upper = Mask::<f32>::branch(&body, body.find_node("spine")?)?;
/// assert!(upper.weights().eq([0.0, 1.0, 1.0]));
/// let nodding_less = upper.with_branch(&body, body.find_node("head")?, 0.25)?;
/// assert!(nodding_less.inverted().weights().eq([1.0, 0.0, 0.75]));
/// # Ok::<(), osteon_anim::Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct Mask<T: Real = f64> {
    count: usize,
    pub(super) rows: Vec<Row<T>>,
}

clone_by_field!(Mask: count, rows);

impl<T: Real> Mask<T> {
    fn zeros(count: usize) -> Self {
        Self { count, rows: vec![Row::default(); count.div_ceil(WIDTH)] }
    }

    fn set(&mut self, node: usize, weight: f64) {
        self.rows[node / WIDTH].0[node % WIDTH] = T::narrow(weight);
    }

    pub(crate) fn at(&self, node: usize) -> f64 {
        self.rows[node / WIDTH].0[node % WIDTH].widen()
    }

    /// From one weight per node, each clamped to [0, 1].
    ///
    /// # Errors
    ///
    /// If one is not finite.
    pub fn from_weights(weights: &[f64]) -> Result<Self, Error> {
        let mut mask = Self::zeros(weights.len());
        for (node, &found) in weights.iter().enumerate() {
            mask.set(node, weight(found)?);
        }
        Ok(mask)
    }

    /// 1 for `node` and its descendants, and 0 elsewhere.
    ///
    /// # Errors
    ///
    /// If there is no such node.
    pub fn branch(skeleton: &Skeleton, node: NodeId) -> Result<Self, Error> {
        Self::zeros(skeleton.node_count()).with_branch(skeleton, node, 1.0)
    }

    /// Gives `node` and its descendants a weight, clamped to [0, 1].
    ///
    /// # Errors
    ///
    /// If there is no such node, the skeleton has another size, or the weight is not finite.
    pub fn with_branch(
        mut self,
        skeleton: &Skeleton,
        node: NodeId,
        weight: f64,
    ) -> Result<Self, Error> {
        self.check_count(skeleton.node_count())?;
        let (top, weight) = (check_node(node, self.count)?, self::weight(weight)?);
        let mut inside = vec![false; self.count];
        for (index, node) in skeleton.nodes().iter().enumerate().skip(top) {
            inside[index] = index == top || node.parent().is_some_and(|up| inside[up.index()]);
            if inside[index] {
                self.set(index, weight);
            }
        }
        Ok(self)
    }

    /// One minus each weight.
    #[must_use]
    pub fn inverted(mut self) -> Self {
        (0..self.count).for_each(|node| self.set(node, 1.0 - self.at(node)));
        self
    }

    /// Each node's weight.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count).map(|node| self.at(node))
    }

    pub(crate) fn check_count(&self, nodes: usize) -> Result<(), Error> {
        check_length("mask", self.count, nodes, "one per node")
    }
}
