//! Joint trees, forward kinematics (FK), graphs, left/right symmetry and joints' [roles](Role).
//!
//! A [`Skeleton`] is a list of *nodes*, parents first. A node is a *joint*, which rotates, or an
//! *end site*, a leaf that only marks a tip. Arrays are indexed in one [`Space`] or the other.
//! Quaternions in arrays are `[w, x, y, z]`. Nothing here reads files or recurses.
//!
//! ```
//! use osteon_skeleton::nalgebra::{UnitQuaternion, Vector3};
//! use osteon_skeleton::Skeleton;
//!
//! let arm = Skeleton::chain(&[[0.0; 3], [0.0, 0.3, 0.0]])?;
//! let mut pose = arm.rest_pose::<f64>();
//! pose[0].rotation = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), 90f64.to_radians());
//!
//! let world = arm.forward(&pose)?;
//! assert!((world[1].translation - Vector3::new(-0.3, 0.0, 0.0)).norm() < 1e-15);
//! # Ok::<(), osteon_skeleton::Error>(())
//! ```
//!
//! For a whole clip, [`Skeleton::positions_into`] works on several frames at once.
//!
//! # Features
//!
//! `serde`, and `proptest` (the `strategy` module).
#![forbid(unsafe_code)]

mod access;
mod approximate;
mod axes;
mod error;
mod frames;
mod graph;
mod matrices;
mod names;
mod node;
mod pose;
mod reshape;
mod roles;
#[cfg(feature = "serde")]
mod serde_impl;
mod size;
mod skeleton;
mod stance;
#[cfg(feature = "proptest")]
pub mod strategy;
mod symmetry;
mod transform;

pub use access::{IntoShared, LocalPose};
#[doc(hidden)]
pub use approximate::rotations_close;
pub use axes::{Axes, AxesGuess};
pub use error::Error;
pub use error::{check_index, check_length};
pub use frames::{Frames, LocalFrames};
pub use graph::{Edge, Graph};
pub use names::NameIndex;
pub use node::{JointId, Node, NodeId, Space};
pub use roles::{BodyPart, Finger, Role, Roles, name_words};
pub use size::body_size;
pub use skeleton::Skeleton;
pub use symmetry::{Pair, Reflection, Side, find_pairs};
pub use transform::{Affine, Transform};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {osteon_rotation as rotation, osteon_rotation::nalgebra};
