//! A recording as points.

use std::collections::HashSet;
use std::sync::Arc;

use osteon_gltf::{Asset, Positions};
use osteon_motion::{Array, Keypoints};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Space;
use osteon_structure::{
    Gather, Gathered, PointTable, Structure, point_table, point_table_from_positions,
};

use super::{Content, Recording};
use crate::error::Error;
use crate::warning::{Warned, Warning};

impl Recording {
    /// The tracked points, or a rig's world positions, with the reader's structure attached or else
    /// the file's own.
    ///
    /// # Errors
    ///
    /// For an option that names nothing in the file, too many frames, or an array of another shape.
    pub fn points(&self) -> Result<Warned<PointTable>, Error> {
        self.clone().into_points()
    }

    /// [`Self::points`], without a copy of a large table.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn into_points(self) -> Result<Warned<PointTable>, Error> {
        self.attached_points(false)
    }

    /// With `must_calibrate`, a structure that cannot be fitted to the subject is an error.
    pub(crate) fn attached_points(self, must_calibrate: bool) -> Result<Warned<PointTable>, Error> {
        let (reader, path, up) = (self.reader.clone(), self.path.clone(), self.stated_up());
        let finish = || {
            let lab = self.lab()?;
            let Warned { value: mut table, mut warnings } = self.into_bare_points()?;
            if let Some(least) = reader.min_confidence {
                let message = "it has no confidences, so a least confidence does nothing";
                warnings.extend(
                    (!table.has_confidence()).then(|| Warning::new("no_confidence", message)),
                );
                table.mask(least);
            }
            if let Some([origin, ahead]) = &reader.egocentric {
                table = table.egocentric(origin, ahead, up_of(&table, up, &mut warnings)?)?;
            }
            let own = table.structure("keypoint").ok().filter(|_| reader.standing.is_some());
            if let Some(structure) = reader.structure.or(own.map(|own| own.structure().clone())) {
                let structure = match must_calibrate {
                    true => lab.calibrate(&structure, &table)?,
                    false => lab.calibrate_if_possible(&structure, &table),
                };
                let absent = attach(structure.add_to(&mut warnings), &mut table)?;
                warnings.extend(absent);
            }
            Ok(Warned { value: table, warnings })
        };
        finish().map_err(|error: Error| error.about(path.as_deref()))
    }

    /// The points as a clip to augment and pack.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`] and [`Gather::run`].
    pub fn keypoints(&self, options: &Gather) -> Result<Warned<Keypoints>, Error> {
        let Warned { value: table, mut warnings } = self.points()?;
        let Gathered { keypoints, warnings: own, .. } = self.naming(|| Ok(options.run(&table)?))?;
        warnings.extend(own.iter().map(Warning::from));
        Ok(Warned { value: keypoints, warnings })
    }

    /// The structure that its points have, or one that only lists them.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`].
    pub fn structure(&self) -> Result<Warned<Structure>, Error> {
        let Warned { value: table, warnings } = self.points()?;
        let value = match table.structure("keypoint") {
            Ok(attached) => attached.structure().clone(),
            Err(_) => self.naming(|| {
                Ok(Structure::builder().points(table.point_key().levels()).build()?)
            })?,
        };
        Ok(Warned { value, warnings })
    }

    pub(super) fn into_bare_points(self) -> Result<Warned<PointTable>, Error> {
        if let Content::Gltf(asset) = self.content() {
            return self.gltf_points(asset);
        } else if self.is_rig() {
            let Warned { value: take, warnings } = self.grounded_take()?.without("up_assumed");
            let (space, unit) = (self.space(take.skeleton()), self.unit().map(str::to_owned));
            drop(self);
            let value = unit.into_iter().fold(point_table(&take, space)?, PointTable::with_unit);
            return Ok(Warned { value, warnings });
        }
        let Warned { value: mut table, warnings } = match Arc::unwrap_or_clone(self.content) {
            Content::Tracks(tracks) => Warned::new(tracks.table, &tracks.warnings),
            Content::Points(table) => table.into(),
            Content::Array(array) => named(&array, self.reader.structure.as_ref())?.into(),
            _ => return Err(Error::unfit("it holds no points", None)),
        };
        if let Some(individual) = &self.reader.individual {
            table = table.select("individual", &[individual])?;
        }
        let at_rate =
            if table.fps().is_some() { PointTable::resample } else { PointTable::with_fps };
        Ok(Warned { value: self.reader.fps.into_iter().try_fold(table, at_rate)?, warnings })
    }

    fn space(&self, skeleton: &osteon_skeleton::Skeleton) -> Space {
        let wanted: HashSet<_> =
            self.reader.structure.iter().flat_map(Structure::points).map(String::as_str).collect();
        let mut ends = skeleton.nodes().iter().filter(|node| node.is_end_site());
        match self.reader.end_sites || ends.any(|node| wanted.contains(node.name())) {
            true => Space::Node,
            false => Space::Joint,
        }
    }

    fn gltf_points(&self, asset: &Asset) -> Result<Warned<PointTable>, Error> {
        let space = self.space(asset.skeleton());
        let Positions { names, positions, fps, warnings, .. } =
            asset.positions(&self.reader.sampling(), space)?;
        let structure = Structure::from_skeleton(asset.skeleton(), space);
        let mut table =
            point_table_from_positions(&structure.points()[0], &names, &positions, Some(fps))?;
        // Nodes between a skin's joints are in the skeleton alone, which is no news.
        table.attach(structure)?;
        Ok(Warned::new(table.with_unit("m"), &warnings))
    }
}

/// Attaches a structure in place of the table's own.
fn attach(structure: Structure, table: &mut PointTable) -> Result<Vec<Warning>, Error> {
    let levels: HashSet<_> = table.point_key().levels().iter().collect();
    // With no point in common, the error that follows says more.
    let shares_points = structure.points().iter().any(|point| levels.contains(point));
    Ok(table.attach(structure)?.iter().filter(|_| shares_points).map(Warning::from).collect())
}

/// The frames and points of an array of positions, which may be a batch of one.
pub(crate) fn array_size(array: &Array) -> Result<[usize; 2], Error> {
    match *array.shape() {
        [frames, count, 3] | [1, frames, count, 3] if frames > 0 => Ok([frames, count]),
        ref shape => {
            let what = match shape.last() {
                Some(2) => "its points are 2D",
                _ => "it is not one clip of 3D points",
            };
            let message = format!("{what}; its shape is {shape:?}, and not (frames, joints, 3)");
            Err(Error::unfit(message, None))
        }
    }
}

/// An array has no names, so they are the structure's, with or without its midpoints, or numbers.
fn named(array: &Array, structure: Option<&Structure>) -> Result<PointTable, Error> {
    let [frames, count] = array_size(array)?;
    let mut names = match structure {
        Some(structure) => structure.points().to_vec(),
        None => (0..count).map(|index| index.to_string()).collect(),
    };
    let listed = names.len();
    if let Some(structure) = structure.filter(|_| listed != count) {
        names.retain(|name| structure.computed_points().all(|computed| computed != name));
    }
    if names.len() != count {
        let message = format!("it has {count} joints, where {listed} are named");
        return Err(Error::unfit(message, "structure"));
    }
    let positions = Array::new(array.to_vec::<f64>(), [frames, count, 3])?;
    Ok(point_table_from_positions("individual1", &names, &positions, None)?)
}

/// The up axis that is stated, or else that the points show, or else +z.
pub(crate) fn up_of(
    table: &PointTable,
    stated: Option<SignedAxis>,
    warnings: &mut Vec<Warning>,
) -> Result<SignedAxis, Error> {
    let up = stated.map_or_else(|| table.guess_up(), |up| Ok(Some(up)))?;
    if up.is_none() && table.dimensions() == 3 {
        warnings.push(Warning::new(
            "up_assumed",
            "the points do not show which way is up, so +z is taken",
        ));
    }
    Ok(up.unwrap_or(SignedAxis::PosZ))
}
