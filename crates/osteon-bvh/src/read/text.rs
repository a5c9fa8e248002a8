//! The file as text.

use std::borrow::Cow;

pub(super) struct Text<'a> {
    text: Cow<'a, str>,
    /// Whether it is not plain Unicode, so that names beyond ASCII may be misspelt.
    pub(super) is_guessed: bool,
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let text = osteon_text::decode(bytes);
        // UTF-16 with no byte order mark decodes to its Latin letters with a zero beside each.
        if text.bytes().take(2).any(|byte| byte == 0) {
            return Self { text: text.replace('\0', "").into(), is_guessed: true };
        }
        Self { is_guessed: matches!(text, Cow::Owned(_)) && !bytes.contains(&0), text }
    }

    /// Without the padding that old tools leave at the end.
    pub(super) fn trimmed(&self) -> &str {
        const END_OF_FILE_MARK: char = '\u{1a}';
        self.text.trim_end_matches(|last: char| {
            last == '\0' || last == END_OF_FILE_MARK || last.is_ascii_whitespace()
        })
    }
}

/// Spaces within a line. A byte order mark counts, as do those that come with text pasted from a
/// page.
pub(super) fn is_blank(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
        || (character.is_whitespace() && !matches!(character, '\n' | '\r'))
}

/// The length of the blank that `bytes` starts with, or zero.
pub(super) fn blank_len(bytes: &[u8]) -> usize {
    let first = bytes[..bytes.len().min(3)]
        .utf8_chunks()
        .next()
        .and_then(|chunk| chunk.valid().chars().next());
    first.filter(|&character| is_blank(character)).map_or(0, char::len_utf8)
}
