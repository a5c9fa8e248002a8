//! Each sample is checked against the source or the literal values that it was made from.

mod datasets;
mod files;
mod values;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::plain_bvh::Rig;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/samples").join(name)
}

fn rig(name: &str) -> Rig {
    Rig::parse(&fs::read_to_string(path(name)).unwrap())
}

/// A stored sample. `write` makes a new one on request, and never replaces one.
fn sample(name: &str, write: impl FnOnce(&Path)) -> PathBuf {
    let path = path(name);
    if !path.exists() {
        assert!(
            std::env::var_os("OSTEON_NEW_SAMPLES").is_some(),
            "there is no {}; if it is new, set OSTEON_NEW_SAMPLES=1 to write it",
            path.display()
        );
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        write(&path);
    }
    path
}

/// What a stored JSON file reads as. `value` is only what a new one is written from.
fn json<T: Serialize + DeserializeOwned>(name: &str, value: &T) -> T {
    let write = |path: &Path| fs::write(path, serde_json::to_string(value).unwrap()).unwrap();
    let bytes = fs::read(sample(&format!("{name}.json"), write)).unwrap();
    serde_json::from_slice(&bytes).unwrap_or_else(|error| panic!("{name}: {error}"))
}
