//! OpenSim's motion files.

use std::io::{BufWriter, Write};

use osteon_structure::{AngleTable, AngleUnit, distinct_names};
use osteon_tracks::guarded;

use crate::error::Error;

/// Writes angles as an OpenSim `.mot` file: a row for each time and a column for each joint, with
/// `nan` in a gap. With several individuals a column is named like `mouse1:knee`.
///
/// # Errors
///
/// If the times are not seconds, or `out` cannot be written.
pub fn write_mot(angles: &AngleTable, out: impl Write) -> Result<(), Error> {
    if angles.fps().is_none() {
        return Err(Error::unfit("a .mot file needs a frame rate, and the data has none", "fps"));
    }
    let telling =
        angles.keys().iter().filter(|key| key.levels().len() > 1 || key.name() == "joint");
    let names = angles.series().map(|series| {
        let labels: Vec<_> = telling.clone().filter_map(|key| series.label(key.name())).collect();
        // OpenSim splits its header at blanks.
        guarded(&labels.join(":").replace(char::is_whitespace, "_")).into_owned()
    });
    let (names, times) = (distinct_names(&names.collect::<Vec<_>>()), angles.times());
    let in_degrees = if angles.angle_unit() == AngleUnit::Degrees { "yes" } else { "no" };
    let (mut out, rows, columns) = (BufWriter::new(out), times.len(), names.len() + 1);
    writeln!(
        out,
        "Coordinates\nversion=1\nnRows={rows}\nnColumns={columns}\ninDegrees={in_degrees}"
    )?;
    writeln!(out, "endheader\ntime\t{}", names.join("\t"))?;
    let mut joints: Vec<_> = angles.series().map(|series| (series, 0)).collect();
    for time in times.iter() {
        write!(out, "{time}")?;
        for (series, row) in &mut joints {
            let has_row = series.times().get(*row) == Some(time);
            match series.angles().get(*row).filter(|angle| has_row && !angle.is_nan()) {
                Some(angle) => write!(out, "\t{angle}")?,
                None => write!(out, "\tnan")?,
            }
            *row += usize::from(has_row);
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
