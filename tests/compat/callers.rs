//! The caller programs, as modules. `cargo xtask release` builds each as a package of its own.
#![allow(warnings, reason = "a released caller never changes, whatever lints come later")]

#[rustfmt::skip]
#[path = "callers/property/src/lib.rs"]
mod property;
