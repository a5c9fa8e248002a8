//! What a file holds.

use std::path::Path;
use std::sync::Arc;

use osteon_anim::{Clip, Skin};
use osteon_skeleton::{NodeId, Skeleton};

use crate::{Error, Reader, Warning};

/// A file's skeleton, skins and clips.
///
/// The skeleton has the joints of the skins, or the scene's nodes where there is no skin, and
/// gives the file's world positions. Nodes above the joints are folded into the topmost joints if
/// they stay still and scale evenly. Other nodes above or between joints become joints too.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub(crate) skeleton: Arc<Skeleton>,
    pub(crate) joints: Vec<NodeId>,
    pub(crate) file_nodes: Vec<usize>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) skin_names: Vec<String>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) warnings: Vec<Warning>,
    /// Whether the file gave both axes, rather than glTF's rule giving up alone.
    pub(crate) axes_stated: bool,
    pub(crate) empty_take_fps: Option<f64>,
}

impl Asset {
    /// Reads a `.gltf` or `.glb` file with the defaults of [`Reader`].
    ///
    /// # Errors
    ///
    /// Those of [`Reader::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().open(path)
    }

    /// Reads a file that needs no external buffer, with the defaults of [`Reader`].
    ///
    /// # Errors
    ///
    /// Those of [`Reader::parse`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Reader::new().parse(bytes)
    }

    /// The skeleton, in the file's order as far as parents can come first. A node with no name is
    /// `node_N`, by its index in the file.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The joints of the skins, each once and in their order; or the scene's nodes.
    pub fn joints(&self) -> &[NodeId] {
        &self.joints
    }

    /// The index in the file of each node of the skeleton.
    pub fn file_nodes(&self) -> &[usize] {
        &self.file_nodes
    }

    /// The skins that were read, with their inverse bind matrices.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// The name of every skin in the file, read or not. One with no name is `skin_N`.
    pub fn skin_names(&self) -> &[String] {
        &self.skin_names
    }

    /// One clip for each animation, with the tracks that move this skeleton. Their names differ:
    /// one with no name is `animation_N`. Each has a [rate](Clip::fps), found from its keys.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clip with this name.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownClip`], which lists those that there are.
    pub fn clip(&self, name: &str) -> Result<&Clip, Error> {
        let found = self.clips.iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| Error::UnknownClip { name: name.to_owned(), names: self.clip_names() })
    }

    /// What was read other than as written.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn clip_names(&self) -> Vec<String> {
        self.clips.iter().map(|clip| clip.name().to_owned()).collect()
    }
}
