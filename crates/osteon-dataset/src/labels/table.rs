//! Labels from a table, as spreadsheets save it.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::clip::{file_of, stem};

const NAME_HEADINGS: [&str; 7] =
    ["name", "file", "filename", "file name", "file_name", "path", "clip"];
const LABEL_HEADINGS: [&str; 4] = ["label", "class", "action", "category"];

/// A name without what people vary: the kind of slash, a leading `./`, and how accents are encoded,
/// which differs in macOS file names.
fn plain(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches("./").nfc().collect()
}

/// Finds the clips that a cell can mean.
struct Names(HashMap<String, Vec<usize>>);

impl Names {
    fn new(clips: &[&str]) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for (index, clip) in clips.iter().enumerate() {
            let clip = plain(clip);
            for path in BTreeSet::from([&clip[..], file_of(&clip), stem(file_of(&clip))]) {
                // A whole path is keyed with a leading slash, so that it wins over a bare file name.
                for key in [format!("/{path}"), path.rsplit('/').next().unwrap_or(path).to_owned()]
                {
                    names.entry(key).or_default().push(index);
                }
            }
        }
        Self(names)
    }

    fn find(&self, cell: &str) -> &[usize] {
        let name = plain(cell);
        let found = |name: &str| self.0.get(&format!("/{name}")).or(self.0.get(name));
        found(&name).or_else(|| found(stem(&name))).map_or(&[], Vec::as_slice)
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

/// Each clip's label, and the number of rows that name no clip.
pub(super) fn read(bytes: &[u8], clips: &[&str]) -> Result<(Vec<Option<String>>, usize), String> {
    let text = osteon_text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let names = Names::new(clips);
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
        .ok_or_else(|| format!("no row names a clip, such as {}, beside a label", clips[0]))?;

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

    let (mut labels, mut unused) = (vec![None::<&String>; clips.len()], 0);
    for (line, cells) in &rows[start..] {
        let name = cells.get(name_column).map_or("", String::as_str);
        let found = names.find(name);
        // The clips of one file, or of one name in several formats, may share a row.
        let differs =
            |other: &&usize| stem(file_of(clips[**other])) != stem(file_of(clips[found[0]]));
        if let Some(&other) = found.iter().find(differs) {
            return Err(format!(
                "line {line}: `{name}` could be {} or {}; give its path",
                clips[found[0]], clips[other]
            ));
        }
        unused += usize::from(found.is_empty());
        for &clip in found {
            let label = cells.get(label_column).filter(|label| !label.is_empty());
            let label = label.ok_or_else(|| format!("line {line}: `{name}` has no label"))?;
            if let Some(other) = labels[clip].replace(label).filter(|other| *other != label) {
                return Err(format!(
                    "line {line}: `{name}` is labelled both `{other}` and `{label}`"
                ));
            }
        }
    }
    Ok((labels.into_iter().map(Option::<&String>::cloned).collect(), unused))
}
