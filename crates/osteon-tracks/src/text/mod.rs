//! Delimited text, as programs and spreadsheets save it.

mod cells;
pub(crate) mod guard;
mod lines;
mod number;
mod plain;
mod sheet;

pub(crate) use cells::Cells;
pub(crate) use lines::Lines;
pub(crate) use number::Numbers;
pub(crate) use plain::Input;
pub(crate) use sheet::{Columns, Sheet};

/// A part of text that was decoded as a whole.
pub(crate) fn as_text(part: &[u8]) -> &str {
    std::str::from_utf8(part).unwrap_or_default()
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
