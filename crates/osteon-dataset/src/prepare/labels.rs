//! Labels, from folder names or a table.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use encoding_rs::{Encoding, WINDOWS_1252};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::files::SourceFile;
use crate::Error;
use crate::clip::stem;

const NAME_HEADINGS: [&str; 7] =
    ["name", "file", "filename", "file name", "file_name", "path", "clip"];
const LABEL_HEADINGS: [&str; 4] = ["label", "class", "action", "category"];

/// Where labels come from. Named classes are numbered in sorted order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Labels {
    /// Folder names if every clip is in a folder, else none.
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
}

/// How the files' labels become numbers. That waits until it is known which files are skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Numbering {
    /// Whether a clip with no label is an error, instead of leaving all without.
    required: bool,
    table: Option<PathBuf>,
    pub(super) unused_rows: usize,
}

/// Gives each file its label as text, if it has one.
pub(super) fn assign(labels: &Labels, files: &mut [SourceFile]) -> Result<Numbering, Error> {
    let mut numbering = Numbering {
        required: matches!(labels, Labels::Folders | Labels::Csv(_)),
        ..Numbering::default()
    };
    let texts = match labels {
        Labels::None => Vec::new(),
        Labels::Auto | Labels::Folders => {
            files.iter().map(|file| Some(file.name.split_once('/')?.0.nfc().collect())).collect()
        }
        Labels::Csv(path) => {
            let bytes = std::fs::read(path).map_err(Error::io(path))?;
            let (texts, unused_rows) = from_table(&bytes, files)
                .map_err(|problem| Error::Labels { path: path.clone(), problem })?;
            (numbering.table, numbering.unused_rows) = (Some(path.clone()), unused_rows);
            texts
        }
    };
    files.iter_mut().zip(texts).for_each(|(file, text)| file.label = text);
    Ok(numbering)
}

impl Numbering {
    /// The classes, and each file's number; both empty if there are no labels.
    pub(super) fn number(&self, files: &[&SourceFile]) -> Result<(Vec<String>, Vec<i64>), Error> {
        if let Some(file) = files.iter().find(|file| file.label.is_none()) {
            return match &self.table {
                Some(path) => Err(Error::Labels {
                    path: path.clone(),
                    problem: format!("no row labels {}", file.name),
                }),
                None if self.required => {
                    Err(Error::option(format!("{} is in no folder, so it has no label", file.name)))
                }
                None => Ok(Default::default()),
            };
        }
        let texts: Vec<_> = files.iter().filter_map(|file| file.label.clone()).collect();
        if let Some(path) = &self.table {
            check_one_kind(&texts, files)
                .map_err(|problem| Error::Labels { path: path.clone(), problem })?;
            if let Some(numbers) = texts.iter().map(|text| whole_number(text)).collect() {
                return Ok((Vec::new(), numbers));
            }
        }
        let classes: Vec<_> = texts.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
        let numbers =
            texts.iter().map(|text| classes.partition_point(|class| class < text) as i64).collect();
        Ok((classes, numbers))
    }
}

/// `3`, or `3.0` or `3e0` as other programs write it.
fn whole_number(text: &str) -> Option<i64> {
    let text: String = text.nfkc().collect();
    let spelled = || {
        text.strip_suffix(",0")
            .unwrap_or(&text)
            .parse::<f64>()
            .ok()
            .filter(|value| value.fract() == 0.0 && value.abs() < 1e15)
    };
    text.parse().ok().or_else(|| Some(spelled()? as i64))
}

/// Refuses a stray word among numbers, such as `n/a`, which would turn them all into names.
fn check_one_kind(labels: &[String], files: &[&SourceFile]) -> Result<(), String> {
    let distinct: BTreeSet<_> = labels.iter().collect();
    let numbers = distinct.iter().filter(|label| whole_number(label).is_some()).count();
    match labels
        .iter()
        .position(|label| whole_number(label).is_none())
        .filter(|_| 2 * numbers >= distinct.len())
    {
        Some(file) => Err(format!(
            "{} is labelled `{}`, among labels that are whole numbers",
            files[file].name, labels[file]
        )),
        None => Ok(()),
    }
}

/// A name without what people vary: the kind of slash, a leading `./`, the extension, and how
/// accents are encoded, which differs in macOS file names.
fn plain(name: &str) -> String {
    let name: String = name.replace('\\', "/").nfc().collect();
    stem(name.trim_start_matches("./")).to_owned()
}

/// Finds the clips that a cell can mean.
struct Names(HashMap<String, Vec<usize>>);

impl Names {
    fn new(files: &[SourceFile]) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for (index, file) in files.iter().enumerate() {
            let path = plain(&file.name);
            // A whole path is keyed with a leading slash, so that it wins over a bare file name.
            for key in [format!("/{path}"), path.rsplit('/').next().unwrap_or(&path).to_owned()] {
                names.entry(key).or_default().push(index);
            }
        }
        Self(names)
    }

    fn find(&self, cell: &str) -> &[usize] {
        let name = plain(cell);
        self.0.get(&format!("/{name}")).or(self.0.get(&name)).map_or(&[], Vec::as_slice)
    }
}

type Row = (u64, Vec<String>);

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let cell = |cell: &str| {
        let cell = cell.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0')
        });
        // After `, ` the reader does not see a quote as one.
        cell.strip_prefix('"')
            .and_then(|cell| cell.strip_suffix('"'))
            .unwrap_or(cell)
            .nfc()
            .collect::<String>()
    };
    let row = |record: csv::StringRecord| {
        (record.position().map_or(0, csv::Position::line), record.iter().map(cell).collect())
    };
    reader
        .into_records()
        .flatten()
        .map(row)
        .filter(|(_, cells): &Row| cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}

/// Each file's label, and the number of rows that name no clip.
fn from_table(bytes: &[u8], files: &[SourceFile]) -> Result<(Vec<Option<String>>, usize), String> {
    let encoding = Encoding::for_bom(bytes).map_or(
        if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { WINDOWS_1252 },
        |(encoding, _)| encoding,
    );
    let (text, names) =
        (encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n"), Names::new(files));
    let names_a_clip =
        |(_, cells): &Row| cells.len() > 1 && cells.iter().any(|cell| !names.find(cell).is_empty());
    // The delimiter is the one that makes the most rows name a clip.
    let rows = b"|\t;,"
        .map(|delimiter| rows(&text, delimiter))
        .into_iter()
        .max_by_key(|rows| rows.iter().filter(|row| names_a_clip(row)).count())
        .unwrap_or_default();
    let first = rows
        .iter()
        .position(names_a_clip)
        .ok_or_else(|| format!("no row names a clip, such as {}, beside a label", files[0].name))?;

    let headed = |cells: &[String], headings: &[&str]| {
        headings
            .iter()
            .find_map(|heading| cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading)))
    };
    let heading = (0..first).find_map(|row| {
        Some((
            row + 1,
            headed(&rows[row].1, &NAME_HEADINGS)?,
            headed(&rows[row].1, &LABEL_HEADINGS)?,
        ))
    });
    let filled_in = |(_, cells): &Row| {
        (0..cells.len()).filter(|&column| !cells[column].is_empty()).collect::<Vec<_>>()
    };
    let filled: Vec<_> = rows
        .iter()
        .filter(|row| names_a_clip(row))
        .flat_map(filled_in)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let width = heading.map_or(usize::MAX, |(start, ..)| rows[start - 1].1.len());
    if let Some((line, _)) =
        rows[first..].iter().find(|row| filled_in(row).last().is_some_and(|&last| last >= width))
    {
        return Err(format!(
            "line {line}: the row has more cells than there are headings; put a label that has a comma in quotes"
        ));
    }
    let (start, name_column, label_column) = match (heading, &filled[..]) {
        (Some(heading), _) => heading,
        (None, &[a, b]) if names.find(&rows[first].1[a]).is_empty() => (first, b, a),
        (None, &[a, b]) => (first, a, b),
        _ => {
            return Err(format!(
                "line {}: which columns to use is not clear; head them `name` and `label`",
                rows[first].0
            ));
        }
    };

    let (mut labels, mut unused) = (vec![None::<&String>; files.len()], 0);
    for (line, cells) in &rows[start..] {
        let name = cells.get(name_column).map_or("", String::as_str);
        match (names.find(name), cells.get(label_column).filter(|label| !label.is_empty())) {
            ([], _) => unused += 1,
            ([a, b, ..], _) => {
                return Err(format!(
                    "line {line}: `{name}` could be {} or {}; give its path",
                    files[*a].name, files[*b].name
                ));
            }
            (_, None) => return Err(format!("line {line}: `{name}` has no label")),
            (&[file], Some(label)) => {
                if let Some(other) = labels[file].replace(label).filter(|other| *other != label) {
                    return Err(format!(
                        "line {line}: `{name}` is labelled both `{other}` and `{label}`"
                    ));
                }
            }
        }
    }
    Ok((labels.into_iter().map(Option::<&String>::cloned).collect(), unused))
}
