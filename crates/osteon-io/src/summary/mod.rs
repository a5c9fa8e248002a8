//! What there is to say about a file.

mod points;
mod rig;

use std::fmt;

pub use points::PointSummary;
pub use rig::{ClipSummary, RigSummary};
use serde::Serialize;

use crate::error::Error;
use crate::recording::Recording;
use crate::warning::Warned;

/// The facts of a recording. It displays as a table, and serialises as `osteon info --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Summary {
    /// Of a rig.
    Rig(RigSummary),
    /// Of tracked points.
    Points(PointSummary),
}

impl Recording {
    /// Its joints or points, frames, axes and gaps.
    ///
    /// # Errors
    ///
    /// Those of [`Self::take`] or [`Self::points`].
    pub fn summary(&self) -> Result<Warned<Summary>, Error> {
        let mut warnings = Vec::new();
        let value = self.naming(|| match self.is_rig() {
            true => RigSummary::new(self, &mut warnings).map(Summary::Rig),
            false => {
                let table = self.points()?.add_to(&mut warnings);
                Ok(Summary::Points(PointSummary::new(self.format(), &table)))
            }
        })?;
        Ok(Warned { value, warnings })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rig(rig) => rig.fmt(f),
            Self::Points(points) => points.fmt(f),
        }
    }
}

/// Text from a file, without the control characters that would act on a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn rounded(fps: f64) -> f64 {
    (fps * 1e3).round() / 1e3
}

fn column_width(names: &[String]) -> usize {
    names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(60)
}
