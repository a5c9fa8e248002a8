//! Measures of a fit against the motion that its points came from.

use osteon::nalgebra::UnitQuaternion;
use osteon::prelude::*;
use osteon::rotation::from_wxyz;

use super::points;

/// The mean distance between two takes' joints, as a part of the second's size.
pub fn mean_residual(fitted: &Take, truth: &Take) -> f64 {
    let [ours, theirs] =
        [fitted, truth].map(|take| points(&take.world_positions(Space::Joint).unwrap()));
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(&theirs).map(|(a, b)| (a - b).norm()).sum::<f64>()
        / ours.len() as f64
        / truth.body_size().unwrap()
}

/// (F, J).
pub fn rotations(take: &Take) -> Vec<UnitQuaternion<f64>> {
    take.arrays()
        .joint_rot()
        .unwrap()
        .quaternions()
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&wxyz| from_wxyz(wxyz).unwrap())
        .collect()
}

/// The degrees that each joint turns from each frame to the next, (F − 1, J).
pub fn steps(take: &Take) -> Vec<f64> {
    let all = rotations(take);
    all.iter()
        .zip(&all[take.skeleton().joint_count()..])
        .map(|(a, b)| a.angle_to(b).to_degrees())
        .collect()
}

/// The take's joints with normal noise of this `part` of body size on each coordinate, and the mean
/// distance that they moved, as such a part.
pub fn noisy(take: &Take, part: f64) -> (PointTable, f64) {
    let (mut table, size) =
        (osteon::fit::point_table(take, Space::Joint).unwrap(), take.body_size().unwrap());
    let (clean, mut rng) = (table.clone(), KeyedRng::from_seed(1));
    table.series_mut().for_each(|mut series| {
        series.columns_mut().flatten().for_each(|value| *value += part * size * rng.normal())
    });
    let moved = table.series().zip(clean.series()).flat_map(|(new, old)| {
        (0..new.times().len())
            .map(move |row| (new.position(row).unwrap() - old.position(row).unwrap()).norm())
    });
    let mean = moved.sum::<f64>() / table.row_count() as f64 / size;
    (table, mean)
}
