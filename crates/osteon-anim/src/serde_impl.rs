//! Serialised forms. Reading one back goes through the constructor's checks.

use std::borrow::Cow;

use osteon_rotation::Real;
use osteon_skeleton::Transform;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Clip, Curve, Event, Interpolation, Mask, Pose, Track};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawCurve<'a, V: Clone> {
    interpolation: Interpolation,
    times: Cow<'a, [f64]>,
    values: Cow<'a, [V]>,
    in_tangents: Option<Cow<'a, [V]>>,
    out_tangents: Option<Cow<'a, [V]>>,
}

impl<const N: usize> Serialize for Curve<N>
where
    [f64; N]: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawCurve {
            interpolation: self.interpolation(),
            times: self.times().into(),
            values: self.values().into(),
            in_tangents: self.in_tangents().map(Cow::from),
            out_tangents: self.out_tangents().map(Cow::from),
        }
        .serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Curve<N>
where
    [f64; N]: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawCurve::<[f64; N]> { interpolation, times, values, in_tangents, out_tangents } =
            Deserialize::deserialize(deserializer)?;
        match (interpolation, in_tangents, out_tangents) {
            (Interpolation::Step, None, None) => Self::step(times, values),
            (Interpolation::Linear, None, None) => Self::linear(times, values),
            (Interpolation::CubicSpline, Some(arriving), Some(leaving)) => {
                Self::cubic_spline(times, values, arriving, leaving)
            }
            _ => return Err(D::Error::custom("a cubic spline has both tangents, and others none")),
        }
        .map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawClip<'a> {
    name: Cow<'a, str>,
    duration: f64,
    fps: Option<f64>,
    tracks: Cow<'a, [Track]>,
    #[serde(default)]
    events: Cow<'a, [Event]>,
}

impl Serialize for Clip {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawClip {
            name: self.name().into(),
            duration: self.duration(),
            fps: self.fps(),
            tracks: self.tracks().into(),
            events: self.events().into(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Clip {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawClip { name, duration, fps, tracks, events } =
            Deserialize::deserialize(deserializer)?;
        Self::new(name, duration, tracks.into_owned())
            .and_then(|clip| clip.with_fps(fps)?.with_events(events.into_owned()))
            .map_err(D::Error::custom)
    }
}

impl<T: Real + Serialize> Serialize for Pose<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Pose<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_transforms(&Vec::<Transform<T>>::deserialize(deserializer)?)
            .map_err(D::Error::custom)
    }
}

impl<T: Real> Serialize for Mask<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.weights())
    }
}

impl<'de, T: Real> Deserialize<'de> for Mask<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_weights(&Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
