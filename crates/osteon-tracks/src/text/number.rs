//! Numbers, with a point or a comma before their decimals.

use super::{as_text, excerpt, is_blank};

/// How R, Python, spreadsheets and C libraries write a missing value.
const MISSING: [&str; 13] = [
    "",
    "na",
    "nan",
    "-nan",
    "n/a",
    "#n/a",
    "<na>",
    "null",
    "none",
    "nan(ind)",
    "-nan(ind)",
    "1.#qnan",
    "-1.#ind",
];

/// Appends the first line of `text`, if it is `count` plain numbers or empty cells and not all
/// empty, and gives its length.
#[inline]
pub(super) fn push_plain_line(
    text: &[u8],
    delimiter: u8,
    count: usize,
    values: &mut Vec<f64>,
) -> Option<usize> {
    let start = values.len();
    let len = osteon_text::read_cells(text, delimiter, values).filter(|_| {
        values.len() - start == count && values[start..].iter().any(|value| !value.is_nan())
    });
    if len.is_none() {
        values.truncate(start);
    }
    len
}

/// Reads one file's numbers, which must agree on their decimal mark: beside `1.5`, `1,234` could be
/// either of two numbers.
#[derive(Default)]
pub(crate) struct Numbers {
    mark: Option<char>,
    /// Whether a comma has come before other than three digits, and so is no thousands separator.
    comma_is_decimal: bool,
}

impl Numbers {
    /// Replaces `values` with a line of as many plain numbers or empty cells, not all empty; false
    /// for any other line.
    #[inline]
    pub(super) fn read_plain_line(
        &self,
        line: &[u8],
        delimiter: u8,
        values: &mut Vec<f64>,
    ) -> bool {
        // Until the first decimals, each cell is looked at for its mark.
        if self.mark != Some('.') {
            return false;
        }
        let count = values.len();
        values.clear();
        let is_plain = push_plain_line(line, delimiter, count, values).is_some();
        values.resize(count, f64::NAN);
        is_plain
    }

    /// Whether every comma so far could as well have separated thousands.
    pub(super) fn has_doubtful_commas(&self) -> bool {
        self.mark == Some(',') && !self.comma_is_decimal
    }

    /// A cell's number, NaN if it is missing, or else what is wrong.
    #[inline]
    pub(crate) fn read(&mut self, cell: &[u8]) -> Result<f64, String> {
        match fast_float2::parse::<f64, _>(cell) {
            Ok(value) if value.is_finite() && (self.mark == Some('.') || !cell.contains(&b'.')) => {
                Ok(value)
            }
            _ => self.read_loosely(as_text(cell).trim_matches(is_blank)),
        }
    }

    #[cold]
    fn read_loosely(&mut self, cell: &str) -> Result<f64, String> {
        if MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing)) {
            return Ok(f64::NAN);
        }
        let shown = excerpt(cell);
        let not_a_number = || format!("`{shown}` is not a number");
        let text = cell.trim_start_matches('\'').replace('−', "-");
        let mark = text.chars().rfind(|character| matches!(character, '.' | ','));
        let (whole, decimals) = mark.and_then(|mark| text.rsplit_once(mark)).unwrap_or((&text, ""));
        if mark.is_some_and(|mark| whole.contains(mark))
            && text.bytes().all(|byte| b"0123456789.,-".contains(&byte))
        {
            return Err(format!(
                "{}; a spreadsheet has probably taken its decimal mark for a thousands separator, so export the file again",
                not_a_number()
            ));
        }
        let groups: Vec<_> = whole
            .split(|character| matches!(character, '.' | ',' | '\'' | '’') || is_blank(character))
            .collect();
        if groups[1..].iter().any(|group| group.len() != 3) {
            return Err(not_a_number());
        }
        self.comma_is_decimal |= mark == Some(',')
            && (decimals.len() != 3
                || !(1..=3).contains(&whole.trim_start_matches(['-', '0']).len()));
        let plain =
            format!("{}{}{decimals}", groups.concat(), if mark.is_some() { "." } else { "" });
        let value = fast_float2::parse::<f64, _>(plain).map_err(|_| not_a_number())?;
        match mark.map(|mark| (mark, *self.mark.get_or_insert(mark))) {
            Some((mark, earlier)) if mark != earlier => Err(format!(
                "`{shown}` is ambiguous, since earlier numbers have `{earlier}` before their decimals; save the file with one decimal mark and no thousands separators"
            )),
            _ if value.is_infinite() => {
                Err(format!("`{shown}` is not finite; leave the cell empty for a gap"))
            }
            _ => Ok(value),
        }
    }
}
