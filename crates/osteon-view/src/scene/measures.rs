//! What a page gives besides the motion: joint angles, steps and the check's findings.

use osteon_io::gait::Gait;
use osteon_io::structure::{AngleTable, PointTable, Structure};
use serde::Serialize;

use super::charts::{self, Chart};
use super::findings::{Findings, Survey};
use super::walks::{self, Walk};
use super::{Body, Clock, Point};
use crate::Result;
use crate::subject::Subject;

#[derive(Default, Serialize)]
pub struct Measures {
    charts: Vec<Chart>,
    walks: Vec<Walk>,
    #[serde(flatten)]
    findings: Findings,
}

/// What was measured in every frame, whichever are shown.
pub struct Measured<'a> {
    structure: &'a Structure,
    angles: Option<AngleTable>,
    gaits: Vec<Gait>,
    survey: Survey,
}

impl<'a> Measured<'a> {
    /// As the commands do, it checks all the points, and measures those that are `trusted`. A page
    /// that is thinned to `rows` may take half as many again for its findings.
    pub fn new(subject: &'a Subject, trusted: &PointTable, rows: Option<usize>) -> Result<Self> {
        let points = subject.table.structure("keypoint")?;
        let structure = points.structure();
        let angles = match structure.joints() {
            [] => None,
            _ => Some(trusted.structure("keypoint")?.angles()?.in_degrees()),
        };
        // Most recordings are no walk, which is nothing to remark on.
        let gaits = subject.lab.gaits(trusted).map_or(Vec::new(), |it| it.value);
        let survey = Survey::new(points, rows.map_or(usize::MAX, |rows| rows / 2))?;
        Ok(Self { structure, angles, gaits, survey })
    }

    /// The file's times that must be rows: those that findings open, and the curves' peaks.
    pub fn moments(&self) -> impl Iterator<Item = f64> {
        self.survey.moments().chain(self.angles.iter().flat_map(charts::peaks))
    }

    /// Notes what does not fit in the page. `placed` takes a file's point into the scene.
    pub fn on_page(
        self,
        bodies: &[Body],
        clock: &Clock,
        placed: impl Fn(Point) -> Point,
        notes: &mut Vec<String>,
    ) -> Measures {
        let angles = self.angles.as_ref();
        let charts = angles.map(|it| charts::all(self.structure, it, bodies, clock, notes));
        Measures {
            charts: charts.unwrap_or_default(),
            walks: walks::all(&self.gaits, angles, bodies, clock),
            findings: self.survey.on_page(bodies, clock, placed, notes),
        }
    }
}
