//! Serialised forms. Reading one back goes through the constructor's checks.

use std::borrow::Cow;

use osteon_rotation::Real;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::descriptor::Plan;
use crate::{Descriptor, Normalization, Statistics, Tensor};

pub(crate) fn number<const N: usize>() -> usize {
    N
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawNormalization {
    mean: Vec<f64>,
    std: Vec<f64>,
}

impl TryFrom<RawNormalization> for Normalization {
    type Error = crate::Error;

    fn try_from(raw: RawNormalization) -> Result<Self, crate::Error> {
        Self::new(raw.mean, raw.std)
    }
}

impl Serialize for Descriptor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.plan.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Descriptor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Plan::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTensor<'a, T: Clone> {
    shape: Vec<usize>,
    time_axis: usize,
    batch_axes: usize,
    values: Cow<'a, [T]>,
}

impl<T: Real + Serialize> Serialize for Tensor<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawTensor {
            shape: self.shape.clone(),
            time_axis: self.time_axis,
            batch_axes: self.batch_axes,
            values: self.as_slice().into(),
        }
        .serialize(serializer)
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Tensor<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawTensor { shape, time_axis, batch_axes, values } =
            Deserialize::deserialize(deserializer)?;
        Self::new(Cow::<[T]>::into_owned(values), shape, time_axis)
            .and_then(|tensor| tensor.with_batch_axes(batch_axes))
            .map_err(D::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawStatistics {
    frames: u64,
    frame_shape: Vec<usize>,
    time_axis: usize,
    mean: Vec<f64>,
    spread: Vec<f64>,
}

impl TryFrom<RawStatistics> for Statistics {
    type Error = &'static str;

    fn try_from(
        RawStatistics { frames, frame_shape, time_axis, mean, spread }: RawStatistics,
    ) -> Result<Self, Self::Error> {
        let columns = frame_shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size));
        let shaped = frames == 0 || (columns == Some(mean.len()) && time_axis <= frame_shape.len());
        if !shaped || mean.len() != spread.len() || (frames == 0) != mean.is_empty() {
            Err(
                "statistics need one mean and one spread per column, and frames if they have columns",
            )
        } else if !mean.iter().chain(&spread).all(|value| value.is_finite())
            || spread.iter().any(|&value| value < 0.0)
        {
            Err("statistics must be finite, with no negative spread")
        } else {
            Ok(Self { frames, frame_shape, time_axis, mean, spread })
        }
    }
}
