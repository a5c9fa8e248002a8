//! From bytes to a scene.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use osteon_anim::Clip;
use osteon_anim::rotation::SignedAxis;
use osteon_anim::skeleton::{NodeId, Skeleton};
use ufbx::{AllocatorOpts, CoordinateAxis, FileFormat, InheritModeHandling, LoadOpts};

use crate::error::{damaged, from_ufbx};
use crate::{Error, rig, takes};

const MAGIC: &[u8] = b"Kaydara FBX Binary";
const MOST_BYTES: u64 = 1 << 31;

/// Whether these bytes, a whole file or its first few thousand, look like FBX.
///
/// ```
/// assert!(osteon_fbx::is_fbx(b"; FBX 7.4.0 project file"));
/// assert!(!osteon_fbx::is_fbx(b"HIERARCHY"));
/// ```
pub fn is_fbx(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || {
        let text = osteon_text::decode(&head[..head.len().min(1 << 14)]);
        let starts = |line: &str| line.trim_start().starts_with("FBXHeaderExtension");
        text.trim_start().starts_with("; FBX")
            || (text.contains("FBXHeaderExtension") && text.split(['\r', '\n']).any(starts))
    }
}

/// A file's skeleton and takes, in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The bones with their own names, or every node if there are no bones, and the file's up axis.
    /// Nodes above them that stay still are folded into the topmost, and scale that is even and
    /// never changes is in the lengths. World positions are the file's.
    pub skeleton: Skeleton,
    /// The bones among the skeleton's nodes.
    pub joints: Vec<NodeId>,
    /// Each take from its start, with a key at every frame and a name of its own.
    pub clips: Vec<Clip>,
    /// The metres in the unit that the file was in, such as 0.01.
    pub file_unit: f64,
}

fn check_size(bytes: u64) -> Result<(), Error> {
    match bytes {
        ..=MOST_BYTES => Ok(()),
        _ => Err(Error::TooLarge { problem: format!("it has over {MOST_BYTES} bytes") }),
    }
}

impl Scene {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or those of [`Self::from_bytes`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        check_size(file.metadata()?.len())?;
        file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    ///
    /// If it is not FBX, is damaged or cut short, has no nodes, or is too large: over 2 GiB, or
    /// with far more frames than its keys and size account for.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_size(bytes.len() as u64)?;
        let scene = load(bytes)?;
        let unit = scene.settings.unit_meters;
        if !(unit > 0.0 && unit.is_normal()) {
            return Err(damaged(format!("its unit is {unit} m")));
        }
        let nodes = rig::nodes(&scene)?;
        let takes = takes::sample(&scene, &nodes, bytes.len())?;
        let (skeleton, joints, clips) = rig::build(&nodes, takes, unit)?;
        let up = match scene.settings.axes.up {
            CoordinateAxis::PositiveX => SignedAxis::PosX,
            CoordinateAxis::NegativeX => SignedAxis::NegX,
            CoordinateAxis::NegativeY => SignedAxis::NegY,
            CoordinateAxis::PositiveZ => SignedAxis::PosZ,
            CoordinateAxis::NegativeZ => SignedAxis::NegZ,
            _ => SignedAxis::PosY,
        };
        let axes = skeleton.guess_axes::<f64>(&[], Some(up))?.axes;
        Ok(Self { skeleton: skeleton.with_axes(axes), joints, clips, file_unit: unit })
    }
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Error> {
    if !is_fbx(bytes) {
        return Err(Error::NotFbx);
    }
    let text = (!bytes.starts_with(MAGIC)).then(|| osteon_text::decode(bytes));
    // The library takes text that stops between two lines for a whole file.
    let is_whole =
        |text: &str| text.rsplit_once("Connections:").is_some_and(|it| it.1.contains('}'));
    if text.as_deref().is_some_and(|text| !is_whole(text)) {
        return Err(damaged("it stops before the end of its `Connections`"));
    }
    let allocator = || AllocatorOpts {
        memory_limit: bytes.len().saturating_mul(64).saturating_add(1 << 28),
        ..AllocatorOpts::default()
    };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ignore_geometry: true,
        ignore_embedded: true,
        file_format: FileFormat::Fbx,
        // Maya's and 3ds Max's own rules for scale become plain products of transforms.
        inherit_mode_handling: InheritModeHandling::Compensate,
        ..LoadOpts::default()
    };
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    ufbx::load_memory(bytes, options).map_err(from_ufbx)
}
