//! Loads and stores one group of rows. A last, short group repeats its final row.

use fearless_simd::prelude::*;

use crate::{LANES, Lanes, Mask, load_rows, store_rows};

/// The rows of `group`, as one vector per column.
#[inline(always)]
pub fn load<S: Simd, const W: usize>(simd: S, values: &[f64], group: usize) -> [Lanes<S>; W] {
    let rows = &values.as_chunks::<W>().0[group * LANES..];
    if let [a, b, c, d, ..] = rows {
        return load_rows(simd, [a, b, c, d]);
    }
    let last = rows.len() - 1;
    load_rows(simd, [&rows[0], &rows[last.min(1)], &rows[last], &rows[last]])
}

/// The inverse of [`load`].
#[inline(always)]
pub fn store<S: Simd, const W: usize>(columns: [Lanes<S>; W], out: &mut [f64], group: usize) {
    let rows = &mut out.as_chunks_mut::<W>().0[group * LANES..];
    match rows.first_chunk_mut() {
        Some(whole) => *whole = store_rows(columns),
        // Row by row, since a copy of unknown length would be a call that spills every register.
        None => {
            let ([a, b, c, _], last) = (store_rows(columns), rows.len() - 1);
            rows[last] = c;
            rows[last.min(1)] = b;
            rows[0] = a;
        }
    }
}

/// Checks that every row of `group` is valid.
///
/// # Errors
///
/// The index of the first that is not.
#[inline(always)]
pub fn check<S: Simd>(valid: Mask<S>, group: usize) -> Result<(), usize> {
    if valid.all_true() {
        Ok(())
    } else {
        Err(group * LANES + valid.to_bitmask().trailing_ones() as usize)
    }
}
