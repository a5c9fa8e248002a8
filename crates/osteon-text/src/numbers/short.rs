//! Short decimals: lined up one at a time, then converted four at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16, u32x8, u64x4};
use osteon_simd::{LANES, Lanes, bit_field};

/// By the place of a word's point and its length: the shuffle that ends its whole digits at byte 7
/// and starts its decimals at byte 8, with zeros around.
static SHUFFLES: [[[u8; 16]; 16]; 8] = {
    let mut shuffles = [[[0x80; 16]; 16]; 8];
    let mut index = 0;
    while index < 8 * 16 * 16 {
        let (point, len, to) = (index / 256, index / 16 % 16, index % 16);
        if to < 8 && to + point >= 8 {
            shuffles[point][len][to] = (to + point - 8) as u8;
        } else if to >= 8 && to + point - 7 < len {
            shuffles[point][len][to] = (to + point - 7) as u8;
        }
        index += 1;
    }
    shuffles
};

/// Words that wait to be converted.
pub(super) struct Decimals<const CAPACITY: usize> {
    digits: [[u8; 16]; CAPACITY],
    negative: [u64; CAPACITY],
    count: usize,
}

impl<const CAPACITY: usize> Default for Decimals<CAPACITY> {
    #[inline(always)]
    fn default() -> Self {
        Self { digits: [[0; 16]; CAPACITY], negative: [0; CAPACITY], count: 0 }
    }
}

impl<const CAPACITY: usize> Decimals<CAPACITY> {
    #[inline(always)]
    pub(super) fn has_room_for(&self, words: usize) -> bool {
        self.count + words <= CAPACITY
    }

    /// Takes the word that `text` starts with, if there is room and it has up to 7 whole digits,
    /// up to 8 decimals and 14 digits in all, and a byte that `ends` it.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8; 20],
        ends: impl Fn(u8) -> bool,
    ) -> bool {
        let sign = usize::from(text[0] == b'-');
        let word = &text[sign..][..19];
        let digits = u8x16::from_slice(simd, &word[..16]) ^ b'0';
        let others = digits.simd_gt(9).to_bitmask() as u32 | 0b11 << 16;
        let point = others.trailing_zeros() as usize;
        if !(1..8).contains(&point) || self.count >= CAPACITY {
            return false;
        }
        let len = match word[point] {
            b'.' => (others & (others - 1)).trailing_zeros() as usize,
            _ => point,
        };
        if len > 15 || len > point + 9 || !ends(word[len]) {
            return false;
        }
        let lined_up = digits.swizzle_dyn_precise(u8x16::load_array(simd, SHUFFLES[point][len]));
        self.digits[self.count] = lined_up.to_array();
        self.negative[self.count] = sign as u64;
        self.count += 1;
        true
    }

    /// Appends the words' values to `out`, correctly rounded, and forgets them.
    #[inline(always)]
    pub(super) fn drain<S: Simd>(&mut self, simd: S, out: &mut Vec<f64>) {
        let count = std::mem::take(&mut self.count);
        if count == 0 {
            return;
        }
        let len = out.len() + count;
        let groups = self.digits.as_chunks::<LANES>().0.iter().zip(self.negative.as_chunks().0);
        for (digits, negative) in groups.take(count.div_ceil(LANES)) {
            let (low, high) = digits.as_flattened().split_at(32);
            let low = bit_field(simd, values_of(u8x32::from_slice(simd, low)), 0..32);
            let high = bit_field(simd, values_of(u8x32::from_slice(simd, high)), 0..32);
            // Both this and 10⁸ are exact in `f64`, so one division rounds correctly.
            let scaled = low.unzip_low(high).mul_add(1e8, low.unzip_high(high));
            let signs = u64x4::load_array(simd, *negative) << 63;
            out.extend_from_slice(&Lanes::from_bits((scaled / 1e8).to_bits() | signs).to_array());
        }
        out.truncate(len);
    }
}

/// The number that each eight digit values spell, the first in the lowest byte.
#[inline(always)]
pub(super) fn values_of<S: Simd>(digits: u8x32<S>) -> [u64; 4] {
    let pairs = (digits.bitcast::<u16x16<S>>() * (10 << 8 | 1)) >> 8;
    let quads = (pairs.bitcast::<u32x8<S>>() * (100 << 16 | 1)) >> 16;
    let weights = u32x8::load_array(digits.simd, [10_000, 1, 10_000, 1, 10_000, 1, 10_000, 1]);
    let halves = (quads * weights).bitcast::<u64x4<S>>();
    ((halves + (halves << 32)) >> 32).to_array()
}
