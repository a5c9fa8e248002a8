//! Points as a NumPy array.

use osteon_structure::{Gather, PointTable};

use crate::error::Error;
use crate::warning::Warning;

/// (F, V, 3) in `f32`, or (F, V, 2), with a first axis for people if there are several.
pub(super) fn npy(table: &PointTable, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    let gathered = Gather::new().run(table)?;
    warnings
        .extend(gathered.warnings.iter().map(Warning::from).filter(|it| it.kind != "up_assumed"));
    let (points, set) = (&gathered.keypoints, gathered.keypoints.keypoint_set());
    let (people, count, dimensions) = (points.people(), set.names().len(), set.dimensions());
    let all = points.positions().values::<f32>();
    let of_person = |person| all.chunks(count * 3).skip(person).step_by(people);
    let cells = (0..people).flat_map(of_person).flat_map(|frame| frame.chunks(3));
    let values: Vec<_> = cells.flat_map(|point| &point[..dimensions]).copied().collect();
    let (shape, mut bytes) = ([people, points.frame_count(), count, dimensions], Vec::new());
    osteon_npy::write(&mut bytes, &shape[usize::from(people == 1)..], &values)?;
    Ok(bytes)
}
