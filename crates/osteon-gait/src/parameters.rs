//! The figures of a gait report.

use osteon_skeleton::Side;
use osteon_structure::Summary;

use crate::strides::{Gait, Stride};

/// One figure of a walk, over its strides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// What it is: see [`Gait::parameters`].
    pub name: &'static str,
    /// Whose strides, or `None` for both feet's.
    pub side: Option<Side>,
    /// The mean.
    pub mean: f64,
    /// The standard deviation, if there are two strides or more.
    pub std: Option<f64>,
    /// How many strides it comes from.
    pub strides: usize,
    /// Its unit, such as `m/s`.
    pub unit: &'static str,
}

type Measure = (&'static str, &'static str, fn(&Stride) -> f64);
const MEASURES: [Measure; 8] = [
    ("speed", "m/s", |it| it.length / (it.end - it.start)),
    ("cadence", "steps/min", |it| 120.0 / (it.end - it.start)),
    ("stride_time", "s", |it| it.end - it.start),
    ("stride_length", "m", |it| it.length),
    ("step_time", "s", |it| it.step_time),
    ("step_length", "m", |it| it.step_length),
    ("step_width", "m", |it| it.step_width),
    ("stance", "%", |it| 100.0 * (it.off - it.start) / (it.end - it.start)),
];
const SYMMETRIES: [(&str, &str); 3] = [
    ("step_time_symmetry", "step_time"),
    ("step_length_symmetry", "step_length"),
    ("stance_symmetry", "stance"),
];

impl Gait {
    /// `speed`, `cadence`, `stride_time`, `stride_length`, `step_time`, `step_length`, `step_width`
    /// and `stance`, for the left, the right and both. Then `step_time_symmetry`,
    /// `step_length_symmetry` and `stance_symmetry`: left less right, as a percentage of their mean.
    pub fn parameters(&self) -> Vec<Parameter> {
        let sides = [Some(Side::Left), Some(Side::Right), None];
        let plain =
            MEASURES.iter().flat_map(|(name, ..)| sides.map(|side| self.parameter(name, side)));
        plain.chain(SYMMETRIES.map(|(name, _)| self.parameter(name, None))).flatten().collect()
    }

    /// One of [`Self::parameters`]; `None` if no stride shows it.
    pub fn parameter(&self, name: &str, side: Option<Side>) -> Option<Parameter> {
        if let Some(&(name, of)) = SYMMETRIES.iter().find(|(own, _)| *own == name && side.is_none())
        {
            let (left, right) =
                (self.parameter(of, Some(Side::Left))?, self.parameter(of, Some(Side::Right))?);
            let mean = 100.0 * (left.mean - right.mean) / left.mean.midpoint(right.mean);
            return Some(Parameter {
                name,
                side,
                mean,
                std: None,
                strides: left.strides + right.strides,
                unit: "%",
            });
        }
        let &(name, unit, measure) = MEASURES.iter().find(|(own, ..)| *own == name)?;
        let own = self.strides.iter().filter(|stride| side.is_none_or(|side| side == stride.side));
        let Summary { mean, std, count, .. } = Summary::of(&own.map(measure).collect::<Vec<_>>())?;
        Some(Parameter { name, side, mean, std, strides: count, unit })
    }
}
