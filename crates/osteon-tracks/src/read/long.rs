//! Tables with a row for each point and time.

use osteon_structure::PointTable;

use super::ONLY_INDIVIDUAL;
use super::clock::Index;
use super::unit::{Units, symbol};
use super::wide::role;
use crate::text::{Columns, Sheet};
use crate::{Error, Format, Warning};

/// Each key, with the headings that it goes by.
const KEYS: [(&str, &[&str]); 11] = [
    ("model", &["model"]),
    ("individual", &["individual", "individuals"]),
    ("subject", &["subject"]),
    ("track", &["track"]),
    (
        "keypoint",
        &[
            "keypoint",
            "keypoints",
            "bodypart",
            "bodyparts",
            "marker",
            "landmark",
            "node",
            "joint",
            "point",
        ],
    ),
    ("observation", &["observation"]),
    ("session", &["session"]),
    ("trial", &["trial"]),
    ("video", &["video"]),
    ("camera", &["camera"]),
    ("view", &["view"]),
];

const FIRST_CONTEXT: usize = 5;

/// A heading in lower case, apart from any unit after it, as in `Time (s)`.
pub(super) struct Heading {
    pub(super) name: String,
    unit: Option<String>,
}

impl Heading {
    pub(super) fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let (name, unit) = text.split_once(['(', '[']).map_or((&*text, None), |(name, unit)| {
            (name, Some(unit.trim_end_matches([')', ']']).trim()))
        });
        Self { name: name.trim().replace(' ', "_"), unit: unit.map(str::to_owned) }
    }

    /// The column that best orders the rows.
    pub(super) fn index(headings: &[Self]) -> Option<(usize, Index)> {
        let candidates = headings.iter().enumerate().filter_map(|(column, heading)| {
            Some((column, Index::of(&heading.name, heading.unit.as_deref())?))
        });
        candidates
            .rev()
            .max_by_key(|(_, (preference, _))| *preference)
            .map(|(column, (_, index))| (column, index))
    }
}

/// Each key's name and column. `individual` and `keypoint` are there even if they have none.
fn keys(headings: &[Heading]) -> Vec<(&'static str, Option<usize>)> {
    let column_of = |names: &[&str]| {
        names.iter().find_map(|name| headings.iter().position(|heading| heading.name == *name))
    };
    let mut keys = KEYS.map(|(key, names)| (key, column_of(names)));
    if keys[1].1.is_none() {
        // With no individuals, the subjects, tracks or models are what there is of them.
        keys[1].1 = [2, 3, 0].into_iter().find_map(|other| keys[other].1.take());
    }
    keys.into_iter().filter(|(key, column)| column.is_some() || super::KEYS.contains(key)).collect()
}

pub(super) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let names = sheet.heading("its header")?;
    let headings: Vec<_> = names.iter().map(|name| Heading::new(name)).collect();
    let (keys, (time, index)) = (
        keys(&headings),
        Heading::index(&headings)
            .ok_or_else(|| sheet.error("there is no `time` or `frame` column"))?,
    );
    let roles = [0, 1, 2, 3]
        .map(|wanted| headings.iter().position(|heading| role(&heading.name) == Some(wanted)));
    let (coordinates, confidence): (Vec<_>, _) =
        (roles[..3].iter().flatten().copied().collect(), roles[3]);
    let frame = headings.iter().position(|heading| {
        Index::of(&heading.name, None).is_some_and(|(_, index)| index == Index::Frames)
    });
    let numeric: Vec<_> = roles
        .into_iter()
        .flatten()
        .chain([time])
        .chain(frame.filter(|&frame| frame != time))
        .collect();
    for &column in numeric.iter().chain(keys.iter().filter_map(|(_, column)| column.as_ref())) {
        if headings.iter().filter(|heading| heading.name == headings[column].name).nth(1).is_some()
        {
            return Err(sheet.error(format!(
                "two columns are named `{}`; rename or remove one",
                names[column]
            )));
        }
    }
    let columns = Columns { names, numeric, has_text: true, breaks: Vec::new() };

    let mut builder = PointTable::builder(keys.iter().map(|(key, _)| *key));
    for (key, _) in keys
        .iter()
        .filter(|(key, _)| KEYS[FIRST_CONTEXT..].iter().any(|(context, _)| context == key))
    {
        builder.context(key)?;
    }
    // The least and greatest frame numbers, where they stand beside the times.
    let (mut first_empty, mut frames) = (vec![None; keys.len()], [f64::NAN; 2]);
    let unit_column = headings.iter().position(|it| matches!(it.name.as_str(), "unit" | "units"));
    let mut units = Units::default();
    while sheet.next_record(&columns)? {
        let label = |&(key, column): &(&str, Option<usize>)| match column {
            Some(column) => sheet.cells.label(column),
            None => {
                if key == "keypoint" {
                    "centroid"
                } else {
                    ONLY_INDIVIDUAL
                }
            }
        };
        let labels: Vec<_> = keys.iter().map(label).collect();
        for key in (0..keys.len()).filter(|&key| labels[key].is_empty()) {
            if keys[key].0 == "keypoint" {
                return Err(sheet.error("the row names no keypoint"));
            }
            first_empty[key].get_or_insert(sheet.line());
        }
        frames = frame.map_or(frames, |frame| {
            [frames[0].min(sheet.values[frame]), frames[1].max(sheet.values[frame])]
        });
        let position =
            [0, 1, 2].map(|axis| coordinates.get(axis).map_or(0.0, |&column| sheet.values[column]));
        let time = index.time(sheet, &columns, time)?;
        if let Some(unit) = unit_column.map(|column| sheet.cells.label(column)) {
            units.note(unit).map_err(|problem| sheet.error(problem))?;
        }
        builder.push(
            &labels,
            time,
            &position[..coordinates.len()],
            confidence.map(|column| sheet.values[column]),
        )?;
    }
    let table = flat_if_no_depth(builder.build()?)?;
    super::labels::check(&table, sheet)?;
    for ((key, _), line) in keys.iter().zip(first_empty) {
        let is_mixed = table.key(key).is_some_and(|key| key.levels().len() > 1);
        sheet.warnings.extend(
            line.filter(|_| is_mixed)
                .map(|line| Warning::EmptyLabels { key: (*key).to_owned(), line }),
        );
    }
    let (times, frame_span) = (table.times(), frames[1] - frames[0]);
    if index == Index::Unstated
        && frame_span > 0.0
        && times[times.len() - 1] - times[0] > 1.5 * frame_span
    {
        return Err(Error::invalid(
            "the times are too far apart to be seconds; head the column `time (ms)` or `time (s)`, or remove it",
        ));
    }
    let steps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    if index == Index::Unstated
        && headings[time].name == "timestamp"
        && steps().reduce(f64::min).is_some_and(|least| least > 1.0)
    {
        return Err(Error::invalid(
            "the timestamps have no unit; head the column `time (ms)`, `time (s)` or `frame`",
        ));
    }
    let table = index.apply(table, Some(frames[0]).filter(|first| !first.is_nan()))?;
    let unit = coordinates.first().and_then(|&x| headings[x].unit.as_deref()).map(symbol);
    let unit = unit.or(units.only());
    Ok((unit.into_iter().fold(table, PointTable::with_unit), Format::LongCsv))
}

/// Some programs write an empty `z` column for 2D data.
fn flat_if_no_depth(table: PointTable) -> Result<PointTable, Error> {
    let has_any = |axis: &str| {
        table
            .series()
            .filter_map(|series| series.column(axis))
            .flatten()
            .any(|value| !value.is_nan())
    };
    if table.dimensions() == 2 || has_any("z") || !has_any("x") {
        return Ok(table);
    }
    let mut flat = PointTable::builder(table.keys().iter().map(|key| key.name()));
    for series in table.series() {
        let coordinates = series.columns().take(2).map(<[f64]>::to_vec).collect();
        flat.push_series(
            &series.labels().collect::<Vec<_>>(),
            series.times(),
            coordinates,
            series.confidence().map(<[f64]>::to_vec),
        )?;
    }
    Ok(flat.build()?)
}
