//! From a clip of keypoints to a point table.

use std::sync::Arc;

use osteon_motion::{Centering, Keypoints};

use crate::{Error, PointTable, distinct_names};

/// The world positions of keypoints, with their confidences. People are `individual1`,
/// `individual2` and so on. Frames count from 0, and become seconds if there is a rate.
///
/// # Errors
///
/// For positions of undeclared centering, or an infinite one.
pub fn keypoint_table(keypoints: &Keypoints) -> Result<PointTable, Error> {
    let (world, set) = (keypoints.with_centering(Centering::World)?, keypoints.keypoint_set());
    let (names, width) = (distinct_names(set.names()), world.positions().shape()[1]);
    let (positions, scores) =
        (world.positions().values::<f64>(), world.confidence().map(|all| all.values::<f64>()));
    let times: Arc<[f64]> = (0..world.frame_count()).map(|frame| frame as f64).collect();
    let mut builder = PointTable::builder(["individual", "keypoint"]);
    builder.dimensions(set.dimensions())?.levels("keypoint", &names)?;
    for column in 0..width {
        let along = |axis: usize| {
            positions.iter().skip(column * 3 + axis).step_by(width * 3).copied().collect()
        };
        builder.push_series(
            &[&format!("individual{}", column / names.len() + 1), &names[column % names.len()]],
            times.clone(),
            (0..set.dimensions()).map(along).collect(),
            scores.as_ref().map(|all| all.iter().skip(column).step_by(width).copied().collect()),
        )?;
    }
    world.fps().into_iter().try_fold(builder.build()?, PointTable::with_fps)
}
