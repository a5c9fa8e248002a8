//! What a file holds.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use osteon_anim::{Clip, Skin};
use osteon_skeleton::{NodeId, Skeleton};

use crate::above::Above;
use crate::{Error, Warning};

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
    /// What was folded into each node of the skeleton.
    pub(crate) above: Vec<Option<Above>>,
    pub(crate) source: Source,
}

/// Where an asset came from, which does not count when two are compared.
#[derive(Clone)]
pub(crate) enum Source {
    File(Arc<SourceFile>),
    /// Another format, by its name.
    Other(&'static str),
}

/// Kept so that a [`Character`](crate::Character) can be written with all that it had.
pub(crate) struct SourceFile {
    pub bytes: Vec<u8>,
    pub folder: Option<PathBuf>,
    pub max_bytes: u64,
}

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => write!(f, "{} bytes", file.bytes.len()),
            Self::Other(format) => f.write_str(format),
        }
    }
}

impl Asset {
    /// A rig from another `format`, such as `fbx`, to sample and write as a glTF file's is.
    /// `joints` are the nodes that count as its points, and its up axis is the skeleton's.
    ///
    /// # Errors
    ///
    /// If a joint is not a node of the skeleton.
    pub fn from_rig(
        format: &'static str,
        skeleton: impl Into<Arc<Skeleton>>,
        joints: Vec<NodeId>,
        clips: Vec<Clip>,
    ) -> Result<Self, Error> {
        let skeleton: Arc<Skeleton> = skeleton.into();
        for joint in &joints {
            crate::error::entry(skeleton.nodes(), "node", joint.index())?;
        }
        Ok(Self {
            joints,
            file_nodes: (0..skeleton.node_count()).collect(),
            skins: Vec::new(),
            skin_names: Vec::new(),
            clips,
            warnings: Vec::new(),
            axes_stated: false,
            empty_take_fps: None,
            above: vec![None; skeleton.node_count()],
            source: Source::Other(format),
            skeleton,
        })
    }

    /// `gltf`, or the format given to [`Self::from_rig`].
    pub fn format(&self) -> &'static str {
        match self.source {
            Source::File(_) => "gltf",
            Source::Other(format) => format,
        }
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

    /// The clip with this name, or else the only one that Blender named like `Armature|name`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownClip`], which lists those that there are.
    pub fn clip(&self, name: &str) -> Result<&Clip, Error> {
        let is_action = |clip: &&Clip| clip.name().rsplit_once('|').is_some_and(|it| it.1 == name);
        let mut actions = self.clips.iter().filter(is_action);
        let only_action = actions.next().filter(|_| actions.next().is_none());
        let found = self.clips.iter().find(|clip| clip.name() == name).or(only_action);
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
