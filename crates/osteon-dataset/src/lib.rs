//! From a folder of motion capture to shards to reproducible, augmented batches.
//!
//! [`Prepare`] reads a folder of BVH or 3D keypoint files into a [`Dataset`]: safetensors shards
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
//! and its clip's index, whatever the threads or ranks.

#[cfg(target_endian = "big")]
compile_error!("shards are mapped as little-endian numbers");

mod clip;
mod dataset;
mod error;
mod loader;
mod manifest;
mod npz;
mod prepare;
mod skeletons;
mod store;
mod warning;

pub use clip::{ClipInfo, LoadedClip, Skipped};
pub use dataset::Dataset;
pub use error::Error;
pub use loader::{Batch, Batches, Epoch, Length, Loader};
pub use prepare::{Bones, Labels, Plan, Prepare, Prepared, Progress, ShardReport};
pub use warning::Warning;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_augment as augment, osteon_bvh as bvh, osteon_motion as motion, osteon_motion::nalgebra,
    osteon_motion::rotation, osteon_motion::skeleton, osteon_pack as pack,
    osteon_structure as structure, osteon_tracks as tracks,
};

/// Asks the allocator to keep the memory that one clip frees for the next.
///
/// glibc gives free memory back to the system beyond twice the largest block freed so far, and
/// faulting it in again costs more than converting the clip. This block is never touched.
fn keep_freed_memory() {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(16 << 20);
    std::hint::black_box(block);
}

/// A pool of `threads` threads, or of one a core for zero.
fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    keep_freed_memory();
    // Beyond a few a core, threads only use memory.
    let most = std::thread::available_parallelism().map_or(1, usize::from) * 8;
    // Without a handler, a panic in a spawned batch would abort; its epoch reports it instead.
    let builder =
        rayon::ThreadPoolBuilder::new().num_threads(threads.min(most)).panic_handler(drop);
    builder
        .build()
        .map_err(|error| Error::InvalidOption { problem: format!("cannot start threads: {error}") })
}
