//! One module a subcommand.

pub mod augment;
pub mod batches;
pub mod convert;
pub mod info;
pub mod pack;
pub mod prepare;
