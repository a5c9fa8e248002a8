//! Tables with one header, of names like `nose.x` or `nose_x`: SLEAP's, Anipose's and others.

use std::collections::{HashMap, HashSet};

use osteon_structure::PointTable;

use super::ONLY_INDIVIDUAL;
use super::clock::Index;
use super::long::Heading;
use super::wide::{Points, role};
use crate::error::warn_once;
use crate::text::{Columns, Sheet};
use crate::{Error, Format, Warning};

/// A point's name and the column's role. Names may have separators of their own.
fn split(heading: &str) -> Option<(&str, usize)> {
    let heading = heading
        .rsplit_once(['(', '['])
        .filter(|_| heading.ends_with([')', ']']))
        .map_or(heading, |(before_unit, _)| before_unit.trim_end());
    let (name, suffix) = heading.rsplit_once(['.', '_', ' '])?;
    Some((name, role(suffix)?))
}

pub(super) fn has_points(headings: &[String]) -> bool {
    let named = || headings.iter().filter_map(|heading| split(heading));
    let with_x: HashSet<_> = named().filter(|(_, role)| *role == 0).map(|(name, _)| name).collect();
    named().any(|(name, role)| role == 1 && with_x.contains(name))
}

fn first_cell_is_a_count(sheet: &mut Sheet<'_>) -> Result<bool, Error> {
    let has_row = sheet.next_row()?;
    if has_row {
        sheet.put_back();
    }
    Ok(has_row && sheet.cells.label(0).parse::<u64>().is_ok())
}

pub(super) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let headings = sheet.heading("its header")?;
    let known: Vec<_> = headings.iter().map(|heading| Heading::new(heading)).collect();
    let column_of =
        |names: &[&str]| known.iter().position(|heading| names.contains(&heading.name.as_str()));
    let format = match (column_of(&["frame_idx"]), column_of(&["fnum"])) {
        (Some(_), _) => Format::SleapCsv,
        (_, Some(_)) => Format::Anipose,
        _ => Format::WideCsv,
    };
    let (track, index) = (column_of(&["track", "individual", "subject"]), Heading::index(&known));
    // pandas and R give their index no heading.
    let is_unnamed = index.is_none()
        && track.is_none()
        && headings[0].is_empty()
        && first_cell_is_a_count(sheet)?;
    let index = index.or(is_unnamed.then_some((0, Index::Frames)));
    sheet.warnings.extend(
        (index.is_none()
            && headings.iter().any(|heading| split(heading).is_none() && !heading.is_empty()))
        .then_some(Warning::RowsNumbered),
    );
    let mut points = Points::default();
    for (column, (name, role)) in
        headings.iter().enumerate().filter_map(|(column, heading)| Some((column, split(heading)?)))
    {
        points.add(ONLY_INDIVIDUAL, name, role, column).map_err(|problem| sheet.error(problem))?;
    }
    let index_column: Vec<_> = index.iter().map(|(column, _)| *column).collect();
    let columns = points
        .columns(headings.clone(), &index_column, track.is_some())
        .map_err(|problem| sheet.error(problem))?;
    let mut rows = 0u64..;
    let time = |sheet: &Sheet<'_>| match index {
        Some((column, index)) => index.time(sheet, &columns, column),
        None => Ok(rows.next().unwrap_or(0) as f64),
    };
    let table = match track {
        Some(_) if index.is_none() => {
            return Err(
                sheet.error("there are tracks, but no `frame_idx`, `frame` or `time` column")
            );
        }
        Some(track) => instances(sheet, &points, &columns, track, time)?,
        None => points.table(points.read(sheet, &columns, time)?)?,
    };
    Ok((index.map_or(Index::Frames, |(_, index)| index).apply(table, None)?, format))
}

/// Reads rows that each hold one individual in one frame.
fn instances(
    sheet: &mut Sheet<'_>,
    points: &Points,
    columns: &Columns,
    track: usize,
    mut time: impl FnMut(&Sheet<'_>) -> Result<f64, Error>,
) -> Result<PointTable, Error> {
    let mut builder = PointTable::builder(super::KEYS);
    builder.levels("keypoint", points.list.iter().map(|point| &point.name))?;
    let (mut untracked, mut position) = (HashMap::new(), Vec::new());
    while sheet.next_record(columns)? {
        let (time, mut individual) = (time(sheet)?, sheet.cells.label(track).to_owned());
        if individual.is_empty() {
            let count =
                *untracked.entry(time.to_bits()).and_modify(|count| *count += 1).or_insert(1usize);
            individual = format!("untracked{count}");
            if count > 1 {
                warn_once(&mut sheet.warnings, Warning::Untracked);
            }
        }
        for point in &points.list {
            position.clear();
            position.extend(point.coordinates().map(|column| sheet.values[column]));
            builder.push(
                &[&individual, &point.name],
                time,
                &position,
                point.confidence().map(|column| sheet.values[column]),
            )?;
        }
    }
    let table = builder.build()?;
    super::labels::check(&table, sheet).map(|()| table)
}
