//! Filling short gaps.

use super::Cleaning;

use crate::table::{Data, Group, completed, least};

/// Adds the group's series to `out` with their short gaps filled, and counts the rows filled.
pub(super) fn group(
    mut group: Group<'_>,
    step: f64,
    steps: &Cleaning,
    out: &mut Vec<Data>,
) -> usize {
    group.members.retain(Option::is_some);
    group.times = completed(&group.times, step, steps.fill as f64);
    let (times, mut filled) = (&group.times, 0);
    let frames =
        |from: usize, to: usize| ((times[to] - times[from]) / step).round().max((to - from) as f64);
    for (own, mut track) in group.members.iter().flatten().zip(group.tracks().into_iter().flatten())
    {
        let known: Vec<_> = (0..times.len()).filter(|&row| track.position(row).is_some()).collect();
        // Each gap's rows, and the rows on either side.
        let mut gaps: Vec<_> = known
            .windows(2)
            .filter(|pair| {
                pair[1] > pair[0] + 1 && frames(pair[0], pair[1]) - 1.0 <= steps.fill as f64
            })
            .map(|pair| (pair[0] + 1..pair[1], pair[0], pair[1]))
            .collect();
        if let Some((&first, &last)) = known.first().zip(known.last()).filter(|_| steps.hold_ends) {
            gaps.extend((frames(0, first) <= steps.fill as f64).then_some((
                0..first,
                first,
                first,
            )));
            gaps.extend((frames(last, times.len() - 1) <= steps.fill as f64).then_some((
                last + 1..times.len(),
                last,
                last,
            )));
        }
        for (rows, before, after) in gaps {
            filled += rows.len();
            track.filled.resize(times.len(), false);
            track.filled[rows.clone()].fill(true);
            // The old confidence was that of a position which has been thrown away.
            if let Some(column) = &mut track.confidence {
                let lesser = least(column[before], column[after]);
                column.to_mut()[rows.clone()].fill(lesser);
            }
            for row in rows {
                let part = if before == after {
                    0.0
                } else {
                    (times[row] - times[before]) / (times[after] - times[before])
                };
                for column in track.columns.iter_mut().filter(|column| column[row].is_nan()) {
                    column.to_mut()[row] = column[before] + part * (column[after] - column[before]);
                }
                track.has_row.iter_mut().for_each(|has_row| has_row[row] = true);
            }
        }
        out.push(group.series(own.levels[group.variable], track));
    }
    filled
}
