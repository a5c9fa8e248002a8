//! Augmentation of motion clips, in pipelines that can be stored, traced and replayed.
//!
//! A [`Pipeline`] is a list of [`Step`]s, each with a probability and with [`Param`]eters that are
//! fixed or drawn. It runs on a [`Take`](osteon_motion::Take), which brings its own bones, axes and
//! left/right pairs, or on bare [`MotionArrays`](osteon_motion::MotionArrays) with an [`Anatomy`].
//! Any representation, centering and float type comes out as it went in. Angles are radians.
//!
//! ```
//! use osteon_augment::{Anatomy, Mirror, Pipeline, Rotate, Speed};
//! use osteon_augment::motion::{Array, KeyedRng, MotionArrays};
//! use osteon_augment::skeleton::Space;
//! use osteon_augment::skeleton::{Axes, find_pairs};
//!
//! let keypoints = MotionArrays::builder()
//!     .root_pos(vec![[0.0; 3]; 40])
//!     .joint_pos(Array::new(vec![0.5f32; 40 * 3 * 3], [40, 3, 3])?)
//!     .build()?;
//! let pairs = find_pairs(&["nose", "left_eye", "right_eye"]);
//! let pipeline = Pipeline::new()
//!     .anatomy(Anatomy::new().axes(Axes::default()).pairs(Space::Joint, pairs))
//!     .then(Rotate::new(-0.5..0.5))
//!     .sometimes(0.5, Mirror::new())
//!     .then(Speed::new(2.0));
//!
//! let (seed, epoch, sample) = (7, 0, 41);
//! let augmented = pipeline.apply(&keypoints, &mut KeyedRng::new(seed, epoch, sample))?;
//! assert_eq!(augmented.frame_count(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Standard`] builds the usual pipeline.
//!
//! # Features
//!
//! `serde` (pipelines of built-in steps, their options and traces) and `proptest` (the `strategy` module).
#![forbid(unsafe_code)]

mod anatomy;
mod context;
mod draft;
mod error;
mod kernel;
mod param;
mod pipeline;
mod provenance;
mod runner;
#[cfg(feature = "serde")]
mod serde_impl;
mod standard;
mod step;
mod steps;
#[cfg(feature = "proptest")]
pub mod strategy;
mod trace;
mod work;

pub use anatomy::Anatomy;
pub use context::{Augmentable, Context};
pub use draft::{Draft, FrameBlend};
pub use error::{Error, Warning};
pub use param::Param;
pub use pipeline::Pipeline;
pub use provenance::Provenance;
pub use runner::Runner;
pub use standard::{Built, Standard};
pub use step::Step;
pub use steps::{
    Dropout, Jitter, Mirror, RootNoise, Rotate, RotationNoise, Scale, SmoothNoise, Speed,
};
pub use trace::{Draw, Trace};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton,
};
