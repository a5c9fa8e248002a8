//! Skeletal motion in one toolkit: real motion files in, augmented training tensors out.
//!
//! Each module is a crate that can also be added alone, and is behind a feature of its name.
//! [`prelude`] has the types that most programs need.
//!
//! ```
//! # #[cfg(all(feature = "augment", feature = "bvh", feature = "pack"))] {
//! use osteon::prelude::*;
//!
//! // Or `Document::open("walk.bvh")?`. For a folder, see `dataset`.
//! let document: Document = "HIERARCHY
//!     ROOT Hips {
//!         OFFSET 0 0 0
//!         CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
//!         End Site { OFFSET 0 10 0 }
//!     }
//!     MOTION
//!     Frames: 2
//!     Frame Time: 0.04
//!     0 36 0 0 0 0
//!     1 36 0 5 0 0"
//!     .parse()?;
//! let take = document.extract(&Extract::new().representation(Representation::SixD))?.take;
//!
//! let pipeline = Standard::new().build(&take)?.pipeline;
//! let augmented = pipeline.apply(&take, &mut KeyedRng::from_seed(7))?;
//! let tensor = Packer::new().pack::<f32>(&augmented)?.tensor;
//! assert_eq!(tensor.shape(), [2, 3 + 6]);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Angles are radians, quaternions in arrays are `[w, x, y, z]`, and bulk data is flat and
//! row-major. Single values are [`nalgebra`]'s.
//!
//! # Features
//!
//! Every module is on by default, except `fbx`, which needs a C compiler, and `view`, which embeds
//! a font. `serde`, `proptest`, `ndarray017`, `glam033`, `mint05` and `bvh_anim04` switch on the
//! feature of that name in each enabled crate that has it.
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
#[cfg(feature = "fbx")]
#[doc(inline)]
pub use osteon_fbx as fbx;
#[cfg(feature = "fit")]
#[doc(inline)]
pub use osteon_fit as fit;
#[cfg(feature = "gait")]
#[doc(inline)]
pub use osteon_gait as gait;
#[cfg(feature = "gltf")]
#[doc(inline)]
pub use osteon_gltf as gltf;
#[cfg(feature = "ik")]
#[doc(inline)]
pub use osteon_ik as ik;
#[cfg(feature = "io")]
#[doc(inline)]
pub use osteon_io as io;
#[cfg(feature = "motion")]
#[doc(inline)]
pub use osteon_motion as motion;
#[cfg(feature = "npy")]
#[doc(inline)]
pub use osteon_npy as npy;
#[cfg(feature = "pack")]
#[doc(inline)]
pub use osteon_pack as pack;
#[cfg(feature = "retarget")]
#[doc(inline)]
pub use osteon_retarget as retarget;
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
#[cfg(feature = "view")]
#[doc(inline)]
pub use osteon_view as view;

/// The types that most programs need.
pub mod prelude {
    #[cfg(feature = "anim")]
    pub use osteon_anim::{Clip, Player, Wrap};
    #[cfg(feature = "augment")]
    pub use osteon_augment::{Pipeline, Standard};
    #[cfg(feature = "bvh")]
    pub use osteon_bvh::{Document, Extract};
    #[cfg(feature = "dataset")]
    pub use osteon_dataset::{Batches, Dataset, Length, Prepare};
    #[cfg(feature = "io")]
    pub use osteon_io::Recording;
    #[cfg(feature = "motion")]
    pub use osteon_motion::{
        Array, Centering, Dtype, KeyedRng, Keypoints, Motion, MotionArrays, Stream, Take,
    };
    #[cfg(feature = "pack")]
    pub use osteon_pack::{Feature, Layout, Packer, Resize, Statistics, Tensor};
    #[cfg(feature = "retarget")]
    pub use osteon_retarget::Retarget;
    pub use osteon_rotation::{EulerOrder, Representation, SignedAxis};
    #[cfg(feature = "skeleton")]
    pub use osteon_skeleton::{Axes, Skeleton, Space};
    #[cfg(feature = "structure")]
    pub use osteon_structure::{Cleaning, PointTable, Preset, Structure};
    #[cfg(feature = "tracks")]
    pub use osteon_tracks::Tracks;
}
