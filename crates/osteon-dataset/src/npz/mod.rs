//! pybvh-ml's datasets, both ways.

mod export;
mod extras;
mod import;
