//! Lane-wide vectors, quaternions and trigonometry for the Osteon crates.
//!
//! The top level has four `f64` lanes, for arrays; [`wide`] has eight of either type, for poses.
//!
//! Internal: its siblings pin it exactly and keep it out of their signatures.
//!
//! Every function that takes lanes is `#[inline(always)]`, because it must be compiled inside
//! the [`Kernel`] that enables the instruction set. For the same reason a kernel must not do
//! lane arithmetic inside a closure, unless it passes that to `Simd::vectorize`.
//! No lane's result depends on its neighbours.
//!
//! ```
//! use osteon_simd::prelude::*;
//! use osteon_simd::{Kernel, sin_cos, splat};
//!
//! struct Sine(f64);
//!
//! impl Kernel for Sine {
//!     type Output = [f64; 4];
//!
//!     #[inline(always)]
//!     fn run<S: Simd>(self, simd: S) -> [f64; 4] {
//!         sin_cos(splat(simd, self.0)).0.into()
//!     }
//! }
//!
//! assert!((osteon_simd::run(Sine(0.5))[0] - 0.5f64.sin()).abs() < 1e-15);
//! ```
#![forbid(unsafe_code)]

mod dispatch;
pub mod groups;
mod lanes;
mod prefetch;
mod quads;
mod quat;
pub mod single;
mod trig;
mod vector;
pub mod wide;

pub use dispatch::{Kernel, on_each_level, run};
pub use fearless_simd::prelude;
pub use lanes::{LANES, Lanes, Mask, bit_field, load_rows, splat, store_rows};
pub use prefetch::prefetch;
pub use quads::Quads;
pub use quat::Quat;
pub use trig::{atan2, half_sin_cos, polynomial, sin_cos};
pub use vector::{Vec3, inverse_length};
