//! Rotations in five representations, converted any to any, one at a time or in bulk.
//!
//! Angles are radians, axes are right-handed and matrices act on column vectors. One rotation is
//! nalgebra's [`UnitQuaternion`](nalgebra::UnitQuaternion); many are a flat slice laid out as [`Representation`] describes.
//! Slices may be `f32` or `f64`. The arithmetic is `f64`, except that conversion between 6D and
//! quaternions stays in `f32` when both slices are `f32`.
//!
//! ```
//! use osteon_rotation::{EulerOrder, Representation, convert, from_euler, to_6d};
//!
//! let angles = [0.1, 0.2, 0.3, /* the next rotation */ 1.0, -0.5, 0.0];
//! let six_d: Vec<f64> = convert(&angles, EulerOrder::Zyx, Representation::SixD)?;
//! assert_eq!(six_d.len(), 12);
//!
//! let first = from_euler([0.1, 0.2, 0.3], EulerOrder::Zyx);
//! assert!((to_6d(&first)[0] - six_d[0]).abs() < 1e-15);
//! # Ok::<(), osteon_rotation::Error>(())
//! ```
//!
//! # Features
//!
//! `serde`, `proptest` (the `strategy` module), and `glam033` and `mint05`, which switch on
//! nalgebra's conversions.
#![forbid(unsafe_code)]

mod axis;
mod continuity;
mod convert;
mod error;
mod format;
mod interpolate;
mod kernel;
mod names;
mod order;
mod real;
mod single;
#[cfg(feature = "proptest")]
pub mod strategy;

pub use axis::{Axis, AxisTurn, SignedAxis};
pub use continuity::{make_continuous, unwrap_euler};
pub use convert::{convert, convert_into, try_six_d_into_rows};
pub use error::{Defect, Error};
pub use format::{Representation, RotationFormat};
pub use interpolate::{geodesic_distance, geodesic_distances, slerp, slerp_into};
pub use nalgebra;
pub use names::UnknownName;
pub use order::EulerOrder;
pub use real::Real;
pub use real::{Floats, FloatsMut};
pub use single::{
    from_6d, from_6d_rows, from_axis_angle, from_euler, from_matrix, from_wxyz, to_6d, to_6d_rows,
    to_axis_angle, to_euler, to_matrix, to_wxyz,
};
