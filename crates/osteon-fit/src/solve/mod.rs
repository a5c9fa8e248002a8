//! The arithmetic of fitting: smoothing, a start for each joint over the whole clip, then each
//! frame refined.

mod bridge;
mod denoise;
mod joint;
mod leaps;
mod model;
mod refine;
mod series;
mod start;
mod twist;

pub(crate) use denoise::noise;
pub(crate) use model::Model;
use osteon_rotation::nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};

use crate::Error;

pub(crate) type Vector = Vector3<f64>;
pub(crate) type Matrix = Matrix3<f64>;
pub(crate) type Rotation = UnitQuaternion<f64>;

/// A point with less than this part of its best weight is too doubtful to start from.
const CLEAR: f64 = 0.1;

/// Where a node should be in each frame, and how much that counts: 0 in a gap.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) positions: Vec<Vector>,
    pub(crate) weights: Vec<f64>,
    least_clear: f64,
}

impl Target {
    /// `None` if it is never seen.
    pub(crate) fn new(positions: Vec<Vector>, weights: Vec<f64>) -> Option<Self> {
        let least_clear = CLEAR * weights.iter().copied().fold(0.0, f64::max);
        (least_clear > 0.0).then_some(Self { positions, weights, least_clear })
    }

    /// The position, if it is clearly seen.
    #[inline]
    pub(crate) fn clear(&self, frame: usize) -> Option<Vector> {
        (self.weights[frame] >= self.least_clear).then(|| self.positions[frame])
    }
}

/// How finely the points follow the rig, in time and in space.
#[derive(Clone, Copy)]
struct Quality {
    fps: f64,
    misfit: f64,
}

pub(crate) struct Solution {
    pub(crate) root: Vec<Vector>,
    /// Local, (F, nodes).
    pub(crate) rotations: Vec<Rotation>,
}

/// `targets` has one for each node, and at least one that is not `None`. They are smoothed
/// for `noise`.
pub(crate) fn solve(
    model: &Model,
    mut targets: Vec<Option<Target>>,
    noise: f64,
    fps: f64,
) -> Result<Solution, Error> {
    let frames = targets.iter().flatten().next().map_or(0, |target| target.weights.len());
    osteon_motion::checked_len(&[frames, model.nodes.len(), 4])?;
    joint::drop_doubtful_forks(model, &mut targets);
    let smoothed = denoise::smoothed(model, &targets, noise, fps);
    let targets = smoothed.as_deref().unwrap_or(&targets);
    let (misfit, bridged) = (denoise::misfit(model, targets), bridge::bridged(model, targets));
    let mut solution =
        start::start(model, bridged.as_deref().unwrap_or(targets), frames, Quality { fps, misfit });
    let mut refiner = refine::Refiner::new(model, targets, misfit);
    refiner.stiffen_for(&solution);
    for (frame, (root, rotations)) in
        solution.root.iter_mut().zip(solution.rotations.chunks_mut(model.nodes.len())).enumerate()
    {
        refiner.refine(frame, root, rotations);
    }
    leaps::spread(model, &mut solution.rotations, noise, fps);
    Ok(solution)
}

/// The rotation `R` that best takes each `from` to its `to`, given the sum of `to · fromᵀ`; and
/// that sum's second singular value, which is zero if the vectors lie along one line.
pub(crate) fn best_rotation(covariance: &Matrix) -> (Rotation, f64) {
    let decomposed = covariance
        .iter()
        .all(|value| value.is_finite())
        .then(|| covariance.try_svd(true, true, f64::EPSILON, 256))
        .flatten();
    let Some((mut u, v_t, second)) =
        decomposed.and_then(|svd| Some((svd.u?, svd.v_t?, svd.singular_values.y)))
    else {
        return (Rotation::identity(), 0.0);
    };
    if (u * v_t).determinant() < 0.0 {
        u.column_mut(2).neg_mut();
    }
    (Rotation::from_rotation_matrix(&Rotation3::from_matrix_unchecked(u * v_t)), second)
}

/// A unit vector at right angles to a unit one.
fn across(axis: &Vector) -> Vector {
    axis.cross(&Vector::ith(axis.iamin(), 1.0)).normalize()
}

/// The shortest turn from one unit vector to another.
fn arc(from: &Vector, to: &Vector) -> Rotation {
    let halfway = (from + to).try_normalize(1e-9).unwrap_or_else(|| across(from));
    Rotation::new_normalize(osteon_rotation::nalgebra::Quaternion::from_parts(
        from.dot(&halfway),
        from.cross(&halfway),
    ))
}
