//! From a rig's motion to a point table.

use std::sync::Arc;

use osteon_motion::{Array, Take};
use osteon_skeleton::Space;
use osteon_structure::{PointTable, Structure, distinct_names};

use crate::Error;

/// A take's world positions, with the [structure of its skeleton](Structure::from_skeleton)
/// attached. The individual is named after the root, and times are seconds from 0.
///
/// # Invariants
///
/// - `a_rig_measures_its_own_bones`: each segment of the table has its bone's rest length in every
///   frame, within 1e-9 at unit scale, unless the take has joint offsets.
///
/// # Errors
///
/// Those of [`Take::world_positions`], or if a position is too large for `f64`.
pub fn point_table(take: &Take, space: Space) -> Result<PointTable, Error> {
    let structure = Structure::from_skeleton(take.skeleton(), space);
    let mut table = point_table_from_positions(
        &structure.points()[0],
        structure.points(),
        &take.world_positions(space)?,
        Some(take.fps()),
    )?;
    table.attach(structure)?;
    Ok(table)
}

/// One individual's `positions`, (F, V, 3), with a name for each point. A repeated name gets `.1`,
/// `.2` and so on. Frames count from 0, and become seconds if there is a rate.
///
/// # Errors
///
/// For another shape, an infinite value or a rate that is not positive.
pub fn point_table_from_positions(
    individual: &str,
    names: &[impl AsRef<str>],
    positions: &Array,
    fps: Option<f64>,
) -> Result<PointTable, Error> {
    let (values, frames, names) =
        (positions.values::<f64>(), positions.frame_count(), distinct_names(names));
    // Checks the size, and says what is wrong with it.
    Array::new(values.to_vec(), [frames, names.len(), 3])?;
    let (mut builder, times) = (
        PointTable::builder(["individual", "keypoint"]),
        (0..frames).map(|frame| frame as f64).collect::<Arc<[f64]>>(),
    );
    builder.dimensions(3)?.levels("keypoint", &names)?;
    for (point, name) in names.iter().enumerate() {
        let column = |axis: usize| {
            values.iter().skip(3 * point + axis).step_by(3 * names.len()).copied().collect()
        };
        builder.push_series(
            &[individual, name],
            times.clone(),
            (0..3).map(column).collect(),
            None,
        )?;
    }
    Ok(fps.into_iter().try_fold(builder.build()?, PointTable::with_fps)?)
}
