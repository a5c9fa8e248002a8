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

pub use osteon_anim as anim;
pub use osteon_ik as ik;
