//! What a fit gives.

use osteon_motion::Take;
use osteon_skeleton::{Space, body_size};

use crate::Warning;
use crate::solve::{Target, Vector};

/// A mean error of over this part of body size is worth a warning.
const POOR: f64 = 0.05;

/// How far one joint or end site is from its point, in the take's units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Residual {
    /// The joint or end site.
    pub joint: String,
    /// The points whose mean it follows.
    pub points: Vec<String>,
    /// The frames in which they are seen.
    pub frames: usize,
    /// The mean distance in those.
    pub mean: f64,
    /// The greatest.
    pub max: f64,
}

/// What a [`Fitter`](crate::Fitter) gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitted {
    /// The motion, as `f64` quaternions.
    pub take: Take,
    /// One for each node that follows a point.
    pub residuals: Vec<Residual>,
    /// The mean distance over all of them and their frames.
    pub mean_residual: f64,
    /// The deviation of the noise in each of the points' coordinates, as estimated for smoothing.
    pub noise: f64,
    /// What the points were multiplied by.
    pub scale: f64,
    /// What was left out or assumed.
    pub warnings: Vec<Warning>,
}

impl Fitted {
    /// `positions` are the take's, (F, N, 3).
    pub(super) fn measure(
        take: Take,
        positions: &[f64],
        targets: &[Option<Target>],
        sources: Vec<Vec<String>>,
        mut warnings: Vec<Warning>,
    ) -> Self {
        let (nodes, positions) = (take.skeleton().nodes(), positions.as_chunks::<3>().0);
        let error = |(node, (target, points)): (usize, (&Option<Target>, _))| {
            let target = target.as_ref()?;
            let seen = (0..take.frame_count()).filter(|&frame| target.weights[frame] > 0.0);
            let distances = seen.map(|frame| {
                (Vector::from(positions[frame * nodes.len() + node]) - target.positions[frame])
                    .norm()
            });
            let (frames, sum, max) = distances
                .fold((0, 0.0, 0.0), |(frames, sum, max), distance| {
                    (frames + 1, sum + distance, distance.max(max))
                });
            Some(Residual {
                joint: nodes[node].name().to_owned(),
                points,
                frames,
                mean: sum / frames as f64,
                max,
            })
        };
        let residuals: Vec<_> = targets.iter().zip(sources).enumerate().filter_map(error).collect();
        let (sum, count) = residuals.iter().fold((0.0, 0), |(sum, count), error| {
            (sum + error.mean * error.frames as f64, count + error.frames)
        });
        let part = sum
            / count as f64
            / body_size(take.skeleton().rest_positions(Space::Node).as_flattened(), nodes.len());
        warnings.extend((part > POOR).then_some(Warning::PoorFit { part }));
        Self {
            take,
            residuals,
            mean_residual: sum / count as f64,
            noise: 0.0,
            scale: 1.0,
            warnings,
        }
    }
}
