//! Approximate equality, for this crate and those above it.

use nalgebra::UnitQuaternion;
use osteon_rotation::Real;

use crate::{Affine, Transform};

/// Implements approx's three traits for a type that has the method
/// `all_pairs(&self, other: &Self, close: impl Fn(Number, Number) -> bool) -> bool`.
#[doc(hidden)]
#[macro_export]
macro_rules! approximate {
    ([$($generics:tt)*] $type:ty, $number:ty) => {
        impl<$($generics)*> approx::AbsDiffEq for $type {
            type Epsilon = $number;

            fn default_epsilon() -> $number {
                <$number as approx::AbsDiffEq>::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: $number) -> bool {
                self.all_pairs(other, |a, b| a.abs_diff_eq(&b, epsilon))
            }
        }

        impl<$($generics)*> approx::RelativeEq for $type {
            fn default_max_relative() -> $number {
                <$number as approx::RelativeEq>::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: $number, relative: $number) -> bool {
                self.all_pairs(other, |a, b| a.relative_eq(&b, epsilon, relative))
            }
        }

        impl<$($generics)*> approx::UlpsEq for $type {
            fn default_max_ulps() -> u32 {
                <$number as approx::UlpsEq>::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: $number, ulps: u32) -> bool {
                self.all_pairs(other, |a, b| a.ulps_eq(&b, epsilon, ulps))
            }
        }
    };
}

/// Whether two rotations are `close` in every number, one of them perhaps negated.
#[doc(hidden)]
pub fn rotations_close<T: Real>(
    a: &UnitQuaternion<T>,
    b: &UnitQuaternion<T>,
    close: impl Fn(T, T) -> bool,
) -> bool {
    [b.coords, -b.coords].iter().any(|b| a.coords.iter().zip(b).all(|(&a, &b)| close(a, b)))
}

impl<T: Real> Transform<T> {
    #[doc(hidden)]
    pub fn all_pairs(&self, other: &Self, close: impl Fn(T, T) -> bool) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.translation.iter().chain(&it.scale));
        ours.zip(theirs).all(|(&a, &b)| close(a, b))
            && rotations_close(&self.rotation, &other.rotation, close)
    }
}

impl<T: Real> Affine<T> {
    fn all_pairs(&self, other: &Self, close: impl Fn(T, T) -> bool) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.translation.iter().chain(&it.linear));
        ours.zip(theirs).all(|(&a, &b)| close(a, b))
    }
}

approximate!([T: Real] Transform<T>, T);
approximate!([T: Real] Affine<T>, T);
