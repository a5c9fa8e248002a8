//! What pybvh-ml's format has no place for.

use std::sync::Arc;

use osteon_skeleton::Skeleton;
use serde::{Deserialize, Serialize};

use crate::{ClipInfo, Skipped};

/// The key of what pybvh-ml's format has no place for. pybvh-ml passes over it.
pub(super) const EXTRAS: &str = "osteon_json";

#[derive(Serialize, Deserialize)]
pub(super) struct Extras {
    pub(super) version: u32,
    pub(super) classes: Vec<String>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) skeletons: Vec<Arc<Skeleton>>,
    pub(super) clips: Vec<ExtraClip>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ExtraClip {
    pub(super) info: ClipInfo,
    pub(super) fps: f64,
    /// An index into the skeletons.
    pub(super) skeleton: usize,
}
