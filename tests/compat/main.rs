//! What earlier releases stored still opens whole.

#[path = "../common/mod.rs"]
mod common;
mod stored;
