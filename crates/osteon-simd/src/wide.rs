//! Eight lanes of either float type, for kernels that work across the joints of one pose.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4, f64x8};

/// How many joints a pose kernel handles at once.
pub const WIDTH: usize = 8;

/// The most terms that any [`Element`] needs.
const MAX_TERMS: usize = 17;

/// `f32` or `f64`, with its vector types.
pub trait Element: SimdFloatElement {
    /// One number for each of [`WIDTH`] joints.
    type Wide<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; WIDTH]>;
    /// A column of a 4×4 matrix.
    type Column<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; 4]>;

    /// The terms after which the series of [`Slerp`] is below rounding.
    const TERMS: usize;

    /// The nearest value of this type.
    fn nearest(value: f64) -> Self;
}

macro_rules! element {
    ($type:ty, $wide:ident, $column:ident, $terms:expr) => {
        impl Element for $type {
            type Wide<S: Simd> = $wide<S>;
            type Column<S: Simd> = $column<S>;
            const TERMS: usize = $terms;

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value as Self
            }
        }
    };
}

element!(f32, f32x8, f32x4, 7);
element!(f64, f64x8, f64x4, MAX_TERMS);

/// [`WIDTH`] numbers in memory, aligned so that no load straddles two cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Row<T>(pub [T; WIDTH]);

impl<T: Element> Row<T> {
    /// The row in lanes.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> T::Wide<S> {
        T::Wide::load_array_ref(simd, &self.0)
    }

    /// Overwrites the row.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: T::Wide<S>) {
        lanes.store_array(&mut self.0);
    }
}

/// The same number in every lane.
#[inline(always)]
pub fn fill<T: Element, S: Simd>(simd: S, value: f64) -> T::Wide<S> {
    T::Wide::splat(simd, T::nearest(value))
}

/// The first N of `rows`, in lanes.
#[inline(always)]
pub fn load<T: Element, S: Simd, const N: usize>(simd: S, rows: &[Row<T>]) -> [T::Wide<S>; N] {
    let (rows, mut lanes) = (&rows[..N], [fill::<T, S>(simd, 0.0); N]);
    for index in 0..N {
        lanes[index] = rows[index].load(simd);
    }
    lanes
}

/// The inverse of [`load`].
#[inline(always)]
pub fn store<T: Element, S: Simd, const N: usize>(lanes: [T::Wide<S>; N], rows: &mut [Row<T>]) {
    let rows = &mut rows[..N];
    for index in 0..N {
        rows[index].store::<S>(lanes[index]);
    }
}

/// From `a` at 0 to `b` at 1, both exactly.
#[inline(always)]
pub fn lerp<S: Simd, V: SimdFloat<S>>(a: V, b: V, share: V) -> V {
    share.mul_add(b, (-share).mul_add(a, a))
}

/// The dot product of two quaternions.
#[inline(always)]
pub fn dot<S: Simd, V: SimdFloat<S>>(a: [V; 4], b: [V; 4]) -> V {
    a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
}

/// The Hamilton product of two `[w, x, y, z]` quaternions.
#[inline(always)]
pub fn product<S: Simd, V: SimdFloat<S>>([w, x, y, z]: [V; 4], b: [V; 4]) -> [V; 4] {
    [
        w.mul_sub(b[0], x.mul_add(b[1], y.mul_add(b[2], z * b[3]))),
        w.mul_add(b[1], x.mul_add(b[0], y.mul_sub(b[3], z * b[2]))),
        w.mul_add(b[2], y.mul_add(b[0], z.mul_sub(b[1], x * b[3]))),
        w.mul_add(b[3], z.mul_add(b[0], x.mul_sub(b[2], y * b[1]))),
    ]
}

/// Spherical interpolation by a given share, exact to rounding and with no trigonometry.
///
/// sin(vθ) / sin θ is a power series in z = 1 − cos θ. Its first coefficient is v, and the i-th is
/// the one before times (i² − v²) / (i(2i + 1)). Going from the nearer end to the arc's midpoint
/// keeps z under 0.3, where each term is under a sixth of the last.
#[derive(Clone, Copy, Debug)]
pub struct Slerp<T: Element, S: Simd> {
    /// 1 where the start is the nearer end, else 0.
    from_start: T::Wide<S>,
    /// For the nearer end and for the midpoint.
    coefficients: [[T::Wide<S>; 2]; MAX_TERMS + 1],
}

impl<T: Element, S: Simd> Slerp<T, S> {
    /// `share` is from 0 to 1.
    #[inline(always)]
    pub fn new(simd: S, share: T::Wide<S>) -> Self {
        let (zero, one) = (fill::<T, S>(simd, 0.0), fill::<T, S>(simd, 1.0));
        let near_start = share.simd_lt(fill::<T, S>(simd, 0.5));
        let middle = near_start.select(share, one - share) * T::nearest(2.0);
        let end = one - middle;
        let mut coefficients = [[end, middle]; MAX_TERMS + 1];
        let squares = [end * end, middle * middle];
        for term in 1..T::TERMS + 1 {
            let i = term as f64;
            let (whole, divisor) =
                (fill::<T, S>(simd, i * i), T::nearest(1.0 / (i * (2.0 * i + 1.0))));
            for side in 0..2 {
                coefficients[term][side] =
                    coefficients[term - 1][side] * ((whole - squares[side]) * divisor);
            }
        }
        Self { from_start: near_start.select(one, zero), coefficients }
    }

    /// Goes from unit `a` towards unit `b` the short way. The result is on the side of `a`.
    #[inline(always)]
    pub fn apply(&self, simd: S, a: [T::Wide<S>; 4], b: [T::Wide<S>; 4]) -> [T::Wide<S>; 4] {
        let (half, one) = (fill::<T, S>(simd, 0.5), fill::<T, S>(simd, 1.0));
        let alike = dot(a, b);
        let cosine = alike.abs().mul_add(half, half).sqrt();
        let z = one - cosine;
        let [mut end, mut middle] = self.coefficients[T::TERMS];
        for term in (0..T::TERMS).rev() {
            end = end.mul_add(z, self.coefficients[term][0]);
            middle = middle.mul_add(z, self.coefficients[term][1]);
        }
        // The midpoint is (a + b) / (2 cos θ).
        let both = middle * (half / cosine);
        let of_a = end.mul_add(self.from_start, both);
        let of_b = end.mul_add(one - self.from_start, both);
        let of_b = alike.simd_lt(fill::<T, S>(simd, 0.0)).select(-of_b, of_b);
        [
            a[0].mul_add(of_a, b[0] * of_b),
            a[1].mul_add(of_a, b[1] * of_b),
            a[2].mul_add(of_a, b[2] * of_b),
            a[3].mul_add(of_a, b[3] * of_b),
        ]
    }
}
