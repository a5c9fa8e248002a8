//! Skeletal motion in one toolkit: real motion files in, augmented training tensors out.
//!
//! Each module is a crate that can also be added alone, and is behind a feature of its name.
//! [`prelude`] has the types that most programs need.
//!
//! ```no_run
//! # #[cfg(feature = "dataset")] {
//! use osteon::prelude::*;
//!
//! let dataset = Prepare::new().run("captures", "dataset")?.dataset;
//! let loader = Batches::new().standard(Standard::new()).length(Length::Sample(64)).build(&dataset)?;
//! for batch in loader.epoch::<f32>(0) {
//!     println!("{:?}", batch?.data.shape());
//! }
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

#[cfg(feature = "anim")]
#[doc(inline)]
pub use osteon_anim as anim;
#[cfg(feature = "augment")]
#[doc(inline)]
pub use osteon_augment as augment;
#[cfg(feature = "bvh")]
#[doc(inline)]
pub use osteon_bvh as bvh;
#[cfg(feature = "dataset")]
#[doc(inline)]
pub use osteon_dataset as dataset;
#[cfg(feature = "fit")]
#[doc(inline)]
pub use osteon_fit as fit;
#[cfg(feature = "gltf")]
#[doc(inline)]
pub use osteon_gltf as gltf;
#[cfg(feature = "ik")]
#[doc(inline)]
pub use osteon_ik as ik;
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
#[cfg(feature = "structure")]
#[doc(inline)]
pub use osteon_structure as structure;
#[cfg(feature = "tracks")]
#[doc(inline)]
pub use osteon_tracks as tracks;

/// The types that most programs need.
pub mod prelude {
    #[cfg(feature = "augment")]
    pub use osteon_augment::{Pipeline, Standard};
    #[cfg(feature = "bvh")]
    pub use osteon_bvh::{Document, Extract};
    #[cfg(feature = "dataset")]
    pub use osteon_dataset::{Batches, Dataset, Length, Prepare};
    #[cfg(feature = "motion")]
    pub use osteon_motion::{
        Array, Centering, Dtype, KeyedRng, Keypoints, MotionArrays, Stream, Take,
    };
    #[cfg(feature = "pack")]
    pub use osteon_pack::{Feature, Fit, Layout, Packer, Statistics, Tensor};
    pub use osteon_rotation::{EulerOrder, Representation, SignedAxis};
    #[cfg(feature = "skeleton")]
    pub use osteon_skeleton::{Axes, Skeleton, Space};
    #[cfg(feature = "structure")]
    pub use osteon_structure::{Cleaning, PointTable, Preset, Structure};
    #[cfg(feature = "tracks")]
    pub use osteon_tracks::Tracks;
}
