//! Motion clips as training tensors: layouts, descriptors, windows and normalisation.
//!
//! A [`Packer`] lays the chosen [`Feature`]s of a clip out as one [`Tensor`], in `f32` or `f64`.
//! Its [`Descriptor`] says where each one went, and [decodes](Descriptor::decode) a tensor into a clip
//! again. A [`Length`] says how clips are cut to samples. Nothing is
//! centred or normalised unless asked for, and nothing here reads files.
//!
//! ```
//! use osteon_pack::motion::{Array, Centering, MotionArrays};
//! use osteon_pack::{Feature, Resize, Layout, Packer};
//!
//! let clip = MotionArrays::builder()
//!     .root_pos(vec![[0.0; 3]; 90])
//!     .joint_pos(Array::new(vec![0.5; 90 * 25 * 3], [90, 25, 3])?)
//!     .position_centering(Centering::Skeleton)
//!     .build()?;
//!
//! let packer = Packer::new().features([Feature::JointPos, Feature::JointVel]).layout(Layout::Ctv);
//! let packed = packer.pack::<f32>(&clip)?;
//! assert_eq!(packed.tensor.shape(), [6, 90, 25]);
//! assert_eq!(packed.descriptor.range(Feature::JointVel), Some(3..6));
//! assert_eq!(packed.tensor.standardize_length(64, Resize::Crop)?.shape(), [6, 64, 25]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, `proptest` (the `strategy` module), and `ndarray017` for views of a [`Tensor`].
#![forbid(unsafe_code)]

mod decode;
mod descriptor;
mod error;
mod facing;
mod feature;
mod fill;
pub mod humanml3d;
mod length;
mod normalization;
mod packable;
mod packer;
mod points;
mod preset;
mod sample;
mod sampling;
mod sequence;
#[cfg(feature = "serde")]
mod serde_impl;
mod statistics;
#[cfg(feature = "proptest")]
pub mod strategy;
mod tensor;
mod unpack;

pub use descriptor::{Descriptor, Layout};
pub use error::{Error, Warning};
pub use feature::Feature;
pub use length::{Cut, Length, LengthMode};
pub use normalization::{Moments, Normalization};
pub use packable::Packable;
pub use packer::{Packed, Packer};
pub use preset::FeatureSet;
pub use sampling::{SampleMode, uniform_sample};
pub use sequence::Resize;
pub use statistics::Statistics;
pub use tensor::Tensor;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton,
};
