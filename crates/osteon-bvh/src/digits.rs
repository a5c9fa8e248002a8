//! Numbers as text: the shortest digits that read back exactly.

/// Room for any number and its space, and for the whole words that the fast path stores.
const WINDOW: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The three digit values of each number below 1,000, the first in the lowest byte.
static TRIPLES: [u32; 1000] = {
    let mut triples = [0; 1000];
    let mut n = 0;
    while n < 1000 {
        triples[n as usize] = (n / 100) | (n / 10 % 10) << 8 | (n % 10) << 16;
        n += 1;
    }
    triples
};

#[inline(always)]
fn six_digits(n: u32) -> u64 {
    u64::from(TRIPLES[n as usize / 1000]) | u64::from(TRIPLES[n as usize % 1000]) << 24
}

/// Spells a number of up to six digits on each side of its point, as nearly all that came from
/// a file are, and gives its length. No shorter decimal is the same `f64`, which tells 15 digits
/// apart.
#[inline(always)]
fn short_decimal(value: f64, out: &mut [u8; WINDOW]) -> Option<usize> {
    // Adding 2⁵² rounds to an integer and leaves it in the low bits.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let shifted = value.abs() * 1e6 + ROUNDER;
    let millionths = shifted.to_bits() - ROUNDER.to_bits();
    // The smallest are shorter with an exponent.
    if millionths >= 1_000_000_000_000
        || (1..10).contains(&millionths)
        || (shifted - ROUNDER) / 1e6 != value.abs()
    {
        return None;
    }
    let whole = six_digits((millionths / 1_000_000) as u32);
    let fraction = six_digits((millionths % 1_000_000) as u32);
    let leading_zeros = (whole | 1 << 40).trailing_zeros() as usize / 8;
    let sign = usize::from(value.is_sign_negative());
    let point = sign + 6 - leading_zeros;
    out[0] = b'-';
    out[sign..][..8].copy_from_slice(&(whole >> (8 * leading_zeros) | ZEROS).to_le_bytes());
    out[point] = b'.';
    out[point + 1..][..8].copy_from_slice(&(fraction | ZEROS).to_le_bytes());
    Some(point + 2 + (fraction | 1).ilog2() as usize / 8)
}

/// Spells finite `values` in `buffer`, with a space between.
pub(crate) fn spaced<'a>(values: &[f64], buffer: &'a mut Vec<u8>) -> &'a str {
    buffer.resize(buffer.len().max(values.len() * WINDOW), 0);
    let (mut general, mut at) = (zmij::Buffer::new(), 0);
    for &value in values {
        let out = buffer[at..].first_chunk_mut().expect("each number has a window");
        let len = short_decimal(value, out).unwrap_or_else(|| {
            let text = general.format_finite(value);
            out[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        });
        out[len] = b' ';
        at += len + 1;
    }
    str::from_utf8(&buffer[..at.saturating_sub(1)]).expect("numbers are ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_decimals_are_spelled_as_the_general_algorithm_spells_them() {
        let (mut buffer, mut general) = (Vec::new(), zmij::Buffer::new());
        let mut rng = osteon_motion::KeyedRng::from_seed(0);
        let mut values = vec![0.0, 999_999.999_999, 1e6, 1e-5, 9e-6, 5e-324, f64::MAX];
        for digits in 1..=15 {
            for places in 0..=8 {
                let draw = |_| (rng.next_seed() % 10u64.pow(digits)) as f64 / 10f64.powi(places);
                values.extend((0..200).map(draw));
            }
        }
        for value in values {
            let row = [value, -value, value.next_down()];
            let expected = row.map(|value| general.format_finite(value).to_owned()).join(" ");
            assert_eq!(spaced(&row, &mut buffer), expected);
        }
    }
}
