//! Keyframed clips, blending and playback for skeletons, with no engine.
//!
//! A [`Clip`] is editable `f64` data that names its nodes. [Binding](Clip::bind) it to a skeleton
//! looks the names up once and lays the keys out for `f32` or `f64`. A [`Player`] plays bound
//! clips, [`BlendTree`]s and [`BlendSpace`]s, and gives a [`Pose`] each frame without allocating.
//! A [`StateMachine`] chooses among them.
//!
//! Times are `f64` seconds. Quaternions in arrays are `[w, x, y, z]`, and a local matrix is `T·R·S`
//! on column vectors. A number that is not finite is an error. Nothing here reads files.
//!
//! ```
//! use std::sync::Arc;
//!
//! use osteon_anim::nalgebra::Matrix4;
//! use osteon_anim::{Clip, Curve, Player, Track, Wrap};
//! use osteon_anim::skeleton::Skeleton;
//!
//! let points = [[0.0; 3], [0.3, 0.0, 0.0]];
//! let arm = Arc::new(Skeleton::named_chain(&points, &["shoulder", "elbow"])?);
//! let (level, raised) = ([1.0, 0.0, 0.0, 0.0], [0.707, 0.0, 0.0, 0.707]);
//! let swing = Curve::linear([0.0, 0.5, 1.0], [level, raised, level])?;
//! let wave = Clip::new("wave", 1.0, [Track::new("shoulder").with_rotation(swing)])?;
//!
//! let mut player = Player::<f32>::new(arm.clone());
//! player.play(wave.bind(arm.clone())?, Wrap::Loop)?;
//! let mut world = vec![Matrix4::identity(); arm.node_count()];
//! for _ in 0..30 {
//!     player.advance(1.0 / 60.0)?.world_matrices_into(&arm, &mut world)?;
//! }
//! assert!((world[1][(1, 3)] - 0.3).abs() < 1e-6);
//! # Ok::<(), osteon_anim::Error>(())
//! ```
//!
//! # Features
//!
//! `serde` for clips, poses, masks, options and state machines, and `proptest` (the `strategy`
//! module).
#![forbid(unsafe_code)]

mod blend;
mod bound;
mod clip;
mod error;
mod ground;
mod kernel;
mod machine;
mod player;
mod pose;
mod reuse;
#[cfg(feature = "serde")]
mod serde_impl;
mod skin;
#[cfg(feature = "proptest")]
pub mod strategy;
mod take;
mod wrap;

pub use blend::{BlendPlane, BlendSpace, BlendTree, Source};
pub use bound::BoundClip;
pub use clip::{Clip, Curve, Event, Interpolation, Track};
pub use error::Error;
pub use ground::RootMotion;
pub use machine::{Condition, Controller, Play, State, StateMachine, Transition};
pub use player::{Fired, Layer, Player};
pub use pose::{Mask, Pose};
pub use skin::Skin;
pub use take::{Bake, Baked, Warning};
pub use wrap::Wrap;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton,
};
