//! Keyframed clips, blending and playback for skeletons, with no engine.
#![forbid(unsafe_code)]

mod clip;
mod error;
#[cfg(feature = "serde")]
mod serde_impl;
mod skin;
mod take;
mod wrap;

pub use clip::{Clip, Curve, Event, Interpolation, Track};
pub use error::Error;
pub use osteon_rotation::nalgebra;
#[doc(no_inline)]
pub use osteon_skeleton::{Node, NodeId, Real, Skeleton, Transform};
pub use skin::Skin;
pub use take::{Bake, Baked, Warning};
pub use wrap::Wrap;
