//! Gaps that programs write as numbers.

use osteon_structure::kind::Points;
use osteon_structure::nalgebra::Vector3;
use osteon_structure::{PointTable, Series, SeriesMut};

use crate::Warning;

/// A point may be this many of its own steps from the origin and still be on its way there.
const STEPS: f64 = 3.0;

fn clear(series: &mut SeriesMut<'_, Points>, rows: &[usize]) {
    series.columns_mut().for_each(|column| rows.iter().for_each(|&row| column[row] = f64::NAN));
}

/// Makes gaps of OpenPose's 0, 0 with a confidence of 0, and DeepLabCut's -1, -1, -1.
pub(super) fn mark_padding(table: &mut PointTable) {
    for mut series in table.series_mut() {
        let view = series.view();
        let Some(confidence) = view.confidence() else { return };
        let is_padding = |&row: &usize| {
            let is_all = |value: f64| view.columns().all(|column| column[row] == value);
            is_all(0.0) || is_all(-1.0)
        };
        let unsure = confidence.iter().enumerate().filter(|(_, value)| **value <= 0.0);
        let rows: Vec<_> = unsure.map(|(row, _)| row).filter(is_padding).collect();
        clear(&mut series, &rows);
        // A confidence below 0 was only a part of the padding.
        if let Some(confidence) = series.confidence_mut() {
            rows.iter().for_each(|&row| confidence[row] = 0.0);
        }
    }
}

/// Makes gaps of the frames in which a 3D point jumps to exactly 0, 0, 0. One that rests there
/// throughout, or that comes and goes at its own pace, is really there.
pub(super) fn mark_zeros(table: &mut PointTable, warnings: &mut Vec<Warning>) {
    if table.dimensions() != 3 {
        return;
    }
    let mut names = Vec::new();
    for mut series in table.series_mut() {
        let (view, mut rows) = (series.view(), Vec::new());
        let zeros: Vec<_> = (0..view.times().len())
            .filter(|&row| view.columns().all(|column| column[row] == 0.0))
            .collect();
        if zeros.len() == view.times().len() {
            names.extend(view.label("keypoint").map(str::to_owned));
            continue;
        }
        for run in zeros.chunk_by(|a, b| a + 1 == *b) {
            let after = run[run.len() - 1] + 1..view.times().len();
            let sides = [is_near_origin(&view, (0..run[0]).rev()), is_near_origin(&view, after)];
            if sides.contains(&Some(false)) || sides == [None; 2] {
                rows.extend(run);
            }
        }
        clear(&mut series, &rows);
    }
    warnings.extend((!names.is_empty()).then_some(Warning::AtOrigin { names }));
}

/// Whether the first of these rows is within a few of the next steps of the origin; `None` if it
/// has no position.
fn is_near_origin(series: &Series<'_, Points>, rows: impl Iterator<Item = usize>) -> Option<bool> {
    let seen = rows.map_while(|row| series.position(row).filter(|at| *at != Vector3::zeros()));
    let path: Vec<_> = seen.take(4).collect();
    let longest = path.windows(2).map(|pair| (pair[1] - pair[0]).norm()).fold(0.0, f64::max);
    Some(path.first()?.norm() <= STEPS * longest)
}
