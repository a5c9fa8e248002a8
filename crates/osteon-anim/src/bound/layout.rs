//! Keys laid out for sampling.
//!
//! The curves of eight neighbouring nodes are cut at each other's key times, which changes none of
//! them, so that one search and one share serve all eight. Blocks with the same times form a
//! sheet, where each key is one run of memory: a sample reads two runs, wherever the last one was.

use std::collections::BTreeMap;

use osteon_motion::checked_len;
use osteon_rotation::Real;
use osteon_simd::wide::{Row, WIDTH};

use crate::clip::curve::{NEGLIGIBLE, dot};
use crate::kernel::{Block, ROTATION, SCALE, Sheet, TRANSLATION};
use crate::{Curve, Error, Interpolation, Track};

/// Spline numbers up to this can be squared in `f32`.
const LARGEST: f64 = 1e18;

#[derive(Clone, Copy)]
enum Channel<'a> {
    Rotation(&'a Curve<4>),
    Vector(&'a Curve<3>),
}

/// A block before its keys are laid out.
struct Draft<'a> {
    block: Block,
    times: Vec<f64>,
    /// Each lane, with its track's name.
    curves: Vec<(usize, &'a str, Channel<'a>)>,
}

fn sort_and_merge(times: &mut Vec<f64>) {
    times.sort_by(f64::total_cmp);
    times.dedup();
}

/// The sheets of the curves that are not constant. `tracks` come with their node indices.
pub(super) fn lay_out<T: Real>(tracks: &[(usize, &Track)]) -> Result<Vec<Sheet<T>>, Error> {
    // Tracks can share their curves, so a small clip can ask for any amount of memory.
    let timelines = tracks.iter().flat_map(|(_, track)| track.timelines());
    checked_len(&[timelines.map(<[f64]>::len).fold(0, usize::saturating_add), 3])?;
    let (mut sheets, mut rows) = (Vec::new(), 0);
    for &interpolation in Interpolation::ALL {
        let mut drafts = drafts(tracks, interpolation);
        let mut all_times = drafts.iter().flat_map(|draft| &draft.times).copied().collect();
        sort_and_merge(&mut all_times);
        // One sheet is the fastest, and worth up to twice the memory.
        let keys_apart: usize = drafts.iter().map(|draft| draft.times.len()).sum();
        if !drafts.is_empty() && all_times.len().saturating_mul(drafts.len()) <= 2 * keys_apart {
            sheets.push(sheet(interpolation, all_times, &drafts, &mut rows)?);
            continue;
        }
        drafts.sort_by(|a, b| a.times.partial_cmp(&b.times).expect("key times are finite"));
        for alike in drafts.chunk_by(|a, b| a.times == b.times) {
            sheets.push(sheet(interpolation, alike[0].times.clone(), alike, &mut rows)?);
        }
    }
    Ok(sheets)
}

fn drafts<'a>(tracks: &[(usize, &'a Track)], interpolation: Interpolation) -> Vec<Draft<'a>> {
    fn moving<const N: usize>(curve: Option<&Curve<N>>, kind: Interpolation) -> Option<&Curve<N>> {
        curve.filter(|curve| curve.interpolation() == kind && !curve.is_constant())
    }
    let mut drafts = BTreeMap::new();
    for &(node, track) in tracks {
        let (group, lane) = (node / WIDTH, node % WIDTH);
        for (row, channel) in [
            (TRANSLATION, moving(track.translation(), interpolation).map(Channel::Vector)),
            (ROTATION, moving(track.rotation(), interpolation).map(Channel::Rotation)),
            (SCALE, moving(track.scale(), interpolation).map(Channel::Vector)),
        ] {
            let Some(channel) = channel else { continue };
            let draft = drafts.entry((group, row)).or_insert_with(|| Draft {
                block: Block { group, row, lanes: 0 },
                times: Vec::new(),
                curves: Vec::new(),
            });
            draft.block.lanes |= 1 << lane;
            draft.curves.push((lane, track.name(), channel));
            draft.times.extend(match channel {
                Channel::Rotation(curve) => curve.times(),
                Channel::Vector(curve) => curve.times(),
            });
            sort_and_merge(&mut draft.times);
        }
    }
    drafts.into_values().collect()
}

fn sheet<T: Real>(
    interpolation: Interpolation,
    mut times: Vec<f64>,
    drafts: &[Draft<'_>],
    rows_so_far: &mut usize,
) -> Result<Sheet<T>, Error> {
    // Merging left room for every block's times.
    times.shrink_to_fit();
    let (rotations, vectors): (Vec<_>, Vec<_>) =
        drafts.iter().partition(|draft| draft.block.row == ROTATION);
    let blocks = |drafts: &[&Draft<'_>]| drafts.iter().map(|draft| draft.block).collect();
    let mut sheet = Sheet {
        interpolation,
        times,
        rotations: blocks(&rotations),
        vectors: blocks(&vectors),
        rows: Vec::new(),
    };
    let rows = checked_len(&[sheet.times.len(), sheet.rows_per_key()])?;
    *rows_so_far += rows;
    checked_len(&[*rows_so_far, WIDTH])?;
    sheet.rows = vec![Row::default(); rows];
    let mut first_row = 0;
    for draft in rotations.into_iter().chain(vectors) {
        for &(lane, name, channel) in &draft.curves {
            match channel {
                Channel::Rotation(curve) => sheet.fill(first_row, lane, curve),
                Channel::Vector(curve) => sheet.fill(first_row, lane, curve),
            }
            .ok_or_else(|| Error::Track {
                name: name.to_owned(),
                problem: format!("has a spline that goes beyond {LARGEST:e}; check its tangents"),
            })?;
        }
        first_row += sheet.parts() * if draft.block.row == ROTATION { 4 } else { 3 };
    }
    Ok(sheet)
}

impl<T: Real> Sheet<T> {
    /// Writes one lane of one block. `None` if a spline is too large.
    fn fill<const N: usize>(&mut self, row: usize, lane: usize, curve: &Curve<N>) -> Option<()> {
        let (stride, parts, times) = (self.rows_per_key(), self.parts(), &self.times);
        for (key, (rows, &time)) in self.rows.chunks_mut(stride).zip(times).enumerate() {
            let mut numbers = [[0.0; N]; 3];
            if parts == 1 {
                numbers[0] = curve.at(time);
            } else {
                let [mut value, arriving, leaving] = curve.cut(time);
                if Curve::<N>::IS_ROTATION && dot(&value, &value).sqrt() < 2.0 * NEGLIGIBLE {
                    // Too short to change the spline, and long enough to normalise.
                    value = curve.at(time).map(|number| number * 2.0 * NEGLIGIBLE);
                }
                let before = time - times[key.saturating_sub(1)];
                let after = times.get(key + 1).map_or(0.0, |next| next - time);
                numbers = [value, arriving.map(|n| n * before), leaving.map(|n| n * after)];
                numbers.as_flattened().iter().all(|number| number.abs() <= LARGEST).then_some(())?;
            }
            for (row, &number) in rows[row..].iter_mut().zip(numbers[..parts].as_flattened()) {
                row.0[lane] = T::narrow(number);
            }
        }
        Some(())
    }
}
