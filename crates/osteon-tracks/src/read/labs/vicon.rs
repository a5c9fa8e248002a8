//! Vicon Nexus's CSV export, which has a section for each kind of data.

use osteon_structure::PointTable;

use super::{add_coordinate, points, rate, table};
use crate::read::facts::number;
use crate::read::unit::Units;
use crate::read::wide::axis;
use crate::text::Sheet;
use crate::{Error, Format};

const TRAJECTORIES: &str = "trajectories";

pub(in crate::read) fn is_section(title: &str) -> bool {
    [TRAJECTORIES, "devices", "model outputs", "joints", "segments"]
        .iter()
        .any(|own| title.eq_ignore_ascii_case(own))
}

pub(in crate::read) fn read(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let is_title = |sheet: &Sheet<'_>| {
        (0..2).any(|column| sheet.cells.label(column).eq_ignore_ascii_case(TRAJECTORIES))
    };
    while !is_title(sheet) {
        if !sheet.next_row()? {
            return Err(Error::invalid(
                "it is a Vicon export with no `Trajectories` section, or is cut short before it; export the markers' trajectories",
            ));
        }
    }
    let stated = sheet.heading("its frame rate")?.iter().find_map(|cell| number(cell));
    let fps = rate(stated, "frame rate")?;
    let (names, headings) =
        (sheet.heading("the markers' names")?, sheet.heading("its `Frame` row")?);
    let frame = headings.iter().position(|heading| heading.eq_ignore_ascii_case("frame"));
    let frame =
        frame.ok_or_else(|| sheet.error("expected `Frame`, `Sub Frame`, `X`, `Y` and `Z`"))?;
    let mut unit_row = sheet.heading("its first frame")?;
    if unit_row.get(frame).is_some_and(|cell| !cell.is_empty()) {
        unit_row.clear();
        sheet.put_back();
    }

    let (mut markers, mut units, mut name) = (Vec::new(), Units::default(), "");
    for (column, heading) in headings.iter().enumerate() {
        name = names.get(column).filter(|name| !name.is_empty()).map_or(name, String::as_str);
        // Velocities and accelerations are headed X' and X''.
        if let Some(axis) = axis(heading) {
            crate::text::check_name(name).map_err(|problem| sheet.error(problem))?;
            add_coordinate(&mut markers, name, axis, column);
            let unit = unit_row.get(column).map_or("", String::as_str);
            units.note(unit).map_err(|problem| sheet.error(problem))?;
        }
    }
    let (points, columns) = points(sheet, &markers, true, headings, &[frame])?;
    let mut first = f64::NAN;
    sheet.has_sections = true;
    let records = points.read(sheet, &columns, |sheet| {
        let frame = sheet.frame(&columns, frame)?;
        first = first.min(frame);
        Ok((frame - 1.0) / fps)
    })?;
    Ok((table(&points, records, (fps, first), units.only())?, Format::Vicon))
}
