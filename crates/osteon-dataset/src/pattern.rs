//! Regular expressions on clips' names.

use regex::Regex;

use crate::Error;

pub(crate) struct Pattern(Regex);

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Pattern {
    pub(crate) fn new(pattern: &str) -> Result<Self, Error> {
        Regex::new(pattern).map(Self).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::option(format!("`{pattern}` is not a regular expression: {cause}"))
        })
    }

    /// The first group that takes part, or else the whole match: in the file's name, in that without
    /// its extension, or in the whole path.
    pub(crate) fn find<'a>(&self, name: &'a str) -> Option<&'a str> {
        let file = name.rsplit('/').next().unwrap_or(name);
        let mut texts = [file, crate::clip::stem(file), name].into_iter();
        let groups = texts.find_map(|text| self.0.captures(text))?;
        Some(groups.iter().skip(1).flatten().next().or(groups.get(0))?.as_str())
    }

    pub(crate) fn require<'a>(&self, name: &'a str) -> Result<&'a str, Error> {
        let found = self.find(name).filter(|text| !text.is_empty());
        found.ok_or_else(|| {
            Error::option(format!("`{}` matches nothing in the name {name}", self.0))
        })
    }
}
