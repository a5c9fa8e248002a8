//! The lane type, and transposes between rows and lanes.

use fearless_simd::{f64x4, mask64x4, prelude::*};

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

/// Puts each row in a lane, giving one vector per column.
#[inline(always)]
pub fn load_rows<S: Simd, const W: usize>(simd: S, rows: [&[f64; W]; LANES]) -> [Lanes<S>; W] {
    let [a, b, c, d] = rows;
    let mut columns = [splat(simd, 0.0); W];
    for i in 0..W {
        columns[i] = Lanes::load_array(simd, [a[i], b[i], c[i], d[i]]);
    }
    columns
}

/// The inverse of [`load_rows`].
#[inline(always)]
pub fn store_rows<S: Simd, const W: usize>(columns: [Lanes<S>; W]) -> [[f64; W]; LANES] {
    let mut rows = [[0.0; W]; LANES];
    for (i, column) in columns.iter().enumerate() {
        [rows[0][i], rows[1][i], rows[2][i], rows[3][i]] = column.to_array();
    }
    rows
}
