//! The vectorised work on rotations: in `f64`, and in `narrow` the same in `f32`.

pub(crate) mod narrow;
pub(crate) mod spline;
pub(crate) mod white;
