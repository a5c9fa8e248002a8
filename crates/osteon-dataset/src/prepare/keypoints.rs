//! What is done to each file of 3D keypoints to make it like the others.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use osteon_motion::{Array, KeypointSet, Keypoints, Motion};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Space;
use osteon_structure::{Gather, Gathered, Warning};
use osteon_tracks::Tracks;
use serde::{Deserialize, Serialize};

use super::files::SourceFile;
use super::plan::commonest;
use super::{Bones, Prepare};
use crate::error::Cause;
use crate::manifest::{Body, Contents};
use crate::{Error, LoadedClip, Skipped};

/// Everything that decides a clip, besides its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) contents: Contents,
    gather: Gather,
    /// As the files have it, before any turning.
    set: Arc<KeypointSet>,
    up: SignedAxis,
    unit: Option<String>,
    fps: Option<f64>,
    /// Whether the rate was asked for, so that resampling needs no remark.
    fps_given: bool,
}

impl Prepare {
    pub(super) fn keypoint_recipe(
        &self,
        source: &Path,
        files: &[SourceFile],
        skipped: &[Skipped],
    ) -> Result<Recipe, Error> {
        let for_rigs = [
            (self.feet.is_some(), "foot contacts"),
            (self.bones != Bones::Own, "shared bones"),
            (self.settings.drop_calibration, "finding a calibration pose"),
            (self.euler_order.is_some(), "an Euler order"),
            (self.positions == Some(Space::Node), "node positions"),
        ];
        if let Some((_, what)) = for_rigs.iter().find(|(asked, _)| *asked) {
            return Err(Error::option(format!(
                "{what} would need a rig, and these files hold keypoints"
            )));
        }
        let gather = self
            .keypoints
            .clone()
            .unwrap_or_else(|| Gather::new().up(self.settings.reading.given_up()));
        let samples = self.samples(source, files, skipped, |path| {
            let table = Tracks::open(path)?.table;
            Ok((gather.run(&table)?, table.unit().map(str::to_owned)))
        })?;
        let set_of = |(gathered, _): &(Gathered, _)| gathered.keypoints.keypoint_set().clone();
        let sorted = |sample| {
            let mut names = set_of(sample).names().to_vec();
            names.sort();
            names
        };
        let model = &samples[commonest(samples.iter().map(sorted)).unwrap_or(0)];
        let shown: Vec<_> = samples
            .iter()
            .filter(|(gathered, _)| !gathered.warnings.contains(&Warning::UpAssumed))
            .map(|sample| set_of(sample).axes())
            .collect();
        let upright: Vec<_> = commonest(shown.iter().map(|axes| axes.up()))
            .into_iter()
            .flat_map(|usual| {
                shown.iter().filter(|axes| axes.up() == shown[usual].up()).collect::<Vec<_>>()
            })
            .collect();
        let axes = commonest(upright.iter()).map_or(set_of(model).axes(), |usual| *upright[usual]);
        let rates: Vec<_> =
            samples.iter().filter_map(|(gathered, _)| gathered.keypoints.fps()).collect();
        let usual_fps = commonest(rates.iter().map(|fps| fps.to_bits())).map(|usual| rates[usual]);

        let set = Arc::new(KeypointSet::clone(&set_of(model)).with_axes(axes));
        let (up, example) = (
            self.up.unwrap_or(axes.up()),
            Keypoints::new(set.clone(), model.0.keypoints.arrays().clone(), self.fps)?,
        );
        let example = example.with_up(up).with_centering(self.centering)?;
        if self.center_root {
            example.center_root()?;
        }
        Ok(Recipe {
            contents: Contents {
                positions: Some(Space::Joint),
                ..self.contents(Body::Keypoints(example.keypoint_set().clone()))?
            },
            // The files of one folder share their world, so a body that lies down does not turn it.
            gather: if shown.is_empty() { gather } else { gather.up(axes.up()) },
            set,
            up,
            unit: model.1.clone(),
            fps: self.fps.or(usual_fps.filter(|_| !self.settings.keep_fps)),
            fps_given: self.fps.is_some(),
        })
    }
}

impl Recipe {
    pub(super) fn clip(&self, name: &str, bytes: &[u8]) -> Result<LoadedClip, Cause> {
        let Tracks { mut table, warnings, .. } = Tracks::from_bytes(bytes)?;
        let mut notes: Vec<_> = warnings.iter().map(ToString::to_string).collect();
        if let Some((own, usual)) =
            table.unit().zip(self.unit.as_deref()).filter(|(own, usual)| own != usual)
        {
            notes.push(format!("converted from {own} to {usual}, like the first clip"));
            table = table.in_unit(usual)?;
        }
        let mut gathered = self.gather.run(&table)?;
        if let Some(fps) = self.fps.filter(|&fps| {
            gathered.keypoints.fps() != Some(fps) && (self.fps_given || table.fps().is_some())
        }) {
            notes.extend(
                table
                    .fps()
                    .filter(|_| !self.fps_given)
                    .map(|own| format!("resampled from {own} to {fps} fps, like most clips")),
            );
            notes.extend(table.fps().is_none().then(|| {
                format!(
                    "it states no frame rate, so it is taken to have {fps} and is not resampled"
                )
            }));
            gathered.keypoints = match gathered.keypoints.fps() {
                Some(_) => gathered.keypoints.resample(fps)?,
                None => gathered.keypoints.with_fps(fps)?,
            };
        }
        // Without names and counts, so that one line covers every such clip.
        notes.extend(gathered.warnings.iter().map(|warning| match warning {
            Warning::OthersLeftOut { .. } => {
                "there are several individuals; only the one that moves most is used".to_owned()
            }
            Warning::EndsLeftOut { .. } => {
                "empty frames at the start or end are left out".to_owned()
            }
            other => other.to_string(),
        }));
        let mut keypoints = self
            .in_order(&gathered.keypoints)?
            .with_up(self.up)
            .with_centering(self.contents.centering)?;
        if self.contents.center_root {
            keypoints = keypoints.center_root()?;
        }
        let mut clip = LoadedClip::new(
            name.to_owned(),
            Motion::Keypoints(keypoints.cast(self.contents.dtype)),
        );
        clip.info.warnings = notes;
        Ok(clip)
    }

    /// The clip with the dataset's points, in its order.
    fn in_order(&self, own: &Keypoints) -> Result<Keypoints, Cause> {
        let (names, wanted) = (own.keypoint_set().names(), self.set.names());
        let columns: HashMap<_, _> = names.iter().zip(0..).collect();
        let order = wanted.iter().map(|name| {
            columns
                .get(name)
                .copied()
                .ok_or_else(|| format!("it has no `{name}`, which most clips have"))
        });
        let order: Vec<usize> = order.collect::<Result<_, _>>()?;
        if names.len() > wanted.len() {
            let extra = (0..names.len())
                .find(|column| !order.contains(column))
                .map_or("", |column| &names[column]);
            return Err(format!(
                "it has `{extra}`, which most clips do not; a structure chooses the points to keep"
            )
            .into());
        } else if own.keypoint_set().root() != self.set.root() {
            return Err("its root is not that of most clips; a structure gives them all one".into());
        }
        let (arrays, positions) =
            (own.arrays(), own.arrays().require(osteon_motion::Stream::JointPos, "preparing")?);
        let values = positions.values::<f64>();
        let values: Vec<_> = values
            .as_chunks::<3>()
            .0
            .chunks(names.len())
            .flat_map(|frame| order.iter().flat_map(|&column| frame[column]))
            .collect();
        Ok(Keypoints::new(
            self.set.clone(),
            arrays.to_builder().joint_pos(Array::new(values, positions.shape())?).build()?,
            own.fps(),
        )?)
    }
}
