//! From a rig's motion to a point table.

use std::sync::Arc;

use osteon_motion::{Array, Take};
use osteon_skeleton::Space;

use crate::{Error, PointTable, Structure, distinct_names};

const POINTS_AT_ONCE: usize = 1 << 16;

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
    let (names, frames) = (structure.points(), take.frame_count());
    osteon_motion::checked_len(&[frames, names.len(), 3])?;
    let mut columns = Columns::new(names.len(), frames);
    // A part at a time, so that a long take's quaternions and positions are never all in memory.
    let at_once = (POINTS_AT_ONCE / names.len()).max(1);
    for start in (0..frames).step_by(at_once) {
        let part = take
            .slice(start..frames.min(start + at_once))
            .and_then(|part| part.world_positions(space));
        // The whole take's error has the right frame in it.
        let part = part.map_err(|error| take.world_positions(space).err().unwrap_or(error))?;
        columns.extend(&part.values());
    }
    let mut table = columns.into_table(&names[0], names, Some(take.fps()))?;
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
    let (frames, names) = (positions.frame_count(), distinct_names(names));
    let values = positions.values::<f64>();
    if values.len() != frames.saturating_mul(3 * names.len()) {
        // Says what is wrong with the size.
        Array::new(values.to_vec(), [frames, names.len(), 3])?;
    }
    let mut columns = Columns::new(names.len(), frames);
    columns.extend(&values);
    columns.into_table(individual, &names, fps)
}

/// Each point's x, y and z over time.
struct Columns(Vec<Vec<f64>>);

impl Columns {
    fn new(points: usize, frames: usize) -> Self {
        Self((0..3 * points).map(|_| Vec::with_capacity(frames)).collect())
    }

    /// Adds whole frames of positions.
    fn extend(&mut self, values: &[f64]) {
        let width = self.0.len();
        for (first, column) in self.0.iter_mut().enumerate() {
            column.extend(values.iter().skip(first).step_by(width));
        }
    }

    fn into_table(
        self,
        individual: &str,
        names: &[String],
        fps: Option<f64>,
    ) -> Result<PointTable, Error> {
        let times: Arc<[f64]> =
            (0..self.0.first().map_or(0, Vec::len)).map(|frame| frame as f64).collect();
        let (mut builder, mut columns) =
            (PointTable::builder(["individual", "keypoint"]), self.0.into_iter());
        builder.dimensions(3)?.levels("keypoint", names)?;
        for name in names {
            builder.push_series(
                &[individual, name],
                times.clone(),
                columns.by_ref().take(3).collect(),
                None,
            )?;
        }
        fps.into_iter().try_fold(builder.build()?, PointTable::with_fps)
    }
}
