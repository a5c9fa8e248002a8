//! A full register of either float type, with one row in each lane, moved four columns at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4};

use crate::single::transpose;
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
