//! Between point tables and clips.

mod anatomy;
mod cast;
mod gather;
mod individual;
mod points;
mod scatter;

pub use gather::{Gather, Gathered};
pub use points::{point_table, point_table_from_positions};
pub use scatter::keypoint_table;
