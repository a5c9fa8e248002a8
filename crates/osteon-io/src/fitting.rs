//! From a recording of points to one of a rig.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use osteon_fit::ik::Limit;
use osteon_fit::{Fitted, Fitter, Sizing};
use osteon_skeleton::{Skeleton, Space};
use osteon_structure::{PointTable, Structure};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::recording::{Content, Recording, Wearer, array_size};
use crate::settings::open_settings;
use crate::warning::{Warned, Warning};

/// Runs a [`Fitter`] on any recording, with a joint map and limits from files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Fitting {
    fitter: Fitter,
    has_map: bool,
    points: Option<Structure>,
}

/// What a [`Fitting`] gives. It displays as a table of the error at each joint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Animated {
    /// The rig with its new motion, ready to save.
    pub recording: Recording,
    /// The take, and how near it is to the points.
    pub fitted: Fitted,
    /// The take's body size.
    pub body_size: f64,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a point's name or number, or a list of names")]
enum Sources {
    Number(usize),
    One(String),
    Several(Vec<String>),
}

impl Fitting {
    /// With this fitter's options.
    pub fn new(fitter: Fitter) -> Self {
        Self { fitter, ..Self::default() }
    }

    /// The structure of the points, which names an array's and adds midpoints (default the
    /// structure that is fitted, or the rig's joints).
    pub fn points(self, structure: impl Into<Option<Structure>>) -> Self {
        Self { points: structure.into(), ..self }
    }

    /// Says which points a joint follows. An array's points are then named by their numbers.
    pub fn map(self, joint: String, points: Vec<String>) -> Self {
        Self { fitter: self.fitter.map(joint, points), has_map: true, ..self }
    }

    /// Reads a TOML or JSON file of `joint = "point"` or `joint = ["point", ...]`.
    ///
    /// # Errors
    ///
    /// Those of [`open_settings`].
    pub fn map_file(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let map: BTreeMap<String, Sources> = open_settings(path)?;
        Ok(map.into_iter().fold(self, |fitting, (joint, sources)| match sources {
            Sources::Number(point) => fitting.map(joint, vec![point.to_string()]),
            Sources::One(point) => fitting.map(joint, vec![point]),
            Sources::Several(points) => fitting.map(joint, points),
        }))
    }

    /// Reads a TOML or JSON file with a [`Limit`] for each joint that it names.
    ///
    /// # Errors
    ///
    /// Those of [`open_settings`].
    pub fn limits_file(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let limits: BTreeMap<String, Limit> = open_settings(path)?;
        let limited = |fitter: Fitter, (joint, limit)| fitter.limit(joint, limit);
        Ok(Self { fitter: limits.into_iter().fold(self.fitter, limited), ..self })
    }

    /// Animates the skeleton of `rig`.
    ///
    /// # Errors
    ///
    /// Those of [`Recording::points`], [`Recording::take`] and [`Fitter::fit_rig`].
    pub fn fit_rig(&self, source: &Recording, rig: &Recording) -> Result<Warned<Animated>, Error> {
        // The skeleton alone is used, so nothing about the rig's own motion is worth a warning.
        let skeleton = rig.grounded_take()?.value.skeleton().clone();
        source.naming(|| {
            let names = self.points.clone().map(Ok).or_else(|| self.rig_names(source, &skeleton));
            let points = self.table(source, names.transpose()?, true)?;
            let fitted = self.fitter(source).fit_rig(&points.value, &skeleton)?;
            let named = rig.with_reader(rig.reader.clone().clip(&*source.clip_name()));
            // Bones that are resized are in the points' unit.
            let resizes = self.fitter.clone().sizing(Sizing::ResizeBones) == self.fitter;
            animated(if resizes { source } else { &named }, named.wearer(), fitted, points.warnings)
        })
    }

    /// Builds a skeleton from the structure's tree and the points' median lengths, and animates it.
    ///
    /// # Errors
    ///
    /// Those of [`Recording::points`] and [`Fitter::fit_structure`].
    pub fn fit_structure(
        &self,
        source: &Recording,
        structure: &Structure,
    ) -> Result<Warned<Animated>, Error> {
        source.naming(|| {
            let names = self.points.as_ref().unwrap_or(structure).clone();
            let points = self.table(source, Some(names), false)?;
            let fitted = self.fitter(source).fit_structure(&points.value, structure)?;
            animated(source, None, fitted, points.warnings)
        })
    }

    fn fitter(&self, source: &Recording) -> Fitter {
        source.stated_up().into_iter().fold(self.fitter.clone(), Fitter::up)
    }

    /// The rig's joints or nodes, whichever an array has as many of.
    fn rig_names(&self, source: &Recording, rig: &Skeleton) -> Option<Result<Structure, Error>> {
        let Content::Array(array) = source.content() else { return None };
        (!self.has_map).then(|| {
            let [_, count] = array_size(array)?;
            let space = [Space::Joint, Space::Node].into_iter().find(|&it| rig.count(it) == count);
            space.map(|space| Structure::from_skeleton(rig, space)).ok_or_else(|| {
                let named = rig.joint_count();
                let message = format!(
                    "it has {count} joints, where {named} are named; name them, or map joints to their numbers from 0"
                );
                Error::unfit(message, "points")
            })
        })
    }

    fn table(
        &self,
        source: &Recording,
        names: Option<Structure>,
        end_sites: bool,
    ) -> Result<Warned<PointTable>, Error> {
        let names = names.filter(|_| matches!(source.content(), Content::Array(_)));
        let reader = source.reader.clone().structure(names).end_sites(end_sites);
        let mut points = source.with_reader(reader).into_points()?;
        if let Some(structure) = &self.points {
            let table = &mut points.value;
            table.attach(structure.respelled(table.point_key().levels()))?;
            *table = table.structure("keypoint")?.with_midpoints()?;
        }
        Ok(points)
    }
}

fn animated(
    like: &Recording,
    character: Option<Wearer>,
    fitted: Fitted,
    mut warnings: Vec<Warning>,
) -> Result<Warned<Animated>, Error> {
    warnings.extend(fitted.warnings.iter().map(Warning::from));
    let (mut recording, body_size) = (like.replaced(fitted.take.clone()), fitted.take.body_size()?);
    recording.character = character;
    Ok(Warned { value: Animated { recording, fitted, body_size }, warnings })
}

impl Animated {
    /// The figures, as `osteon fit --json` prints them.
    pub fn to_json(&self) -> serde_json::Value {
        let Fitted { take, residuals, mean_residual, noise, scale, .. } = &self.fitted;
        serde_json::json!({
            "frames": take.frame_count(),
            "fps": take.fps(),
            "body_size": self.body_size,
            "scale": scale,
            "noise": noise,
            "mean_residual": mean_residual,
            "joints": residuals,
        })
    }
}

impl fmt::Display for Animated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fitted { take, residuals, mean_residual, .. } = &self.fitted;
        // To a hundred-thousandth of the body.
        let places = (5.0 - self.body_size.log10().floor()).clamp(0.0, 12.0) as usize;
        let longest = residuals.iter().map(|error| error.joint.chars().count()).max();
        let width = longest.unwrap_or(0).clamp(5, 40);
        writeln!(f, "{:width$}  frames  mean residual   max residual  point", "joint")?;
        for error in residuals {
            let line = format!(
                "{:width$}  {:>6}  {:>13.places$}  {:>13.places$}  {}",
                error.joint,
                error.frames,
                error.mean,
                error.max,
                error.points.join(" + ")
            );
            writeln!(f, "{}", line.replace(char::is_control, " "))?;
        }
        write!(f, "\n{} frames; mean residual {mean_residual:.places$}", take.frame_count())?;
        match 100.0 * mean_residual / self.body_size {
            part if part.is_finite() => writeln!(f, ", {part:.3}% of body size"),
            _ => writeln!(f),
        }
    }
}
