//! Character encodings.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text in an encoding whose ASCII is ASCII, without the padding that old tools leave at the
/// end.
pub(super) fn ascii_compatible(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => UTF_16BE,
        _ => return without_padding(bytes).into(),
    };
    without_padding(utf16.decode_without_bom_handling(bytes).0.as_bytes()).to_vec().into()
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    const END_OF_FILE_MARK: u8 = 0x1a;
    let end = bytes
        .iter()
        .rposition(|&byte| byte != 0 && byte != END_OF_FILE_MARK && !byte.is_ascii_whitespace());
    &bytes[..end.map_or(0, |last| last + 1)]
}

/// The text of `bytes`: `Ok` if it was UTF-8, else `Err` with it read as Windows-1252.
pub(super) fn decode(bytes: &[u8]) -> Result<&str, Cow<'_, str>> {
    std::str::from_utf8(bytes).map_err(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0)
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
