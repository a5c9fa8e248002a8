//! Labels, from folder names, file names or a table.

pub(crate) mod sides;
mod table;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::pattern::Pattern;
use crate::{Error, Warning};

/// The class of clips that lie loose beside labelled folders.
const UNLABELLED: &str = "unlabelled";

/// Where labels come from. Named classes are numbered in sorted order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Labels {
    /// Folder names, if any clip is in a folder. The others then get a last class, `unlabelled`.
    #[default]
    Auto,
    /// No labels.
    None,
    /// The first folder of each clip's path.
    Folders,
    /// A table of clips and labels, as a spreadsheet saves it.
    ///
    /// Its columns are those headed `name` (or `file`, `path`, `clip`) and `label` (or `class`,
    /// `action`), or else its only two. A clip is named by its path or, if no other clip has it,
    /// its file name, with or without its extension. If every label is a whole number, it is kept.
    Csv(PathBuf),
    /// What a regular expression matches in each file's name, or else in its path: its first group
    /// if it has any. `A(\d+)` gives NTU's actions.
    Pattern(String),
}

impl Labels {
    /// What a flag or keyword means: `folders`, `none`, or else the path of a table.
    pub fn from_source(source: impl Into<PathBuf>) -> Self {
        match source.into() {
            word if word.as_os_str() == "folders" => Self::Folders,
            word if word.as_os_str() == "none" => Self::None,
            file => Self::Csv(file),
        }
    }

    /// Each clip's label as text, if it has one.
    pub(crate) fn assign(&self, names: &[&str]) -> Result<(Vec<Option<String>>, Numbering), Error> {
        let required = !matches!(self, Self::Auto | Self::None);
        let mut numbering = Numbering { required, ..Numbering::default() };
        let each = |label: &dyn Fn(&str) -> Option<&str>| {
            names.iter().map(|name| Some(label(name)?.nfc().collect())).collect()
        };
        let texts = match self {
            Self::None => each(&|_| None),
            Self::Auto | Self::Folders => {
                each(&|name| Some(crate::clip::file_of(name).split_once('/')?.0))
            }
            Self::Pattern(pattern) => {
                let pattern = Pattern::new(pattern)?;
                numbering.pattern = Some(pattern.to_string());
                each(&|name| pattern.find(name).filter(|text| !text.is_empty()))
            }
            Self::Csv(path) => {
                let bytes = std::fs::read(path).map_err(Error::io(path))?;
                let (texts, unused_rows) = table::read(&bytes, names)
                    .map_err(|problem| Error::Labels { path: path.clone(), problem })?;
                (numbering.table, numbering.unused_rows) = (Some(path.clone()), unused_rows);
                texts
            }
        };
        Ok((texts, numbering))
    }
}

/// How labels become numbers. That waits until it is known which files are skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Numbering {
    /// Whether a clip with no label is an error.
    required: bool,
    table: Option<PathBuf>,
    pattern: Option<String>,
    unused_rows: usize,
}

/// A clip's name and label.
pub(crate) type Labelled<'a> = (&'a str, Option<&'a str>);

impl Numbering {
    /// The classes, and each clip's number; both empty if there are no labels.
    pub(crate) fn number(&self, clips: &[Labelled<'_>]) -> Result<(Vec<String>, Vec<i64>), Error> {
        let loose = clips.iter().find(|(_, label)| label.is_none());
        if let Some((name, _)) = loose.filter(|_| self.required) {
            return Err(match (&self.table, &self.pattern) {
                (Some(path), _) => {
                    Error::Labels { path: path.clone(), problem: format!("no row labels {name}") }
                }
                (_, Some(pattern)) => Error::option(format!(
                    "`{pattern}` matches nothing in the name {name}, so it has no label"
                )),
                _ => Error::option(format!("{name} is in no folder, so it has no label")),
            });
        }
        let distinct: BTreeSet<_> = clips.iter().filter_map(|(_, label)| *label).collect();
        if distinct.is_empty() {
            return Ok(Default::default());
        }
        let labels = || clips.iter().map(|(_, label)| label.unwrap_or(UNLABELLED));
        if let Some(path) = &self.table {
            check_one_kind(&distinct, clips)
                .map_err(|problem| Error::Labels { path: path.clone(), problem })?;
            if let Some(numbers) = labels().map(whole_number).collect() {
                return Ok((Vec::new(), numbers));
            }
        }
        let mut classes: Vec<_> = distinct.iter().copied().collect();
        if self.pattern.is_some() {
            classes.sort_by_cached_key(|class| whole_number(class));
        }
        classes.extend(loose.filter(|_| !distinct.contains(UNLABELLED)).map(|_| UNLABELLED));
        let numbers: std::collections::HashMap<_, _> = classes.iter().copied().zip(0..).collect();
        Ok((
            classes.iter().map(|&class| class.to_owned()).collect(),
            labels().map(|label| numbers[label]).collect(),
        ))
    }

    /// What to know about labelling these clips.
    pub(crate) fn warnings(&self, clips: &[Labelled<'_>]) -> Vec<Warning> {
        let unused =
            (self.unused_rows > 0).then_some(Warning::UnusedLabels { count: self.unused_rows });
        let mut loose = clips.iter().filter(|(_, label)| label.is_none());
        let first = loose.next().filter(|_| clips.iter().any(|(_, label)| label.is_some()));
        let loose = first.map(|(name, _)| Warning::Unlabelled {
            first: (*name).to_owned(),
            count: 1 + loose.count(),
        });
        unused.into_iter().chain(loose).collect()
    }
}

/// `3`, or `3.0` or `3e0` as other programs write it.
fn whole_number(text: &str) -> Option<i64> {
    let text: String = text.nfkc().collect();
    let spelled = || {
        let value = text.strip_suffix(",0").unwrap_or(&text).parse::<f64>().ok();
        value.filter(|value| value.fract() == 0.0 && value.abs() < 1e15)
    };
    text.parse().ok().or_else(|| Some(spelled()? as i64))
}

/// Refuses a stray word among numbers, such as `n/a`, which would turn them all into names.
fn check_one_kind(distinct: &BTreeSet<&str>, clips: &[Labelled<'_>]) -> Result<(), String> {
    let numbers = distinct.iter().filter(|label| whole_number(label).is_some()).count();
    let mut labelled = clips.iter().filter_map(|&(name, label)| Some((name, label?)));
    match labelled
        .find(|(_, label)| whole_number(label).is_none())
        .filter(|_| 2 * numbers >= distinct.len())
    {
        Some((name, label)) => {
            Err(format!("{name} is labelled `{label}`, among labels that are whole numbers"))
        }
        None => Ok(()),
    }
}
