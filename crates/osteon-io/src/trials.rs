//! The trials in a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use osteon_tracks::is_openpose_folder;
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;
use crate::open::EXTENSIONS;

/// The files under a folder that have a motion format's [extension](EXTENSIONS), in order, each
/// with a name for its trial. That is its path within the folder, without the extension unless
/// another file would then have the same name. A folder of OpenPose's files within it is one
/// trial. Hidden files are left out.
///
/// # Errors
///
/// If the folder, or one within it, cannot be listed.
pub fn trials(folder: impl AsRef<Path>) -> Result<Vec<(String, PathBuf)>, Error> {
    let (folder, mut files) = (folder.as_ref(), Vec::new());
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry
            .map_err(|error| Error::from(std::io::Error::from(error)).about(folder))?
            .into_path();
        let extension = path.extension().unwrap_or_default();
        let is_known = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if path.is_file() && is_known
            || path != folder && path.is_dir() && is_openpose_folder(&path)
        {
            files.push(path);
        }
    }
    let name = |path: &Path| {
        let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|it| it.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let mut counts = HashMap::new();
    files.iter().for_each(|path| *counts.entry(path.with_extension("")).or_insert(0) += 1);
    let named = |path: PathBuf| {
        let stem = path.with_extension("");
        (name(if counts[&stem] == 1 { &stem } else { &path }), path)
    };
    Ok(files.into_iter().map(named).collect())
}
