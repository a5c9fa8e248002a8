//! The curves of one node.

use std::sync::Arc;

use osteon_skeleton::{NodeId, Skeleton, Transform};

use super::curve::{Curve, unit};
use crate::Error;
use crate::error::check_node;

/// One node's translation, rotation and scale over time, relative to its parent.
///
/// Values replace the rest transform; they are not offsets from it. A channel with no curve rests,
/// so to turn a bone and leave it in its place, give it a rotation alone.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct Track {
    name: String,
    node: Option<NodeId>,
    translation: Option<Curve<3>>,
    rotation: Option<Curve<4>>,
    scale: Option<Curve<3>>,
}

impl Track {
    /// A track, with no curves yet, for the node of this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), node: None, translation: None, rotation: None, scale: None }
    }

    /// A track, with no curves yet, for a node whose name may be repeated or empty.
    ///
    /// It remembers the index and the name. On a skeleton that has another name at that index, it
    /// goes by the name.
    ///
    /// # Errors
    ///
    /// If there is no such node.
    pub fn for_node(skeleton: &Skeleton, node: NodeId) -> Result<Self, Error> {
        let name = skeleton.nodes()[check_node(node, skeleton.node_count())?].name();
        Ok(Self { node: Some(node), ..Self::new(name) })
    }

    /// A linear track from rows of 11 numbers, `[time, x, y, z, qw, qx, qy, qz, sx, sy, sz]`, or
    /// of the first 8, for a scale of 1.
    ///
    /// # Errors
    ///
    /// For a row of another width, and those of [`Curve::linear`].
    pub fn from_rows(
        name: impl Into<String>,
        rows: impl IntoIterator<Item = impl AsRef<[f64]>>,
    ) -> Result<Self, Error> {
        let name = name.into();
        Self::new(&name).with_rows(rows).map_err(|error| error.in_track(&name))
    }

    fn with_rows(self, rows: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Result<Self, Error> {
        let (mut times, mut translations, mut rotations, mut scales) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, row) in rows.into_iter().enumerate() {
            let row = row.as_ref();
            scales.push(match *row {
                [.., x, y, z] if row.len() == 11 => [x, y, z],
                _ if row.len() == 8 => [1.0; 3],
                _ => return Err(Error::KeyWidth { index, found: row.len() }),
            });
            times.push(row[0]);
            translations.push([row[1], row[2], row[3]]);
            rotations.push([row[4], row[5], row[6], row[7]]);
        }
        let times: Arc<[f64]> = times.into();
        Ok(self
            .with_translation(Curve::linear(times.clone(), translations)?)
            .with_rotation(Curve::linear(times.clone(), rotations)?)
            .with_scale(Curve::linear(times, scales)?))
    }

    /// Sets or removes the translations.
    pub fn with_translation(mut self, curve: impl Into<Option<Curve<3>>>) -> Self {
        self.translation = curve.into();
        self
    }

    /// Sets or removes the rotations.
    pub fn with_rotation(mut self, curve: impl Into<Option<Curve<4>>>) -> Self {
        self.rotation = curve.into();
        self
    }

    /// Sets or removes the scales.
    pub fn with_scale(mut self, curve: impl Into<Option<Curve<3>>>) -> Self {
        self.scale = curve.into();
        self
    }

    /// The name of its node.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index given to [`Self::for_node`]. [`Clip::nodes`](crate::Clip::nodes) says which node
    /// it moves on a given skeleton.
    pub fn node(&self) -> Option<NodeId> {
        self.node
    }

    /// The translations.
    pub fn translation(&self) -> Option<&Curve<3>> {
        self.translation.as_ref()
    }

    /// The rotations.
    pub fn rotation(&self) -> Option<&Curve<4>> {
        self.rotation.as_ref()
    }

    /// The scales.
    pub fn scale(&self) -> Option<&Curve<3>> {
        self.scale.as_ref()
    }

    /// The key times of each of its curves.
    pub(crate) fn timelines(&self) -> impl Iterator<Item = &[f64]> {
        let vectors = self.translation.iter().chain(&self.scale).map(Curve::times);
        vectors.chain(self.rotation().map(Curve::times))
    }

    /// The time of its last key; `None` if it has no curves.
    pub(crate) fn end(&self) -> Option<f64> {
        self.timelines().filter_map(|times| times.last().copied()).reduce(f64::max)
    }

    pub(crate) fn at(&self, time: f64, rest: &Transform) -> Transform {
        Transform {
            translation: self.translation().map_or(rest.translation, |curve| curve.at(time).into()),
            rotation: self.rotation().map_or(rest.rotation, |curve| unit(curve.at(time))),
            scale: self.scale().map_or(rest.scale, |curve| curve.at(time).into()),
        }
    }
}
