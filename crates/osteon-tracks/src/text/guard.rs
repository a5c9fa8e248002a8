//! Keeps a spreadsheet from running a name as a formula, or taking it for a number.

use std::borrow::Cow;

use super::is_blank;

/// An apostrophe, and blanks at either end, are guarded too, so that reading gives the name back.
fn needs_guard(name: &str) -> bool {
    name.starts_with(['=', '+', '-', '@', '\''])
        || name.starts_with(is_blank)
        || name.ends_with(is_blank)
}

/// Whether a spreadsheet would save the name as another number, or as a date or a time.
fn would_be_respelled(name: &str) -> bool {
    /// A spreadsheet shows, and saves, a longer number with an exponent.
    const MOST_DIGITS: usize = 11;
    let is_plain = name.len() <= MOST_DIGITS
        && name.bytes().all(|byte| byte.is_ascii_digit())
        && (name == "0" || !name.starts_with('0'));
    let is_numeric = name.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit())
        && name.bytes().all(|byte| b"0123456789.,+-/:%eE ".contains(&byte));
    is_numeric && !is_plain
}

/// The name, after an apostrophe if a spreadsheet would run or respell it, or a reader trim it.
///
/// Use it for users' text in any table that may be opened in a spreadsheet. This crate's readers
/// take the apostrophe off again.
///
/// ```
/// use osteon_tracks::guarded;
///
/// assert_eq!([guarded("nose"), guarded("=1+1"), guarded("0108")], ["nose", "'=1+1", "'0108"]);
/// ```
pub fn guarded(name: &str) -> Cow<'_, str> {
    if would_be_respelled(name) { format!("'{name}").into() } else { guarded_from_running(name) }
}

/// For a file that other programs read, to which a marker's name must be what it was.
pub(crate) fn guarded_from_running(name: &str) -> Cow<'_, str> {
    if needs_guard(name) { format!("'{name}").into() } else { name.into() }
}

/// The name that a cell holds.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|name| needs_guard(name) || would_be_respelled(name))
        .unwrap_or_else(|| cell.trim_matches(is_blank))
}
