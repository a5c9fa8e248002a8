//! `osteon._core`: arrays and options in, arrays and warnings out. python/osteon has the interface.
//!
//! Options arrive as the command's flags, so that the two have one set of names and defaults.
#![forbid(unsafe_code)]
#![allow(missing_debug_implementations, reason = "no Rust program uses this crate")]

mod arrays;
mod clip;
mod dataset;
mod errors;
mod kernels;
mod loader;
mod measure;
mod pipeline;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// glibc hands each clip's buffers back to the system, and faults them in again for the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| osteon_cli::run(arguments))
}

#[pyfunction]
fn folder_flags() -> Vec<String> {
    osteon_cli::flags::of_folders()
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<clip::Clip>()?;
    module.add_class::<dataset::Dataset>()?;
    module.add_class::<dataset::Plan>()?;
    module.add_class::<loader::Loader>()?;
    module.add_class::<loader::Epoch>()?;
    module.add_class::<pipeline::Pipeline>()?;
    module.add_function(wrap_pyfunction!(folder_flags, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(kernels::convert_rotations, module)?)?;
    module.add_function(wrap_pyfunction!(kernels::forward_kinematics, module)?)?;
    module.add_function(wrap_pyfunction!(measure::measure, module)?)?;
    module.add_function(wrap_pyfunction!(measure::panels, module)?)?;
    module.add_function(wrap_pyfunction!(measure::view, module)?)
}
