//! Which way is up in tracked points.

use osteon_io::Warning;
use osteon_io::rotation::SignedAxis;
use osteon_io::structure::PointTable;

use crate::Result;

/// Up is taken from about this many frames.
const SAMPLE: usize = 200;
/// An axis is clearly up if the body is this many times as long on it as on any other.
const CLEAR: f64 = 1.5;

/// Up in some frames of the table, with each axis stretched by a factor.
fn guess(table: &PointTable, stretch: [f64; 3]) -> Result<Option<SignedAxis>> {
    let times = table.times();
    let mut sample = PointTable::builder(table.keys().iter().map(|key| key.name()));
    for series in table.series() {
        let labels: Vec<_> = series.labels().collect();
        for (frame, time) in times.iter().step_by(times.len() / SAMPLE + 1).enumerate() {
            let row = series.times().binary_search_by(|own| own.total_cmp(time)).ok();
            if let Some(place) = row.and_then(|row| series.position(row)) {
                let place = [0, 1, 2].map(|axis| place[axis] * (stretch[axis] / CLEAR));
                sample.push(&labels, frame as f64, &place, None)?;
            }
        }
    }
    Ok(sample.build().ok().map(|sample| sample.guess_up()).transpose()?.flatten())
}

/// A body that leans, as one does in a tilted camera's axes, gets the axis that it is nearest to.
pub fn up_of(table: &PointTable, warnings: &mut Vec<Warning>) -> Result<SignedAxis> {
    if table.dimensions() == 2 {
        return Ok(SignedAxis::NegY);
    } else if let Some(up) = guess(table, [CLEAR; 3])? {
        return Ok(up);
    }
    for axis in 0..3 {
        let stretch = [0, 1, 2].map(|own| if own == axis { CLEAR } else { 1.0 });
        if let Some(up) = guess(table, stretch)?.filter(|up| up.axis().index() == axis) {
            let message = format!("the body leans between the axes, and {up} is taken to be up");
            warnings.push(Warning::new("up_assumed", message));
            return Ok(up);
        }
    }
    let message = "no head, feet or floor show which way is up, so +y is taken";
    warnings.push(Warning::new("up_assumed", message));
    Ok(SignedAxis::PosY)
}
