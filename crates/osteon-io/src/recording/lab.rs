//! What a laboratory knows of a trial beside its points.

use osteon_gait::{Analysis, Calibrated, Calibration, Gait, Measurements};
use osteon_structure::{PointTable, Preset, Structure};

use super::{Content, Recording};
use crate::error::Error;
use crate::reader::Reader;
use crate::warning::{Warned, Warning};

/// A trial's subject and events: the [`Reader`]'s measurements and standing trial, with whatever the
/// file itself states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lab {
    calibration: Calibration,
    analysis: Analysis,
}

fn stated_measurements(recording: &Recording) -> Measurements {
    match recording.content() {
        Content::Tracks(tracks) => Measurements::from_c3d(&tracks.measurements),
        _ => Measurements::new(),
    }
}

impl Recording {
    /// What is known of its subject and its steps.
    ///
    /// # Errors
    ///
    /// If the reader's standing trial cannot be read.
    pub fn lab(&self) -> Result<Lab, Error> {
        let (up, mut analysis) = (self.stated_up(), Analysis::new().up(self.stated_up()));
        let mut measurements = self.reader.measurements.clone().or(stated_measurements(self));
        let mut calibration = Calibration::new().up(up);
        if let Some(path) = &self.reader.standing {
            let standing = Reader::new().end_sites(true).open(path)?;
            measurements = measurements.or(stated_measurements(&standing));
            calibration = calibration.standing(standing.into_bare_points()?.value);
        }
        if let Content::Tracks(tracks) = self.content() {
            for stored in &tracks.events {
                let whose = Some(stored.subject.as_str()).filter(|name| !name.is_empty());
                if let Some(event) =
                    osteon_gait::Event::from_labels(&stored.context, &stored.label, stored.time)
                {
                    analysis = analysis.event(whose, event);
                }
            }
        }
        Ok(Lab { calibration: calibration.measurements(measurements), analysis })
    }
}

impl Lab {
    /// The structure in the table's spelling, if it is a preset or a file made of one, and
    /// [fitted](Calibration) to the subject.
    ///
    /// # Errors
    ///
    /// Those of [`Calibration::run`].
    pub fn calibrate(
        &self,
        structure: &Structure,
        table: &PointTable,
    ) -> Result<Warned<Structure>, Error> {
        let Calibrated { structure, warnings, .. } =
            self.calibration.run(&spelled(structure, table), table)?;
        Ok(Warned::new(structure, &warnings))
    }

    /// [`Self::calibrate`], for work that can do without the joints that calibrating adds. What stood
    /// in its way is then a warning.
    pub fn calibrate_if_possible(
        &self,
        structure: &Structure,
        table: &PointTable,
    ) -> Warned<Structure> {
        self.calibrate(structure, table).unwrap_or_else(|error| Warned {
            value: spelled(structure, table),
            warnings: vec![Warning::new(
                "not_calibrated",
                format!("{error}; its angles are left out"),
            )],
        })
    }

    /// Each individual's walk, by the file's own events if it has any.
    ///
    /// # Errors
    ///
    /// Those of [`Analysis::run`].
    pub fn gaits(&self, table: &PointTable) -> Result<Warned<Vec<Gait>>, Error> {
        let value = self.analysis.run(table)?;
        let warnings = value.iter().flat_map(|gait| &gait.warnings).map(Warning::from).collect();
        Ok(Warned { value, warnings })
    }
}

fn spelled(structure: &Structure, table: &PointTable) -> Structure {
    match structure.source().is_some_and(|source| source.parse::<Preset>().is_ok()) {
        true => structure.respelled(table.point_key().levels()),
        false => structure.clone(),
    }
}
