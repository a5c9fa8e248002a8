//! The parts of the JSON that bear on motion.
//!
//! These stand in for the `gltf` crate's types where those refuse valid files: a scene with no
//! nodes, or a channel with no node. Meshes, materials and images are passed over, so a fault in
//! one does no harm.

use gltf::json::animation::{Property, Sampler};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Buffer, Extras, Node, Skin, buffer};
use serde::Deserialize;

/// What any version of glTF has.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub asset: gltf::json::Asset,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Root {
    pub asset: Option<gltf::json::Asset>,
    pub accessors: Vec<Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<buffer::View>,
    pub extensions_required: Vec<String>,
    pub extras: Extras,
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
    pub extras: Extras,
}

#[derive(Deserialize)]
pub(crate) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub node: Option<usize>,
    pub path: Checked<Property>,
}

impl Target {
    /// The node and the part of its transform, unless it is something else that is animated.
    pub fn transform(&self) -> Option<(usize, Property)> {
        match self.path {
            Checked::Valid(Property::MorphTargetWeights) | Checked::Invalid => None,
            Checked::Valid(property) => Some((self.node?, property)),
        }
    }
}
