//! The lane type, and transposes between rows and lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4, mask64x4, u64x4};

/// How many values a kernel handles at once.
pub const LANES: usize = 4;

/// One number in each lane.
pub type Lanes<S> = f64x4<S>;

/// One truth value in each lane.
pub type Mask<S> = mask64x4<S>;

/// The same number in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f64) -> Lanes<S> {
    Lanes::splat(simd, value)
}

/// The number that up to 52 of each word's bits spell.
#[inline(always)]
pub fn bit_field<S: Simd>(simd: S, words: [u64; LANES], bits: Range<u32>) -> Lanes<S> {
    // An integer in the low bits of 2⁵² is added to it.
    const CARRIER: f64 = (1u64 << 52) as f64;
    let field = (u64x4::load_array(simd, words) >> bits.start) & ((1 << bits.len()) - 1);
    Lanes::from_bits(field | CARRIER.to_bits()) - CARRIER
}

/// Two neighbouring numbers from each of two rows.
#[inline(always)]
fn pairs<S: Simd, const W: usize>(simd: S, low: &[f64; W], high: &[f64; W], at: usize) -> Lanes<S> {
    f64x2::from_slice(simd, &low[at..at + 2]).combine(f64x2::from_slice(simd, &high[at..at + 2]))
}

/// Swaps the second and third of each 2×2 block: `[a0, b0, a2, b2]` and `[a1, b1, a3, b3]`.
#[inline(always)]
fn transpose_blocks<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let (a_swapped, b_swapped) = (a.slide_within_blocks::<1>(a), b.slide_within_blocks::<1>(b));
    (a_swapped.slide_within_blocks::<1>(b), a.slide_within_blocks::<1>(b_swapped))
}

/// Puts each row in a lane, giving one vector per column.
#[inline(always)]
pub fn load_rows<S: Simd, const W: usize>(simd: S, rows: [&[f64; W]; LANES]) -> [Lanes<S>; W] {
    let [a, b, c, d] = rows;
    let mut columns = [splat(simd, 0.0); W];
    if W % 2 == 1 {
        columns[W - 1] = Lanes::load_array(simd, [a[W - 1], b[W - 1], c[W - 1], d[W - 1]]);
    }
    for pair in 0..W / 2 {
        let at = 2 * pair;
        (columns[at], columns[at + 1]) =
            transpose_blocks(pairs(simd, a, c, at), pairs(simd, b, d, at));
    }
    columns
}

/// The inverse of [`load_rows`].
#[inline(always)]
pub fn store_rows<S: Simd, const W: usize>(columns: [Lanes<S>; W]) -> [[f64; W]; LANES] {
    let mut rows = [[0.0; W]; LANES];
    for pair in 0..W / 2 {
        let at = 2 * pair;
        let (even, odd) = transpose_blocks(columns[at], columns[at + 1]);
        let ((a, c), (b, d)) = (even.split(), odd.split());
        for (row, values) in rows.iter_mut().zip([a, b, c, d]) {
            values.store_slice(&mut row[at..at + 2]);
        }
    }
    if W % 2 == 1 {
        [rows[0][W - 1], rows[1][W - 1], rows[2][W - 1], rows[3][W - 1]] =
            columns[W - 1].to_array();
    }
    rows
}
