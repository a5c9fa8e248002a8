//! From a folder of files to a dataset.

mod files;
mod keypoints;
mod options;
mod plan;
mod queue;
mod reading;
mod recipe;
mod rigs;
mod run;
mod shards;
mod stored;
mod usual;

pub use options::{Bones, Prepare};
pub use plan::Plan;
pub use run::Prepared;
pub use shards::ShardReport;
