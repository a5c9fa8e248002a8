//! Inverse kinematics: FABRIK, two-bone and aim solvers, with joint limits.
//!
//! | solver | moves | so that |
//! |---|---|---|
//! | [`Fabrik`] | a chain of points | the last is on a target |
//! | [`Chain`] | any number of bones, within their [`Limit`]s | the tip is on a target |
//! | [`TwoBone`] | an arm or a leg | the tip is on a target, and the middle joint faces a pole |
//! | [`Aim`] | one bone | an axis of it points at a target |
//! | [`Leg`] | a leg that may have twist bones | the ankle is on a target, and the foot does not turn |
//! | [`FootPlacement`] | the pelvis and the legs | the feet are on uneven ground |
//!
//! A [pose](osteon_skeleton::LocalPose) is a player's, or a slice with one local transform per
//! node, in `f32` or `f64`; the arithmetic is always `f64`. Targets are in the space that
//! [`Skeleton::forward`](osteon_skeleton::Skeleton::forward) gives, and angles are radians. A
//! solver looks its names up once, and its `solve_in_place` then allocates nothing. Missing a
//! target is no error: every solve gives a [`Report`].
//!
//! ```
//! use osteon_ik::{Chain, Target};
//! use osteon_ik::skeleton::Skeleton;
//!
//! let names = ["shoulder", "elbow", "wrist"];
//! let arm = Skeleton::named_chain(&[[0.0; 3], [0.3, 0.0, 0.0], [0.55, 0.0, 0.0]], &names)?;
//! let mut solver = Chain::new(&arm, &names)?;
//!
//! let mut pose = arm.rest_pose::<f32>();
//! let target = Target::new([0.2, 0.3, 0.1]);
//! assert!(solver.solve_in_place(&mut pose, &target)?.reached);
//! assert!((arm.forward(&pose)?[2].translation - target.position()).norm() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, and `proptest` (the `strategy` module).
#![forbid(unsafe_code)]

mod aim;
mod bones;
mod chain;
mod error;
mod fabrik;
mod foot_placement;
mod geometry;
mod leg;
mod limit;
mod report;
#[cfg(feature = "serde")]
mod serde_impl;
#[cfg(feature = "proptest")]
pub mod strategy;
mod target;
mod two_bone;

pub use aim::Aim;
pub use chain::Chain;
pub use error::Error;
pub use fabrik::Fabrik;
pub use foot_placement::{FootPlacement, Ground};
pub use leg::Leg;
pub use limit::Limit;
pub use report::{Report, SolvedPoints, SolvedPose};
pub use target::{Pole, Target};
pub use two_bone::TwoBone;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {osteon_skeleton as skeleton, osteon_skeleton::nalgebra, osteon_skeleton::rotation};
