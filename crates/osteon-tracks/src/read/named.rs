//! Tables with one header, of names like `nose.x` or `nose_x`: SLEAP's, Anipose's and others.

use std::collections::{HashMap, HashSet};

use osteon_structure::PointTable;

use super::ONLY_INDIVIDUAL;
use super::clock::Clock;
use super::heading::Heading;
use super::instances::{self, Instance, Spot, Videos};
use super::wide::{Points, role};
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

/// The slots of sleap-io's `frames` layout, such as `inst0`, each with any column of its track.
fn slots(headings: &[String]) -> HashMap<&str, Option<usize>> {
    let is_numbered = |slot: &str| {
        let number = slot.get(..4).filter(|it| it.eq_ignore_ascii_case("inst")).map(|_| &slot[4..]);
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut slots = HashMap::new();
    for (column, heading) in headings.iter().enumerate() {
        match (heading.rsplit_once('.'), heading.split_once('.')) {
            (Some((slot, last)), _) if last.eq_ignore_ascii_case("track") => {
                slots.insert(slot, Some(column));
            }
            (_, Some((slot, _))) if is_numbered(slot) => _ = slots.entry(slot).or_insert(None),
            _ => {}
        }
    }
    slots
}

pub(super) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let headings = sheet.heading("its header")?;
    let known: Vec<_> = headings.iter().map(|heading| Heading::new(heading)).collect();
    let column_of = |names: &[&str]| Heading::find(&known, names);
    let format = match (column_of(&["frame_idx"]), column_of(&["fnum"])) {
        (Some(_), _) => Format::SleapCsv,
        (_, Some(_)) => Format::Anipose,
        _ => Format::WideCsv,
    };
    let (track, video) =
        (column_of(&["track", "individual", "subject"]), column_of(Videos::HEADINGS));
    let mut slots = if format == Format::SleapCsv { slots(&headings) } else { HashMap::new() };
    let clock = Clock::of(&known);
    // pandas and R give their index no heading.
    let is_unnamed = clock.is_none()
        && track.is_none()
        && headings[0].is_empty()
        && first_cell_is_a_count(sheet)?;
    let mut clock = clock.or(is_unnamed.then(|| Clock::frames_in(0)));
    if track.is_some() && clock.is_none() {
        return Err(sheet.error("there are tracks, but no `frame_idx`, `frame` or `time` column"));
    }
    sheet.warnings.extend(
        (clock.is_none()
            && headings.iter().any(|heading| split(heading).is_none() && !heading.is_empty()))
        .then_some(Warning::RowsNumbered),
    );
    let mut points = Points::default();
    for (column, heading) in headings.iter().enumerate() {
        let Some((name, role)) = split(heading) else { continue };
        let parts = name.match_indices('.').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let slotted = parts.take(4).find(|(slot, _)| slots.contains_key(slot));
        let (slot, name) = slotted.unwrap_or((ONLY_INDIVIDUAL, name));
        points.add(slot, name, role, column).map_err(|problem| sheet.error(problem))?;
    }
    slots.extend(track.map(|track| (ONLY_INDIVIDUAL, Some(track))));
    let index: Vec<_> = clock.iter().flat_map(Clock::columns).collect();
    let columns = points
        .columns(headings.clone(), &index, !slots.is_empty() || video.is_some())
        .map_err(|problem| sheet.error(problem))?;
    let (mut rows, mut videos) = (0u64.., Videos::default());
    let time = |sheet: &Sheet<'_>| {
        video.inspect(|&video| videos.note(sheet.cells.label(video)));
        match &mut clock {
            Some(clock) => clock.time(sheet, &columns),
            None => Ok(rows.next().unwrap_or(0) as f64),
        }
    };
    let table = match slots.is_empty() {
        true => points.read(sheet, &columns, time).and_then(|records| points.table(records)),
        false => by_track(sheet, &points, &columns, &slots, time),
    };
    // Two videos have the same frame numbers, which is not the cause to tell.
    videos.check()?;
    Ok((clock.iter().try_fold(table?, |table, clock| clock.apply(table))?, format))
}

/// Reads rows in which each slot holds the individual that its track names.
fn by_track(
    sheet: &mut Sheet<'_>,
    points: &Points,
    columns: &Columns,
    tracks: &HashMap<&str, Option<usize>>,
    mut time: impl FnMut(&Sheet<'_>) -> Result<f64, Error>,
) -> Result<PointTable, Error> {
    let (mut names, mut indices) = (Vec::new(), HashMap::new());
    let (mut slots, mut places) = (Vec::new(), HashMap::new());
    for point in &points.list {
        let index = *indices.entry(&point.name).or_insert_with(|| {
            names.push(point.name.clone());
            names.len() - 1
        });
        let slot = *places.entry(&point.individual).or_insert_with(|| {
            slots.push((tracks.get(point.individual.as_str()).copied().flatten(), Vec::new()));
            slots.len() - 1
        });
        slots[slot].1.push((index, point));
    }
    let mut all = Vec::new();
    while sheet.next_record(columns)? {
        let time = time(sheet)?;
        for (track, points) in &slots {
            let spots = points.iter().map(|&(point, own)| {
                let mut position = [0.0; 3];
                position
                    .iter_mut()
                    .zip(own.coordinates())
                    .for_each(|(at, it)| *at = sheet.values[it]);
                Spot { point, position, confidence: own.confidence().map(|it| sheet.values[it]) }
            });
            let track = track.map_or("", |track| sheet.cells.label(track)).to_owned();
            all.push(Instance { time, track, spots: spots.collect() });
        }
    }
    let dimensions = points.list.first().map_or(2, |point| point.coordinates().count());
    let table = instances::table(all, &names, dimensions, &mut sheet.warnings)?;
    super::labels::check(&table, sheet).map(|()| table)
}
