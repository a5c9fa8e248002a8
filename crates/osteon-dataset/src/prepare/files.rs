//! Finds the motion files under a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use osteon_io::tracks::is_openpose_folder;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::labels::Labelled;
use crate::{Error, Skipped};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SourceFile {
    /// The path within the folder, with `/` between the parts.
    pub(super) name: String,
    pub(super) bytes: u64,
    pub(super) label: Option<String>,
    /// Which of the file's several clips. The name then ends in `#` and this.
    pub(super) clip: Option<String>,
}

impl SourceFile {
    pub(super) fn path(&self, folder: &Path) -> PathBuf {
        let file =
            self.clip.as_ref().and_then(|clip| self.name.strip_suffix(clip)?.strip_suffix('#'));
        folder.join(file.unwrap_or(&self.name))
    }

    /// Its bytes, or those of a folder's files one after another.
    pub(super) fn read(&self, folder: &Path) -> io::Result<Vec<u8>> {
        let path = self.path(folder);
        let changed = || io::Error::other("it has changed since the folder was listed");
        let bytes = match path.metadata()? {
            it if it.is_dir() => {
                frames_in(&path).iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat()
            }
            it if it.len() == self.bytes => fs::read(path)?,
            _ => return Err(changed()),
        };
        Some(bytes).filter(|bytes| bytes.len() as u64 == self.bytes).ok_or_else(changed)
    }

    pub(super) fn of_clip(&self, clip: String) -> Self {
        Self { name: format!("{}#{clip}", self.name), clip: Some(clip), ..self.clone() }
    }

    pub(super) fn labelled(&self) -> Labelled<'_> {
        (&self.name, self.label.as_deref())
    }

    pub(super) fn skipped(&self, cause: impl ToString) -> Skipped {
        Skipped { name: self.name.clone(), cause: cause.to_string() }
    }

    pub(super) fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(Path::new(&self.name), extensions)
    }
}

/// The extensions of the files that hold rigs.
pub(super) const RIGS: [&str; 5] = ["bvh", "glb", "gltf", "fbx", "npz"];
/// Those of files that often hold something else than motion.
pub(super) const GENERIC: [&str; 7] = ["csv", "tsv", "h5", "hdf5", "json", "npy", "npz"];

/// This leaves out `.git`, and the `._` companions that macOS puts in archives.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// The files of a recording that is a folder, as OpenPose writes one, in order.
fn frames_in(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries.map(DirEntry::into_path).filter(|path| has_extension(path, &["json"])).collect()
}

/// Whether there is any such file under `folder`.
pub(super) fn holds_any(folder: &Path, extensions: &[&str]) -> bool {
    WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
        .flatten()
        .any(|entry| has_extension(entry.path(), extensions) && !entry.file_type().is_dir())
}

/// The files in order of name, and what could not be listed.
pub(super) fn find(
    folder: &Path,
    extensions: &[&str],
) -> Result<(Vec<SourceFile>, Vec<Skipped>), Error> {
    folder.read_dir().map_err(Error::io(folder))?;
    let name_of = |path: &Path| {
        let parts =
            path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let (mut files, mut failed) = (Vec::new(), Vec::new());
    let mut fail = |path: &Path, cause: String| failed.push(Skipped { name: name_of(path), cause });
    for entry in
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_hidden(entry))
    {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
            Ok((metadata, path)) if metadata.is_dir() && is_openpose_folder(&path) => {
                let bytes = frames_in(&path)
                    .iter()
                    .filter_map(|frame| frame.metadata().ok())
                    .map(|it| it.len())
                    .sum();
                let name =
                    Some(name_of(&path)).filter(|name| !name.is_empty()).unwrap_or(".".to_owned());
                files.push(SourceFile { name, bytes, label: None, clip: None });
            }
            Ok((metadata, path)) if metadata.is_dir() || !has_extension(&path, extensions) => {}
            Ok((metadata, path)) if !metadata.is_file() => {
                fail(&path, "it is not a regular file".to_owned())
            }
            Ok((_, path)) if path.strip_prefix(folder).ok().and_then(Path::to_str).is_none() => {
                fail(&path, "its name is not UTF-8; rename it".to_owned())
            }
            Ok((metadata, path)) => files.push(SourceFile {
                name: name_of(&path),
                bytes: metadata.len(),
                label: None,
                clip: None,
            }),
            // A link back up the tree, or a broken one to some other file, hides no clip.
            Err(error)
                if error.loop_ancestor().is_some()
                    || error
                        .path()
                        .is_some_and(|path| !has_extension(path, extensions) && !path.exists()) => {
            }
            Err(error) => fail(
                error.path().unwrap_or(folder),
                error.io_error().map_or(error.to_string(), ToString::to_string),
            ),
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    failed.sort_by(|a, b| a.name.cmp(&b.name));
    Ok((files, failed))
}
