//! Between point tables and clips.

mod gather;
mod individual;
mod points;

pub use gather::{Gather, Gathered};
pub use points::{point_table, point_table_from_positions};
