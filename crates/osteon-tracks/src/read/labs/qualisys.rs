//! Qualisys Track Manager's TSV export, whose row of headings and time columns are both optional.

use osteon_structure::PointTable;

use super::{add_coordinate, points, rate, table};
use crate::read::facts::{Facts, number};
use crate::read::wide::axis;
use crate::text::Sheet;
use crate::{Error, Event, Format};

pub(in crate::read) fn read(
    sheet: &mut Sheet<'_>,
    events: &mut Vec<Event>,
) -> Result<(PointTable, Format), Error> {
    // Each row of the header starts with a key such as NO_OF_MARKERS.
    let (mut rows, mut row) = (Vec::new(), sheet.heading("its header")?);
    let start = row.iter().take_while(|cell| cell.is_empty()).count();
    let is_key = |cell: &String| {
        let is_word = cell.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_');
        is_word && cell.len() > 4 && !cell.eq_ignore_ascii_case("frame")
    };
    while row.get(start).is_some_and(is_key) {
        rows.push(row.split_off(start));
        row = sheet.heading("its first frame")?;
    }
    let facts: Facts = rows.iter().filter_map(|row| row.first().zip(row.get(1))).collect();
    let all = |key: &'static str| {
        rows.iter().filter(move |row| row[0].eq_ignore_ascii_case(key)).map(|row| &row[1..])
    };
    let is_3d = facts.text("data_included").is_none_or(|kind| kind.to_lowercase().contains("3d"));
    let names = all("marker_names").next().filter(|_| is_3d).ok_or_else(|| {
        Error::invalid("it is a Qualisys export with no 3D `MARKER_NAMES`; export its 3D data")
    })?;
    let fps = rate(facts.number("frequency"), "`FREQUENCY`")?;
    events.extend(all("event").filter_map(|cells| {
        Some(Event {
            label: cells.first()?.clone(),
            time: number(cells.get(2)?)?,
            ..Event::default()
        })
    }));

    let coordinate = |heading: &str| axis(heading.rsplit_once([' ', '_'])?.1);
    let has_headings = row.iter().any(|cell| coordinate(cell).is_some());
    let is_timed = match has_headings {
        true => row.get(start).is_some_and(|cell| cell.eq_ignore_ascii_case("frame")),
        // Gaps may be empty cells, three at a time.
        false => row.len().saturating_sub(start) % 3 == 2,
    };
    let first_marker = start + if is_timed { 2 } else { 0 };
    let coordinates: Vec<_> = if has_headings {
        row.iter().enumerate().filter_map(|(column, it)| Some((coordinate(it)?, column))).collect()
    } else {
        sheet.put_back();
        row = vec![String::new(); first_marker + 3 * names.len()];
        (0..3 * names.len()).map(|at| (at % 3, first_marker + at)).collect()
    };
    if coordinates.len() != 3 * names.len() || row.len() < first_marker {
        let found = coordinates.len();
        return Err(
            sheet.error(format!("{found} coordinates are headed, for {} markers", names.len()))
        );
    }
    let mut markers = Vec::new();
    for (index, (axis, column)) in coordinates.into_iter().enumerate() {
        add_coordinate(&mut markers, &names[index / 3], axis, column);
    }
    let index: Vec<_> = (start..first_marker).collect();
    index.iter().zip(["Frame", "Time"]).for_each(|(&at, name)| name.clone_into(&mut row[at]));
    let (points, columns) = points(sheet, &markers, false, row, &index)?;
    let (mut first, mut count) = (if is_timed { f64::NAN } else { 1.0 }, 0u32);
    let records = points.read(sheet, &columns, |sheet| {
        count += 1;
        if !is_timed {
            return Ok(f64::from(count - 1) / fps);
        }
        first = first.min(sheet.frame(&columns, start)?);
        sheet.required(&columns, start + 1)
    })?;
    sheet.check_count("frames", facts.number("no_of_frames"), records.times.len())?;
    sheet.check_count("markers", facts.number("no_of_markers"), names.len())?;
    Ok((table(&points, records, (fps, first), Some("mm".to_owned()))?, Format::Qualisys))
}
