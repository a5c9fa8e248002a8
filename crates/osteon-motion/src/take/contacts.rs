//! When each foot is on the ground.

use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{JointId, Space};

use super::Take;
use crate::{Array, Error};

/// The limits of a planted foot, in rest distances from hips to foot: a second, and in height.
const SPEED_LIMIT: f64 = 0.12;
const HEIGHT_MARGIN: f64 = 0.013;
/// Contacts and gaps shorter than this many seconds are flicker.
const SHORTEST: f64 = 0.1;

type Track = Vec<Vector3<f64>>;

/// The interpolated `share` quantile; `None` of no values.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let at = share * values.len().checked_sub(1)? as f64;
    let (low, high) = (values[at as usize], values[at.ceil() as usize]);
    Some(low + (high - low) * at.fract())
}

impl Take {
    fn foot_tracks(&self, feet: &[JointId]) -> Result<Vec<Track>, Error> {
        let (joints, world) = (self.skeleton.joint_count(), self.world_positions(Space::Joint)?);
        if let Some(foot) = feet.iter().find(|foot| foot.index() >= joints) {
            return Err(Error::SkeletonMismatch {
                stream: crate::Stream::JointPos,
                expected: joints,
                found: foot.index() + 1,
            });
        }
        let values = world.values::<f64>();
        let track = |foot: &JointId| {
            values
                .as_chunks::<3>()
                .0
                .iter()
                .skip(foot.index())
                .step_by(joints)
                .map(|&point| point.into())
                .collect()
        };
        Ok(feet.iter().map(track).collect())
    }

    fn floor_of(&self, tracks: &[Track]) -> Option<f64> {
        let up = self.skeleton.axes().up().vector();
        quantile(
            (0..self.frame_count()).filter_map(|frame| {
                tracks.iter().map(|track| track[frame].dot(&up)).reduce(f64::min)
            }),
            0.02,
        )
    }

    /// The height, along up, that the lowest of the [feet](osteon_skeleton::Skeleton::feet) is
    /// under in 2% of the frames. `None` with no feet or no frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::world_positions`].
    pub fn floor_height(&self) -> Result<Option<f64>, Error> {
        Ok(self.floor_of(&self.foot_tracks(&self.skeleton.feet())?))
    }

    /// (F, feet): 1 where the foot is both slow and near the floor, else 0. Pass
    /// [`Skeleton::feet`](osteon_skeleton::Skeleton::feet) or joints of your own.
    ///
    /// The limits scale with the body, each has hysteresis, and contacts or gaps under 0.1 s are
    /// removed.
    ///
    /// # Errors
    ///
    /// If there are no feet or one is not a joint, or those of [`Self::world_positions`].
    pub fn foot_contacts(&self, feet: &[JointId]) -> Result<Array, Error> {
        if feet.is_empty() {
            return Err(Error::NoFeet);
        }
        let (tracks, rest) = (self.foot_tracks(feet)?, self.skeleton.rest_positions(Space::Joint));
        let hips = Vector3::from(rest[self.skeleton.body_root().index()]);
        let reach = |foot: &JointId| (Vector3::from(rest[foot.index()]) - hips).norm();
        let leg = feet.iter().map(reach).sum::<f64>() / feet.len() as f64;
        let (floor, up) =
            (self.floor_of(&tracks).unwrap_or(0.0), self.skeleton.axes().up().vector());
        let (speed_limit, margin) = (SPEED_LIMIT * leg, HEIGHT_MARGIN * leg);

        let mut values = vec![0.0; self.frame_count() * feet.len()];
        for (foot, track) in tracks.iter().enumerate() {
            let (speeds, heights) = (
                speeds(track, self.fps),
                track.iter().map(|point| point.dot(&up) - floor).collect::<Vec<_>>(),
            );
            // A foot that is planted higher than the floor, but clearly lifts, is measured from
            // there.
            let planted = quantile(
                heights
                    .iter()
                    .zip(&speeds)
                    .filter(|(_, speed)| **speed < speed_limit)
                    .map(|(height, _)| *height),
                0.5,
            );
            let lifts = |planted: &f64| {
                quantile(heights.iter().copied(), 0.9)
                    .is_some_and(|high| high > planted + 2.0 * margin)
            };
            let height_limit = planted.filter(lifts).unwrap_or(0.0) + margin;

            let mut contact: Vec<_> = under(&speeds, speed_limit)
                .into_iter()
                .zip(under(&heights, height_limit))
                .map(|(slow, low)| slow && low)
                .collect();
            let shortest = (SHORTEST * self.fps).round_ties_even() as usize;
            flip_short_runs(&mut contact, true, shortest);
            flip_short_runs(&mut contact, false, shortest);
            values
                .iter_mut()
                .skip(foot)
                .step_by(feet.len())
                .zip(contact)
                .for_each(|(value, contact)| *value = f64::from(contact));
        }
        Ok(Array::narrowed(
            values,
            [self.frame_count(), feet.len()],
            self.arrays.root_pos().dtype(),
        ))
    }
}

/// Units a second, from steps averaged over about 1/30 s.
fn speeds(track: &[Vector3<f64>], fps: f64) -> Vec<f64> {
    let steps: Vec<_> = track.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let Some(last) = steps.len().checked_sub(1) else {
        return vec![0.0; track.len()];
    };
    // The cap is far above any real rate, and keeps an absurd one from taking quadratic time.
    let window = ((fps / 30.0).round_ties_even() as usize).clamp(1, steps.len().min(1000));
    let speed = |frame: usize| {
        let around = (0..window).map(|offset| {
            steps[(frame.saturating_sub(1) + offset).saturating_sub((window - 1) / 2).min(last)]
        });
        around.sum::<Vector3<f64>>().norm() / window as f64 * fps
    };
    (0..track.len()).map(speed).collect()
}

/// The runs under 1.25 times `limit` that dip under 0.75 times it.
fn under(signal: &[f64], limit: f64) -> Vec<bool> {
    let mut kept = Vec::with_capacity(signal.len());
    for run in signal.chunk_by(|a, b| (*a < 1.25 * limit) == (*b < 1.25 * limit)) {
        let dips = run[0] < 1.25 * limit && run.iter().any(|&value| value < 0.75 * limit);
        // The clip's ends do not confirm a run, so there it reaches only as far as the limit
        // itself.
        let first =
            run.iter().position(|&value| value < limit).filter(|_| kept.is_empty()).unwrap_or(0);
        let last = run
            .iter()
            .rposition(|&value| value < limit)
            .filter(|_| kept.len() + run.len() == signal.len())
            .unwrap_or(run.len());
        kept.extend((0..run.len()).map(|index| dips && (first..=last).contains(&index)));
    }
    kept
}

/// Flips the runs of `value` that are shorter than `shortest` and touch neither end.
fn flip_short_runs(states: &mut [bool], value: bool, shortest: usize) {
    let mut runs: Vec<_> = states.chunk_by_mut(|a, b| a == b).skip(1).collect();
    runs.pop();
    runs.into_iter()
        .filter(|run| run[0] == value && run.len() < shortest)
        .for_each(|run| run.fill(!value));
}
