//! The fast path for a line of plain numbers.

use osteon_simd::Kernel;
use osteon_simd::prelude::Simd;
use osteon_simd::text::{BLOCK, Decimals, blanks, controls};

/// A block, and the bytes after it that reading its last word may load.
const WINDOW: usize = BLOCK + 24;

/// Appends a line of plain, finite numbers and gives its length; `None` if it is anything else.
pub(super) fn read(bytes: &[u8], values: &mut Vec<f64>) -> Option<usize> {
    osteon_simd::run(PlainLine { bytes, values })
}

struct PlainLine<'a> {
    bytes: &'a [u8],
    values: &'a mut Vec<f64>,
}

impl Kernel for PlainLine<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        let Self { bytes, values } = self;
        let (mut decimals, mut last_window) = (Decimals::default(), [b'\n'; WINDOW]);
        let (mut at, mut after_blank) = (0, 1);
        loop {
            let rest = &bytes[at..];
            let window = match rest.first_chunk() {
                Some(window) => window,
                None => {
                    last_window[..rest.len()].copy_from_slice(rest);
                    last_window[rest.len()..].fill(b'\n');
                    &last_window
                }
            };
            let block = window.first_chunk()?;
            let (blanks, ends) = (blanks(simd, block), controls(simd, block));
            // The words' places are known before any is read, so the processor can overlap them.
            let mut starts = !blanks & (blanks << 1 | after_blank) & (ends ^ ends.wrapping_sub(1));
            while starts != 0 {
                let start = starts.trailing_zeros() as usize;
                if !decimals.push(simd, window[start..].first_chunk()?) {
                    decimals.drain(simd, values);
                    values.push(any_plain_number(&rest[start..])?);
                }
                starts &= starts - 1;
            }
            if ends != 0 {
                let end = ends.trailing_zeros() as usize;
                decimals.drain(simd, values);
                return matches!(window[end], b'\n' | b'\r').then_some(at + end);
            } else if !decimals.has_room_for_a_block() {
                decimals.drain(simd, values);
            }
            (at, after_blank) = (at + BLOCK, blanks >> (BLOCK - 1));
        }
    }
}

#[inline(never)]
fn any_plain_number(bytes: &[u8]) -> Option<f64> {
    let (value, len) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    (value.is_finite() && bytes.get(len).is_none_or(u8::is_ascii_whitespace)).then_some(value)
}

#[cfg(test)]
mod tests {
    use osteon_motion::KeyedRng;

    use super::*;

    #[test]
    fn lines_read_as_the_standard_library_reads_their_words() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            let mut rng = KeyedRng::from_seed(0);
            for case in 0..3000 {
                let mut line = String::new();
                for _ in 0..case % 300 {
                    // A third of the lines have the shortest words, of which a block holds most.
                    let (digits, places) = match case % 3 {
                        0 => (0, 0),
                        _ => (rng.below(10) as i32, rng.below(11)),
                    };
                    let value = (rng.uniform() - 0.1) * 10f64.powi(digits);
                    let gap = [" ", " ", " ", "\t", "   "][rng.below(5)];
                    line += &format!("{value:.places$}{gap}");
                }
                let line = if case % 2 == 0 { line.trim_end() } else { &line };
                let text = line.to_owned() + ["", "\n1.5", "\r\n", "\n"][rng.below(4)];
                let mut found = Vec::new();
                assert_eq!(read(text.as_bytes(), &mut found), Some(line.len()));
                let expected = line.split_whitespace().map(|word| word.parse().unwrap());
                assert!(expected.map(f64::to_bits).eq(found.iter().map(|value| value.to_bits())));
            }
            for line in ["1.2.3", "1,5", "1-2", "-", ".", "1 nan", "1\u{1}2", "1.5é", "1 # 2"] {
                assert_eq!(read(line.as_bytes(), &mut Vec::new()), None, "{line}");
            }
            Ok(())
        })
    }
}
