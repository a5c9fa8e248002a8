//! Comparing poses node by node.

use osteon_rotation::Real;
use osteon_skeleton::{Transform, approximate};

use super::Pose;

impl<T: Real> Pose<T> {
    fn all_alike(&self, other: &Self, alike: impl Fn(Transform<T>, Transform<T>) -> bool) -> bool {
        self.count == other.count && self.iter().zip(other.iter()).all(|(a, b)| alike(a, b))
    }

    fn all_pairs(&self, other: &Self, close: impl Fn(T, T) -> bool) -> bool {
        self.all_alike(other, |a, b| a.all_pairs(&b, &close))
    }
}

impl<T: Real> PartialEq for Pose<T> {
    fn eq(&self, other: &Self) -> bool {
        self.all_alike(other, |a, b| a == b)
    }
}

approximate!([T: Real] Pose<T>, T);
