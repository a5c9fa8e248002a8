//! Motion clips as shared, validated arrays.
//!
//! [`MotionArrays`] holds one clip's streams over F frames, J joints and N nodes. A [`Take`] adds
//! the skeleton and frame rate that FK, axes and resampling need. Both are immutable: an operation
//! returns a new clip, which shares every stream that it did not change. Nothing here reads files.
//!
//! ```
//! use osteon_motion::{Array, Centering, MotionArrays, Take};
//! use osteon_motion::rotation::{EulerOrder, Representation};
//! use osteon_motion::skeleton::{Skeleton, Space};
//!
//! let arrays = MotionArrays::builder()
//!     .root_pos(vec![[0.0, 1.0, 0.0], [0.1, 1.0, 0.0]])
//!     .joint_rot(Array::new(vec![0.0f32; 12], [2, 2, 3])?, EulerOrder::Zxy)
//!     .build()?;
//! let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?
//!     .resample(120.0)?
//!     .with_representation(Representation::SixD)?
//!     .with_positions(Space::Joint, Centering::Skeleton)?;
//!
//! assert_eq!(take.arrays().require_joint_rot("example")?.array().shape(), [5, 2, 6]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, `proptest` (the `strategy` module), and `ndarray017` for views of an [`Array`].
#![forbid(unsafe_code)]

mod approximate;
mod array;
mod arrays;
mod error;
mod keypoints;
mod low_pass;
mod motion;
#[cfg(feature = "ndarray017")]
mod ndarray_impl;
mod rng;
#[cfg(feature = "serde")]
mod serde_impl;
#[cfg(feature = "proptest")]
pub mod strategy;
mod stream;
mod take;

pub use array::{Array, Dtype, MAX_VALUES, check_growth, checked_len};
pub use arrays::{Centering, MotionArrays, MotionArraysBuilder, RootShift, Rotations};
pub use error::Error;
pub use keypoints::{Coordinates, KeypointSet, Keypoints};
pub use low_pass::LowPass;
pub use motion::Motion;
pub use rng::KeyedRng;
pub use stream::{Stream, StreamSet};
pub use take::Take;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {osteon_skeleton as skeleton, osteon_skeleton::nalgebra, osteon_skeleton::rotation};
