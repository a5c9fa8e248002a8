//! Column headings.

/// A heading in lower case, apart from any unit after it, as in `Time (s)`.
pub(super) struct Heading {
    pub(super) name: String,
    pub(super) unit: Option<String>,
}

impl Heading {
    pub(super) fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let (name, unit) = text.split_once(['(', '[']).map_or((&*text, None), |(name, unit)| {
            (name, Some(unit.trim_end_matches([')', ']']).trim()))
        });
        Self { name: name.trim().replace(' ', "_"), unit: unit.map(str::to_owned) }
    }

    /// The first column that has one of these names.
    pub(super) fn find(headings: &[Self], names: &[&str]) -> Option<usize> {
        headings.iter().position(|heading| names.contains(&heading.name.as_str()))
    }
}
