//! What earlier releases stored still opens whole, and programs written against them still run.

mod callers;
#[path = "../common/mod.rs"]
mod common;
mod stored;
