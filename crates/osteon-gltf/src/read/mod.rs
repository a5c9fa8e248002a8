//! From bytes to an asset.
//!
//! The `gltf` crate parses the container and the JSON. Its checks and its accessor readers panic
//! on some malformed files, so every index and range is checked here instead, as it is used.

pub(crate) mod accessors;
pub(crate) mod buffers;
mod clips;
pub(crate) mod container;
mod names;
mod rate;
pub(crate) mod rig;
pub(crate) mod schema;
mod timing;
mod tree;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use osteon_anim::Skin;
use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::Matrix4;
use osteon_skeleton::Axes;

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::container::Container;
pub use self::container::is_gltf;
pub(crate) use self::rate::USUAL_FPS;
use self::rig::Rig;
use self::schema::Root;
use self::tree::Tree;
use crate::asset::{Source, SourceFile};
use crate::error::invalid;
use crate::extras::{self, FileExtras};
use crate::{Asset, Error, Warning};

/// Extensions whose names start so have no bearing on motion, or fail where they do.
const HARMLESS: [&str; 8] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_draco_",
    "KHR_mesh",
    "EXT_mesh",
    "MSFT_texture_",
];

/// Which nodes to read, and within what size.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Reader {
    skin: Option<usize>,
    whole_scene: bool,
    max_bytes: u64,
}

impl Default for Reader {
    fn default() -> Self {
        Self { skin: None, whole_scene: false, max_bytes: 1 << 31 }
    }
}

impl Reader {
    /// Every skin, or the scene where there is none.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads only the skin at this index, as for one character of several (default all of them).
    pub fn skin(mut self, index: impl Into<Option<usize>>) -> Self {
        self.skin = index.into();
        self
    }

    /// Makes joints of all the scene's nodes even if there are skins (default off).
    pub fn whole_scene(mut self, whole_scene: bool) -> Self {
        self.whole_scene = whole_scene;
        self
    }

    /// Limits the file and the external buffers that it needs, together (default 2 GiB).
    pub fn max_bytes(mut self, limit: u64) -> Self {
        self.max_bytes = limit;
        self
    }

    /// Reads a `.gltf` or `.glb` file, whatever its extension. External buffers must be in its
    /// folder or below, once links are followed. Only those that hold motion are opened.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::BufferUnreadable`], or those of [`Self::parse`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Asset, Error> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let file = File::open(path)?;
        self.bytes_left(file.metadata()?.len())?;
        file.take(self.max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = std::path::absolute(folder.unwrap_or(Path::new(".")))?;
        self.read(bytes, Some(folder))
    }

    /// Reads the bytes of a `.gltf` or `.glb` file. It opens nothing.
    ///
    /// # Invariants
    ///
    /// - `damaged_gltf_never_panics`: with any bytes or JSON values changed, or cut anywhere, a
    ///   file gives an error or an asset, and sampling that gives an error or finite positions.
    /// - `gltf_node_order_does_not_matter`: listing the nodes in any order gives the same joints
    ///   with the same positions, within 1e-12.
    ///
    /// # Errors
    ///
    /// If it is not valid glTF 2 where nodes, skins and animations are concerned, is too large, or
    /// has no nodes or not the skin asked for. [`Error::BufferRefused`] if any buffer is a URL or
    /// outside the folder, or one that is needed is external.
    pub fn parse(&self, bytes: &[u8]) -> Result<Asset, Error> {
        self.bytes_left(bytes.len() as u64)?;
        self.read(bytes.to_vec(), None)
    }

    fn bytes_left(&self, used: u64) -> Result<u64, Error> {
        self.max_bytes.checked_sub(used).ok_or(Error::TooManyBytes { limit: self.max_bytes })
    }

    fn read(&self, bytes: Vec<u8>, folder: Option<PathBuf>) -> Result<Asset, Error> {
        let file = Arc::new(SourceFile { bytes, folder, max_bytes: self.max_bytes });
        let (bytes, folder) = (&file.bytes, file.folder.as_deref());
        self.bytes_left(bytes.len() as u64)?;
        let Container { root, binary, .. } = Container::parse(bytes)?;
        let buffers = Buffers::new(&root, binary, folder, bytes.len() as u64, self.max_bytes)?;
        let mut accessors = Accessors::new(&root, buffers);
        let mut warnings = Vec::new();
        let mut names = root.extensions_required.clone();
        names.retain(|name| !HARMLESS.iter().any(|start| name.starts_with(start)));
        warnings.extend((!names.is_empty()).then_some(Warning::ExtensionsIgnored { names }));

        let count = root.skins.len();
        let skins = match self.skin {
            Some(index) if index >= count => return Err(Error::UnknownSkin { index, count }),
            Some(index) => index..index + 1,
            None => 0..count,
        };
        let tree = Tree::new(&root)?;
        let mut joints = Vec::new();
        if self.whole_scene || root.skins[skins.clone()].iter().all(|skin| skin.joints.is_empty()) {
            joints = tree.scene_nodes(&root)?;
        }
        joints.extend(
            root.skins[skins.clone()].iter().flat_map(|skin| &skin.joints).map(|at| at.value()),
        );
        let mut rig = Rig::new(&root, &tree, &joints, skins.clone())?;

        let noted: FileExtras = extras::read(&root.extras).unwrap_or_default();
        if let Some(paired) = noted.pairs.and_then(|pairs| rig.with_pairs(&pairs)) {
            rig.skeleton = paired;
        }
        let stated =
            noted.axes.and_then(|[up, left]| Axes::new(up.parse().ok()?, left.parse().ok()?).ok());
        let usual = rig.skeleton.guess_axes::<f64>(&[], Some(SignedAxis::PosY))?.axes;
        rig.skeleton = rig.skeleton.with_axes(stated.unwrap_or(usual));

        let skins = skins.map(|index| read_skin(&root, index, &rig, &mut accessors));
        let skins = skins.collect::<Result<_, _>>()?;
        Ok(Asset {
            clips: clips::read(&root, &rig, &mut accessors, &mut warnings)?,
            skins,
            skin_names: names::filled("skin", root.skins.iter().map(|skin| skin.name.as_deref())),
            above: rig.file_nodes.iter().map(|&node| rig.placed(node)?.1).collect(),
            source: Source::File(file.clone()),
            skeleton: rig.skeleton.into(),
            joints: rig.joints,
            file_nodes: rig.file_nodes,
            warnings,
            axes_stated: stated.is_some(),
            empty_take_fps: noted.empty_take_fps.filter(|fps| *fps > 0.0 && fps.is_normal()),
        })
    }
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
}

fn read_skin(
    root: &Root,
    index: usize,
    rig: &Rig,
    accessors: &mut Accessors,
) -> Result<Skin, Error> {
    let (skin, place) = (&root.skins[index], format!("skin {index}"));
    let matrices = match skin.inverse_bind_matrices {
        Some(at) => accessors
            .read::<16>(at.value())?
            .iter()
            .map(|m| Matrix4::from_column_slice(m))
            .collect(),
        None => vec![Matrix4::identity(); skin.joints.len()],
    };
    if matrices.len() < skin.joints.len() {
        return Err(invalid(place, "it has fewer inverse bind matrices than joints"));
    }
    let nodes = skin.joints.iter().filter_map(|joint| rig.node(joint.value()));
    Skin::new(&rig.skeleton, nodes.zip(matrices)).map_err(|error| invalid(place, error))
}
