//! Fitting a structure to one subject and one laboratory.

use std::collections::HashMap;

use osteon_rotation::{Axis, EulerOrder, SignedAxis};
use osteon_skeleton::Side;
use osteon_structure::{Figure, Frame, FrameAxis, Joint, PointTable, Preset, Structure};

use crate::error::{Error, Warning};
use crate::measurements::Measurements;
use crate::plug_in_gait::{Body, Markers, USUAL_RADIUS};
use crate::walker::{Point, Walker, is_seen, median, unit_of, upward, vector_of};

const TRIAL: &str = "the trial";
const STANDING: &str = "the standing trial";

/// Fits a structure to a subject.
///
/// | structure | what is added |
/// |---|---|
/// | [`Preset::PlugInGait`] | joint centres from the measurements, both [legs](osteon_structure::StructureBuilder::leg), and the pelvis's angles |
/// | [`Preset::OpenCap`] | the pelvis's angles |
/// | any but Plug-in Gait, with a standing trial | each joint's rest, so that it reads 0 there |
///
/// The pelvis's angles are named as in `left_pelvis_tilt`. `tilt` is positive forward, `obliquity`
/// with that side up, and `rotation` with that side ahead of the trial's mean heading.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Calibration {
    measurements: Measurements,
    standing: Option<PointTable>,
    up: Option<SignedAxis>,
}

/// What a [`Calibration`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibrated {
    /// The structure, in the trial's spelling and unit, ready to attach.
    pub structure: Structure,
    /// What was assumed or left out.
    pub warnings: Vec<Warning>,
}

/// Each joint's median angle.
fn usual_angles(table: &PointTable, structure: Structure) -> Result<HashMap<String, f64>, Error> {
    let mut table = table.clone();
    table.attach(structure.respelled(table.point_key().levels()))?;
    let angles = table.structure("keypoint")?.angles()?;
    let usual = angles.series().filter_map(|series| {
        Some((series.label("joint")?.to_owned(), series.range_of_motion()?.median))
    });
    Ok(usual.collect())
}

/// The one individual for whom `read` works.
fn subject<'a, T>(
    figures: &'a [Figure],
    read: impl Fn(&'a Figure) -> Result<T, Error>,
) -> Result<T, Error> {
    let (found, refused): (Vec<_>, Vec<_>) =
        figures.iter().map(|figure| (figure, read(figure))).partition(|(_, it)| it.is_ok());
    if found.len() > 1 {
        return Err(Error::SeveralSubjects { names: found.iter().map(|it| it.0.name()).collect() });
    }
    let nearest = found.into_iter().chain(refused).min_by_key(|(_, result)| match result {
        Err(Error::MarkersMissing { markers, .. }) => markers.len(),
        _ => 0,
    });
    nearest.map_or(Err(osteon_structure::Error::NothingSeen.into()), |(_, result)| result)
}

impl Calibration {
    /// With nothing known of the subject.
    pub fn new() -> Self {
        Self::default()
    }

    /// The subject's measurements, which Plug-in Gait needs.
    pub fn measurements(self, measurements: Measurements) -> Self {
        Self { measurements, ..self }
    }

    /// A trial in which the subject stands. Plug-in Gait takes from it how the foot's markers lie,
    /// and the widths of knees and ankles that have inner markers there.
    pub fn standing(self, table: impl Into<Option<PointTable>>) -> Self {
        Self { standing: table.into(), ..self }
    }

    /// Which way is up, for the pelvis's angles (default from the ankles to the pelvis).
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// The structure for this trial. One that needs nothing comes back as it is.
    ///
    /// # Invariants
    ///
    /// - `clinical_angles_ignore_where_the_subject_is`: turning a trial about the vertical, moving
    ///   it or giving it in another unit changes no angle, within 1e-9.
    /// - `a_mirrored_trial_swaps_left_with_right`: within 1e-9, given mirrored measurements.
    ///
    /// # Errors
    ///
    /// If a marker or a measurement that the model needs is missing, or several people wear them.
    pub fn run(&self, structure: &Structure, trial: &PointTable) -> Result<Calibrated, Error> {
        let preset = structure.source().and_then(|source| source.parse().ok());
        let is_new = structure.frames().iter().all(|frame| frame.name() != "laboratory");
        let mut warnings = Vec::new();
        if matches!(preset, Some(Preset::PlugInGait | Preset::OpenCap)) && trial.dimensions() != 3 {
            return Err(osteon_structure::Error::Flat { what: "a clinical model" }.into());
        }
        let structure = match preset.filter(|_| is_new) {
            Some(Preset::PlugInGait) => {
                let legs = self.plug_in_gait(structure, trial, &mut warnings)?;
                self.with_pelvis(legs, trial, ["LASI", "RASI", "LANK", "RANK"])?
            }
            Some(Preset::OpenCap) => {
                let structure = structure.respelled(trial.point_key().levels());
                subject(&trial.figures()?, |figure| require_markers(&structure, figure))?;
                let markers = ["L.ASIS_study", "r.ASIS_study", "L_ankle_study", "r_ankle_study"];
                self.with_pelvis(self.zeroed(structure)?, trial, markers)?
            }
            _ => self.zeroed(structure.clone())?,
        };
        Ok(Calibrated { structure, warnings })
    }

    fn zeroed(&self, structure: Structure) -> Result<Structure, Error> {
        let Some(standing) = &self.standing else { return Ok(structure) };
        let usual = usual_angles(standing, structure.clone())?;
        if let Some(joint) = structure.joints().iter().find(|it| !usual.contains_key(it.name())) {
            let markers = vec![format!("of the joint {}", joint.name())];
            return Err(Error::MarkersMissing { model: "the structure", trial: STANDING, markers });
        }
        let resting = |joint: Joint| {
            let rest = joint.rest().unwrap_or(0.0) + usual[joint.name()];
            // A rest must lie within the limits.
            let (min, max) =
                (joint.min().map(|it| it.min(rest)), joint.max().map(|it| it.max(rest)));
            joint.with_rest(rest).with_limits(min, max)
        };
        Ok(structure.to_builder().map_joints(resting).build()?)
    }

    fn plug_in_gait(
        &self,
        preset: &Structure,
        trial: &PointTable,
        warnings: &mut Vec<Warning>,
    ) -> Result<Structure, Error> {
        let figures = trial.figures()?;
        let markers = subject(&figures, |figure| Markers::of(figure, TRIAL))?;
        let unit = unit_of(trial, markers.height(), warnings);
        let (table, which) = self.standing.as_ref().map_or((trial, TRIAL), |it| (it, STANDING));
        let figures = table.figures()?;
        let still = subject(&figures, |figure| Markers::of(figure, which))?;
        let still_unit = unit_of(table, still.height(), &mut Vec::new());

        let radius = self.measurements.marker_radius.unwrap_or(USUAL_RADIUS);
        let known = self.measurements.clone().or(still.measurements(still_unit, radius));
        let body = Body::new(&known.or(markers.measurements(unit, radius)))?;
        let names = self.measurements.unused.clone();
        warnings.extend((!names.is_empty()).then_some(Warning::OffsetsIgnored { names }));

        // The line from ankle to toe slopes down. The sole is rigid with it, so any trial that shows
        // the heel gives that slope.
        let stated =
            self.measurements.plantar_flexion.map(|it| it.filter(|_| self.standing.is_none()));
        still.require_heels(stated.map(|it| it.is_none()), which)?;
        let is_estimated = self.standing.is_none() && stated.contains(&None);
        warnings.extend(is_estimated.then_some(Warning::FootSlopeEstimated));
        let mut slopes = HashMap::new();
        for (side, stated) in [Side::Left, Side::Right].into_iter().zip(stated) {
            let name = format!("{side}_ankle_flexion");
            let series = |from_heel| -> Result<Vec<f64>, Error> {
                let mut table = table.clone();
                table.attach(still.model(preset, &body, still_unit, from_heel).build()?)?;
                let angles = table.structure("keypoint")?.angles()?;
                Ok(angles.find(&[&name]).map_or(Vec::new(), |it| it.angles().to_vec()))
            };
            let slope = match stated {
                Some(slope) => slope,
                None => {
                    median(series(true)?.iter().zip(series(false)?).map(|(sole, toe)| sole - toe))
                }
            };
            slopes.insert(name, -slope);
        }
        let level = |joint: Joint| {
            let rest = slopes.get(joint.name()).copied();
            joint.with_rest(rest)
        };
        Ok(markers.model(preset, &body, unit, false).map_joints(level).build()?)
    }

    /// Adds a frame that is fixed in the laboratory, and the pelvis's angles in it. `markers` are the
    /// left and right ASIS, then the ankles.
    fn with_pelvis(
        &self,
        structure: Structure,
        trial: &PointTable,
        markers: [&str; 4],
    ) -> Result<Structure, Error> {
        let paths = trial.figures()?.iter().find_map(|figure| {
            let paths =
                markers.map(|name| Some(Walker(figure).path(Walker(figure).find(&[name])?)));
            paths.into_iter().collect::<Option<Vec<_>>>()
        });
        let Some([left, right, left_ankle, right_ankle]) = paths.as_deref() else {
            return Ok(structure);
        };
        let rows = || 0..left.len();
        let rises = rows().map(|row| left[row] + right[row] - left_ankle[row] - right_ankle[row]);
        let up = self.up.map_or_else(|| upward(rises), vector_of);
        let headings =
            || rows().map(|row| (left[row] - right[row]).cross(&up).normalize()).filter(is_seen);
        // A walk there and back has no mean heading.
        let mean = headings().sum::<Point>().try_normalize(0.5 * headings().count() as f64);
        let Some(forward) = mean.or(headings().next()) else { return Ok(structure) };
        let fixed = |axis, along: Point| FrameAxis::Fixed { axis, along: along.into() };
        let laboratory = Frame::new("laboratory", fixed(Axis::Z, up), fixed(Axis::X, forward));
        let mut builder = structure.to_builder().frame(laboratory);
        for side in [Side::Left, Side::Right] {
            let is_left = side == Side::Left;
            for (motion, axis, reverse) in
                [("tilt", "y", false), ("obliquity", "x", !is_left), ("rotation", "z", is_left)]
            {
                // With the heading first, the other two do not depend on it (Baker, 2001).
                let joint =
                    Joint::new("laboratory", "pelvis").in_order(EulerOrder::Zxy).about(axis);
                builder =
                    builder.joint(joint.named(format!("{side}_pelvis_{motion}")).reversed(reverse));
            }
        }
        Ok(builder.build()?)
    }
}

fn require_markers(structure: &Structure, figure: &Figure) -> Result<(), Error> {
    let is_recorded = |name: &&String| structure.computed_points().all(|own| own != *name);
    let recorded = structure.points().iter().filter(is_recorded);
    let markers: Vec<_> =
        recorded.filter(|name| Walker(figure).find(&[name]).is_none()).cloned().collect();
    match markers.is_empty() {
        true => Ok(()),
        false => Err(Error::MarkersMissing { model: "OpenCap's model", trial: TRIAL, markers }),
    }
}
