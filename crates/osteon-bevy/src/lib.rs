#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "bevy020")]
pub mod bevy020;

// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_anim as anim, osteon_anim::motion, osteon_anim::nalgebra, osteon_anim::rotation,
    osteon_anim::skeleton, osteon_ik as ik,
};
