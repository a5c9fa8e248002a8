//! Tracked points as segments and joint angles, with quality checks and cleaning.
//!
//! A [`Structure`] says how points relate: directed *segments* between them, and *joints* between
//! segments. A [`PointTable`] holds where the points were. Attach one to the other to measure.
//!
//! ```
//! use osteon_structure::{Joint, PointTable, Segment, Structure};
//!
//! let leg = Structure::builder()
//!     .segment(Segment::new("hip", "knee").named("thigh"))
//!     .segment(Segment::new("knee", "ankle").named("shin"))
//!     .joint(Joint::new("thigh", "shin").named("knee").with_limits(0.0, 2.5))
//!     .root("hip")
//!     .build()?;
//!
//! let mut rows = PointTable::builder(["keypoint"]);
//! for (point, position) in [("hip", [0.0, 1.0]), ("knee", [0.0, 0.0]), ("ankle", [1.0, 0.0])] {
//!     rows.push(&[point], 0.0, &position, None)?;
//! }
//! let mut table = rows.build()?;
//! table.attach(leg)?;
//!
//! let angles = table.angles()?.in_degrees();
//! assert_eq!(angles.find(&["knee"]).unwrap().angles(), [90.0]);
//! assert!(table.check()?.findings.is_empty());
//! # Ok::<(), osteon_structure::Error>(())
//! ```
//!
//! [`point_table`] makes a table of a rig's motion, and [`Gather`] makes a clip of a table.
//!
//! # Conventions
//!
//! - Angles are radians, and 0 where two segments point the same way.
//! - A *missing* value is NaN, never zero. A row can also be *absent*. Both are gaps, and nothing
//!   is computed across one unless [`Cleaning::fill`] is asked to.
//! - A 2D angle is positive from +x toward +y. In an image, where y runs down, that is clockwise.
//! - A [world axis](JointAxis) stays put when the subject turns; a segment axis turns with it.
//!
//! Nothing here reads files: `osteon-tracks` does.
//!
//! # Features
//!
//! `serde`, and `proptest` (the `strategy` module).
#![forbid(unsafe_code)]

mod angle;
mod angle_kernel;
mod angle_table;
mod check;
mod clean;
mod clips;
mod error;
mod example;
mod flexion;
mod joints;
mod rebuild;
mod segments;
mod spelling;
mod statistics;
#[cfg(feature = "proptest")]
pub mod strategy;
mod structure;
mod swaps;
mod table;
mod text;
mod travel;

pub use angle::{angle_between, angles_between};
pub use angle_table::AngleUnit;
pub use check::{Check, Finding, FindingKind, Report, SegmentLengths};
pub use clean::{Butterworth, Cleaned, Cleaning, Hampel};
pub use clips::{Gather, Gathered, keypoint_table, point_table, point_table_from_positions};
pub use error::{Error, Warning, listed};
pub use example::ExampleTable;
pub use spelling::{distinct_names, match_names, nearest};
pub use statistics::Summary;
pub use structure::{
    Branch, Flexion, Frame, FrameAxis, Joint, JointAxis, Leg, Midpoint, Preset, Segment, Structure,
    StructureBuilder, VirtualPoint,
};
pub use table::{
    AngleTable, Attached, Figure, Key, LengthUnit, PointTable, PointTableBuilder, SegmentTable,
    Series, SeriesMut, SpeedTable, Table, VelocityTable, kind,
};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_motion as motion, osteon_skeleton as skeleton, osteon_skeleton::nalgebra,
    osteon_skeleton::rotation,
};
