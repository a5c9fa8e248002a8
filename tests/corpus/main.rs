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

/// A BVH that is written from a take has the take's skeleton, with its root's offset at zero.
fn assert_as_written(
    read: &osteon::prelude::Skeleton,
    written: &osteon::prelude::Skeleton,
    name: &str,
) {
    let (root, joints) = (&read.nodes()[0], osteon::prelude::Space::Joint);
    assert_eq!((root.name(), root.rest().translation.norm()), (written.nodes()[0].name(), 0.0));
    assert_eq!(read.nodes()[1..], written.nodes()[1..], "{name}");
    assert_eq!(read.euler_orders(), written.euler_orders(), "{name}");
    assert_eq!(
        (read.axes(), read.pairs(joints)),
        (written.axes(), written.pairs(joints)),
        "{name}"
    );
}
