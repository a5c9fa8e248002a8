//! TRC.

use std::io::{BufWriter, Write};

use osteon_structure::{PointTable, distinct_names};

use super::{unwritable, write_number};
use crate::read::TRC_NAME;
use crate::read::unit::symbol;
use crate::text::guard::guarded_from_running;
use crate::{Error, Warning};

/// OpenSim splits its header at spaces, and a spreadsheet reads quotes and, on import, commas.
fn plain(name: &str) -> String {
    name.replace(
        |character: char| {
            character.is_whitespace()
                || character.is_control()
                || matches!(character, '"' | ',' | ';')
        },
        "_",
    )
}

/// One of the units that OpenSim knows, and how many of it are in `unit`.
fn known_unit(unit: &str) -> Result<(&'static str, f64), Error> {
    Ok(match symbol(unit).as_str() {
        "m" => ("m", 1.0),
        "cm" => ("cm", 1.0),
        "mm" => ("mm", 1.0),
        "dm" => ("mm", 100.0),
        "in" => ("mm", 25.4),
        "ft" => ("mm", 304.8),
        _ => return Err(unwritable(format!("TRC needs a unit of length, and `{unit}` is none"))),
    })
}

/// Writes 3D points as a TRC file that OpenSim accepts, with gaps as `NaN`. It needs no buffering.
///
/// With several individuals or trials, a marker is named like `mouse1:nose`. Spaces, quotes, commas
/// and semicolons in a name become `_`. Frame numbers that start below 1 are shifted to start at 1.
/// Lengths in dm, inches or feet are converted to mm.
/// Nothing is turned, though OpenSim expects y to be up, and confidence is left out.
///
/// ```
/// use osteon_tracks::{Format, Tracks, write_trc};
///
/// let table = Tracks::from_bytes(b"keypoint,time,x,y,z\nhip,0,1,2,3\nhip,1,1,2,4\n")?.table;
/// let mut file = Vec::new();
/// write_trc(&table.with_fps(100.0)?.with_unit("m"), &mut file)?;
/// assert_eq!(Tracks::from_bytes(&file)?.format, Format::Trc);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `trc_reads_back_exactly`: every time, coordinate and gap comes back to the bit, with the rate
///   and the unit.
///
/// # Errors
///
/// If the table is 2D or empty, has no frame rate or no unit of length, or has an infinite value; or if `out`
/// cannot be written.
pub fn write_trc(table: &PointTable, out: impl Write) -> Result<Vec<Warning>, Error> {
    if table.dimensions() != 3 {
        return Err(unwritable("TRC holds 3D points, and these are 2D; write CSV instead"));
    }
    let fps =
        table.fps().ok_or_else(|| unwritable("TRC needs a frame rate, and the table has none"))?;
    let unit = table.unit().filter(|unit| !unit.is_empty()).ok_or_else(|| {
        unwritable("TRC needs a unit of length, such as mm or m, and the table has none")
    })?;
    let (stated, (unit, factor)) = (unit, known_unit(unit)?);
    let times = table.times();
    let first =
        table.frame_at(*times.first().ok_or_else(|| unwritable("there are no points to write"))?);

    let telling: Vec<_> = table
        .keys()
        .iter()
        .filter(|key| key.levels().len() > 1 && *key != table.point_key())
        .chain([table.point_key()])
        .collect();
    let wanted: Vec<_> = table
        .series()
        .map(|series| {
            telling.iter().filter_map(|key| series.label(key.name())).collect::<Vec<_>>().join(":")
        })
        .collect();
    let names = distinct_names(&wanted.iter().map(|name| plain(name)).collect::<Vec<_>>());

    let (mut out, frames, start) =
        (BufWriter::with_capacity(1 << 16, out), times.len(), first.max(1));
    writeln!(out, "PathFileType\t4\t(X/Y/Z)\t{TRC_NAME}")?;
    writeln!(
        out,
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames"
    )?;
    writeln!(out, "{fps}\t{fps}\t{frames}\t{}\t{unit}\t{fps}\t{start}\t{frames}", names.len())?;
    writeln!(
        out,
        "Frame#\tTime{}",
        names
            .iter()
            .map(|name| format!("\t{}\t\t", guarded_from_running(name)))
            .collect::<String>()
    )?;
    writeln!(
        out,
        "\t{}\n",
        (1..=names.len())
            .map(|marker| format!("\tX{marker}\tY{marker}\tZ{marker}"))
            .collect::<String>()
    )?;
    let mut markers: Vec<_> = table.series().map(|series| (series, 0)).collect();
    let mut frame = 0i64;
    for &time in times.iter() {
        // Uneven times can round to one frame.
        frame = table
            .frame_at(time)
            .saturating_sub(first)
            .saturating_add(start)
            .max(frame.saturating_add(1));
        write!(out, "{frame}\t")?;
        write_number(&mut out, time, "")?;
        for (series, row) in &mut markers {
            let has_row = series.times().get(*row) == Some(&time);
            for column in series.columns() {
                out.write_all(b"\t")?;
                write_number(
                    &mut out,
                    if has_row { column[*row] * factor } else { f64::NAN },
                    "NaN",
                )?;
            }
            *row += usize::from(has_row);
        }
        out.write_all(b"\n")?;
    }
    out.flush()?;
    Ok(wanted
        .into_iter()
        .zip(names)
        .filter(|(from, to)| from != to)
        .map(|(from, to)| Warning::Renamed { from, to })
        .chain((factor != 1.0).then(|| Warning::UnitChanged { from: stated.to_owned(), to: unit }))
        .collect())
}
