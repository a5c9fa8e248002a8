//! Approximate equality. Float types may differ, a gap matches only a gap, and everything that is
//! not a number must be equal.

use osteon_skeleton::approximate;

use crate::{Array, MotionArrays, Rotations, Take};

impl Array {
    pub(crate) fn all_pairs(&self, other: &Self, close: impl Fn(f64, f64) -> bool) -> bool {
        let (ours, theirs) = (self.values::<f64>(), other.values::<f64>());
        self.shape() == other.shape()
            && ours
                .iter()
                .zip(&*theirs)
                .all(|(&a, &b)| a == b || close(a, b) || (a.is_nan() && b.is_nan()))
    }
}

impl MotionArrays {
    fn all_pairs(&self, other: &Self, close: impl Fn(f64, f64) -> bool) -> bool {
        self.present_streams() == other.present_streams()
            && self.position_centering() == other.position_centering()
            && self.joint_rot().map(Rotations::format) == other.joint_rot().map(Rotations::format)
            && self.streams().zip(other.streams()).all(|((_, a), (_, b))| a.all_pairs(b, &close))
    }
}

impl Take {
    fn all_pairs(&self, other: &Self, close: impl Fn(f64, f64) -> bool) -> bool {
        self.skeleton() == other.skeleton()
            && close(self.fps(), other.fps())
            && self.arrays().all_pairs(other.arrays(), close)
    }
}

approximate!([] Array, f64);
approximate!([] MotionArrays, f64);
approximate!([] Take, f64);
