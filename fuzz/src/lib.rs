//! What each fuzz target does with its bytes: read them, and use the result as the command would.
//!
//! Each returns the reader's refusal, if any, and panics on a wrong result. Later steps may refuse
//! too. tests/robustness includes these modules, and runs them on seeded mutations.

mod datasets;
mod points;
mod rigs;

pub use datasets::{SEPARATOR, dataset, labels, npy, npz};
pub use points::{structure, tracks};
pub use rigs::{bvh, gltf, pipeline};

/// A refusal's message.
pub type Outcome = Result<(), String>;

/// Formats the error, since that is code too.
fn said<T>(result: Result<T, impl std::fmt::Display>) -> Result<T, String> {
    result.map_err(|error| error.to_string())
}

/// The value of a step that may refuse.
fn tried<T>(result: Result<T, impl std::fmt::Display>) -> Option<T> {
    said(result).ok()
}

fn show(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings.into_iter().for_each(|warning| assert!(!warning.to_string().is_empty()));
}

/// Whether so many points are within the limits, but too many to try thousands of times.
fn is_merely_big(points: f64) -> bool {
    (5e3..3e8).contains(&points)
}

/// Two legs and a head, in four frames.
pub const WALKER: &str = "HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT LeftFoot { OFFSET 1 -4 0 CHANNELS 1 Xrotation End Site { OFFSET 0 0 1 } }
JOINT RightFoot { OFFSET -1 -4 0 CHANNELS 1 Xrotation End Site { OFFSET 0 0 1 } }
JOINT Head { OFFSET 0 3 0 CHANNELS 1 Yrotation End Site { OFFSET 0 1 0 } } }
MOTION
Frames: 4
Frame Time: 0.04
0 4 0 0 0 0 10 -10 0
0 4 1 1 2 3 5 -5 1
0 4 2 2 4 6 -5 5 2
0 4 3 3 6 9 -10 10 3
";
