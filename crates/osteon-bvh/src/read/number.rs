//! Numbers: a fast path for plain ones, and a forgiving one for the rest.

use super::text::{decode, is_blank};
use crate::Warning;
use crate::warning::warn_once;

const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// The top bit of each byte that is over 9. Carries reach only later bytes.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80)
}

/// The number that eight digit values spell, the first in the lowest byte.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[inline(always)]
fn digit_values(bytes: [u8; 8]) -> u64 {
    u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'))
}

/// The count and value of the digits that eight bytes start with.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (usize, u64) {
    let count = non_digits(digit_values(bytes)).trailing_zeros() / 8;
    (count as usize, value_of(digit_values(bytes).checked_shl(64 - 8 * count).unwrap_or(0)))
}

/// Appends numbers for as long as each has one to three digits, `places` decimals and one space
/// after it, as most exporters print a whole row. Gives the bytes that they take.
#[inline(always)]
fn read_fixed_run(bytes: &[u8], places: usize, values: &mut Vec<f64>) -> usize {
    let (scale, mut at) = (POWERS_OF_TEN[places], 0);
    while let Some(window) = bytes[at..].first_chunk::<24>() {
        let eight =
            |at: usize| window[at..].first_chunk().map_or(u64::MAX, |bytes| digit_values(*bytes));
        let sign = usize::from(window[0] == b'-');
        let whole_digits = non_digits(eight(sign)).trailing_zeros() as usize / 8;
        let point = sign + whole_digits;
        let fraction = eight(point + 1) << (64 - 8 * places);
        if !(1..=3).contains(&whole_digits)
            || window[point] != b'.'
            || window[point + 1 + places] != b' '
            || non_digits(fraction) != 0
        {
            break;
        }
        let whole = (eight(sign) as u32) << (32 - 8 * whole_digits);
        let whole = ((whole.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff)
            .wrapping_mul(100 << 16 | 1)
            >> 16;
        values.push(decimal(sign, u64::from(whole) * scale + value_of(fraction), scale));
        at += point + places + 2;
    }
    at
}

/// `digits` and `scale` are both exact in `f64`, so one division rounds correctly.
#[inline(always)]
fn decimal(sign: usize, digits: u64, scale: u64) -> f64 {
    f64::from_bits((digits as i64 as f64 / scale as i64 as f64).to_bits() | (sign as u64) << 63)
}

/// The index of the first of 16 bytes that is a space, a tab or a line end; 16 if none is.
#[inline(always)]
fn word_len(bytes: [u8; 16]) -> usize {
    const EACH: u128 = u128::from_le_bytes([1; 16]);
    // A byte's top bit ends up set if it is at most a space. Borrows reach only later bytes.
    let word = u128::from_le_bytes(bytes);
    (word.wrapping_sub(EACH * 0x21) & !word & (EACH * 0x80)).trailing_zeros() as usize / 8
}

/// A decimal of up to 7 + 8 digits that is `len` bytes long.
#[inline(always)]
fn short_decimal(window: &[u8; 24], len: usize) -> Option<f64> {
    let eight = |at: usize| window[at..].first_chunk().copied();
    let sign = usize::from(window[0] == b'-');
    let (whole_digits, whole) = leading_digits(eight(sign)?);
    let point = sign + whole_digits;
    if whole_digits > 7 || window[point] != b'.' {
        return None;
    }
    let (places, fraction) = leading_digits(eight(point + 1)?);
    if places == 0 || point + 1 + places < len || window[len] > b' ' {
        return None;
    }
    Some(decimal(sign, whole * POWERS_OF_TEN[places] + fraction, POWERS_OF_TEN[places]))
}

/// Appends a line of plain, finite numbers and gives its length; `None` if it is anything else.
#[inline]
pub(super) fn read_plain_line(bytes: &[u8], values: &mut Vec<f64>) -> Option<usize> {
    let first = bytes.iter().take(16).take_while(|byte| !byte.is_ascii_whitespace());
    let mut at = match first.skip_while(|byte| **byte != b'.').count() {
        point_and_places @ 2..=9 => read_fixed_run(bytes, point_and_places - 1, values),
        _ => 0,
    };
    loop {
        // The next word's place depends only on `word_len`, so the processor can overlap words.
        while let Some(window) = bytes[at..].first_chunk::<24>()
            && let len = word_len(*window.first_chunk()?)
            && let Some(value) = short_decimal(window, len)
        {
            values.push(value);
            if window[len] != b' ' {
                at += len;
                break;
            }
            at += len + 1;
        }
        match bytes.get(at) {
            Some(b' ' | b'\t') => {
                at += bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
            }
            Some(b'\n' | b'\r') | None => return Some(at),
            Some(_) => {
                let (value, len) = any_plain_number(&bytes[at..])?;
                values.push(value);
                at += len;
            }
        }
    }
}

#[inline(never)]
fn any_plain_number(bytes: &[u8]) -> Option<(f64, usize)> {
    let (value, len) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    (value.is_finite() && bytes.get(len).is_none_or(u8::is_ascii_whitespace))
        .then_some((value, len))
}

/// Text that is not a finite number.
pub(super) struct Fault {
    pub(super) text: String,
    pub(super) not_finite: bool,
    pub(super) ambiguous: bool,
}

/// Appends the numbers in `text`, which may have commas or semicolons between them, decimal
/// commas, typographic minus signs or no space before a minus.
pub(super) fn read_loosely(
    text: &[u8],
    line: usize,
    values: &mut Vec<f64>,
    warnings: &mut Vec<Warning>,
) -> Result<(), Fault> {
    let text = decode(text)
        .map_or_else(|guessed| guessed.replace('−', "-"), |text| text.replace('−', "-"));
    let has_points = text.contains('.');
    for word in text.split(|character| is_blank(character) || character == ';') {
        let word = word.trim_matches(',');
        let fault = |not_finite, ambiguous| Fault { text: word.to_owned(), not_finite, ambiguous };
        let respelled = if has_thousands(word) && text.split_whitespace().nth(1).is_some() {
            return Err(fault(false, true));
        } else if !has_decimal_commas(word) {
            word.replace(',', " ")
        } else if has_points {
            return Err(fault(false, true));
        } else {
            warn_once(warnings, Warning::DecimalCommas { line });
            word.replace(',', ".")
        };
        for mut rest in respelled.split_whitespace() {
            while !rest.is_empty() {
                let (value, len) =
                    fast_float2::parse_partial::<f64, _>(rest).map_err(|_| fault(false, false))?;
                rest = &rest[len..];
                // Microsoft's C library prints `1.#INF` and `-1.#IND`.
                if !value.is_finite() || rest.starts_with('#') {
                    return Err(fault(true, false));
                } else if rest.starts_with('-') {
                    warn_once(warnings, Warning::MissingSeparator { line });
                } else if !rest.is_empty() {
                    return Err(fault(false, false));
                }
                values.push(value);
            }
        }
    }
    Ok(())
}

/// Whether each number in `word` has at most one comma, followed by a digit, and no point.
pub(super) fn has_decimal_commas(word: &str) -> bool {
    let decimal = |number: &str| match number.split_once(',') {
        Some((_, fraction)) => {
            fraction.starts_with(|first: char| first.is_ascii_digit()) && !fraction.contains(',')
        }
        None => true,
    };
    let word = word.trim_matches(',');
    word.contains(',') && !word.contains('.') && word.split('-').all(decimal)
}

/// Whether `word` is like `1,036.5`.
fn has_thousands(word: &str) -> bool {
    let whole = word
        .split_once('.')
        .filter(|(_, fraction)| !fraction.contains(','))
        .map(|(whole, _)| whole);
    whole
        .and_then(|whole| whole.rsplit_once(','))
        .is_some_and(|(_, last)| last.len() == 3 && !last.starts_with('-'))
}
