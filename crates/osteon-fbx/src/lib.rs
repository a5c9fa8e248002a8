//! Skeletons and takes from FBX files, binary or text.
//!
//! A [`Scene`] is a file's skeleton, with a [`Clip`](anim::Clip) for each take. Lengths are in
//! metres, and axes stay as they are in the file, which says which is up. Meshes are not read,
//! no other file is opened, and nothing is written.
//!
//! ```
//! let text = r#"; FBX 7.4.0 project file
//! FBXHeaderExtension: { FBXVersion: 7400 }
//! Objects: {
//!     Model: 1, "Model::Hips", "LimbNode" {
//!         Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A", 0, 90, 0 }
//!     }
//! }
//! Connections: { C: "OO", 1, 0 }
//! "#;
//! let scene = osteon_fbx::Scene::from_bytes(text.as_bytes())?;
//! let hips = &scene.skeleton.nodes()[0];
//! assert_eq!((hips.name(), hips.rest().translation.y), ("Hips", 0.9));
//! # Ok::<(), osteon_fbx::Error>(())
//! ```
#![forbid(unsafe_code)]

mod error;
mod rig;
mod scene;
mod takes;

pub use error::Error;
pub use scene::{Scene, is_fbx};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_anim as anim, osteon_anim::motion, osteon_anim::nalgebra, osteon_anim::rotation,
    osteon_anim::skeleton,
};
