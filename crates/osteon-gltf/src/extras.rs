//! What glTF has no place for, kept under the key `osteon` of an object's `extras`.
//!
//! These are a stored format: add fields, but never change one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// On the file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FileExtras {
    /// Up and lateral.
    pub axes: Option<[String; 2]>,
    /// The nodes of each left and right pair, where their names do not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<[usize; 2]>>,
    /// The frame rate of a take of no frames, which an animation cannot hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empty_take_fps: Option<f64>,
}

/// On a node.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NodeExtras {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub end_site: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub euler_order: Option<String>,
}

/// On an animation.
#[derive(Serialize, Deserialize)]
pub(crate) struct ClipExtras {
    /// The time of the last key as written. If an editor has changed it, the rest is stale.
    pub last_key: f32,
    pub duration: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fps: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<(String, f64)>,
}

/// Ours from `extras`, which may hold anything at all.
pub(crate) fn read<T: DeserializeOwned>(extras: &gltf::json::Extras) -> Option<T> {
    #[derive(Deserialize)]
    struct Keyed<T> {
        osteon: T,
    }
    serde_json::from_str(extras.as_ref()?.get()).ok().map(|keyed: Keyed<T>| keyed.osteon)
}

pub(crate) fn write(extras: impl Serialize) -> Value {
    json!({ "osteon": extras })
}
