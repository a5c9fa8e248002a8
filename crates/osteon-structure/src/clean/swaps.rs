//! Putting swapped left and right points back.

use crate::check::{Finding, FindingKind};
use crate::swaps::Body;
use crate::table::{Track, size_of};
use crate::{Error, PointTable, Table};

/// The table with its swaps undone, and where they were. Pairs are those of the structure on the
/// point key, or else found by name.
pub(super) fn repaired(table: &PointTable) -> Result<(PointTable, Vec<Finding>), Error> {
    let (key, step) = (table.point_key(), table.time_step());
    let names = key.levels();
    let mut pairs = osteon_skeleton::find_pairs(names);
    if let Some(attached) = table.structures().find(|it| it.variable() == key.name()) {
        let structure = attached.structure();
        let level = |point: usize| names.iter().position(|name| *name == structure.points()[point]);
        let own: Vec<_> = (structure.pairs().into_iter())
            .filter_map(|it| {
                Some(osteon_skeleton::Pair { left: level(it.left)?, right: level(it.right)? })
            })
            .collect();
        let is_taken = |point| own.iter().any(|pair| pair.left == point || pair.right == point);
        pairs.retain(|pair| !is_taken(pair.left) && !is_taken(pair.right));
        pairs.extend(own);
    }
    let (mut data, mut findings) = (Vec::new(), Vec::new());
    for group in table.groups(table.point_key_index(), names)? {
        let (mut tracks, times) = (group.tracks(), &group.times);
        let body = Body { tracks: &tracks, times, step, size: size_of(&tracks, times.len()) };
        for swap in body.swaps(&pairs) {
            if let Ok([Some(left), Some(right)]) =
                tracks.get_disjoint_mut([swap.pair.left, swap.pair.right])
            {
                trade(left, right, swap.rows.clone());
            }
            let (start, end) = (times[swap.rows.start], times[swap.rows.end - 1]);
            findings.push(Finding {
                kind: FindingKind::Swap,
                labels: table.group_labels(&group),
                name: format!("{}/{}", names[swap.pair.left], names[swap.pair.right]),
                first_frame: table.frame_at(start),
                last_frame: table.frame_at(end),
                start,
                end,
                value: swap.distance,
                allowed: 0.0,
            });
        }
        let series = tracks.into_iter().enumerate();
        data.extend(series.filter_map(|(level, track)| Some(group.series(level, track?))));
    }
    Ok((Table::new(table.header.clone(), data), findings))
}

fn trade<'a>(left: &mut Track<'a>, right: &mut Track<'a>, rows: std::ops::Range<usize>) {
    let length = left.columns[0].len();
    let [own, other] =
        [&mut *left, &mut *right].map(|it| it.columns.iter_mut().chain(&mut it.confidence));
    for (own, other) in own.zip(other) {
        own.to_mut()[rows.clone()].swap_with_slice(&mut other.to_mut()[rows.clone()]);
    }
    if left.has_row.is_some() || right.has_row.is_some() {
        let [own, other] =
            [left, right].map(|it| it.has_row.get_or_insert_with(|| vec![true; length]));
        own[rows.clone()].swap_with_slice(&mut other[rows]);
    }
}
