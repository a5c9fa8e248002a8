//! What is measured on the subject with a tape and callipers.

use std::collections::BTreeMap;

/// A left value and a right one, either of which may be unknown.
pub(crate) type Sided = [Option<f64>; 2];

/// A subject's measurements for Plug-in Gait, in millimetres, as `[left, right]`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Measurements {
    pub(crate) leg_length: Sided,
    pub(crate) knee_width: Sided,
    pub(crate) ankle_width: Sided,
    pub(crate) asis_trochanter: Sided,
    pub(crate) inter_asis: Option<f64>,
    pub(crate) marker_radius: Option<f64>,
    /// In radians, from a standing trial.
    pub(crate) plantar_flexion: Sided,
    /// The stated corrections that the model has no place for.
    pub(crate) unused: Vec<String>,
}

fn both(values: impl Into<Option<[f64; 2]>>) -> Sided {
    values.into().map_or([None; 2], |values| values.map(Some))
}

impl Measurements {
    /// None of them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Those of a C3D file's `PROCESSING` group, such as `LLegLength`. Zero means not measured.
    pub fn from_c3d(parameters: &BTreeMap<String, f64>) -> Self {
        let one = |name: &str| {
            let found = parameters.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
            found.map(|(_, &value)| value).filter(|value| value.is_normal())
        };
        let sided = |name: &str| ["L", "R"].map(|side| one(&format!("{side}{name}")));
        // Some files have these in radians and some in degrees. No foot is 0.8 radians off.
        let offsets = [sided("StaticPlantFlex"), sided("StaticRotOff")];
        let in_degrees = offsets.as_flattened().iter().flatten().any(|angle| angle.abs() > 0.8);
        let corrections = ["ThighRotation", "ShankRotation", "TibialTorsion"];
        let names =
            corrections.iter().flat_map(|name| ["L", "R"].map(|side| format!("{side}{name}")));
        Self {
            leg_length: sided("LegLength"),
            knee_width: sided("KneeWidth"),
            ankle_width: sided("AnkleWidth"),
            asis_trochanter: sided("AsisTrocanterDistance"),
            inter_asis: one("InterAsisDistance"),
            marker_radius: one("MarkerDiameter").map(|diameter| diameter / 2.0),
            plantar_flexion: offsets[0]
                .map(|it| it.map(|it| if in_degrees { it.to_radians() } else { it })),
            unused: names.filter(|name| one(name).is_some()).collect(),
        }
    }

    /// From the front of the hip bone (ASIS) to the inner ankle. It is always needed.
    pub fn leg_length(self, lengths: impl Into<Option<[f64; 2]>>) -> Self {
        Self { leg_length: both(lengths), ..self }
    }

    /// Across the knee. It is needed unless the inner knee has a marker, if only when standing.
    pub fn knee_width(self, widths: impl Into<Option<[f64; 2]>>) -> Self {
        Self { knee_width: both(widths), ..self }
    }

    /// Across the ankle. It is needed unless the inner ankle has a marker, if only when standing.
    pub fn ankle_width(self, widths: impl Into<Option<[f64; 2]>>) -> Self {
        Self { ankle_width: both(widths), ..self }
    }

    /// How far the greater trochanter is behind the ASIS (default from the leg's length).
    pub fn asis_trochanter(self, distances: impl Into<Option<[f64; 2]>>) -> Self {
        Self { asis_trochanter: both(distances), ..self }
    }

    /// From one ASIS to the other (default from the markers).
    pub fn inter_asis(self, distance: impl Into<Option<f64>>) -> Self {
        Self { inter_asis: distance.into(), ..self }
    }

    /// The markers' radius (default 7).
    pub fn marker_radius(self, radius: impl Into<Option<f64>>) -> Self {
        Self { marker_radius: radius.into(), ..self }
    }

    /// These, with `other`'s for any that are unknown.
    pub fn or(self, other: Self) -> Self {
        let either = |own: Sided, other: Sided| [0, 1].map(|side| own[side].or(other[side]));
        Self {
            leg_length: either(self.leg_length, other.leg_length),
            knee_width: either(self.knee_width, other.knee_width),
            ankle_width: either(self.ankle_width, other.ankle_width),
            asis_trochanter: either(self.asis_trochanter, other.asis_trochanter),
            inter_asis: self.inter_asis.or(other.inter_asis),
            marker_radius: self.marker_radius.or(other.marker_radius),
            plantar_flexion: either(self.plantar_flexion, other.plantar_flexion),
            unused: if self.unused.is_empty() { other.unused } else { self.unused },
        }
    }
}
