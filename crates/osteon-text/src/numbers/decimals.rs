//! Four plain decimals at once, with no branch on their lengths.
//!
//! Each is read from a window that has its point in a fixed place, so its digits come in eights
//! whose weights are known, and what lies beyond them is masked away.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, mask64x4, u8x32, u16x16, u32x8, u64x4};
use osteon_simd::{LANES, Lanes, bit_field, load_rows};

/// The bytes of a window before its point, or before the end of a word that has none.
pub(super) const BEFORE: usize = 7;
pub(super) type Window = [u8; 32];

/// The lowest bit of a lane's last byte.
const LAST_BYTE: u64 = 1 << 56;

/// The digits at the start of each lane's eight bytes.
#[derive(Clone, Copy)]
struct Run<S: Simd> {
    bytes: u64x4<S>,
    /// Their values, with zeros after them.
    digits: u64x4<S>,
    /// The lowest bit of the byte that stops them; zero if none does.
    stop: u64x4<S>,
}

#[inline(always)]
fn as_lanes<S: Simd>(mask: mask8x32<S>) -> u64x4<S> {
    mask.to_vector().bitcast()
}

impl<S: Simd> Run<S> {
    /// It is empty in the lanes that are not `wanted`.
    #[inline(always)]
    fn new(bytes: u64x4<S>, wanted: mask64x4<S>) -> Self {
        let digits = bytes.bitcast::<u8x32<S>>() ^ b'0';
        let others = as_lanes(digits.simd_gt(9)) | (!wanted).to_vector().bitcast::<u64x4<S>>();
        let below = others - 1;
        Self {
            bytes,
            digits: digits.bitcast::<u64x4<S>>() & below & !others,
            stop: others & !below,
        }
    }

    /// The same bytes and stop as `later` where `goes_on`.
    #[inline(always)]
    fn or(self, goes_on: mask64x4<S>, later: Self) -> Self {
        let (bytes, stop) =
            (goes_on.select(later.bytes, self.bytes), goes_on.select(later.stop, self.stop));
        Self { bytes, stop, ..self }
    }

    /// Whether it stops at one of the bytes that are `marked`.
    #[inline(always)]
    fn stops_at(self, marked: mask8x32<S>) -> mask64x4<S> {
        !(as_lanes(marked) & self.stop).simd_eq(0)
    }
}

/// The number that each eight digit values spell, the first in the lowest byte.
#[inline(always)]
fn value_of<S: Simd>(digits: u64x4<S>) -> Lanes<S> {
    let pairs = (digits.bitcast::<u16x16<S>>() * (10 << 8 | 1)) >> 8;
    let quads = ((pairs.bitcast::<u32x8<S>>() * (100 << 16 | 1)) >> 16).bitcast::<u64x4<S>>();
    let eights = (quads & 0xffff_ffff) * 10_000 + (quads >> 32);
    bit_field(digits.simd, eights.to_array(), 0..32)
}

/// Sixteen bytes of each window from `start` on, as two eights.
#[inline(always)]
fn eights<S: Simd>(simd: S, windows: [&Window; LANES], start: usize) -> [u64x4<S>; 2] {
    let mut rows = [[0.0; 2]; LANES];
    for (row, window) in rows.iter_mut().zip(windows) {
        let bytes = window[start..].as_chunks().0;
        *row = [f64::from_le_bytes(bytes[0]), f64::from_le_bytes(bytes[1])];
    }
    let [first, second] = load_rows(simd, rows.each_ref());
    [first.to_bits(), second.to_bits()]
}

/// The `f64` nearest to `(whole + part) / 10⁸`, and whether it is sure to be. `whole` is exact, and
/// `part` is under 1 and within five roundings.
#[inline(always)]
fn quotient<S: Simd>(whole: Lanes<S>, part: Lanes<S>) -> (Lanes<S>, mask64x4<S>) {
    let rough = (whole + part) * 1e-8;
    let rest = (rough.mul_add_precise(-1e8, whole) + part) * 1e-8;
    // Over the error of `rest`, which is 7e-24 of `part` and 3e-39 of `whole`.
    let doubt = part.mul_add(2e-23, whole * 1e-37);
    let low = rough + (rest - doubt);
    (low, low.simd_eq(rough + (rest + doubt)))
}

/// The correctly rounded values, and a bit for each that is right: its word has one to six whole
/// digits and up to 23 decimals. Each word is already known to be a sign and digits up to its point.
#[inline(always)]
pub(super) fn read<S: Simd, const CELLS: bool>(
    simd: S,
    windows: [&Window; LANES],
    delimiter: u8,
) -> ([f64; LANES], u64) {
    let [head, first] = eights(simd, windows, 0);
    let whole = Run::new(head.swap_bytes() >> 8, mask64x4::splat(simd, true));
    let has_point = (head >> 56).simd_eq(u64::from(b'.'));
    let first = Run::new(first, has_point);
    let mut last = Run { bytes: head, stop: u64x4::splat(simd, LAST_BYTE), ..whole };
    last = last.or(has_point, first);
    let mut is_right = !(whole.stop & (1 | LAST_BYTE)).simd_eq(whole.stop);

    let scaled = value_of(whole.digits.swap_bytes()).mul_add(1e8, value_of(first.digits));
    let is_long = first.stop.simd_eq(0);
    let size = if is_long.any_true() {
        let [second, third] = eights(simd, windows, 16);
        let second = Run::new(second, is_long);
        let is_longer = second.stop.simd_eq(0);
        let third = Run::new(third, is_longer);
        last = last.or(is_long, second).or(is_longer, third);
        let part = value_of(third.digits).mul_add(1e-8, value_of(second.digits)) * 1e-8;
        let (size, is_sure) = quotient(scaled, part);
        is_right &= is_sure;
        size
    } else {
        // Both are exact in `f64`, so one division rounds correctly.
        scaled / 1e8
    };

    let after = last.bytes.bitcast::<u8x32<S>>();
    is_right &= last.stops_at(match CELLS {
        true => after.simd_eq(delimiter) | after.simd_eq(b'\n') | after.simd_eq(b'\r'),
        false => after.simd_le(b' '),
    });
    let is_negative = whole.stops_at(whole.bytes.bitcast::<u8x32<S>>().simd_eq(b'-'));
    (is_negative.select(-size, size).to_array(), is_right.to_bitmask())
}
