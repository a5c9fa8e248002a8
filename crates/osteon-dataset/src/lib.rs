//! From a folder of motion capture to shards to reproducible, augmented batches.
//!
//! [`Prepare`] reads a folder of BVH or 3D keypoint files into a [`Dataset`]: safetensors shards
//! and a JSON manifest, which NumPy and PyTorch can map without this crate. [`Batches`] builds a
//! [`Loader`] that shuffles, augments and packs it on all cores. Nothing here prints.
//!
//! ```no_run
//! use osteon_augment::Standard;
//! use osteon_dataset::{Batches, Length, Prepare};
//!
//! let dataset = Prepare::new().fps(30.0).run("captures", "dataset")?.dataset;
//! let loader = Batches::new().standard(Standard::new()).length(Length::Sample(64)).seed(7).build(&dataset)?;
//! for epoch in 0..10 {
//!     for batch in loader.epoch::<f32>(epoch) {
//!         let batch = batch?;
//!         println!("{:?} {:?}", batch.data.shape(), batch.labels);
//!     }
//! }
//! # Ok::<(), osteon_dataset::Error>(())
//! ```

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

pub use clip::{Clip, ClipInfo, Motion, Skipped};
pub use dataset::Dataset;
pub use error::Error;
pub use loader::{Batch, Batches, Epoch, Length, Loader};
pub use npz::{read_npy, write_npy};
pub use prepare::{Bones, Labels, Plan, Prepare, Prepared, Progress, ShardReport};
pub use warning::Warning;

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
        .map_err(|error| Error::InvalidOption { message: format!("cannot start threads: {error}") })
}
