//! What a dataset holds, and `manifest.json`, which says so.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use osteon_motion::{Centering, Dtype, KeypointSet, Stream};
use osteon_pack::{Feature, Packer, Statistics};
use osteon_rotation::{Representation, RotationFormat};
use osteon_skeleton::{JointId, Skeleton, Space};
use serde::{Deserialize, Serialize};

use crate::store::ShardFile;
use crate::{ClipInfo, Error, LoadedClip, Skipped};

pub(crate) const FILE: &str = "manifest.json";
const FORMAT: &str = "osteon-dataset";
const VERSION: u64 = 1;

/// What every clip has in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) positions: Option<Space>,
    pub(crate) centering: Centering,
    pub(crate) center_root: bool,
    pub(crate) dtype: Dtype,
    pub(crate) body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Rig(Rig),
    Keypoints(Arc<KeypointSet>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rig {
    pub(crate) representation: Representation,
    /// Empty unless there are foot contacts.
    pub(crate) feet: Vec<JointId>,
    /// One clip's: all have its tree, but each has its own bones.
    pub(crate) skeleton: Arc<Skeleton>,
}

impl Rig {
    pub(crate) fn rotation_format(&self) -> RotationFormat {
        self.skeleton.rotation_format(self.representation)
    }
}

impl Contents {
    pub(crate) fn rig(&self) -> Option<&Rig> {
        if let Body::Rig(rig) = &self.body { Some(rig) } else { None }
    }
}

/// The statistics of some clips.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(crate) motion: Statistics,
    pub(crate) positions: Statistics,
}

impl Totals {
    pub(crate) fn of(clip: &LoadedClip) -> Result<Self, osteon_pack::Error> {
        let arrays = clip.motion.arrays();
        let measure = |packer: Packer| match arrays.root_pos().dtype() {
            Dtype::F32 => Statistics::of(&packer.pack::<f32>(arrays)?.tensor),
            _ => Statistics::of(&packer.pack::<f64>(arrays)?.tensor),
        };
        let positions =
            [(Stream::JointPos, Feature::JointPos), (Stream::NodePos, Feature::NodePos)];
        let positions = positions.into_iter().find(|(stream, _)| arrays.get(*stream).is_some());
        let positions =
            positions.map(|(_, feature)| measure(Packer::new().features([feature]))).transpose()?;
        Ok(Self {
            motion: measure(Packer::new().features(
                [Feature::RootPos].into_iter().chain(arrays.joint_rot().map(|_| Feature::JointRot)),
            ))?,
            positions: positions.unwrap_or_default(),
        })
    }

    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), osteon_pack::Error> {
        self.motion.merge(&other.motion)?;
        self.positions.merge(&other.positions)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: String,
    version: u64,
    pub(crate) contents: Contents,
    pub(crate) classes: Vec<String>,
    pub(crate) statistics: Totals,
    /// Each holds the next `clips` of the clips below.
    pub(crate) shards: Vec<ShardFile>,
    pub(crate) clips: Vec<ClipInfo>,
    pub(crate) skipped: Vec<Skipped>,
}

/// Checks that `bytes` is a manifest that this release understands.
pub(crate) fn check_version(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: u64,
    }
    match serde_json::from_slice::<Heading>(bytes) {
        Ok(Heading { format, version }) if format == FORMAT && version > VERSION => {
            Err(Error::NewerVersion { path: path.to_owned(), found: version, supported: VERSION })
        }
        Ok(Heading { format, version: 1.. }) if format == FORMAT => Ok(()),
        Ok(_) => Err(Error::damaged(path, "it is not the manifest of an Osteon dataset")),
        Err(error) => Err(Error::damaged(
            path,
            format_args!("it is damaged, or not the manifest of an Osteon dataset: {error}"),
        )),
    }
}

impl Manifest {
    /// With no clips yet.
    pub(crate) fn new(contents: Contents, classes: Vec<String>) -> Self {
        let (shards, clips, skipped) = Default::default();
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            contents,
            classes,
            statistics: Totals::default(),
            shards,
            clips,
            skipped,
        }
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        if folder.is_dir() && !path.exists() {
            return Err(Error::damaged(
                folder,
                "it has no manifest.json, so it is not a finished dataset; prepare it, which resumes",
            ));
        }
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        // A Windows editor may have added a byte order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        check_version(&path, bytes)?;
        let manifest: Self =
            serde_json::from_slice(bytes).map_err(|error| Error::damaged(&path, error))?;
        manifest.inconsistency().map_or(Ok(manifest), |problem| Err(Error::damaged(&path, problem)))
    }

    fn inconsistency(&self) -> Option<&'static str> {
        let in_shards =
            self.shards.iter().fold(0usize, |sum, shard| sum.saturating_add(shard.clips));
        let has_class = |label: i64| {
            self.classes.is_empty()
                || usize::try_from(label).is_ok_and(|index| index < self.classes.len())
        };
        if self.clips.is_empty() || in_shards != self.clips.len() {
            Some("its shards do not add up to its clips")
        } else if self.clips.iter().any(|clip| {
            clip.label.is_some() != self.clips[0].label.is_some()
                || !clip.label.is_none_or(has_class)
        }) {
            Some("every clip or none must have a label, and each must be one of the classes")
        } else if self.contents.rig().is_some_and(|rig| {
            rig.feet.iter().any(|foot| foot.index() >= rig.skeleton.joint_count())
        }) {
            Some("a foot is not one of the joints")
        } else {
            self.shards
                .iter()
                .any(|shard| !shard.is_well_named())
                .then_some("a shard is not named after its checksum")
        }
    }
}
