//! One module for each subcommand.

pub mod angles;
pub mod augment;
pub mod batches;
pub mod check;
pub mod clean;
pub mod completions;
pub mod convert;
pub mod fit;
pub mod gait;
pub mod info;
pub mod pack;
pub mod prepare;
pub mod retarget;
pub mod segments;
pub mod speeds;
pub mod structure;
pub mod trim;
pub mod unpack;
pub mod view;
