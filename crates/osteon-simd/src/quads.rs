//! A full register of either float type, with one row in each lane, moved four columns at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4};

use crate::wide::Element;
use crate::{load_rows, store_rows};

/// `f64` in four lanes, or `f32` in eight.
pub trait Quads<const N: usize>: Element {
    /// One number in each lane.
    type Full<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; N]>;

    /// The gap between 1 and the next number.
    const EPSILON: f64;

    /// Puts each row in a lane, giving one vector per column.
    fn to_lanes<S: Simd>(simd: S, rows: [&[Self; 4]; N]) -> [Self::Full<S>; 4];

    /// The inverse of [`Self::to_lanes`].
    fn to_rows<S: Simd>(columns: [Self::Full<S>; 4]) -> [[Self; 4]; N];
}

impl Quads<4> for f64 {
    type Full<S: Simd> = f64x4<S>;
    const EPSILON: f64 = f64::EPSILON;

    #[inline(always)]
    fn to_lanes<S: Simd>(simd: S, rows: [&[f64; 4]; 4]) -> [f64x4<S>; 4] {
        load_rows(simd, rows)
    }

    #[inline(always)]
    fn to_rows<S: Simd>(columns: [f64x4<S>; 4]) -> [[f64; 4]; 4] {
        store_rows(columns)
    }
}

/// Transposes the low halves as one 4×4 block, and the high halves as another.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let simd = a.simd;
    // The portable shuffles cross the halves, which is slow here.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c, d] = transpose_avx2(avx2, [a.into(), b.into(), c.into(), d.into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let (low, high) = (block([a.0, b.0, c.0, d.0]), block([a.1, b.1, c.1, d.1]));
    let mut all = [f32x8::splat(simd, 0.0); 4];
    for index in 0..4 {
        all[index] = low[index].combine(high[index]);
    }
    all
}

#[inline(always)]
fn block<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (even, odd) = (a.interleave(c), b.interleave(d));
    let (first, second) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    [first.0, first.1, second.0, second.1]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_avx2(avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps as high, _mm256_unpacklo_ps as low};
        let load = |row: usize| __m256::from(f32x8::load_array(avx2, rows[row]));
        let store = |row: __m256| f32x8::simd_from(avx2, row).to_array();
        let (a, b, c, d) = (load(0), load(1), load(2), load(3));
        let (a, b, c, d) = (low(a, c), low(b, d), high(a, c), high(b, d));
        [store(low(a, b)), store(high(a, b)), store(low(c, d)), store(high(c, d))]
    }
);

impl Quads<8> for f32 {
    type Full<S: Simd> = f32x8<S>;
    const EPSILON: f64 = f32::EPSILON as f64;

    #[inline(always)]
    fn to_lanes<S: Simd>(simd: S, rows: [&[f32; 4]; 8]) -> [f32x8<S>; 4] {
        let mut pairs = [f32x8::splat(simd, 0.0); 4];
        for (row, pair) in pairs.iter_mut().enumerate() {
            *pair = f32x4::load_array_ref(simd, rows[row])
                .combine(f32x4::load_array_ref(simd, rows[row + 4]));
        }
        transpose(pairs)
    }

    #[inline(always)]
    fn to_rows<S: Simd>(columns: [f32x8<S>; 4]) -> [[f32; 4]; 8] {
        let mut rows = [[0.0; 4]; 8];
        for (row, pair) in transpose(columns).into_iter().enumerate() {
            let (low, high) = pair.split();
            (rows[row], rows[row + 4]) = (low.to_array(), high.to_array());
        }
        rows
    }
}
