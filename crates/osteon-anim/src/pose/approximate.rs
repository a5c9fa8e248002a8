//! Comparing poses node by node.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};
use osteon_rotation::Real;
use osteon_skeleton::Transform;

use super::Pose;

impl<T: Real> Pose<T> {
    fn all_alike(&self, other: &Self, alike: impl Fn(Transform<T>, Transform<T>) -> bool) -> bool {
        self.count == other.count && self.iter().zip(other.iter()).all(|(a, b)| alike(a, b))
    }
}

impl<T: Real> PartialEq for Pose<T> {
    fn eq(&self, other: &Self) -> bool {
        self.all_alike(other, |a, b| a == b)
    }
}

impl<T: Real> AbsDiffEq for Pose<T> {
    type Epsilon = T;

    fn default_epsilon() -> T {
        T::default_epsilon()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: T) -> bool {
        self.all_alike(other, |a, b| a.abs_diff_eq(&b, epsilon))
    }
}

impl<T: Real> RelativeEq for Pose<T> {
    fn default_max_relative() -> T {
        T::default_max_relative()
    }

    fn relative_eq(&self, other: &Self, epsilon: T, relative: T) -> bool {
        self.all_alike(other, |a, b| a.relative_eq(&b, epsilon, relative))
    }
}

impl<T: Real> UlpsEq for Pose<T> {
    fn default_max_ulps() -> u32 {
        T::default_max_ulps()
    }

    fn ulps_eq(&self, other: &Self, epsilon: T, ulps: u32) -> bool {
        self.all_alike(other, |a, b| a.ulps_eq(&b, epsilon, ulps))
    }
}
