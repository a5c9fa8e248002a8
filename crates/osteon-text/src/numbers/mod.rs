//! Lines of plain numbers, which are nearly all of a motion file.

mod long;
mod short;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use long::REACH;
use osteon_simd::Kernel;
use short::Decimals;

/// The bytes whose words are found at once.
const BLOCK: usize = 64;
/// A block, and the bytes around it that reading its words may load.
const WINDOW: usize = REACH + BLOCK + REACH;

/// Appends the numbers of the first line of `text`, which have spaces or tabs between them, and
/// gives the line's length. Each is the `f64` nearest to its digits.
///
/// It gives `None` for a line with anything but finite numbers, and may then have appended some.
///
/// ```
/// let mut values = Vec::new();
/// assert_eq!(osteon_text::read_words(b"1.5  -2e3\n7", &mut values), Some(9));
/// assert_eq!(values, [1.5, -2000.0]);
/// ```
pub fn read_words(text: &[u8], values: &mut Vec<f64>) -> Option<usize> {
    osteon_simd::run(Line::<false, 128> { text, delimiter: b' ', values })
}

/// As [`read_words`], for cells with one `delimiter` between them. An empty cell is NaN, as is
/// `nan`.
///
/// ```
/// let mut values = Vec::new();
/// assert_eq!(osteon_text::read_cells(b"1.5,,3", b',', &mut values), Some(6));
/// assert!(values[0] == 1.5 && values[1].is_nan() && values[2] == 3.0);
/// ```
pub fn read_cells(text: &[u8], delimiter: u8, values: &mut Vec<f64>) -> Option<usize> {
    osteon_simd::run(Line::<true, 16> { text, delimiter, values })
}

/// Words wait in a `BATCH`, which is cleared for each line, and a table's lines may be short.
struct Line<'a, const CELLS: bool, const BATCH: usize> {
    text: &'a [u8],
    delimiter: u8,
    values: &'a mut Vec<f64>,
}

impl<const CELLS: bool, const BATCH: usize> Kernel for Line<'_, CELLS, BATCH> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        let Self { text, delimiter, values } = self;
        let ends_word = |byte: u8| match CELLS {
            true => byte == delimiter || byte == b'\n' || byte == b'\r',
            false => byte <= b' ',
        };
        let (mut decimals, mut padded) = (Decimals::<BATCH>::default(), [b'\n'; WINDOW]);
        let (mut at, mut after_gap) = (0usize, 1);
        'blocks: loop {
            let rest = &text[at..];
            let window = match at.checked_sub(REACH).and_then(|from| text[from..].first_chunk()) {
                Some(window) => window,
                None => {
                    // No word starts before the block, so what lies there does not matter.
                    match rest.first_chunk::<{ BLOCK + REACH }>() {
                        Some(whole) => padded[REACH..].copy_from_slice(whole),
                        None => {
                            padded[REACH..][..rest.len()].copy_from_slice(rest);
                            padded[REACH + rest.len()..].fill(b'\n');
                        }
                    }
                    &padded
                }
            };
            let (mut gaps, mut ends) = (0, 0u64);
            for (half, bytes) in window[REACH..][..BLOCK].as_chunks::<32>().0.iter().enumerate() {
                let bytes = u8x32::from_slice(simd, bytes);
                let gap = if CELLS { bytes.simd_eq(delimiter) } else { bytes.simd_le(b' ') };
                gaps |= gap.to_bitmask() << (32 * half);
                ends |= (bytes.simd_lt(b' ') & !bytes.simd_eq(b'\t')).to_bitmask() << (32 * half);
            }
            // The words' places are known before any is read, so the processor can overlap them.
            let mut starts = (gaps << 1 | after_gap) & (ends ^ ends.wrapping_sub(1));
            starts &= if CELLS { !0 } else { !gaps };
            while starts != 0 {
                let start = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let (word, around) = (&window[REACH + start..], window[start..].first_chunk()?);
                if decimals.push(simd, word.first_chunk()?, ends_word) {
                    continue;
                }
                decimals.drain(simd, values);
                let Some((value, len)) = long::read(simd, around, delimiter) else {
                    values.push(match ends_word(word[0]) {
                        true => f64::NAN,
                        false => any_number::<CELLS>(&rest[start..], ends_word)?,
                    });
                    continue;
                };
                values.push(value);
                // A table keeps to one kind of number, and long ones are best read in a row.
                let mut end = at + start + len;
                if CELLS && end >= REACH {
                    while text.get(end) == Some(&delimiter) {
                        let around = text[end + 1 - REACH..].first_chunk();
                        let Some(around) = around else { break };
                        let Some((value, len)) = long::read(simd, around, delimiter) else { break };
                        values.push(value);
                        end += 1 + len;
                    }
                    if text.get(end) != Some(&delimiter) {
                        return Some(end);
                    }
                    (at, after_gap) = (end + 1, 1);
                    continue 'blocks;
                }
            }
            if ends != 0 {
                let end = ends.trailing_zeros() as usize;
                decimals.drain(simd, values);
                return matches!(window[REACH + end], b'\n' | b'\r').then_some(at + end);
            } else if !decimals.has_room_for(if CELLS { BATCH / 2 } else { BLOCK / 2 }) {
                decimals.drain(simd, values);
            }
            (at, after_gap) = (at + BLOCK, gaps >> (BLOCK - 1));
        }
    }
}

#[inline(never)]
fn any_number<const CELLS: bool>(text: &[u8], ends_word: impl Fn(u8) -> bool) -> Option<f64> {
    let (value, len) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    let is_allowed = value.is_finite() || (CELLS && value.is_nan());
    (is_allowed && text.get(len).is_none_or(|&next| ends_word(next))).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_read_as_the_standard_library_reads_their_words() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            let mut state = 1u64;
            let mut below = |count: usize| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state >> 11) as usize % count
            };
            for case in 0..2400 {
                let mut word = |_| {
                    let unit = below(1 << 53) as f64 / 2f64.powi(53) - 0.1;
                    let value = unit * 10f64.powi(below(13) as i32 - 3);
                    match case % 4 {
                        // The shortest words, of which a block holds most.
                        0 => format!("{unit:.0}"),
                        1 => value.to_string(),
                        _ => format!("{value:.0$}", below(21)),
                    }
                };
                let words: Vec<_> = (0..1 + case % 151).map(&mut word).collect();
                let expected: Vec<_> =
                    words.iter().map(|it| it.parse().map(f64::to_bits)).collect();
                let gap = [" ", "\t", "   ", ",", ";"][case % 5];
                let line = words.join(gap);
                let text = line.clone() + ["", "\n1.5", "\r\n", "\n"][below(4)];
                let mut found = Vec::new();
                let len = match gap.trim().as_bytes() {
                    &[delimiter] => read_cells(text.as_bytes(), delimiter, &mut found),
                    _ => read_words(text.as_bytes(), &mut found),
                };
                assert_eq!(len, Some(line.len()));
                assert!(found.iter().map(|value| Ok(value.to_bits())).eq(expected), "{line}");
            }
            for line in ["1.2.3", "1,5", "1-2", "-", ".", "1 nan", "1\u{1}2", "1.5é", "1 # 2"] {
                assert_eq!(read_words(line.as_bytes(), &mut Vec::new()), None, "{line}");
            }
            for line in ["1.5 ,2", "1;2", "1,inf", "1,\"2\"", "1.123456789012 3"] {
                assert_eq!(read_cells(line.as_bytes(), b',', &mut Vec::new()), None, "{line}");
            }
            let mut found = Vec::new();
            read_cells(format!("{}1\t", "\t".repeat(200)).as_bytes(), b'\t', &mut found);
            assert_eq!((found.len(), found.iter().position(|it| !it.is_nan())), (202, Some(200)));
            Ok(())
        })
    }
}
