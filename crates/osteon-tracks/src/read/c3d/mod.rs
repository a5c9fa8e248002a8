//! C3D, decoded by `c3dio` once it has been screened.
//!
//! `c3dio` accepts a truncated file, panics or aborts on damaged counts, refuses a file for faults
//! in its analog data or events, miscounts past 65,535 frames, and takes a residual of 128 or more
//! for a gap. So it is given a copy that holds only the points and their checked text, and gaps are
//! read from the residuals' own sign.

mod layout;

use std::collections::HashSet;
use std::sync::Arc;

use c3dio::C3d;
use layout::Layout;
use osteon_structure::PointTable;
use osteon_text::decode;

use super::{KEYS, ONLY_INDIVIDUAL, Tracks, renamed};
use crate::text::is_blank;
use crate::{Error, Format, Warning};

/// The `POINT` parameters that list entries which are not positions.
const NOT_POSITIONS: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];

/// The strings of a `POINT` parameter, continued in `NAME2`, `NAME3` and so on.
fn strings(file: &C3d, name: &str) -> Vec<String> {
    let names = (1..).map(|part| if part == 1 { name.to_owned() } else { format!("{name}{part}") });
    let parts =
        names.map_while(|name| Vec::<String>::try_from(file.parameters.get("POINT", &name)?).ok());
    // `c3dio` makes a character of each byte.
    let text = |text: String| {
        decode(&text.chars().map(|byte| byte as u8).collect::<Vec<_>>())
            .trim_matches(is_blank)
            .to_owned()
    };
    parts.flatten().map(text).collect()
}

pub(super) fn read(bytes: &[u8]) -> Result<Tracks, Error> {
    let layout = Layout::of(bytes)?;
    let file = C3d::from_bytes(&layout.points_only())
        .map_err(|error| Error::invalid(format!("the C3D file is damaged: {error:?}")))?;
    let grid = &file.points.points;
    if (grid.rows(), grid.cols()) != (layout.frames, layout.points) {
        return Err(Error::invalid("the C3D file is damaged: its frames could not all be read"));
    }
    // The shortest decimal of the `f32`, so that 59.94 is not 59.939998626708984.
    let fps = file
        .points
        .frame_rate
        .to_string()
        .parse::<f64>()
        .ok()
        .filter(|fps| *fps > 0.0 && fps.is_normal());
    let time = |row: usize| {
        fps.map_or((layout.first_frame + row) as f64, |fps| {
            ((layout.first_frame + row) as f64 - 1.0) / fps
        })
    };
    let times: Arc<[f64]> = (0..layout.frames).map(time).collect();

    let (mut labels, mut warnings) = (strings(&file, "LABELS"), Vec::new());
    labels.resize(layout.points, String::new());
    let others: HashSet<_> = NOT_POSITIONS
        .iter()
        .flat_map(|name| strings(&file, name))
        .filter(|name| !name.is_empty())
        .collect();
    let (left_out, kept): (Vec<_>, Vec<_>) =
        (0..layout.points).partition(|&point| others.contains(&labels[point]));
    let names_of =
        |points: &[usize]| points.iter().map(|&point| labels[point].clone()).collect::<Vec<_>>();
    warnings.extend(
        (!left_out.is_empty()).then(|| Warning::NotPositions { names: names_of(&left_out) }),
    );
    let (names, mut builder) =
        (renamed(&names_of(&kept), &mut warnings), PointTable::builder(KEYS));
    builder.levels("keypoint", &names)?;
    for (&point, name) in kept.iter().zip(&names) {
        let value = |axis: usize, row: usize| {
            if layout.is_missing(row, point) {
                f64::NAN
            } else {
                f64::from(grid[row][point].point[axis])
            }
        };
        let coordinates =
            (0..3).map(|axis| (0..layout.frames).map(|row| value(axis, row)).collect()).collect();
        builder.push_series(&[ONLY_INDIVIDUAL, name], times.clone(), coordinates, None)?;
    }
    let mut table = builder.build()?;
    if let Some(fps) = fps {
        table = table.with_clock(fps, layout.first_frame as i64)?;
    }
    let unit = strings(&file, "UNITS").into_iter().next().filter(|unit| !unit.is_empty());
    Ok(Tracks {
        table: unit.into_iter().fold(table, PointTable::with_unit),
        format: Format::C3d,
        warnings,
    })
}
