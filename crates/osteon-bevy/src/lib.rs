//! Osteon's animation players and IK as Bevy components. It needs no renderer.
//!
//! Each Bevy release has a module, behind a feature of the same name, so that a newer one can be
//! added beside it.
//!
//! # Features
//!
//! `bevy020`, and `multi_threaded`, which switches on Bevy's own so that characters are shared
//! between cores. Both are on by default.
#![forbid(unsafe_code)]

#[cfg(feature = "bevy020")]
pub mod bevy020;

// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_anim as anim, osteon_anim::motion, osteon_anim::nalgebra, osteon_anim::rotation,
    osteon_anim::skeleton, osteon_ik as ik,
};
