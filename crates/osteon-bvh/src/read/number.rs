//! Numbers, however they are spelled.

use super::text::is_blank;
use crate::Warning;
use crate::warning::warn_once;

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
    let text = String::from_utf8_lossy(text).replace('−', "-");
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
