//! Serialised forms. Reading one back goes through the constructor's checks.

use nalgebra::{Quaternion, UnitQuaternion};
use osteon_rotation::{Real, from_wxyz};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::check_tolerance;
use crate::{Limit, Target};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum RawLimit {
    Hinge {
        axis: [f64; 3],
        angles: [f64; 2],
        /// `[w, x, y, z]`.
        neutral: Option<[f64; 4]>,
    },
    Cone {
        axis: [f64; 3],
        half_angle: f64,
        twist: Option<[f64; 2]>,
        neutral: Option<[f64; 4]>,
    },
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (axis, angles, q) =
            (self.axis().into(), self.twist().into_inner().into(), self.neutral());
        let neutral = Some([q.w, q.i, q.j, q.k]);
        match self.max_swing() {
            0.0 => RawLimit::Hinge { axis, angles, neutral },
            half_angle => RawLimit::Cone { axis, half_angle, twist: Some(angles), neutral },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (axis, half_angle, twist, neutral) = match RawLimit::deserialize(deserializer)? {
            RawLimit::Hinge { axis, angles, neutral } => (axis, 0.0, Some(angles), neutral),
            RawLimit::Cone { axis, half_angle, twist, neutral } => {
                (axis, half_angle, twist, neutral)
            }
        };
        let [w, x, y, z] = neutral.unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let mut neutral = UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z));
        if (neutral.norm_squared() - 1.0).abs() > 1e-14 {
            neutral = from_wxyz([w, x, y, z]).map_err(|defect| {
                D::Error::custom(format_args!("a limit's neutral rotation is {defect}"))
            })?;
        }
        Self::cone(axis, half_angle)
            .and_then(|cone| twist.map_or(Ok(cone), |[min, max]| cone.with_twist(min..=max)))
            .and_then(|limit| limit.relative_to(&neutral))
            .map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTarget<T> {
    position: [T; 3],
    weight: Option<T>,
    /// `[w, x, y, z]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[T; 4]>,
}

impl<T: Real + Serialize> Serialize for Target<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rotation = self.rotation().map(|q| [q.w, q.i, q.j, q.k]);
        RawTarget { position: self.position().into(), weight: Some(self.weight()), rotation }
            .serialize(serializer)
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Target<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RawTarget::<T> { position, weight, rotation } = Deserialize::deserialize(deserializer)?;
        let rotation =
            rotation.map(|[w, x, y, z]| UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z)));
        let target =
            Self::new(position).with_weight(weight.unwrap_or(T::one())).with_rotation(rotation);
        target.checked().and(target.checked_rotation()).map(|_| target).map_err(D::Error::custom)
    }
}

pub(crate) fn tolerance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let tolerance = f64::deserialize(deserializer)?;
    check_tolerance(tolerance).map(|()| tolerance).map_err(D::Error::custom)
}
