//! The formats that only the command writes.

pub mod long_csv;
