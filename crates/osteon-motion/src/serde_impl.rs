//! Serialised forms. Reading one back goes through the constructor's checks.

use std::borrow::Cow;
use std::sync::Arc;

use osteon_rotation::{Floats, Real, RotationFormat};
use osteon_skeleton::{Axes, Graph, Pair, Skeleton};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Array, Centering, KeypointSet, Keypoints, MotionArrays, Stream, Take};

/// Floats that survive JSON, which has no NaN or infinity: text formats get them as strings.
struct Numbers<'a, T: Clone>(Cow<'a, [T]>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Number<T> {
    Finite(T),
    Spelled(String),
}

impl<T: Real + Serialize> Serialize for Numbers<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let number = |value: &T| {
            if value.is_finite() {
                Number::Finite(*value)
            } else {
                Number::Spelled(value.to_string())
            }
        };
        serializer.collect_seq(self.0.iter().map(number))
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Numbers<'_, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(|values| Self(values.into()));
        }
        let value = |number| match number {
            Number::Finite(value) => Ok(value),
            Number::Spelled(text) => text
                .parse()
                .map(T::narrow)
                .map_err(|_| D::Error::custom(format_args!("`{text}` is not a number"))),
        };
        Vec::<Number<T>>::deserialize(deserializer)?
            .into_iter()
            .map(value)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RawValues<'a> {
    F32(Numbers<'a, f32>),
    F64(Numbers<'a, f64>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawArray<'a> {
    shape: Vec<usize>,
    values: RawValues<'a>,
}

impl Serialize for Array {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = match self.floats() {
            Floats::F32(values) => RawValues::F32(Numbers(values.into())),
            Floats::F64(values) => RawValues::F64(Numbers(values.into())),
        };
        RawArray { shape: self.shape().to_vec(), values }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Array {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawArray { shape, values } = Deserialize::deserialize(deserializer)?;
        match values {
            RawValues::F32(values) => Self::new(values.0.into_owned(), shape),
            RawValues::F64(values) => Self::new(values.0.into_owned(), shape),
        }
        .map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawRotations {
    array: Array,
    format: RotationFormat,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawArrays {
    root_pos: Array,
    joint_rot: Option<RawRotations>,
    joint_pos: Option<Array>,
    node_pos: Option<Array>,
    joint_offset: Option<Array>,
    position_centering: Option<Centering>,
}

impl Serialize for MotionArrays {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawArrays {
            root_pos: self.root_pos().clone(),
            joint_rot: self.joint_rot().map(|rot| RawRotations {
                array: rot.array().clone(),
                format: rot.format().clone(),
            }),
            joint_pos: self.joint_pos().cloned(),
            node_pos: self.node_pos().cloned(),
            joint_offset: self.joint_offset().cloned(),
            position_centering: self.position_centering(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MotionArrays {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = RawArrays::deserialize(deserializer)?;
        let mut builder =
            Self::builder().root_pos(raw.root_pos).position_centering(raw.position_centering);
        if let Some(RawRotations { array, format }) = raw.joint_rot {
            builder = builder.joint_rot(array, format);
        }
        let points = [
            (Stream::JointPos, raw.joint_pos),
            (Stream::NodePos, raw.node_pos),
            (Stream::JointOffset, raw.joint_offset),
        ];
        for (stream, array) in points {
            if let Some(array) = array {
                builder = builder.set(stream, array);
            }
        }
        builder.build().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTake {
    skeleton: Arc<Skeleton>,
    arrays: MotionArrays,
    fps: f64,
}

impl Serialize for Take {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawTake {
            skeleton: self.skeleton().clone(),
            arrays: self.arrays().clone(),
            fps: self.fps(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Take {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawTake { skeleton, arrays, fps } = Deserialize::deserialize(deserializer)?;
        Self::new(skeleton, arrays, fps).map_err(D::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawKeypointSet {
    names: Vec<String>,
    graph: Graph,
    pairs: Vec<Pair>,
    root: Option<String>,
    axes: Axes,
    #[serde(default)]
    coordinates: crate::Coordinates,
}

impl TryFrom<RawKeypointSet> for KeypointSet {
    type Error = crate::Error;

    fn try_from(raw: RawKeypointSet) -> Result<Self, crate::Error> {
        let set =
            Self::new(raw.names, raw.graph.edges().iter().map(|edge| (edge.child, edge.parent)))?;
        Ok(raw.root.into_iter().fold(
            set.with_pairs(raw.pairs)?.with_axes(raw.axes).with_coordinates(raw.coordinates),
            Self::with_root,
        ))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawKeypoints {
    set: KeypointSet,
    arrays: MotionArrays,
    fps: Option<f64>,
    #[serde(default = "one")]
    people: usize,
    #[serde(default)]
    confidence: Option<Array>,
}

fn one() -> usize {
    1
}

impl TryFrom<RawKeypoints> for Keypoints {
    type Error = crate::Error;

    fn try_from(raw: RawKeypoints) -> Result<Self, crate::Error> {
        Self::of_people(raw.people, raw.set, raw.arrays, raw.fps)?.with_confidence(raw.confidence)
    }
}
