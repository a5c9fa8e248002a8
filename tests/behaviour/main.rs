//! Examples and edge cases that span crates, on the project's own data.

mod allocation;
mod anim;
mod api;
mod augment;
mod augment_pipelines;
mod bodies;
mod bvh_anim;
mod bvh_errors;
mod bvh_limits;
mod bvh_motion;
mod bvh_quirks;
mod bvh_spellings;
mod cases;
#[path = "../common/mod.rs"]
mod common;
mod fbx;
mod fit;
mod fit_noise;
mod gait;
mod gait_strides;
mod gltf;
mod ik;
mod keypoints;
mod lab_files;
mod labels;
mod loader;
mod manual;
mod motion;
mod motion_arrays;
mod motion_contacts;
mod motion_keypoints;
mod motion_takes;
mod npy;
mod pack;
mod pack_descriptors;
mod pack_tensors;
mod prepare;
mod retarget;
mod retarget_rigs;
mod rotation;
mod rotation_axes;
mod samples;
mod skeleton;
mod skeleton_anatomy;
mod skeleton_mirror;
mod skeleton_transforms;
mod store;
mod structure;
mod tracker_files;
mod tracks;
mod training;

use std::fmt::{Debug, Display};

/// Asserts an error whose message holds `expected`.
#[track_caller]
fn refused<T: Debug, E: Display>(result: Result<T, E>, expected: &str) {
    match result {
        Ok(value) => panic!("expected `{expected}`, got {value:?}"),
        Err(error) => {
            assert!(error.to_string().contains(expected), "expected `{expected}`, got `{error}`")
        }
    }
}

fn clean_text() -> String {
    std::fs::read_to_string(common::own_data("quirks/clean.bvh")).unwrap()
}

/// The clean file with the first `old` replaced.
#[track_caller]
fn edited(old: &str, new: &str) -> Result<osteon::bvh::Document, osteon::bvh::Error> {
    assert!(clean_text().contains(old), "the clean file has no `{old}`");
    clean_text().replacen(old, new, 1).parse()
}

/// Asserts equal lengths and values within `tolerance`. A gap matches only a gap.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = common::tracks::close(found, expected, tolerance);
    assert!(close, "expected {expected:?}, got {found:?}");
}
