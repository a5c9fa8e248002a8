//! Finding words and reading digits, many bytes at a time.

mod decimals;

pub use decimals::Decimals;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8, u64x4};

/// The bytes whose words are found at once.
pub const BLOCK: usize = 64;
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// A bit for each byte that is a space or a control character, the first byte lowest.
#[inline(always)]
pub fn blanks<S: Simd>(simd: S, bytes: &[u8; BLOCK]) -> u64 {
    let (low, high) = bytes.split_at(32);
    u8x32::from_slice(simd, low).simd_le(b' ').to_bitmask()
        | u8x32::from_slice(simd, high).simd_le(b' ').to_bitmask() << 32
}

/// A bit for each control character but tabs.
#[inline(always)]
pub fn controls<S: Simd>(simd: S, bytes: &[u8; BLOCK]) -> u64 {
    let mut found = 0;
    for (half, bytes) in bytes.as_chunks::<32>().0.iter().enumerate() {
        let bytes = u8x32::from_slice(simd, bytes);
        found |= (bytes.simd_lt(b' ') & !bytes.simd_eq(b'\t')).to_bitmask() << (32 * half);
    }
    found
}

/// The index of the first `wanted`.
#[inline(always)]
pub fn position<S: Simd>(simd: S, bytes: &[u8; 32], wanted: u8) -> Option<usize> {
    let found = u8x32::from_slice(simd, bytes).simd_eq(wanted).to_bitmask() as u32;
    (found != 0).then(|| found.trailing_zeros() as usize)
}

/// Eight bytes, the first lowest, with each digit's value in its place. Others are over 9.
#[inline(always)]
pub fn digit_values(bytes: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*bytes) ^ (EACH_BYTE * u64::from(b'0'))
}

/// The top bit of each byte that is over 9. Carries reach only later bytes.
#[inline(always)]
pub fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80)
}

/// The number that eight digit values spell, the first in the lowest byte.
#[inline(always)]
pub fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// [`value_of`] each eight digit values.
#[inline(always)]
fn values_of<S: Simd>(digits: u8x32<S>) -> [u64; 4] {
    let pairs = (digits.bitcast::<u16x16<S>>() * (10 << 8 | 1)) >> 8;
    let quads = (pairs.bitcast::<u32x8<S>>() * (100 << 16 | 1)) >> 16;
    let weights = u32x8::load_array(digits.simd, [10_000, 1, 10_000, 1, 10_000, 1, 10_000, 1]);
    let halves = (quads * weights).bitcast::<u64x4<S>>();
    ((halves + (halves << 32)) >> 32).to_array()
}

/// The number that the last `count` bytes spell, if they are digits. `count` is at most 19.
#[inline(always)]
pub fn trailing_number<S: Simd>(simd: S, bytes: &[u8; 32], count: usize) -> Option<u64> {
    static MASKS: [[u8; 32]; 2] = [[0; 32], [0xff; 32]];
    let mask = u8x32::from_slice(simd, &MASKS.as_flattened()[count..][..32]);
    let digits = (u8x32::from_slice(simd, bytes) ^ b'0') & mask;
    if digits.simd_gt(9).any_true() {
        return None;
    }
    let [_, high, middle, low] = values_of(digits);
    Some(high * 10u64.pow(16) + middle * 10u64.pow(8) + low)
}
