//! Refusals and remarks.

use std::fmt;

use osteon_structure::{LengthUnit, listed};

/// Why a trial could not be measured.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Markers that the model needs are absent, or never seen.
    #[error("{model} needs the markers {}, which {trial} lacks", listed(.markers))]
    #[non_exhaustive]
    MarkersMissing {
        /// The model.
        model: &'static str,
        /// The trial or the standing trial.
        trial: &'static str,
        /// The markers.
        markers: Vec<String>,
    },
    /// Measurements of the subject that the model needs were not given.
    #[error("Plug-in Gait needs the subject's {} in mm, which the file does not state", listed(.names))]
    #[non_exhaustive]
    MeasurementsMissing {
        /// Their names in a C3D file.
        names: Vec<String>,
        /// The first one's [option](crate::Measurements).
        option: &'static str,
    },
    /// A measurement cannot be a person's in millimetres.
    #[error("`{name}` is {found}; pass {least} to {most}, in mm")]
    #[non_exhaustive]
    Measurement {
        /// Its name in a C3D file.
        name: String,
        /// Its [option](crate::Measurements).
        option: &'static str,
        /// What was given.
        found: f64,
        /// The least that it can be.
        least: f64,
        /// And the most.
        most: f64,
    },
    /// Several people wear the markers, and measurements are one person's.
    #[error("several individuals wear the markers ({}); choose one", listed(.names))]
    #[non_exhaustive]
    SeveralSubjects {
        /// Their names.
        names: Vec<String>,
    },
    /// No point is known for a part that shows the steps.
    #[error("finding steps needs the {part}, and none of the points is known as that: {}", listed(.points))]
    #[non_exhaustive]
    NoLandmark {
        /// The part.
        part: String,
        /// The points that there are.
        points: Vec<String>,
    },
    /// The trial has no whole stride.
    #[error("there is no walking in it: no foot strikes twice with a step of the other between")]
    NoWalking,
    /// From the point table.
    #[error(transparent)]
    Structure(#[from] osteon_structure::Error),
}

/// Something to know about a measurement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The points state no unit.
    #[non_exhaustive]
    UnitAssumed {
        /// The one that gives a person's size.
        unit: LengthUnit,
    },
    /// The file states corrections for wands that were placed off their plane. They are not applied.
    #[non_exhaustive]
    OffsetsIgnored {
        /// Their names in the file.
        names: Vec<String>,
    },
    /// Nothing states how the foot slopes when standing, so the line from heel to toe is taken as level.
    FootSlopeEstimated,
    /// The file's events make no whole stride, so the markers' are used.
    StoredEventsUnused,
}

impl Warning {
    /// A name for this kind of warning, which later releases keep.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::UnitAssumed { .. } => "unit_inferred",
            Self::OffsetsIgnored { .. } => "offsets_ignored",
            Self::FootSlopeEstimated => "foot_slope_estimated",
            Self::StoredEventsUnused => "stored_events_unused",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnitAssumed { unit } => {
                write!(f, "it states no unit; {unit} is taken, as the nearest to a person's size")
            }
            Self::OffsetsIgnored { names } => write!(
                f,
                "{} are not applied, so hip rotation and the knee's angles will differ from Vicon's",
                listed(names)
            ),
            Self::FootSlopeEstimated => write!(
                f,
                "with no standing trial, the ankle's zero comes from the heel and toe markers in this one, and may be some degrees off"
            ),
            Self::StoredEventsUnused => {
                write!(f, "its own events make no whole stride, so they are found from the markers")
            }
        }
    }
}
