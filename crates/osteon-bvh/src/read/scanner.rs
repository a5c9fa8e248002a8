//! A cursor that knows its line.

use std::borrow::Cow;

use super::number;
use super::text::{Text, blank_len, is_blank};
use crate::warning::warn_once;
use crate::{Cause, Error, Warning};

/// Real names are short, and each unnamed end site copies its parent's.
pub(super) const LONGEST_NAME: usize = 1024;

pub(super) struct Scanner<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    pub(super) line: usize,
    /// Whether numbers come next, so that a spreadsheet's `#NUM!` is a broken one, not a comment.
    pub(super) in_rows: bool,
    is_guessed: bool,
    pub(super) warnings: Vec<Warning>,
}

/// A place to report, or to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) at: usize,
    pub(super) line: usize,
}

/// How much of the rest of a line is a name: up to a comment, or a brace that opens the block.
fn name_len(rest: &[u8]) -> usize {
    let opens_block = |after: &[u8]| {
        after.first().is_none_or(|next| next.is_ascii_whitespace() || b"}#/".contains(next))
            || ["offset", "channels", "joint", "end"].iter().any(|keyword| {
                after
                    .get(..keyword.len())
                    .is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()))
            })
    };
    let mut stops = memchr::memchr3_iter(b'\n', b'\r', b'{', rest);
    let len =
        stops.find(|&at| rest[at] != b'{' || opens_block(&rest[at + 1..])).unwrap_or(rest.len());
    before_comment(&rest[..len]).len()
}

/// A line up to ` //` or ` # `, after some text. `Bone #1` is a name.
pub(super) fn before_comment(line: &[u8]) -> &[u8] {
    let starts = |at: &usize| {
        matches!(
            line[*at..],
            [b' ' | b'\t', b'/', b'/', ..] | [b' ' | b'\t', b'#', b' ' | b'\t', ..]
        )
    };
    let text = line.len() - line.trim_ascii_start().len();
    &line[..(text..line.len()).find(starts).unwrap_or(line.len())]
}

/// Whether `name` would be read back as it is.
pub(crate) fn name_survives(name: &str, end_site: bool) -> bool {
    // An end site's name is read together with its keywords, after which `# ` starts a comment.
    let line = if end_site { Cow::from(format!("End Site {name}")) } else { name.into() };
    (1..=LONGEST_NAME).contains(&name.len())
        && name.trim_matches(is_blank) == name
        && name_len(line.as_bytes()) == line.len()
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a Text<'_>) -> Self {
        let (bytes, is_guessed) = (text.trimmed().as_bytes(), text.is_guessed);
        Self { bytes, at: 0, line: 1, in_rows: false, is_guessed, warnings: Vec::new() }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { at: self.at, line: self.line }
    }

    pub(super) fn back_to(&mut self, mark: Mark) {
        (self.at, self.line) = (mark.at, mark.line);
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        warn_once(&mut self.warnings, warning);
    }

    /// An error that quotes the line from `mark` on.
    pub(super) fn error(&self, mark: Mark, cause: Cause) -> Error {
        let rest = &self.bytes[mark.at..];
        let cause = match cause {
            Cause::Expected(what) if rest.is_empty() => Cause::EndOfFile(what),
            other => other,
        };
        Error::parse(
            mark.line,
            cause,
            &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())],
        )
    }

    /// Takes everything up to the line end.
    pub(super) fn rest_of_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        self.take(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
    }

    fn take(&mut self, len: usize) -> &'a [u8] {
        let taken = &self.rest()[..len];
        self.at += len;
        taken
    }

    /// Moves to the next word, past blanks, line ends and comments, and marks it.
    pub(super) fn skip_space(&mut self) -> Mark {
        loop {
            match self.rest() {
                rest @ [b' ' | b'\t', ..] => {
                    self.at += rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
                }
                [b'\r', b'\n', ..] => self.at += 1,
                [b'\n' | b'\r', ..] => (self.at, self.line) = (self.at + 1, self.line + 1),
                [b'#', b'A'..=b'Z', b'A'..=b'Z' | b'/', ..] if self.in_rows => return self.mark(),
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.warn(Warning::SkippedText { line: self.line });
                    self.rest_of_line();
                }
                [b'!'..=b'~', ..] => return self.mark(),
                rest => match blank_len(rest) {
                    0 => return self.mark(),
                    len => self.at += len,
                },
            }
        }
    }

    /// Takes a brace, a colon, or the text up to one or to a blank. Empty at the end of the file.
    pub(super) fn word(&mut self) -> (Mark, &'a [u8]) {
        let mark = self.skip_space();
        let rest = self.rest();
        let ends = |at: usize| match rest[at] {
            b'{' | b'}' | b':' | b'\n' | b'\r' => true,
            b'!'..=b'~' => false,
            _ => blank_len(&rest[at..]) > 0,
        };
        let len = (0..rest.len()).find(|&at| ends(at)).map_or(rest.len(), |len| len.max(1));
        (mark, self.take(len))
    }

    /// Takes the next word if it is `keyword`, in any case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let (mark, word) = self.word();
        let found = word.eq_ignore_ascii_case(keyword.as_bytes());
        if !found {
            self.back_to(mark);
        }
        found
    }

    /// Takes the name that fills the rest of the line, or ends at the block's brace.
    pub(super) fn name(&mut self) -> String {
        let name = String::from_utf8_lossy(self.take(name_len(self.rest())));
        let name = name.trim_matches(is_blank);
        if self.is_guessed && !name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            self.warn(Warning::Encoding { line: self.line });
        }
        name.to_owned()
    }

    /// Takes a whole number.
    pub(super) fn count(&mut self, what: &'static str) -> Result<u64, Error> {
        let (mark, word) = self.word();
        let text = std::str::from_utf8(word).unwrap_or_default();
        // Some exporters print counts as floats.
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let count = whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'));
        count.ok_or_else(|| self.error(mark, Cause::Expected(what)))
    }

    /// Takes exactly `N` finite numbers.
    pub(super) fn numbers<const N: usize>(
        &mut self,
        what: &'static str,
    ) -> Result<[f64; N], Error> {
        let (start, mut values) = (self.skip_space(), Vec::new());
        let (mut has_points, mut has_commas) = (false, false);
        while values.len() < N {
            let (mark, word) = self.word();
            has_points |= word.contains(&b'.');
            has_commas |= std::str::from_utf8(word).is_ok_and(number::has_decimal_commas);
            if has_points && has_commas {
                return Err(self.error(start, Cause::AmbiguousComma));
            }
            if let Some(value) =
                fast_float2::parse::<f64, _>(word).ok().filter(|value| value.is_finite())
            {
                values.push(value);
                continue;
            }
            let read = number::read_loosely(word, mark.line, &mut values, &mut self.warnings);
            if read.is_err() || word.is_empty() {
                return Err(self.error(mark, Cause::Expected(what)));
            }
        }
        values.try_into().map_err(|_| self.error(start, Cause::Expected(what)))
    }
}
