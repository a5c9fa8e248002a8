//! C3D, decoded by `c3dio` once it has been screened.
//!
//! `c3dio` accepts a truncated file, panics or aborts on damaged counts, refuses a file for faults
//! in its analog data or events, miscounts past 65,535 frames, and takes a residual of 128 or more
//! for a gap. So it is given a copy that holds only the points, and gaps are
//! read from the residuals' own sign.

mod layout;

use std::collections::HashSet;
use std::sync::Arc;

use c3dio::C3d;
use layout::{Layout, shortest};
use osteon_structure::PointTable;

use super::unit::symbol;
use super::{Event, KEYS, ONLY_INDIVIDUAL, Tracks, gaps, renamed};
use crate::{Error, Format, Warning};

/// The `POINT` parameters that list entries which are not positions.
const NOT_POSITIONS: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];

/// Each subject's name and the prefix of its labels, the longest prefix first.
fn subjects(layout: &Layout<'_>) -> Vec<(String, String)> {
    let (names, prefixes) =
        (layout.strings("SUBJECTS", "NAMES"), layout.strings("SUBJECTS", "LABEL_PREFIXES"));
    let is_used = layout.numbers("SUBJECTS", "USES_PREFIXES") != [0.0];
    let subject = |index: usize| {
        let [name, prefix] =
            [&names, &prefixes].map(|it| it.get(index).filter(|it| !it.is_empty()));
        let name = name.cloned().or_else(|| Some(prefix?.trim_end_matches(':').to_owned()))?;
        let prefix = prefix.cloned().unwrap_or_else(|| format!("{name}:"));
        is_used.then_some((name, prefix))
    };
    let mut all: Vec<_> =
        (0..names.len().max(prefixes.len()).min(255)).filter_map(subject).collect();
    all.sort_by_key(|(_, prefix)| std::cmp::Reverse(prefix.len()));
    all
}

fn events(layout: &Layout<'_>) -> Vec<Event> {
    let [labels, contexts, subjects] =
        ["LABELS", "CONTEXTS", "SUBJECTS"].map(|name| layout.strings("EVENT", name));
    let used = layout.numbers("EVENT", "USED").first().map_or(usize::MAX, |&count| count as usize);
    let times = layout.numbers("EVENT", "TIMES");
    let event = |(index, [minutes, seconds]): (usize, &[f64; 2])| {
        let [label, context, subject] =
            [&labels, &contexts, &subjects].map(|it| it.get(index).cloned().unwrap_or_default());
        Event { label, context, subject, time: 60.0 * minutes + seconds }
    };
    let old = layout.header_events().map(|(label, time)| Event { label, time, ..Event::default() });
    times.as_chunks().0.iter().take(used).enumerate().map(event).chain(old).collect()
}

pub(super) fn read(bytes: &[u8]) -> Result<Tracks, Error> {
    let layout = Layout::of(bytes)?;
    let file = C3d::from_bytes(&layout.points_only())
        .map_err(|error| Error::invalid(format!("the C3D file is damaged: {error:?}")))?;
    let grid = &file.points.points;
    if (grid.rows(), grid.cols()) != (layout.frames, layout.points) {
        return Err(Error::invalid("the C3D file is damaged: its frames could not all be read"));
    }
    let fps = Some(shortest(file.points.frame_rate)).filter(|fps| *fps > 0.0 && fps.is_normal());
    let time = |row: usize| {
        fps.map_or((layout.first_frame + row) as f64, |fps| {
            ((layout.first_frame + row) as f64 - 1.0) / fps
        })
    };
    let times: Arc<[f64]> = (0..layout.frames).map(time).collect();

    let (mut labels, mut warnings) = (layout.strings("POINT", "LABELS"), Vec::new());
    labels.resize(layout.points, String::new());
    let others: HashSet<_> = NOT_POSITIONS
        .iter()
        .flat_map(|name| layout.strings("POINT", name))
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
    let subjects = subjects(&layout);
    let labels = names.iter().map(|name| {
        let own = subjects.iter().find_map(|(subject, prefix)| {
            let point = name.strip_prefix(prefix)?.trim_start_matches(':');
            (!point.is_empty()).then_some([subject.as_str(), point])
        });
        own.unwrap_or([ONLY_INDIVIDUAL, name])
    });
    builder.levels("keypoint", labels.clone().map(|[_, point]| point))?;
    for (&point, labels) in kept.iter().zip(labels) {
        let value = |axis: usize, row: usize| {
            if layout.is_missing(row, point) {
                f64::NAN
            } else {
                f64::from(grid[row][point].point[axis])
            }
        };
        let coordinates =
            (0..3).map(|axis| (0..layout.frames).map(|row| value(axis, row)).collect()).collect();
        builder.push_series(&labels, times.clone(), coordinates, None)?;
    }
    let mut table = builder.build()?;
    if let Some(fps) = fps {
        table = table.with_clock(fps, layout.first_frame as i64)?;
    }
    let unit = layout.strings("POINT", "UNITS").into_iter().next().filter(|unit| !unit.is_empty());
    table = unit.as_deref().map(symbol).into_iter().fold(table, PointTable::with_unit);
    gaps::mark_zeros(&mut table, &mut warnings);
    let (events, measurements) = (events(&layout), layout.single_numbers("PROCESSING").collect());
    Ok(Tracks { events, measurements, ..Tracks::new(table, Format::C3d, warnings) })
}
