//! Bad and extreme input gives a right answer or a clear refusal, and a failed write loses nothing.
//!
//! Everything runs in a child process whose memory and time are capped, by Unix's resource limits.
#![cfg(unix)]

#[path = "../../fuzz/src/lib.rs"]
mod bodies;
mod bombs;
mod caps;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod counts;
mod findings;
#[expect(dead_code, reason = "the tests of behaviour use the rest")]
#[path = "../behaviour/gltf/file.rs"]
mod gltf_file;
mod mutations;
mod seeds;
mod spreadsheets;
mod trees;
mod values;
mod writes;

/// Asserts an error whose message holds `expected`.
#[track_caller]
fn refused<T>(result: Result<T, impl std::fmt::Display>, expected: &str) {
    let message = result.map_or_else(|error| error.to_string(), |_| "no error".to_owned());
    assert!(message.contains(expected), "expected `{expected}`, got `{message}`");
}
