//! A dataset's folder.
//!
//! A shard is named after its checksum, so writing one never changes a file that an earlier
//! manifest lists. The manifest is renamed into place last, once they are all synced,
//! and only then is anything deleted.

mod mapped;
mod shard;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use shard::{Shard, ShardFile};

use crate::manifest::{self, Manifest};
use crate::{Dataset, Error};

const SHARDS: &str = "shards";
const LOCK: &str = ".lock";
const DRAFT_PREFIX: &str = ".draft-";
/// The bytes of input, or of arrays, in one shard unless another size is asked for.
pub(crate) const SHARD_BYTES: u64 = 8 << 20;

pub(crate) fn receipt_path(folder: &Path, key: &str) -> PathBuf {
    folder.join(SHARDS).join(format!("{key}.json"))
}

pub(crate) fn was_started(folder: &Path) -> bool {
    let path = folder.join(manifest::FILE);
    let is_ours = |bytes: Vec<u8>| {
        !matches!(manifest::check_version(&path, &bytes), Err(Error::Damaged { .. }))
    };
    folder.join(SHARDS).join(LOCK).exists() || fs::read(&path).is_ok_and(is_ours)
}

/// Makes the folder, unless that would put someone else's manifest at risk.
pub(crate) fn create(folder: &Path) -> Result<(), Error> {
    let (path, lock) = (folder.join(manifest::FILE), folder.join(SHARDS).join(LOCK));
    if let Ok(bytes) = fs::read(&path) {
        match manifest::check_version(&path, &bytes) {
            // Beside our lock file it is our own, and damaged: preparing again is the cure.
            Err(Error::Damaged { .. }) if lock.exists() => {}
            other => other?,
        }
    }
    fs::create_dir_all(folder.join(SHARDS)).map_err(Error::io(folder))?;
    File::options().create(true).append(true).open(&lock).map(drop).map_err(Error::io(&lock))
}

/// Keeps other runs out until the file is dropped: one's clean-up would delete the other's shards.
pub(crate) fn lock(folder: &Path) -> Result<File, Error> {
    create(folder)?;
    let path = folder.join(SHARDS).join(LOCK);
    let file = File::options().write(true).open(&path).map_err(Error::io(&path))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => {
            Err(Error::io(folder)(io::Error::other("another run is writing this dataset")))
        }
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}

/// Writes a draft among the shards and renames it to `path`, after syncing it if `durable`.
pub(crate) fn write_whole(
    folder: &Path,
    path: &Path,
    durable: bool,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || {
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(folder.join(SHARDS), |draft| File::create_new(draft))?;
        let mut out = BufWriter::new(draft.as_file());
        contents(&mut out)?;
        let file = out.into_inner()?;
        if durable {
            file.sync_all()?;
        }
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::io(path))
}

/// Makes renames in a folder durable, where the system allows it.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Makes the dataset whole, then deletes the shards, receipts and drafts that it does not use.
pub(crate) fn commit(
    folder: &Path,
    manifest: Manifest,
    receipts: &[&str],
) -> Result<Dataset, Error> {
    let dataset = Dataset::of_shards(manifest, folder)?;
    dataset.manifest.shards.iter().try_for_each(|shard| shard.sync(folder))?;
    sync_folder(&folder.join(SHARDS));
    write_whole(folder, &folder.join(manifest::FILE), true, |out| {
        Ok(serde_json::to_writer(out, &*dataset.manifest)?)
    })?;
    sync_folder(folder);

    let shards = dataset.manifest.shards.iter().map(|shard| shard.checksum.as_str());
    let in_use: HashSet<_> = shards.chain(receipts.iter().copied()).collect();
    for entry in fs::read_dir(folder.join(SHARDS)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let hash = name
            .strip_suffix(".safetensors")
            .or(name.strip_suffix(".json"))
            .filter(|stem| shard::is_hash(stem));
        if name.starts_with(DRAFT_PREFIX) || hash.is_some_and(|hash| !in_use.contains(hash)) {
            // A leftover only takes up space.
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(dataset)
}

pub(crate) fn save(dataset: &Dataset, folder: &Path) -> Result<Dataset, Error> {
    let _lock = lock(folder)?;
    let (mut manifest, mut clips, mut values) = (Manifest::clone(&dataset.manifest), Vec::new(), 0);
    manifest.shards.clear();
    for index in 0..dataset.clips().len() {
        let clip = dataset.clip(index)?;
        values += clip
            .motion
            .arrays()
            .streams()
            .map(|(_, array)| array.frame_count() * array.frame_len())
            .sum::<usize>();
        clips.push(clip);
        if (values * size_of::<f32>()) as u64 >= SHARD_BYTES || index + 1 == dataset.clips().len() {
            manifest.shards.push(ShardFile::write(
                folder,
                std::mem::take(&mut clips),
                manifest.contents.dtype,
            )?);
            values = 0;
        }
    }
    commit(folder, manifest, &[])
}
