//! Keeps a spreadsheet from running a name as a formula.

use std::borrow::Cow;

use super::is_blank;

/// An apostrophe, and blanks at either end, are guarded too, so that reading gives the name back.
fn needs_guard(name: &str) -> bool {
    name.starts_with(['=', '+', '-', '@', '\''])
        || name.starts_with(is_blank)
        || name.ends_with(is_blank)
}

/// The name, after an apostrophe if a spreadsheet would run it or a reader trim it.
pub fn guarded(name: &str) -> Cow<'_, str> {
    if needs_guard(name) { format!("'{name}").into() } else { name.into() }
}

/// The name that a cell holds.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|name| needs_guard(name))
        .unwrap_or_else(|| cell.trim_matches(is_blank))
}
