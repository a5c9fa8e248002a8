//! Names for what has none.

use std::collections::HashSet;

/// `stem_index`, with a further number if that is taken.
fn fresh(stem: &str, index: usize, taken: &mut HashSet<String>) -> String {
    let numbered = (1..).map(|extra: usize| format!("{stem}_{index}_{extra}"));
    let mut candidates = [format!("{stem}_{index}")].into_iter().chain(numbered);
    candidates.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// The names as given, with a new one for each that is missing or blank.
pub(super) fn filled<'a>(
    kind: &str,
    given: impl Iterator<Item = Option<&'a str>> + Clone,
) -> Vec<String> {
    let mut taken = given.clone().flatten().map(str::to_owned).collect();
    let name = |(index, name): (usize, Option<&str>)| match name {
        Some(name) if !name.trim().is_empty() => name.to_owned(),
        _ => fresh(kind, index, &mut taken),
    };
    given.enumerate().map(name).collect()
}

/// Renames each that repeats an earlier one, and returns the new names.
pub(super) fn make_distinct(names: &mut [String]) -> Vec<String> {
    let (mut taken, mut seen) = (names.iter().cloned().collect(), HashSet::new());
    let repeats = names.iter_mut().enumerate().filter(|(_, name)| !seen.insert(name.to_string()));
    let rename = |(index, name): (usize, &mut String)| {
        *name = fresh(name, index, &mut taken);
        name.clone()
    };
    repeats.map(rename).collect()
}
