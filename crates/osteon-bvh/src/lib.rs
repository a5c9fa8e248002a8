//! Reads and writes BVH motion capture, as exporters really write it.
//!
//! A [`Document`] is the file itself: its hierarchy and its numbers, in degrees and in `f64`.
//! [`Extract`] turns it into a [`Take`](motion::Take), in radians, and [`Document::from_take`]
//! goes back.
//! Whatever was odd about a file but readable comes back as a [`Warning`].
//!
//! ```
//! use osteon_bvh::{Document, Extract};
//! use osteon_bvh::rotation::Representation;
//! use osteon_bvh::skeleton::Space;
//!
//! let document: Document = "HIERARCHY
//!     ROOT Hips {
//!         OFFSET 0 0 0
//!         CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
//!         End Site { OFFSET 0 10 0 }
//!     }
//!     MOTION
//!     Frames: 1
//!     Frame Time: .0083333
//!     1 36 -2 90 0 0"
//!     .parse()?;
//!
//! let options = Extract::new().representation(Representation::SixD).positions(Space::Node);
//! let take = document.extract(&options)?.take;
//! assert_eq!(take.fps(), 120.0);
//! assert_eq!(take.arrays().node_pos().map(|nodes| nodes.shape()), Some(&[1, 2, 3][..]));
//! # Ok::<(), osteon_bvh::Error>(())
//! ```
//!
//! # Features
//!
//! `serde` (a document is stored as its text), `proptest` (the `strategy` module), and
//! `bvh_anim04` (also named `bvh_anim`), which converts to and from `bvh_anim::Bvh`.
#![forbid(unsafe_code)]

#[cfg(feature = "bvh_anim04")]
mod bvh_anim_impl;
mod channel;
mod digits;
mod document;
mod error;
mod extract;
mod from_take;
mod read;
mod rest;
#[cfg(feature = "proptest")]
pub mod strategy;
mod warning;
mod write;

pub use channel::Channel;
pub use document::{Document, Node};
pub use error::{Cause, Error};
pub use extract::{Extract, Extracted, PositionChannels};
pub use read::{Reader, is_bvh};
pub use warning::Warning;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton,
};
