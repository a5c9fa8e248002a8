//! Skeletons and animations from `.gltf` and `.glb` files, and to `.glb`.
//!
//! An [`Asset`] is a file's skeleton, skins and [`Clip`](anim::Clip)s. A [`Character`]
//! is the whole file, meshes and all, with clips to add or replace.
//! Lengths and axes stay as they are in the file.
//! External buffers come only from the file's own folder, never from a URL.
//!
//! ```
//! use osteon_gltf::anim::{Clip, Curve, Track};
//! use osteon_gltf::{Asset, Sampling, Writer};
//! use osteon_gltf::skeleton::Skeleton;
//!
//! let body = Skeleton::named_chain(&[[0.0; 3], [0.0, 0.5, 0.0]], &["hips", "head"])?;
//! let rise = Curve::linear([0.0, 1.0], [[0.0; 3], [0.0, 2.0, 0.0]])?;
//! let jump = Clip::from_tracks("jump", [Track::new("hips").with_translation(rise)])?;
//! let glb = Writer::new().write(&body, &[jump])?.bytes;
//!
//! let asset = Asset::from_bytes(&glb)?; // or `Asset::open("jump.glb")`
//! assert_eq!(asset.clip("jump")?.duration(), 1.0);
//! let take = asset.to_take(&Sampling::new().clip("jump").fps(10.0))?.take;
//! assert_eq!(take.frame_count(), 11);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod above;
mod asset;
mod character;
mod error;
mod extras;
mod read;
mod sampling;
mod warning;
mod write;

pub use asset::Asset;
pub use character::Character;
pub use error::Error;
pub use read::{Reader, is_gltf};
pub use sampling::{Positions, Sampled, Sampling};
pub use warning::Warning;
pub use write::{Writer, Written};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_anim as anim, osteon_anim::motion, osteon_anim::nalgebra, osteon_anim::rotation,
    osteon_anim::skeleton,
};

/// In bytes. Each of a node's tracks, and each bone that starts at it, has a copy of its name.
const LONGEST_NAME: usize = 1024;
