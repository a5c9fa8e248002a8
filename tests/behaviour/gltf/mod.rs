//! glTF, on files that the tests make.

mod buffers;
mod characters;
mod file;
mod keys;
mod reading;
mod refusals;
mod writing;

use osteon::gltf::{Asset, Sampling};
use osteon::prelude::*;

use crate::common::gap;

/// Asserts where the joints are in each frame of the first clip at `fps`.
#[track_caller]
fn assert_frames<const J: usize>(asset: &Asset, fps: f64, expected: &[[[f64; 3]; J]]) {
    let found =
        asset.positions(&Sampling::new().fps(fps), Space::Joint).unwrap().positions.to_vec();
    assert!(gap(&found, expected.as_flattened().as_flattened()) < 1e-6, "{found:?}");
}

#[track_caller]
fn assert_is_the_arm(asset: &Asset) {
    assert_frames(asset, 2.0, &[0.0, 1.0, 2.0].map(|y| [[0.0, y, 0.0], [1.0, y, 0.0]]));
}

#[track_caller]
fn assert_warned(warnings: &[osteon::gltf::Warning], expected: &[&str]) {
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, expected) in warnings.iter().zip(expected) {
        assert!(warning.to_string().contains(expected), "expected `{expected}`, got `{warning}`");
    }
}
