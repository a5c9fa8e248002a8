//! Serialised forms. Reading one back goes through the constructor's checks.

use std::borrow::Cow;

use nalgebra::{Quaternion, UnitQuaternion};
use osteon_rotation::{AxisTurn, Real, SignedAxis, from_wxyz};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Axes, Edge, Error, Graph, JointId, Node, Pair, Skeleton, Transform};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTransform<T> {
    translation: [T; 3],
    /// `[w, x, y, z]`.
    rotation: [T; 4],
    scale: [T; 3],
}

impl<T: Real + Serialize> Serialize for Transform<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let q = self.rotation;
        RawTransform {
            translation: self.translation.into(),
            rotation: [q.w, q.i, q.j, q.k],
            scale: self.scale.into(),
        }
        .serialize(serializer)
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Transform<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawTransform::<T> { translation, rotation: [w, x, y, z], scale } =
            Deserialize::deserialize(deserializer)?;
        let written = Quaternion::new(w, x, y, z);
        // Normalising one that is already unit would change its last digits.
        let rotation = if (written.norm().widen() - 1.0).abs() <= 1e-6 {
            UnitQuaternion::new_unchecked(written)
        } else {
            from_wxyz([w, x, y, z])
                .map_err(|defect| D::Error::custom(format_args!("the rotation is {defect}")))?
        };
        Ok(Self { translation: translation.into(), rotation, scale: scale.into() })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawSkeleton<'a> {
    nodes: Cow<'a, [Node]>,
    pairs: Cow<'a, [Pair]>,
    axes: Axes,
    mirror_frames: Option<Cow<'a, [AxisTurn]>>,
}

impl Serialize for Skeleton {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawSkeleton {
            nodes: self.nodes().into(),
            pairs: self.pairs[..].into(),
            axes: self.axes,
            mirror_frames: self.mirror_frames.as_deref().map(Cow::from),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Skeleton {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawSkeleton { nodes, pairs, axes, mirror_frames } =
            Deserialize::deserialize(deserializer)?;
        let pairs = pairs.iter().map(|pair| (JointId::new(pair.left), JointId::new(pair.right)));
        Self::unannotated(nodes.into_owned())
            .and_then(|bare| bare.with_axes(axes).with_pairs(pairs))
            .and_then(|paired| paired.with_mirror_frames(mirror_frames.map(Cow::into_owned)))
            .map_err(D::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawAxes {
    up: SignedAxis,
    lateral: SignedAxis,
}

impl TryFrom<RawAxes> for Axes {
    type Error = Error;

    fn try_from(raw: RawAxes) -> Result<Self, Error> {
        Self::new(raw.up, raw.lateral)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawGraph {
    vertex_count: usize,
    edges: Vec<Edge>,
}

impl TryFrom<RawGraph> for Graph {
    type Error = Error;

    fn try_from(raw: RawGraph) -> Result<Self, Error> {
        Self::new(raw.vertex_count, raw.edges.iter().map(|edge| (edge.child, edge.parent)))
    }
}
