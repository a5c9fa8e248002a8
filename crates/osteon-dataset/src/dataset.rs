//! Clips that can be fetched by index.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use osteon_motion::{Centering, Dtype, KeypointSet};
use osteon_pack::Statistics;
use osteon_rotation::Representation;
use osteon_skeleton::{JointId, Skeleton, Space};

use crate::manifest::{Body, Manifest};
use crate::store::{self, Shard};
use crate::{ClipInfo, Error, LoadedClip, Plan, Skipped, Warning, warning};

#[derive(Debug)]
pub(crate) enum Source {
    /// Each shard is mapped and checked when first used. `starts` has its first clip's index.
    Shards {
        folder: PathBuf,
        starts: Vec<usize>,
        open: Vec<OnceLock<Shard>>,
    },
    Memory(Vec<LoadedClip>),
    /// Each clip's file is parsed again when it is fetched.
    Files(Box<Plan>),
}

/// Clips with one tree, representation and float type, each on its own bones; or clips of one
/// set of keypoints. Cloning is cheap.
///
/// Get one from [`Self::open`], [`Self::from_npz`] or a [`Prepare`](crate::Prepare).
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) manifest: Arc<Manifest>,
    source: Arc<Source>,
}

impl Dataset {
    pub(crate) fn new(manifest: Manifest, source: Source) -> Self {
        Self { manifest: Arc::new(manifest), source: Arc::new(source) }
    }

    /// Opens a prepared folder. Shards are checked for size now, and against their checksums when
    /// first used. Nothing may write to them while the dataset is open.
    ///
    /// # Invariants
    ///
    /// - `loading_returns_exactly_what_was_prepared`: from shards, from memory and through
    ///   `.npz`, each clip has the name, bones and bits that extracting its file gives.
    /// - `a_changed_shard_is_refused`: with any byte altered or any tail cut off, opening or
    ///   fetching fails and names the shard.
    ///
    /// # Errors
    ///
    /// If the manifest is missing, damaged or of a newer version, or a shard is missing or
    /// truncated.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of_shards(Manifest::read(folder.as_ref())?, folder.as_ref())
    }

    pub(crate) fn of_shards(manifest: Manifest, folder: &Path) -> Result<Self, Error> {
        let folder = std::path::absolute(folder).map_err(Error::io(folder))?;
        manifest.shards.iter().try_for_each(|shard| shard.check_size(&folder))?;
        let starts = manifest
            .shards
            .iter()
            .scan(0, |next, shard| Some(std::mem::replace(next, *next + shard.clips)))
            .collect();
        let open = manifest.shards.iter().map(|_| OnceLock::new()).collect();
        Ok(Self::new(manifest, Source::Shards { folder, starts, open }))
    }

    /// Whether `folder` has been prepared into, whether or not that finished.
    #[doc(hidden)]
    pub fn was_started_in(folder: impl AsRef<Path>) -> bool {
        store::was_started(folder.as_ref())
    }

    /// Clip `index`. From shards, its arrays point into the mapped file.
    ///
    /// # Errors
    ///
    /// For an index past the end, or a shard or file that has changed.
    pub fn clip(&self, index: usize) -> Result<LoadedClip, Error> {
        let count = self.clips().len();
        let info = self.clips().get(index).ok_or_else(|| {
            Error::option(format!("there is no clip {index}; pass an index below {count}"))
        })?;
        let clip = match &*self.source {
            Source::Memory(clips) => clips[index].clone(),
            Source::Files(plan) => plan.reload(&info.name)?,
            Source::Shards { folder, starts, open } => {
                let shard = starts.partition_point(|&start| start <= index) - 1;
                let opened = match open[shard].get() {
                    Some(opened) => opened,
                    None => Shard::open(folder, &self.manifest.shards[shard])
                        .map(|opened| open[shard].get_or_init(|| opened))?,
                };
                opened.clip(index - starts[shard], &self.manifest.contents)?
            }
        };
        if (&clip.info.name, clip.info.frames) != (&info.name, info.frames) {
            return Err(Error::clip(&info.name, "it is not the clip that the dataset lists"));
        }
        Ok(LoadedClip { info: info.clone(), ..clip })
    }

    /// Fetches every clip, which checks every shard.
    ///
    /// # Errors
    ///
    /// Those of [`Self::clip`].
    pub fn verify(&self) -> Result<(), Error> {
        (0..self.clips().len()).try_for_each(|index| self.clip(index).map(drop))
    }

    /// Writes the clips as shards, as [`Prepare::run`](crate::Prepare::run) does, and opens them.
    ///
    /// # Errors
    ///
    /// Those of [`Self::clip`], or if `folder` cannot be written or holds something else.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Self, Error> {
        store::save(self, folder.as_ref())
    }

    /// Every clip's name, length and label, in order. There is at least one.
    pub fn clips(&self) -> &[ClipInfo] {
        &self.manifest.clips
    }

    /// The files that were left out.
    pub fn skipped(&self) -> &[Skipped] {
        &self.manifest.skipped
    }

    /// What was skipped, odd or changed, with each message once.
    pub fn warnings(&self) -> Vec<Warning> {
        [warning::summarise(self.clips(), self.skipped()), warning::similar_classes(self.classes())]
            .concat()
    }

    /// The name of each label; empty if labels are plain numbers or absent.
    pub fn classes(&self) -> &[String] {
        &self.manifest.classes
    }

    /// One clip's skeleton, for the names, edges and pairs that all share; `None` for keypoints.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        Some(&self.manifest.contents.rig()?.skeleton)
    }

    /// The names, edges and pairs that all clips share; `None` for rigs.
    pub fn keypoint_set(&self) -> Option<&KeypointSet> {
        if let Body::Keypoints(set) = &self.manifest.contents.body { Some(set) } else { None }
    }

    /// How the rotations are stored; `None` for keypoints.
    pub fn representation(&self) -> Option<Representation> {
        Some(self.manifest.contents.rig()?.representation)
    }

    /// Which positions are stored, if any.
    pub fn positions(&self) -> Option<Space> {
        self.manifest.contents.positions
    }

    /// The frame of the stored positions.
    pub fn centering(&self) -> Centering {
        self.manifest.contents.centering
    }

    /// Whether the clips were root-centred.
    pub fn is_root_centered(&self) -> bool {
        self.manifest.contents.center_root
    }

    /// The stored float type.
    pub fn dtype(&self) -> Dtype {
        self.manifest.contents.dtype
    }

    /// The joints of [`LoadedClip::foot_contacts`]; empty if there are none.
    pub fn feet(&self) -> &[JointId] {
        self.manifest.contents.rig().map_or(&[], |rig| &rig.feet)
    }

    /// The statistics of `root_pos` and any `joint_rot`, flat, as stored. Augmentation changes them
    /// greatly; [`Loader::statistics`](crate::Loader::statistics) measures what a model will see.
    pub fn statistics(&self) -> &Statistics {
        &self.manifest.statistics.motion
    }

    /// The statistics of the stored positions, flat.
    pub fn position_statistics(&self) -> Option<&Statistics> {
        self.positions().map(|_| &self.manifest.statistics.positions)
    }
}
