//! Delimited text, as programs and spreadsheets save it.

mod cells;
mod decimal;
pub(crate) mod guard;
mod lines;
mod number;
mod sheet;

use std::borrow::Cow;

pub(crate) use cells::Cells;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
pub(crate) use lines::Lines;
pub(crate) use number::Numbers;
pub(crate) use sheet::{Columns, Sheet};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Which UTF-16 a file is in, if either.
pub(crate) fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// As UTF-8 if it is that, else as Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Spaces, and the invisible characters that come with pasted text.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}')
}

/// The start of some text, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    text.chars().take(LONGEST).chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

/// Refuses a name so long that a copy for each of its points or segments could fill the memory.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    const LONGEST: usize = 1024;
    match name.len() {
        ..=LONGEST => Ok(()),
        _ => Err(format!("the name `{}` has over {LONGEST} bytes; shorten it", excerpt(name))),
    }
}
