//! Between rigs and tracked points: a [`Fitter`] makes a [`Take`](osteon_motion::Take) of a point
//! table, and [`point_table`] goes the other way.
//!
//! Lengths keep their unit, a gap is NaN, and nothing here reads files.
//!
//! ```
//! use osteon_fit::motion::{MotionArrays, Take};
//! use osteon_fit::rotation::EulerOrder;
//! use osteon_fit::skeleton::{Skeleton, Space};
//! use osteon_fit::{Fitter, point_table};
//!
//! let arm = Skeleton::chain(&[[0.0; 3], [0.3, 0.0, 0.0], [0.6, 0.0, 0.0]])?;
//! let bent = [[0.2, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]];
//! let arrays = MotionArrays::builder()
//!     .root_pos(vec![[0.0; 3]])
//!     .joint_rot(vec![bent], EulerOrder::Zxy)
//!     .build()?;
//! let points = point_table(&Take::new(arm.clone(), arrays, 30.0)?, Space::Joint)?;
//!
//! let angles = points.angles()?;
//! assert!((angles.find(&["bone_1"]).ok_or("no elbow")?.angles()[0] - 1.0).abs() < 1e-9);
//! assert!(Fitter::new().fit_rig(&points, &arm)?.mean_residual < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, for the options.
#![forbid(unsafe_code)]

mod error;
mod fitter;
mod solve;

pub use error::{Error, Warning};
pub use fitter::{Fitted, Fitter, Residual, Sizing};
pub use osteon_structure::{point_table, point_table_from_positions};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_ik as ik, osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton, osteon_structure as structure,
};
