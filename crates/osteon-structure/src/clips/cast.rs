//! Everyone who is really in a recording, on one clock.

use std::collections::HashMap;

use osteon_rotation::nalgebra::Vector3;

use super::individual::{Activity, ranked};
use crate::{Error, Figure, Warning};

/// Whoever is seen for no more frames than this, and for under half of the main one's, is a slip
/// of the tracker's. This and the next two are NTU RGB+D's own rules.
const BRIEF: usize = 11;
/// Furniture is wider than this share of its height...
const WIDE: f64 = 0.8;
/// ...in this share of its frames.
const MOSTLY: f64 = 0.69754;
/// Whoever moves by under this share of their size, and a twentieth as much as the main one, is an
/// object.
const STILL: f64 = 0.005;

/// M people's points, one after another in each frame.
pub(super) struct Cast {
    pub(super) points: Vec<String>,
    pub(super) people: usize,
    /// (F, M · V, 3).
    pub(super) positions: Vec<f64>,
    /// (F, M · V).
    pub(super) confidence: Option<Vec<f64>>,
}

/// The size along each axis of each frame in which anything is seen.
fn extents(figure: &Figure) -> impl Iterator<Item = Vector3<f64>> {
    figure.positions.as_chunks::<3>().0.chunks(figure.points.len()).filter_map(|frame| {
        let seen = frame.iter().filter(|at| !at[0].is_nan()).map(|&at| Vector3::from(at));
        let (low, high) = seen.map(|at| (at, at)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)))?;
        Some(high - low)
    })
}

fn is_wide(figure: &Figure) -> bool {
    let wide = extents(figure).filter(|size| size.x > WIDE * size.y).count();
    wide as f64 >= MOSTLY * extents(figure).count() as f64
}

fn is_really_there((activity, figure): &(Activity, Figure), main: &(Activity, Figure)) -> bool {
    let frames = extents(figure).count();
    let size = extents(figure).map(|size| size.norm()).sum::<f64>() / frames as f64;
    let shared = figure.points.iter().filter(|point| main.1.points.contains(point)).count();
    // Only Kinect takes furniture for a body, and only there is y known to be up.
    let is_furniture = figure.points.iter().any(|point| point == "SpineBase")
        && is_wide(figure)
        && !is_wide(&main.1);
    let is_still = activity.spread < STILL * size && activity.spread < main.0.spread / 20.0;
    let is_brief = frames <= BRIEF && 2 * frames < extents(&main.1).count();
    2 * shared > main.1.points.len() && !(is_furniture || is_still || is_brief)
}

impl Cast {
    /// The main figure and those who are really there, or else the named one, from the first frame
    /// that shows any of them to the last. Figures that are never seen together are one person,
    /// whom the tracker lost and found again.
    pub(super) fn of(
        figures: Vec<Figure>,
        name: Option<&str>,
        step: f64,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let mut figures = ranked(figures, name)?;
        let is_kept =
            |(rank, figure)| rank == 0 || (name.is_none() && is_really_there(figure, &figures[0]));
        let kept: Vec<_> = figures.iter().enumerate().map(is_kept).collect();
        let mut keeps = kept.iter();
        figures.retain(|_| keeps.next() == Some(&true));
        let figures: Vec<_> = figures.into_iter().map(|(_, figure)| figure).collect();
        if figures.len() < kept.len() {
            let used = figures.iter().map(Figure::name).collect::<Vec<_>>().join("`, `");
            warnings.push(Warning::OthersLeftOut { used });
        }

        let opening = figures.iter().map(|figure| figure.times[0]).fold(f64::INFINITY, f64::min);
        let first_frame = |figure: &Figure| ((figure.times[0] - opening) / step).round() as usize;
        let seen: Vec<Vec<usize>> = (figures.iter())
            .map(|figure| {
                figure.seen_rows().map(|row| first_frame(figure).saturating_add(row)).collect()
            })
            .collect();
        let start = seen.iter().filter_map(|frames| frames.first().copied()).min().unwrap_or(0);
        let end = seen
            .iter()
            .filter_map(|frames| frames.last())
            .max()
            .map_or(0, |last| last.saturating_add(1));
        let closing = figures
            .iter()
            .map(|figure| first_frame(figure).saturating_add(figure.times.len()))
            .max();
        let after = closing.unwrap_or(end) - end;
        warnings
            .extend((start + after > 0).then_some(Warning::EndsLeftOut { before: start, after }));

        let (mut points, mut columns) = (Vec::new(), HashMap::new());
        for point in figures.iter().flat_map(|figure| &figure.points) {
            columns.entry(point).or_insert_with(|| {
                points.push(point.clone());
                points.len() - 1
            });
        }
        // One stray frame number would ask for every frame up to it.
        osteon_motion::check_growth(seen.iter().map(Vec::len).sum(), end - start, points.len())?;
        let (slots, people) = slots(&seen, start, end);
        let cells = osteon_motion::checked_len(&[end - start, people, points.len(), 3])? / 3;
        let mut positions = vec![[f64::NAN; 3]; cells];
        let mut confidence = figures[0].confidence.as_ref().map(|_| vec![0.0; cells]);
        for ((figure, frames), slot) in figures.iter().zip(&seen).zip(slots) {
            let own: Vec<_> = figure.points.iter().map(|point| columns[point]).collect();
            for frame in frames {
                let from = (frame - first_frame(figure)) * own.len();
                let to = ((frame - start) * people + slot) * points.len();
                for (point, column) in own.iter().enumerate() {
                    positions[to + column] = figure.positions.as_chunks().0[from + point];
                    if let Some((all, own)) = confidence.as_mut().zip(figure.confidence.as_ref()) {
                        all[to + column] = own[from + point];
                    }
                }
            }
        }
        Ok(Self { points, people, positions: positions.into_flattened(), confidence })
    }
}

/// The first slot that each figure does not overlap in time, and how many slots that takes.
fn slots(seen: &[Vec<usize>], start: usize, end: usize) -> (Vec<usize>, usize) {
    let mut taken: Vec<Vec<bool>> = Vec::new();
    let mut place = |frames: &Vec<usize>| {
        let is_free = |slot: &Vec<bool>| frames.iter().all(|frame| !slot[frame - start]);
        let slot = taken.iter().position(is_free).unwrap_or(taken.len());
        taken.resize_with(taken.len().max(slot + 1), || vec![false; end - start]);
        frames.iter().for_each(|frame| taken[slot][frame - start] = true);
        slot
    };
    (seen.iter().map(&mut place).collect(), taken.len())
}
