//! Remarks from any reader or writer, in one form.

use std::fmt;

use serde::Serialize;

/// Something that was assumed, changed or left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// A name such as `up_assumed`, which later releases keep.
    pub kind: &'static str,
    /// What happened, in words that may change.
    pub message: String,
}

impl Warning {
    /// A warning of this kind.
    pub fn new(kind: &'static str, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// The name of the option that overrules what was assumed, such as `up`.
    pub fn option(&self) -> Option<&'static str> {
        Some(match self.kind {
            "up_assumed" => "up",
            "no_bones" => "body",
            "rate_assumed" => "fps",
            "unit_assumed" => "unit",
            "clip_assumed" => "clip",
            "root_assumed" => "root",
            "turned_upright" => "target_up",
            "others_left_out" => "individual",
            "calibration_pose_hidden" => "keep_calibration",
            "foot_slope_estimated" => "static",
            "low_confidence" => "min_confidence",
            "no_structure" => "structure",
            "first_sample" => "sample",
            "frames_thinned" => "start",
            _ => return None,
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

macro_rules! from_crates {
    ($($name:ident)*) => {$(
        impl From<&$name::Warning> for Warning {
            fn from(warning: &$name::Warning) -> Self {
                Self::new(warning.kind(), warning)
            }
        }
    )*};
}

from_crates!(osteon_bvh osteon_gait osteon_gltf osteon_tracks osteon_structure);
#[cfg(feature = "fit")]
from_crates!(osteon_fit);

/// A result, and what there is to know about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Warned<T> {
    /// The result.
    pub value: T,
    /// What was assumed, changed or left out on the way.
    pub warnings: Vec<Warning>,
}

impl<T> Warned<T> {
    /// With the warnings of any of the formats' crates.
    pub fn new(value: T, warnings: impl IntoIterator<Item = impl Into<Warning>>) -> Self {
        Self { value, warnings: warnings.into_iter().map(Into::into).collect() }
    }

    /// Drops the warnings of a kind that has no bearing on the caller's work.
    #[must_use]
    pub fn without(mut self, kind: &str) -> Self {
        self.warnings.retain(|warning| warning.kind != kind);
        self
    }

    /// Another result, with the same warnings.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Warned<U> {
        Warned { value: change(self.value), warnings: self.warnings }
    }

    /// The result, after adding its warnings to `all`.
    pub fn add_to(self, all: &mut Vec<Warning>) -> T {
        all.extend(self.warnings);
        self.value
    }
}

impl<T> From<T> for Warned<T> {
    fn from(value: T) -> Self {
        Self { value, warnings: Vec::new() }
    }
}
