//! Reads a clip of either kind.

use osteon_io::{Reader, Recording, Warned, Warning};
use osteon_motion::{Array, Motion};
use osteon_rotation::SignedAxis;
use osteon_skeleton::{Axes, Space};
use osteon_structure::Gather;
use serde::{Deserialize, Serialize};

use crate::error::Cause;

const UP_ASSUMED: &str = "up_assumed";

/// How each file is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reading {
    pub(super) reader: Reader,
    /// `None` for rigs.
    pub(super) gather: Option<Gather>,
}

/// A clip as its file has it, and then as it is made like the others.
#[derive(Clone)]
pub(super) struct Raw {
    pub(super) motion: Motion,
    /// The unit that the file states.
    pub(super) unit: Option<String>,
    pub(super) up_assumed: bool,
    pub(super) notes: Vec<Warning>,
}

/// The clip's name goes before the cause, so the file's path is not wanted in it.
pub(super) fn cause(error: osteon_io::Error) -> Cause {
    error.problem().to_string().into()
}

impl Reading {
    pub(super) fn reader_of(&self, clip: Option<&str>) -> Reader {
        clip.into_iter().fold(self.reader.clone().lenient(true), Reader::clip)
    }

    pub(super) fn raw(&self, recording: &Recording) -> Result<Raw, Cause> {
        let (motion, mut notes) = match &self.gather {
            Some(gather) => {
                let Warned { value, warnings } =
                    crate::single::keypoints(recording, gather).map_err(cause)?;
                (Motion::from(value), warnings)
            }
            None => {
                let Warned { value, warnings } = recording.take_or_rotations().map_err(cause)?;
                (value.into(), warnings)
            }
        };
        if motion.arrays().frame_count() == 0 {
            return Err("it has no frames".into());
        }
        for note in &mut notes {
            // Without names and counts, so that one line covers every such clip.
            note.message = match note.kind {
                "others_left_out" => {
                    "individuals that are barely seen or never move are left out".to_owned()
                }
                "ends_left_out" => "empty frames at the start or end are left out".to_owned(),
                _ => continue,
            };
        }
        let up_assumed = notes.iter().any(|note| note.kind == UP_ASSUMED);
        Ok(Raw { motion, unit: recording.unit().map(str::to_owned), up_assumed, notes })
    }
}

impl Raw {
    pub(super) fn note(&mut self, kind: &'static str, message: impl std::fmt::Display) {
        self.notes.push(Warning::new(kind, message));
    }

    pub(super) fn axes(&self) -> Axes {
        match &self.motion {
            Motion::Take(take) => take.skeleton().axes(),
            Motion::Keypoints(points) => points.keypoint_set().axes(),
            _ => Axes::default(),
        }
    }

    pub(super) fn rest_up(&self) -> Option<SignedAxis> {
        self.motion.as_take()?.skeleton().rest_up()
    }

    pub(super) fn is_flat(&self) -> bool {
        self.motion.as_keypoints().is_some_and(|points| points.keypoint_set().dimensions() == 2)
    }

    fn world_positions(&self) -> Result<Array, Cause> {
        Ok(match &self.motion {
            Motion::Take(take) => take.world_positions(Space::Joint)?,
            other => other.arrays().require(osteon_motion::Stream::JointPos, "preparing")?.clone(),
        })
    }

    /// The mean of `measure` of the lowest point's height along `up`.
    pub(super) fn mean_lowest(
        &self,
        up: SignedAxis,
        measure: impl Fn(f64) -> f64,
    ) -> Result<f64, Cause> {
        let positions = self.world_positions()?;
        let values = positions.values::<f64>();
        let may_have_gaps = self.motion.as_take().is_none();
        let is_usable = values
            .iter()
            .fold(true, |all, value| all & (value.is_finite() | (may_have_gaps & value.is_nan())));
        let (axis, sign) = (up.axis().index(), up.sign());
        let lowest = |frame: &[f64]| {
            let heights = frame.as_chunks::<3>().0.iter().map(|point| point[axis] * sign);
            heights.fold(f64::INFINITY, |low, height| if height < low { height } else { low })
        };
        let heights = values.chunks(positions.frame_len()).map(lowest).filter(|it| it.is_finite());
        let (sum, count) =
            heights.fold((0.0, 0.0), |(sum, count), height| (sum + measure(height), count + 1.0));
        let mean: f64 = sum / count;
        Some(mean)
            .filter(|mean| is_usable && mean.is_finite())
            .ok_or("a position is not finite".into())
    }

    /// A length that goes with the body's size, and is quick to find.
    pub(super) fn extent(&self) -> f64 {
        match &self.motion {
            Motion::Take(take) => {
                take.skeleton().nodes()[1..].iter().map(|node| node.rest().translation.norm()).sum()
            }
            Motion::Keypoints(points) => {
                let (values, width) =
                    (points.positions().values::<f64>(), points.positions().frame_len());
                let range = |frame: &[f64], axis: usize| {
                    let along =
                        || frame[..width / points.people()].iter().skip(axis).step_by(3).copied();
                    along().fold(f64::NAN, f64::max) - along().fold(f64::NAN, f64::min)
                };
                let diagonal =
                    |frame| (0..3).map(|axis| range(frame, axis).powi(2)).sum::<f64>().sqrt();
                let mut sizes: Vec<_> =
                    values.chunks(width).map(diagonal).filter(|size| *size > 0.0).collect();
                sizes.sort_by(f64::total_cmp);
                sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)
            }
            _ => 0.0,
        }
    }

    /// Says which way is up, without moving anything.
    pub(super) fn declare_up(&mut self, up: SignedAxis) -> Result<(), Cause> {
        self.notes.retain(|note| note.kind != UP_ASSUMED);
        self.motion = match &self.motion {
            Motion::Take(take) => take.clone().with_axes(take.guess_axes(Some(up))?.axes).into(),
            Motion::Keypoints(points) => points.with_axes(Axes::from_up(up)).into(),
            other => other.clone(),
        };
        Ok(())
    }
}
