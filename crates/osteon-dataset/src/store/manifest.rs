//! `manifest.json`, which says what a dataset holds.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::folder::{self, FORMAT, MANIFEST, SHARDS, VERSION, check_version};
use super::shard::{ShardFile, is_hash};
use crate::contents::{Contents, Totals};
use crate::{ClipInfo, Error, Skipped};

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
        let path = folder.join(MANIFEST);
        if folder.is_dir() && !path.exists() {
            return Err(Error::damaged(
                folder,
                "it has no manifest.json, so it is not a finished dataset; prepare it, which resumes",
            ));
        }
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let text = osteon_text::decode(&bytes);
        check_version(&path, &text)?;
        let manifest: Self =
            serde_json::from_str(&text).map_err(|error| Error::damaged(&path, error))?;
        manifest.inconsistency().map_or(Ok(manifest), |problem| Err(Error::damaged(&path, problem)))
    }

    /// Makes the dataset whole, then deletes what earlier runs wrote and it does not use.
    pub(crate) fn commit(&mut self, folder: &Path, receipts: &[String]) -> Result<(), Error> {
        self.version = VERSION;
        self.shards.iter().try_for_each(|shard| shard.check_size(folder))?;
        let earlier = earlier_files(folder);
        folder::write(&folder.join(MANIFEST), |out| Ok(serde_json::to_writer(out, self)?))?;
        let receipts = receipts.iter().map(|key| format!("{SHARDS}/{key}.json"));
        let in_use: HashSet<_> =
            self.shards.iter().map(|shard| shard.file.clone()).chain(receipts).collect();
        for file in earlier.iter().filter(|file| !in_use.contains(*file)) {
            // A leftover only takes up space.
            let _ = fs::remove_file(folder.join(file));
        }
        Ok(())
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

/// What an earlier manifest or a receipt says that we wrote.
#[derive(Deserialize)]
struct Written {
    key: Option<String>,
    file: Option<ShardFile>,
    #[serde(default)]
    shards: Vec<ShardFile>,
}

impl Written {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_str(&osteon_text::decode(&fs::read(path).ok()?)).ok()
    }
}

/// The files that earlier runs wrote, by their paths in `folder`. A name that merely looks like a
/// shard's is no proof.
fn earlier_files(folder: &Path) -> Vec<String> {
    let mut shards =
        Written::read(&folder.join(MANIFEST)).map_or(Vec::new(), |manifest| manifest.shards);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder.join(SHARDS)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let Some(key) = name.strip_suffix(".json").filter(|key| is_hash(key)) else { continue };
        if let Some(receipt) =
            Written::read(&entry.path()).filter(|it| it.key.as_deref() == Some(key))
        {
            shards.extend(receipt.file);
            files.push(format!("{SHARDS}/{name}"));
        }
    }
    files.extend(shards.into_iter().filter(ShardFile::is_well_named).map(|shard| shard.file));
    files
}
