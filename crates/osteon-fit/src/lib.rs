//! Between rigs and tracked points.
//!
//! | from | to | with |
//! |---|---|---|
//! | a [`Take`](osteon_motion::Take) | a point table, to measure | [`point_table`] |
//! | a point table | [`Keypoints`](osteon_motion::Keypoints), to augment and pack | [`Gather`] |
//! | a point table | a take, to animate with | [`Fitter`] |
//!
//! Nothing here reads files.
//!
//! # Features
//!
//! `serde`, for the options.
#![forbid(unsafe_code)]

mod error;
mod fitter;
mod gather;
mod individual;
mod points;
mod solve;

pub use error::{Error, Warning};
pub use fitter::{Fitted, Fitter, JointError, Sizing};
pub use gather::{Gather, Gathered};
pub use points::{point_table, table_of_positions};
