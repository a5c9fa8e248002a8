//! A fast path for the long decimals that trackers print, with no branch on their length.

use osteon_simd::prelude::Simd;
use osteon_simd::text::{digit_values, non_digits, position, trailing_number, value_of};

/// The bytes before a cell that reading it may load.
pub(super) const BEFORE: usize = 32;
/// The same, from its start on.
pub(super) const AFTER: usize = 32;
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

/// The value and length of the cell at [`BEFORE`], if it is a decimal of up to 19 digits, of which
/// up to 7 are whole.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    window: &[u8; BEFORE + AFTER],
    delimiter: u8,
) -> Option<(f64, usize)> {
    let cell = window.last_chunk::<AFTER>()?;
    let len = position(simd, cell, delimiter)?;
    let sign = usize::from(cell[0] == b'-');
    let whole = digit_values(cell[sign..].first_chunk()?);
    let whole_digits = non_digits(whole).trailing_zeros() as usize / 8;
    let point = sign + whole_digits;
    let places = len.saturating_sub(point + 1);
    if !(1..=7).contains(&whole_digits) || (cell[point] != b'.' && point != len) {
        return None;
    }
    let (whole, power) = (value_of(whole << (64 - 8 * whole_digits)), POWERS_OF_TEN.get(places)?);
    let fraction = trailing_number(simd, window[len..].first_chunk()?, places)?;
    if whole_digits + places > MOST_DIGITS && whole != 0 {
        return None;
    }
    let size = quotient(whole * power.value + fraction, *power)?;
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), len))
}

#[cfg(test)]
mod tests {
    use osteon_simd::{Kernel, on_each_level, run};

    use super::*;

    struct Cell<'a>(&'a str);

    impl Kernel for Cell<'_> {
        type Output = Option<(f64, usize)>;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let padded = format!("{:7>BEFORE$}{},{:7>AFTER$}", "", self.0, "");
            read(simd, padded.as_bytes().first_chunk()?, b',')
        }
    }

    #[test]
    fn cells_round_as_the_standard_library_rounds_them() -> Result<(), ()> {
        on_each_level(|| {
            for text in ["", "-", ".5", "1e5", "1.5e3", "1.2.3", "1.5 ", "--1", "1-2", "12345678"] {
                assert_eq!(run(Cell(text)), None, "{text}");
            }
            let (mut state, mut read) = (1u64, 0);
            for case in 0..100_000usize {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let size = (state >> 11) as f64 / 2f64.powi(53) * 10f64.powi(case as i32 % 11 - 3);
                let value = if state >> 10 & 1 == 0 { size } else { -size };
                for text in [value.to_string(), format!("{value:.0$}", case % 21)] {
                    if let Some((found, len)) = run(Cell(&text)) {
                        let expected = text.parse::<f64>().unwrap();
                        assert_eq!((found.to_bits(), len), (expected.to_bits(), text.len()));
                        read += 1;
                    }
                }
            }
            assert!(read > 170_000, "only {read} took the fast path");
            Ok(())
        })
    }
}
