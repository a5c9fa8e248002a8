//! Tests on real recordings. `cargo xtask corpus FOLDER` runs them, and they fail if files are
//! missing.

mod anim;
mod augment;
mod bvh;
#[path = "../common/mod.rs"]
mod common;
mod fbx;
mod fit;
mod gltf;
mod retarget;
mod tracks;
mod training;

use std::path::{Path, PathBuf};

/// The files of bvh/cmu and bvh/rigs, with their stems.
fn real_files() -> Vec<(String, PathBuf)> {
    let data = std::env::var_os("OSTEON_DATA").expect("run `cargo xtask corpus FOLDER`");
    let files = ["bvh/cmu", "bvh/rigs"]
        .iter()
        .flat_map(|folder| common::bvh_files(&Path::new(&data).join(folder)));
    files.map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), path)).collect()
}
