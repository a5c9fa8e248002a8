//! A structure and a table to try things on.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use crate::{Error, Joint, PointTable, Segment, Structure};

const KEYPOINTS: [&str; 11] = [
    "head",
    "neck",
    "shoulder_right",
    "shoulder_left",
    "abdomen",
    "hip_right",
    "hip_left",
    "knee_right",
    "knee_left",
    "foot_right",
    "foot_left",
];

impl Structure {
    /// A stick figure of 11 points, 10 segments and 3 joints, which suits an [`ExampleTable`]. Its
    /// limits are not anatomical.
    pub fn example() -> Self {
        let sides = ["right", "left"];
        let limbs = [
            ["shoulder_*", "neck", "shoulder_*"],
            ["hip_*", "abdomen", "hip_*"],
            ["thigh_*", "hip_*", "knee_*"],
            ["shin_*", "knee_*", "foot_*"],
        ];
        let limbs = limbs
            .iter()
            .flat_map(|limb| sides.map(|side| limb.map(|name| name.replace('*', side))));
        let knee = |side| {
            Joint::new(format!("thigh_{side}"), format!("shin_{side}"))
                .named(format!("knee_{side}"))
                .with_limits(0.0, 2.5)
        };
        Self::builder()
            .segment(Segment::new("abdomen", "neck").named("spine"))
            .segment(Segment::new("neck", "head").named("head"))
            .segments(limbs.map(|[name, from, to]| Segment::new(from, to).named(name)))
            .joint(Joint::new("spine", "head").named("neck").with_limits(-1.0, 1.0))
            .joints(sides.map(knee))
            .root("abdomen")
            .build()
            .expect("the example is tested")
    }
}

/// A seeded table of random points, with the keys `individual`, `keypoint`, `session` and `trial`.
///
/// Coordinates are standard normal, confidences uniform, and times and labels count from 1.
///
/// ```
/// use osteon_structure::{ExampleTable, Structure};
///
/// let mut table = ExampleTable::new().frames(3).individuals(1).build()?;
/// table.attach(Structure::example())?;
/// assert_eq!((table.segments()?.row_count(), table.angles()?.row_count()), (30, 9));
/// # Ok::<(), osteon_structure::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ExampleTable {
    frames: usize,
    individuals: usize,
    keypoints: usize,
    dimensions: usize,
    seed: u64,
}

impl Default for ExampleTable {
    fn default() -> Self {
        Self { frames: 50, individuals: 3, keypoints: KEYPOINTS.len(), dimensions: 2, seed: 0 }
    }
}

impl ExampleTable {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rows of each point (default 50).
    pub fn frames(self, frames: usize) -> Self {
        Self { frames, ..self }
    }

    /// How many individuals (default 3).
    pub fn individuals(self, individuals: usize) -> Self {
        Self { individuals, ..self }
    }

    /// How many of the [example structure's](Structure::example) points, from the head down
    /// (default and at most 11).
    pub fn keypoints(self, keypoints: usize) -> Self {
        Self { keypoints, ..self }
    }

    /// 2 (the default) or 3.
    pub fn dimensions(self, dimensions: usize) -> Self {
        Self { dimensions, ..self }
    }

    /// The seed (default 0).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The table.
    ///
    /// # Errors
    ///
    /// For dimensions other than 2 or 3, or over 2²⁴ rows.
    pub fn build(&self) -> Result<PointTable, Error> {
        let needed =
            self.frames.max(1) as f64 * self.individuals.max(1) as f64 * KEYPOINTS.len() as f64;
        if needed > f64::from(1 << 24) {
            return Err(Error::TooSparse { rows: 0, needed });
        }
        let (mut rng, mut table) = (
            Pcg64Mcg::seed_from_u64(self.seed),
            PointTable::builder(["individual", "keypoint", "session", "trial"]),
        );
        table.dimensions(self.dimensions)?;
        let times: Arc<[f64]> = (1..=self.frames).map(|time| time as f64).collect();
        for individual in 1..=self.individuals {
            for keypoint in KEYPOINTS.iter().take(self.keypoints) {
                let coordinates = (0..self.dimensions)
                    .map(|_| times.iter().map(|_| rng.sample(StandardNormal)).collect())
                    .collect();
                let confidence = times.iter().map(|_| rng.random()).collect();
                table.push_series(
                    &[&individual.to_string(), keypoint, "1", "1"],
                    times.clone(),
                    coordinates,
                    Some(confidence),
                )?;
            }
        }
        table.build()
    }
}
