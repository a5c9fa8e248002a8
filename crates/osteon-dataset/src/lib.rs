//! From a folder of motion capture to shards to reproducible, augmented batches.
//!
//! [`Prepare`] reads a folder of rigs or keypoint files into a [`Dataset`]: safetensors shards
//! and a JSON manifest, which NumPy and PyTorch can map without this crate. [`Batches`] builds a
//! [`Loader`] that shuffles, augments and packs it on all cores. Nothing here prints.
//!
//! ```
//! # let scratch = tempfile::tempdir()?;
//! # let (captures, output) = (scratch.path().join("captures"), scratch.path().join("dataset"));
//! # std::fs::create_dir(&captures)?;
//! # let bvh = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
//! #     End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n9 0 0\n";
//! # for name in ["a.bvh", "b.bvh"] { std::fs::write(captures.join(name), bvh)?; }
//! use osteon_dataset::augment::Standard;
//! use osteon_dataset::{Batches, Length, Prepare};
//!
//! let dataset = Prepare::new().fps(30.0).run(&captures, &output)?.dataset;
//! let batches = Batches::new().standard(Standard::new()).length(Length::Sample(64));
//! let loader = batches.seed(7).build(&dataset)?;
//! for epoch in 0..10 {
//!     for batch in loader.epoch::<f32>(epoch) {
//!         // Two clips, 64 frames, and a root position with one joint's 6D rotation.
//!         assert_eq!(batch?.data.shape(), [2, 64, 3 + 6]);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Angles are radians and lengths are the files' own. A sample depends only on the seed, the epoch
//! and its number, whatever the threads or ranks.
//!
//! # Features
//!
//! `retarget` lets [`Bones`] and HumanML3D's features take any humanoid.

#[cfg(target_endian = "big")]
compile_error!("shards are mapped as little-endian numbers");

mod clip;
mod contents;
mod dataset;
mod error;
mod humanml3d;
mod labels;
mod loader;
mod npz;
mod pattern;
mod prepare;
mod retargeting;
mod samples;
mod single;
mod split;
mod store;
mod threads;
mod unpack;
mod warning;

pub use clip::{ClipInfo, LoadedClip, Skipped};
pub use dataset::Dataset;
pub use error::Error;
pub use labels::Labels;
pub use loader::{Batch, Batches, Epoch, Loader};
#[doc(no_inline)]
pub use osteon_pack::Length;
pub use prepare::{Bones, Plan, Prepare, Prepared, ShardReport};
pub use samples::{Like, Samples};
pub use single::{clip_of, recording_of};
pub use split::{Part, Split};
pub use threads::Progress;
pub use unpack::{Unpack, Unpacked};
pub use warning::Warning;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_augment as augment, osteon_io as io, osteon_io::bvh, osteon_io::tracks,
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton, osteon_pack as pack, osteon_structure as structure,
};
