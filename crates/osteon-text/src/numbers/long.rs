//! The long decimals that trackers print, with no branch on their length.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::short::values_of;

/// The bytes that reading a word may load, before its start and from there on.
pub(super) const REACH: usize = 32;
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
/// As many digits as always fit in a `u64`.
const MOST_DIGITS: usize = 19;

#[derive(Clone, Copy)]
struct Power {
    value: u64,
    /// 2^(63 + `bits`) / `value`, rounded down, which has its top bit set.
    inverse: u64,
    bits: u32,
}

static POWERS_OF_TEN: [Power; MOST_DIGITS + 1] = {
    let mut powers = [Power { value: 1, inverse: 1 << 63, bits: 0 }; MOST_DIGITS + 1];
    let mut places = 1;
    while places <= MOST_DIGITS {
        let value = 10u64.pow(places as u32);
        let bits = value.ilog2() + 1;
        let inverse = ((1 << (63 + bits)) / value as u128) as u64;
        powers[places] = Power { value, inverse, bits };
        places += 1;
    }
    powers
};

/// The `f64` nearest to `digits / power`; `None` if 64 bits of the quotient do not settle it.
#[inline(always)]
fn quotient(digits: u64, power: Power) -> Option<f64> {
    let shift = (digits | 1).leading_zeros();
    // The true product is from `low` to under `low + 2`.
    let low = ((u128::from(digits << shift) * u128::from(power.inverse)) >> 65) as i64;
    let scale = f64::from_bits(u64::from(1023 + 2 - shift - power.bits) << 52);
    (low as f64 == (low + 2) as f64 || digits == 0).then_some(low as f64 * scale)
}

/// The value and length of the word at [`REACH`], if it is a decimal of up to 19 digits, of which up to 7 are whole, and
/// has `gap` or a line end after it.
#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, window: &[u8; 2 * REACH], gap: u8) -> Option<(f64, usize)> {
    let word = window.last_chunk::<REACH>()?;
    let bytes = u8x32::from_slice(simd, word);
    let ends = bytes.simd_eq(gap) | bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
    let len = (ends.to_bitmask() as u32).trailing_zeros() as usize;
    let sign = usize::from(word[0] == b'-');
    let whole = u64::from_le_bytes(*word[sign..].first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // The top bit of each byte that is over 9. Carries reach only later bytes.
    let others = (whole.wrapping_add(EACH_BYTE * 0x76) | whole) & (EACH_BYTE * 0x80);
    let whole_digits = others.trailing_zeros() as usize / 8;
    let point = sign + whole_digits;
    if !(1..=7).contains(&whole_digits) || word[point] != b'.' {
        return None;
    }
    let places = len.saturating_sub(point + 1);
    let (whole, power) = (value_of(whole << (64 - 8 * whole_digits)), POWERS_OF_TEN.get(places)?);
    let fraction = trailing_number(simd, window[len..].first_chunk()?, places)?;
    if whole_digits + places > MOST_DIGITS && whole != 0 {
        return None;
    }
    let size = quotient(whole * power.value + fraction, *power)?;
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), len))
}

/// The number that eight digit values spell, the first in the lowest byte.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The number that the last `count` bytes spell, if they are digits. `count` is at most 19.
#[inline(always)]
fn trailing_number<S: Simd>(simd: S, bytes: &[u8; 32], count: usize) -> Option<u64> {
    static MASKS: [[u8; 32]; 2] = [[0; 32], [0xff; 32]];
    let mask = u8x32::from_slice(simd, &MASKS.as_flattened()[count..][..32]);
    let digits = (u8x32::from_slice(simd, bytes) ^ b'0') & mask;
    if digits.simd_gt(9).any_true() {
        return None;
    }
    let [_, high, middle, low] = values_of(digits);
    Some(high * 10u64.pow(16) + middle * 10u64.pow(8) + low)
}
