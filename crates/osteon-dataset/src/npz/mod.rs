//! NumPy's archives: pybvh-ml's datasets, both ways, and whole epochs.

mod epoch;
mod export;
mod import;

use std::sync::Arc;

use osteon_skeleton::Skeleton;
use serde::{Deserialize, Serialize};

use crate::{ClipInfo, Skipped};

/// The key of what pybvh-ml's format has no place for. pybvh-ml passes over it.
const EXTRAS: &str = "osteon_json";

#[derive(Serialize, Deserialize)]
struct Extras {
    version: u32,
    classes: Vec<String>,
    skipped: Vec<Skipped>,
    skeletons: Vec<Arc<Skeleton>>,
    clips: Vec<ExtraClip>,
}

#[derive(Serialize, Deserialize)]
struct ExtraClip {
    info: ClipInfo,
    fps: f64,
    /// An index into the skeletons.
    skeleton: usize,
}
