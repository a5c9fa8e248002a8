//! One module a subcommand.

pub mod convert;
pub mod info;
pub mod pack;
