//! The small files that say how to treat motion: structures, joint maps and limits.

use std::path::Path;

use osteon_structure::{Preset, Structure};
use serde::de::DeserializeOwned;

use crate::error::Error;

/// A structure file, or else the [`Preset`] of that name.
///
/// ```
/// assert_eq!(osteon_io::open_structure("coco-17")?.source(), Some("coco-17"));
/// # Ok::<(), osteon_io::Error>(())
/// ```
///
/// # Errors
///
/// If there is neither, or the file breaks a rule of structures.
pub fn open_structure(source: impl AsRef<Path>) -> Result<Structure, Error> {
    let source = source.as_ref();
    let preset = source.to_str().and_then(|name| name.parse::<Preset>().ok());
    let structure = match preset.filter(|_| !source.is_file()) {
        Some(preset) => Ok(preset.structure()),
        None if source.exists() => osteon_tracks::open_structure(source).map_err(Error::from),
        None => {
            let presets: Vec<_> = Preset::ALL.iter().map(|preset| preset.name()).collect();
            let message =
                format!("there is no such file, and the presets are {}", presets.join(", "));
            Err(std::io::Error::new(std::io::ErrorKind::NotFound, message).into())
        }
    };
    structure.map_err(|error| error.about(source))
}

/// Reads a TOML or JSON file as any options type, a joint map or a table of limits.
///
/// # Errors
///
/// If it cannot be read, or does not have the shape of `T`.
pub fn open_settings<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, Error> {
    let read = || {
        let bytes = std::fs::read(&path)?;
        let text = osteon_text::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
        match text.trim_start().starts_with('{') {
            true => serde_json::from_str(&text).map_err(|error| Error::unfit(error, None)),
            false => toml::from_str(&text).map_err(|error| Error::unfit(error, None)),
        }
    };
    read().map_err(|error| error.about(path.as_ref()))
}
