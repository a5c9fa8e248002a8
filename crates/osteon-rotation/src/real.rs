//! The two float types.

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// `f32` or `f64`. Sealed.
pub trait Real: sealed::Sealed + nalgebra::RealField + Copy + Default {
    /// Widens exactly.
    fn widen(self) -> f64;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;

    /// The slice, with its type known at run time.
    fn floats(values: &[Self]) -> Floats<'_>;

    /// The same, to write to.
    fn floats_mut(values: &mut [Self]) -> FloatsMut<'_>;

    /// The slice inside, if it is of this type.
    fn from_floats(floats: Floats<'_>) -> Option<&[Self]>;
}

/// A slice whose type is known at run time. It lets generic functions call kernels that are
/// compiled once, in their own crate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Floats<'a> {
    /// Single precision.
    F32(&'a [f32]),
    /// Double precision.
    F64(&'a [f64]),
}

/// [`Floats`] to write to.
#[derive(Debug)]
pub enum FloatsMut<'a> {
    /// Single precision.
    F32(&'a mut [f32]),
    /// Double precision.
    F64(&'a mut [f64]),
}

/// Evaluates `$body` with `$values` bound to the slice inside a [`Floats`], whichever its type.
///
/// ```
/// use osteon_rotation::{Real, with_floats};
///
/// let floats = f32::floats(&[1.0, 2.0]);
/// assert_eq!(with_floats!(floats, |values| values[1].widen()), 2.0);
/// ```
#[macro_export]
macro_rules! with_floats {
    ($floats:expr, |$values:ident| $body:expr) => {
        match $floats {
            $crate::Floats::F32($values) => $body,
            $crate::Floats::F64($values) => $body,
        }
    };
}

macro_rules! real {
    ($type:ty, $variant:ident) => {
        impl Real for $type {
            #[inline]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline]
            fn narrow(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn floats(values: &[Self]) -> Floats<'_> {
                Floats::$variant(values)
            }

            #[inline]
            fn floats_mut(values: &mut [Self]) -> FloatsMut<'_> {
                FloatsMut::$variant(values)
            }

            #[inline]
            fn from_floats(floats: Floats<'_>) -> Option<&[Self]> {
                if let Floats::$variant(values) = floats { Some(values) } else { None }
            }
        }
    };
}

real!(f32, F32);
real!(f64, F64);

/// Copies between slices of either float type, as far as the shorter one goes.
pub(crate) fn cast_into<A: Real, B: Real>(from: &[A], out: &mut [B]) {
    for (out, value) in out.iter_mut().zip(from) {
        *out = B::narrow(value.widen());
    }
}

/// `values` as `f64`: itself, or a copy at the start of `scratch`.
pub(crate) fn widened<'a, T: Real>(values: &'a [T], scratch: &'a mut [f64]) -> &'a [f64] {
    f64::from_floats(T::floats(values)).unwrap_or_else(|| {
        cast_into(values, scratch);
        &scratch[..values.len()]
    })
}
