//! Tables with a row for each point and time.

use osteon_structure::PointTable;

use super::ONLY_INDIVIDUAL;
use super::clock::Clock;
use super::heading::Heading;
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
    ("video", &["video", "video_path", "video_name", "video_idx", "video_id"]),
    ("camera", &["camera"]),
    ("view", &["view"]),
];

const FIRST_CONTEXT: usize = 5;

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
    let (keys, mut clock) = (
        keys(&headings),
        Clock::of(&headings).ok_or_else(|| sheet.error("there is no `time` or `frame` column"))?,
    );
    let roles = [0, 1, 2, 3]
        .map(|wanted| headings.iter().position(|heading| role(&heading.name) == Some(wanted)));
    let (coordinates, confidence): (Vec<_>, _) =
        (roles[..3].iter().flatten().copied().collect(), roles[3]);
    let numeric: Vec<_> = roles.into_iter().flatten().chain(clock.columns()).collect();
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
    let mut first_empty = vec![None; keys.len()];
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
        let position =
            [0, 1, 2].map(|axis| coordinates.get(axis).map_or(0.0, |&column| sheet.values[column]));
        let time = clock.time(sheet, &columns)?;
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
    let table = clock.apply(table)?;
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
