//! Each angle over the gait cycle.

use osteon_skeleton::Side;
use osteon_structure::{AngleTable, Summary};

use crate::strides::Gait;

/// One joint's angle from a foot's strike (0%) to its next (100%), over the strides.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cycle {
    /// The joint.
    pub joint: String,
    /// Whose strides.
    pub side: Side,
    /// The angles at each whole percent, 101 of them; `None` where every stride has a gap.
    pub angles: Vec<Option<Summary>>,
}

/// The value at a time, between the two rows about it unless rows are absent there.
fn sample(times: &[f64], values: &[f64], step: f64, time: f64) -> f64 {
    let after = times.partition_point(|&own| own < time).min(times.len() - 1);
    let before = after.saturating_sub(1);
    if (times[after] - time).abs() < 1e-3 * step {
        return values[after];
    }
    let (span, part) = (times[after] - times[before], time - times[before]);
    if span < 1.5 * step && (-step / 2.0..span + step / 2.0).contains(&part) && span > 0.0 {
        values[before] + (values[after] - values[before]) * part / span
    } else {
        f64::NAN
    }
}

impl Gait {
    /// This individual's angles over the cycle, in their own unit. A joint whose name has a side goes
    /// with that foot's strides, and any other with each foot's in turn.
    pub fn cycles(&self, angles: &AngleTable) -> Vec<Cycle> {
        let (step, mut cycles) = (angles.time_step(), Vec::new());
        for series in angles.series() {
            let is_own = self.labels.iter().all(|(key, label)| series.label(key) == Some(label));
            let Some(joint) = series.label("joint").filter(|_| is_own) else { continue };
            let sides = [Side::Left, Side::Right].into_iter();
            for side in sides.filter(|&side| Side::of_name(joint).is_none_or(|own| own == side)) {
                let at = |percent: u8| {
                    let strides = self.strides.iter().filter(|stride| stride.side == side);
                    let times = strides
                        .map(|it| it.start + f64::from(percent) / 100.0 * (it.end - it.start));
                    let values =
                        times.map(|time| sample(series.times(), series.angles(), step, time));
                    Summary::of(&values.collect::<Vec<_>>())
                };
                let angles: Vec<_> = (0..=100).map(at).collect();
                let is_seen = angles.iter().any(Option::is_some);
                cycles.extend(is_seen.then(|| Cycle { joint: joint.to_owned(), side, angles }));
            }
        }
        cycles
    }
}
