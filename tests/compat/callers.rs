//! The caller programs, as modules. `cargo xtask release` builds each as a package of its own.
#![allow(warnings, reason = "a released caller never changes, whatever lints come later")]

#[rustfmt::skip]
#[path = "callers/angles/src/main.rs"]
mod angles;
#[rustfmt::skip]
#[path = "callers/character/src/main.rs"]
mod character;
#[rustfmt::skip]
#[path = "callers/loader/src/main.rs"]
mod loader;
#[rustfmt::skip]
#[path = "callers/property/src/lib.rs"]
mod property;

use crate::common::own_data;

#[test]
fn a_joint_angle_analysis() {
    angles::main().unwrap();
}

#[test]
fn a_character_with_blending_and_ik() {
    character::run(&own_data("samples")).unwrap();
}

#[test]
fn a_loader_with_a_step_of_its_own() {
    loader::run(&own_data("samples")).unwrap();
}
