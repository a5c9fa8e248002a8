//! Keys as the sampling kernel reads them.

use osteon_simd::wide::Row;

use crate::Interpolation;

/// Where the values of one channel of eight nodes go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) group: usize,
    /// The channel's first row in the group.
    pub(crate) row: usize,
    /// A bit for each lane that is animated.
    pub(crate) lanes: u8,
}

/// Blocks that share their key times and interpolation.
#[derive(Debug)]
pub(crate) struct Sheet<T> {
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Vec<f64>,
    pub(crate) rotations: Vec<Block>,
    pub(crate) vectors: Vec<Block>,
    /// Key by key: the rotation blocks, then the others. A spline's block is its value, in-tangent
    /// and out-tangent, the tangents per segment and not per second.
    pub(crate) rows: Vec<Row<T>>,
}

impl<T> Sheet<T> {
    /// How many values a key has for each number.
    #[inline(always)]
    pub(crate) fn parts(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    #[inline(always)]
    pub(crate) fn rows_per_key(&self) -> usize {
        (4 * self.rotations.len() + 3 * self.vectors.len()) * self.parts()
    }

    /// The rows of a key's rotations, and those of its vectors.
    #[inline(always)]
    pub(crate) fn key(&self, key: usize) -> (&[Row<T>], &[Row<T>]) {
        self.rows[key * self.rows_per_key()..].split_at(4 * self.rotations.len() * self.parts())
    }
}
