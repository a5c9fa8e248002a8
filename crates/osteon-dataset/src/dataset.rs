//! Clips that can be fetched by index.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use once_cell::race::OnceBox;
use osteon_motion::{Array, Centering, Dtype, KeypointSet, Motion};
use osteon_pack::{Packer, Statistics};
use osteon_rotation::Representation;
use osteon_skeleton::{JointId, Skeleton, Space};

use crate::contents::Body;
use crate::store::folder::{self, SHARD_BYTES};
use crate::store::manifest::Manifest;
use crate::store::shard::{Shard, ShardFile};
use crate::{ClipInfo, Error, Labels, LoadedClip, Skipped, Warning, warning};

/// Reads a clip from its file again, by name.
pub(crate) trait Reload: std::fmt::Debug + Send + Sync {
    fn reload(&self, name: &str) -> Result<LoadedClip, Error>;
}

#[derive(Debug)]
pub(crate) enum Source {
    /// Each shard is mapped and checked when first used, with no lock that a fork could leave held.
    /// `starts` has its first clip's index.
    Shards {
        folder: PathBuf,
        starts: Vec<usize>,
        open: Vec<OnceBox<Shard>>,
    },
    Memory(Vec<LoadedClip>),
    /// Each clip's file is parsed again when it is fetched.
    Files(Box<dyn Reload>),
}

/// Clips with one tree, representation and float type, each on its own bones; or clips of one
/// set of keypoints. Cloning is cheap.
///
/// Get one from [`Self::open`], [`Self::from_npz`] or a [`Prepare`](crate::Prepare).
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) manifest: Arc<Manifest>,
    source: Arc<Source>,
    people: usize,
    has_gaps: bool,
}

impl Dataset {
    pub(crate) fn new(manifest: Manifest, source: Source) -> Self {
        let people = manifest.clips.iter().map(|clip| clip.people).fold(1, usize::max);
        let has_gaps = manifest.clips.iter().any(|clip| clip.has_gaps);
        Self { manifest: Arc::new(manifest), source: Arc::new(source), people, has_gaps }
    }

    /// Opens a prepared folder, or [pybvh-ml's archive](Self::from_npz). Shards are checked for size now, and against their checksums when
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
        match folder.as_ref() {
            file if file.is_file() => Self::from_npz(file),
            folder => Self::of_shards(Manifest::read(folder)?, folder),
        }
    }

    pub(crate) fn of_shards(manifest: Manifest, folder: &Path) -> Result<Self, Error> {
        let folder = std::path::absolute(folder).map_err(Error::io(folder))?;
        manifest.shards.iter().try_for_each(|shard| shard.check_size(&folder))?;
        let starts = manifest
            .shards
            .iter()
            .scan(0, |next, shard| Some(std::mem::replace(next, *next + shard.clips)))
            .collect();
        let open = manifest.shards.iter().map(|_| OnceBox::new()).collect();
        Ok(Self::new(manifest, Source::Shards { folder, starts, open }))
    }

    /// Whether `path` is for [`Self::open`] and not for preparing: a folder that has been prepared
    /// into, whether or not that finished, or pybvh-ml's archive.
    pub fn exists_at(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let archive = || osteon_npy::Archive::new(std::fs::File::open(path).ok()?).ok();
        match path.is_file() {
            // One that is damaged gets its error from being opened.
            true => {
                path.extension().is_some_and(|it| it.eq_ignore_ascii_case("npz"))
                    && archive().is_none_or(|it| !it.has("poses"))
            }
            false => folder::was_started(path),
        }
    }

    /// Clip `index`. From shards, its arrays point into the mapped file.
    ///
    /// # Errors
    ///
    /// For an index past the end, or a shard or file that has changed.
    pub fn clip(&self, index: usize) -> Result<LoadedClip, Error> {
        let (motion, foot_contacts) = self.motion(index)?;
        Ok(LoadedClip { info: self.clips()[index].clone(), motion, foot_contacts })
    }

    /// A clip's motion and any foot contacts.
    pub(crate) fn motion(&self, index: usize) -> Result<(Motion, Option<Array>), Error> {
        let count = self.clips().len();
        let info = self.clips().get(index).ok_or_else(|| {
            Error::option(format!("there is no clip {index}; pass an index below {count}"))
        })?;
        let (name, motion, contacts) = match &*self.source {
            Source::Memory(clips) => {
                (&info.name[..], clips[index].motion.clone(), clips[index].foot_contacts.clone())
            }
            Source::Files(files) => files
                .reload(&info.name)
                .map(|clip| (&info.name[..], clip.motion, clip.foot_contacts))?,
            Source::Shards { folder, starts, open } => {
                let shard = starts.partition_point(|&start| start <= index) - 1;
                let map = || Shard::open(folder, &self.manifest.shards[shard]).map(Box::new);
                open[shard]
                    .get_or_try_init(map)?
                    .clip(index - starts[shard], &self.manifest.contents)?
            }
        };
        if (name, motion.arrays().frame_count()) != (&info.name, info.frames) {
            return Err(Error::clip(&info.name, "it is not the clip that the dataset lists"));
        }
        Ok((motion, contacts))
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
        let (folder, mut manifest) = (folder.as_ref(), Manifest::clone(&self.manifest));
        let (_lock, mut clips, mut values) = (folder::lock(folder)?, Vec::new(), 0);
        manifest.shards.clear();
        for index in 0..self.clips().len() {
            let clip = self.clip(index)?;
            let streams = clip.motion.arrays().streams();
            values +=
                streams.map(|(_, array)| array.frame_count() * array.frame_len()).sum::<usize>();
            clips.push(clip);
            if (values * size_of::<f32>()) as u64 >= SHARD_BYTES || index + 1 == self.clips().len()
            {
                manifest.shards.push(ShardFile::write(
                    folder,
                    std::mem::take(&mut clips),
                    self.dtype(),
                    (),
                )?);
                values = 0;
            }
        }
        manifest.commit(folder, &[])?;
        Self::of_shards(manifest, folder)
    }

    /// The same clips with other labels, and what to know about those. Nothing is read again or
    /// written.
    ///
    /// # Errors
    ///
    /// If the labels do not cover the clips.
    pub fn with_labels(&self, labels: &Labels) -> Result<(Self, Vec<Warning>), Error> {
        let names: Vec<_> = self.clips().iter().map(|clip| clip.name.as_str()).collect();
        let (texts, numbering) = labels.assign(&names)?;
        let clips: Vec<_> = names.into_iter().zip(texts.iter().map(Option::as_deref)).collect();
        let (mut manifest, (classes, numbers)) =
            (Manifest::clone(&self.manifest), numbering.number(&clips)?);
        let warnings = [numbering.warnings(&clips), warning::similar_classes(&classes)].concat();
        manifest.classes = classes;
        manifest
            .clips
            .iter_mut()
            .enumerate()
            .for_each(|(index, clip)| clip.label = numbers.get(index).copied());
        Ok((Self { manifest: manifest.into(), ..self.clone() }, warnings))
    }

    /// `packer`, with how the clips are stored as its defaults.
    pub(crate) fn packer(&self, packer: Packer) -> Packer {
        let stored =
            Packer::new().representation(self.representation()).centering(self.centering());
        packer.or(stored.people(self.people()).feet(self.feet().to_vec()))
    }

    /// The folder that its shards are in, if it has any.
    pub fn folder(&self) -> Option<&Path> {
        if let Source::Shards { folder, .. } = &*self.source { Some(folder) } else { None }
    }

    /// The most people in any clip.
    pub fn people(&self) -> usize {
        self.people
    }

    /// Whether some point is not seen in some clip.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps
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

    /// The statistics of `root_pos` and any `joint_rot`, flat, as stored and as pybvh-ml's
    /// archives have them. To normalise batches, use [`Batches::normalize`](crate::Batches::normalize).
    pub fn statistics(&self) -> &Statistics {
        &self.manifest.statistics.motion
    }

    /// The statistics of the stored positions, flat.
    pub fn position_statistics(&self) -> Option<&Statistics> {
        self.positions().map(|_| &self.manifest.statistics.positions)
    }
}
