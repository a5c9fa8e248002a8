//! Skeletal motion in one toolkit: real motion files in, training tensors out.
//!
//! Each module is a crate that can also be added alone, and is behind a feature of its name.
//! [`prelude`] has the types that most programs need.
//!
//! ```no_run
//! # #[cfg(all(feature = "bvh", feature = "pack"))] {
//! use osteon::prelude::*;
//!
//! let options = Extract::new().representation(Representation::SixD);
//! let take = Document::open("walk.bvh")?.extract(&options)?.take;
//! let tensor = Packer::new().layout(Layout::Ctv).pack::<f32>(&take)?.tensor;
//! println!("{:?}", tensor.shape());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Angles are radians, quaternions in arrays are `[w, x, y, z]`, and bulk data is flat and
//! row-major. Single values are [`nalgebra`]'s.
//!
//! # Features
//!
//! `serde`, `proptest`, `ndarray017`, `glam033`, `mint05` and `bvh_anim04` switch on those of the
//! crates that are in.
#![forbid(unsafe_code)]

#[cfg(feature = "bvh")]
#[doc(inline)]
pub use osteon_bvh as bvh;
#[cfg(feature = "motion")]
#[doc(inline)]
pub use osteon_motion as motion;
#[cfg(feature = "pack")]
#[doc(inline)]
pub use osteon_pack as pack;
#[doc(inline)]
pub use osteon_rotation as rotation;
pub use osteon_rotation::nalgebra;
#[cfg(feature = "skeleton")]
#[doc(inline)]
pub use osteon_skeleton as skeleton;

/// The types that most programs need.
pub mod prelude {
    #[cfg(feature = "bvh")]
    pub use osteon_bvh::{Document, Extract};
    #[cfg(feature = "motion")]
    pub use osteon_motion::{Array, Centering, Dtype, KeyedRng, MotionArrays, Stream, Take};
    #[cfg(feature = "pack")]
    pub use osteon_pack::{Feature, Fit, Layout, Packer, Statistics, Tensor};
    pub use osteon_rotation::{EulerOrder, Representation, SignedAxis};
    #[cfg(feature = "skeleton")]
    pub use osteon_skeleton::{Axes, Skeleton, Space};
}
