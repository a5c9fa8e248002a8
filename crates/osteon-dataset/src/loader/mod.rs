//! From a dataset to batches.

mod archive;
mod batch;
mod build;
mod epoch;
mod measure;
mod options;
mod sample;

pub use batch::Batch;
pub use build::Loader;
pub use epoch::Epoch;
pub use options::Batches;
