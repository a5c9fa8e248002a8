//! Lines of plain numbers, which are nearly all of a motion file.
//!
//! One loop finds each word's point, and another reads four words at a time. The few that are not
//! plain decimals go to `fast_float2`.

mod decimals;

use decimals::{BEFORE, Window};
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use osteon_simd::{Kernel, LANES};

/// The bytes whose words are found at once.
const BLOCK: usize = 64;
/// The words that are found before they are read.
const BATCH: usize = 32;

/// Appends the numbers of the first line of `text`, which have spaces or tabs between them, and
/// gives the line's length. Each is the `f64` nearest to its digits.
///
/// It gives `None` for a line with anything but finite numbers, or of 4 GiB or more, and may then
/// have appended some.
///
/// ```
/// let mut values = Vec::new();
/// assert_eq!(osteon_text::read_words(b"1.5  -2e3\n7", &mut values), Some(9));
/// assert_eq!(values, [1.5, -2000.0]);
/// ```
pub fn read_words(text: &[u8], values: &mut Vec<f64>) -> Option<usize> {
    osteon_simd::run(Line::<false, 10> { text, delimiter: b' ', values })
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
    osteon_simd::run(Line::<true, 4> { text, delimiter, values })
}

/// A block's words are noted `AT_ONCE`, about as many as it has, which saves guessing their number.
struct Line<'a, const CELLS: bool, const AT_ONCE: usize> {
    text: &'a [u8],
    delimiter: u8,
    values: &'a mut Vec<f64>,
}

/// N bytes from `BEFORE` before `at`, with line ends beyond the text.
#[cold]
#[inline(never)]
fn padded<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
    let mut bytes = [b'\n'; N];
    let (to, from) = (BEFORE.saturating_sub(at), &text[at.saturating_sub(BEFORE)..]);
    let len = from.len().min(N - to);
    bytes[to..][..len].copy_from_slice(&from[..len]);
    bytes
}

impl<const CELLS: bool, const AT_ONCE: usize> Kernel for Line<'_, CELLS, AT_ONCE> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> Option<usize> {
        let (text, delimiter) = (self.text, self.delimiter);
        let mut head = [b'\n'; BEFORE + size_of::<Window>()];
        match text.first_chunk::<{ size_of::<Window>() }>() {
            Some(start) => head[BEFORE..].copy_from_slice(start),
            None => head = padded(text, 0),
        }
        // A word's point is its first byte that is neither a digit nor its sign. With wider
        // places, clearing these would be a call for every line.
        let (mut points, mut count) = ([0u32; BATCH + BLOCK + 16], 0);
        let (mut at, mut after_gap, mut in_digits) = (0, 1, false);
        loop {
            let tail: [u8; BLOCK];
            let block = match text[at..].first_chunk() {
                Some(block) => block,
                None => {
                    tail = padded(text, at + BEFORE);
                    &tail
                }
            };
            let (mut gaps, mut ends, mut digits, mut signs) = (0, 0u64, 0, 0);
            for (half, bytes) in block.as_chunks::<32>().0.iter().enumerate() {
                let bytes = u8x32::from_slice(simd, bytes);
                let gap = if CELLS { bytes.simd_eq(delimiter) } else { bytes.simd_le(b' ') };
                gaps |= gap.to_bitmask() << (32 * half);
                ends |= (bytes.simd_lt(b' ') & !bytes.simd_eq(b'\t')).to_bitmask() << (32 * half);
                digits |= (bytes ^ b'0').simd_le(9).to_bitmask() << (32 * half);
                signs |= bytes.simd_eq(b'-').to_bitmask() << (32 * half);
            }
            let starts = (gaps << 1 | after_gap) & if CELLS { !0 } else { !gaps };
            // A bit that is added at the start of a run is carried to the byte after it.
            let (runs, carried) = (digits | (signs & starts), u64::from(in_digits));
            let sum;
            (sum, in_digits) = runs.overflowing_add(starts | carried);
            let mut found = sum & !runs & (ends ^ ends.wrapping_sub(1));
            let (mut next, base) = (count, u32::try_from(at + BLOCK).ok()? - BLOCK as u32);
            count += found.count_ones() as usize;
            while next < count {
                for point in &mut points[next..][..AT_ONCE] {
                    *point = base + found.trailing_zeros();
                    found &= found.wrapping_sub(1);
                }
                next += AT_ONCE;
            }
            if ends != 0 || count >= BATCH {
                self.read(simd, &head, &mut points, std::mem::take(&mut count))?;
            }
            if ends != 0 {
                let end = ends.trailing_zeros() as usize;
                return matches!(block[end], b'\n' | b'\r').then_some(at + end);
            }
            (at, after_gap) = (at + BLOCK, gaps >> (BLOCK - 1));
        }
    }
}

impl<const CELLS: bool, const AT_ONCE: usize> Line<'_, CELLS, AT_ONCE> {
    /// Appends the words at the first `count` of `points`. `head` is the padded start of the text.
    #[inline(always)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        head: &[u8],
        points: &mut [u32],
        count: usize,
    ) -> Option<()> {
        let (text, delimiter, len) = (self.text, self.delimiter, self.values.len() + count);
        // A short last group repeats the last word.
        let last = points[count.saturating_sub(1)];
        points[count..][..LANES].fill(last);
        let mut tails = [Window::default(); LANES];
        for group in &points.as_chunks::<LANES>().0[..count.div_ceil(LANES)] {
            let (mut windows, group) = ([&[0; _]; LANES], group.map(|point| point as usize));
            for ((window, point), tail) in windows.iter_mut().zip(group).zip(&mut tails) {
                let rest =
                    point.checked_sub(BEFORE).map_or_else(|| &head[point..], |at| &text[at..]);
                *window = match rest.first_chunk() {
                    Some(window) => window,
                    None => {
                        *tail = padded(text, point);
                        tail
                    }
                };
            }
            let (values, right) = decimals::read::<S, CELLS>(simd, windows, delimiter);
            self.values.extend_from_slice(&values);
            if right != (1 << LANES) - 1 {
                let values = self.values.last_chunk_mut::<LANES>()?;
                for lane in (0..LANES).filter(|lane| right >> lane & 1 == 0) {
                    values[lane] = any_number::<CELLS>(text, group[lane], delimiter)?;
                }
            }
        }
        self.values.truncate(len);
        Some(())
    }
}

/// The word that has this point.
#[inline(never)]
fn any_number<const CELLS: bool>(text: &[u8], point: usize, delimiter: u8) -> Option<f64> {
    let ends_word = |next: Option<&u8>| match CELLS {
        true => next.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r'),
        false => next.is_none_or(|&byte| byte <= b' '),
    };
    let start = text[..point].iter().rposition(|byte| ends_word(Some(byte)));
    let word = &text[start.map_or(0, |gap| gap + 1)..];
    if ends_word(word.first()) {
        return Some(f64::NAN);
    }
    let (value, len) = fast_float2::parse_partial::<f64, _>(word).ok()?;
    let is_allowed = value.is_finite() || (CELLS && value.is_nan());
    (is_allowed && ends_word(word.get(len))).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The digits of a tie between two `f64`s, cut short and then nudged, are the hardest to round.
    #[test]
    fn decimals_beside_a_tie_round_as_the_standard_library_rounds_them() -> Result<(), ()> {
        osteon_simd::on_each_level(|| {
            for step in 1..3000u64 {
                let odd = u128::from(step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 10 | 1 << 53 | 1);
                let bits = 34 + step as u32 % 50;
                let (mut tie, mut rest) = (format!("{}.", odd >> bits), odd % (1 << bits));
                for _ in 0..15 + step % 9 {
                    tie.push(char::from(b'0' + ((rest * 10) >> bits) as u8));
                    rest = rest * 10 % (1 << bits);
                }
                let words: Vec<_> =
                    (0..10).map(|it| format!("{}{it}", &tie[..tie.len() - 1])).collect();
                let mut found = Vec::new();
                read_words(words.join(" ").as_bytes(), &mut found);
                assert!(found.into_iter().map(Ok).eq(words.iter().map(|it| it.parse())), "{tie}");
            }
            Ok(())
        })
    }

    #[test]
    fn any_short_line_is_read_or_refused_as_its_words_are() -> Result<(), ()> {
        const BYTES: &[u8] = b"07-.e, \t";
        osteon_simd::on_each_level(|| {
            for case in 0..BYTES.len().pow(5) {
                let pick = |place| char::from(BYTES[case / BYTES.len().pow(place) % BYTES.len()]);
                // The odd part falls on each side of a block's end.
                let line = "1".repeat([0, 1, 6, 59, 61, 63, 64][case % 7])
                    + &String::from_iter((0..5).map(pick));
                let word = |it: &str| it.parse().ok().filter(|it: &f64| it.is_finite());
                let cell = |it: &str| if it.is_empty() { Some(f64::NAN) } else { word(it) };
                let bits = |all: Vec<f64>| all.into_iter().map(f64::to_bits).collect::<Vec<_>>();
                let (mut words, mut cells) = (Vec::new(), Vec::new());
                let found = [
                    read_words(line.as_bytes(), &mut words).map(|_| words),
                    read_cells(line.as_bytes(), b',', &mut cells).map(|_| cells),
                ];
                let expected: [Option<_>; 2] = [
                    line.split_whitespace().map(word).collect(),
                    line.split(',').map(cell).collect(),
                ];
                assert_eq!(found.map(|it| it.map(bits)), expected.map(|it| it.map(bits)), "{line}");
            }
            Ok(())
        })
    }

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
                        _ => format!("{value:.0$}", below(27)),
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
