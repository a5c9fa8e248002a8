//! From a laboratory's markers to clinical angles, gait events and strides.
//!
//! A [`Calibration`] fits a structure such as Plug-in Gait to one subject, and the table then
//! measures its angles. An [`Analysis`] finds each foot's strikes and offs, over ground or on a
//! treadmill, and the [`Gait`] that it gives has the parameters and the cycles of a report.
//!
//! ```
//! use osteon_gait::structure::PointTable;
//! use osteon_gait::Analysis;
//!
//! // Feet that swing 0.6 m each second beneath still hips, as on a treadmill.
//! let mut rows = PointTable::builder(["keypoint"]);
//! for frame in 0..400 {
//!     for (side, y, lag) in [("left", 0.1, 0.0), ("right", -0.1, 0.5)] {
//!         let (sin, cos) = ((f64::from(frame) / 100.0 + lag) * std::f64::consts::TAU).sin_cos();
//!         let foot = [0.3 * sin, y, 0.1 * cos.max(0.0)];
//!         rows.push(&[&format!("{side}_hip")], frame.into(), &[0.0, y, 0.9], None)?;
//!         rows.push(&[&format!("{side}_heel")], frame.into(), &foot, None)?;
//!     }
//! }
//! let gaits = Analysis::new().run(&rows.build()?.with_fps(100.0)?.with_unit("m"))?;
//! let cadence = gaits[0].parameter("cadence", None).ok_or("no strides")?;
//! assert!((cadence.mean - 120.0).abs() < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here reads files: `osteon-io` opens a C3D file with its measurements and events.
//!
//! # Features
//!
//! `serde`, for the options.
#![forbid(unsafe_code)]

mod analysis;
mod calibration;
mod cycles;
mod error;
mod events;
mod measurements;
mod parameters;
mod plug_in_gait;
mod strides;
mod walker;

pub use analysis::Analysis;
pub use calibration::{Calibrated, Calibration};
pub use cycles::Cycle;
pub use error::{Error, Warning};
pub use events::{Event, EventKind};
pub use measurements::Measurements;
pub use parameters::Parameter;
pub use strides::{Gait, Stride};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_structure as structure, osteon_structure::nalgebra, osteon_structure::rotation,
    osteon_structure::skeleton,
};
