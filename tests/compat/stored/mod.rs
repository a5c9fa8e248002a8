//! Each sample is checked against the source or the literal values that it was made from.

mod datasets;
mod files;
mod options;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::fmt::Debug;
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

/// The folder of the release that first stored some values.
struct Release(&'static str);

impl Release {
    fn stored<T: Serialize + DeserializeOwned>(&self, name: &str, value: &T) -> T {
        json(&format!("{}/values/{name}", self.0), value)
    }

    #[track_caller]
    fn kept<T: Serialize + DeserializeOwned + PartialEq + Debug>(&self, name: &str, value: T) {
        assert_eq!(self.stored(name, &value), value, "{name}");
    }

    /// Each value is stored under its variant's name.
    fn names_kept<T: Serialize + DeserializeOwned + Copy + Debug>(&self, name: &str, all: &[T]) {
        let table: BTreeMap<_, _> =
            all.iter().map(|value| (format!("{value:?}"), *value)).collect();
        let table = json(&format!("{}/names/{name}", self.0), &table);
        assert!(table.len() > 1);
        for (variant, value) in table {
            assert_eq!(format!("{value:?}"), variant, "{name}");
        }
    }
}
