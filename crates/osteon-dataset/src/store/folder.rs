//! A dataset's folder: making it, locking it and writing into it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Error;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const SHARDS: &str = "shards";
pub(crate) const FORMAT: &str = "osteon-dataset";
pub(crate) const VERSION: u64 = 2;
const LOCK: &str = ".lock";
/// The bytes of input, or of arrays, in one shard unless another size is asked for.
pub(crate) const SHARD_BYTES: u64 = 8 << 20;

pub(crate) fn receipt_path(folder: &Path, key: &str) -> PathBuf {
    folder.join(SHARDS).join(format!("{key}.json"))
}

/// Checks that `text` is a manifest that this release understands.
pub(crate) fn check_version(path: &Path, text: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: u64,
    }
    match serde_json::from_str::<Heading>(text) {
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

/// `None` if there is no manifest to read.
fn check_manifest(folder: &Path) -> Option<Result<(), Error>> {
    let path = folder.join(MANIFEST);
    Some(check_version(&path, &osteon_text::decode(&fs::read(&path).ok()?)))
}

pub(crate) fn was_started(folder: &Path) -> bool {
    folder.join(SHARDS).join(LOCK).exists()
        || check_manifest(folder).is_some_and(|check| !matches!(check, Err(Error::Damaged { .. })))
}

/// Makes the folder, unless that would put someone else's manifest at risk.
pub(crate) fn create(folder: &Path) -> Result<(), Error> {
    let lock = folder.join(SHARDS).join(LOCK);
    match check_manifest(folder) {
        // Beside our lock file it is our own, and damaged: preparing again is the cure.
        Some(Err(Error::Damaged { .. })) if lock.exists() => {}
        other => other.unwrap_or(Ok(()))?,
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

pub(crate) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    Ok(osteon_io::write_whole(path, |out| Ok(contents(out)?))?)
}
