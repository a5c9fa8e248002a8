//! What a pipeline drew.

/// What was drawn for one step.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Draw {
    /// The step's name.
    pub step: String,
    /// Whether it runs.
    pub applied: bool,
    /// Its parameters' values; empty if it does not run.
    pub values: Vec<f64>,
    /// The seed of its own generator, from which it draws any noise.
    pub seed: u64,
}

/// Everything random in one run of a pipeline: see [`Pipeline::draw`](crate::Pipeline::draw).
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Trace(Vec<Draw>);

impl Trace {
    /// One draw for each step, in order.
    pub fn draws(&self) -> &[Draw] {
        &self.0
    }

    /// The same draws, except that steps of this name do not run.
    #[must_use]
    pub fn without(mut self, step: &str) -> Self {
        self.0.iter_mut().filter(|draw| draw.step == step).for_each(|draw| draw.applied = false);
        self
    }
}

impl FromIterator<Draw> for Trace {
    fn from_iter<I: IntoIterator<Item = Draw>>(draws: I) -> Self {
        Self(draws.into_iter().collect())
    }
}
