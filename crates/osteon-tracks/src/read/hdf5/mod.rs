//! The HDF5 files of SLEAP and DeepLabCut.

mod analysis;
mod pandas;
mod pickle;
mod records;
mod slp;
mod store;

use store::{Store, damaged};

use super::Tracks;
use crate::Error;

pub(super) fn read(bytes: Vec<u8>) -> Result<Tracks, Error> {
    let file = Store(hdf5_pure::File::from_bytes(bytes).map_err(damaged)?);
    let arrays = file.0.root().datasets().map_err(damaged)?;
    let has = |name: &str| arrays.iter().any(|own| own == name);
    if has("tracks") && has("node_names") {
        analysis::read(&file)
    } else if has("frames") && has("instances") {
        slp::read(&file)
    } else if let Some(key) = pandas::key(&file)? {
        pandas::read(&file, &key)
    } else {
        let problem =
            "it is HDF5, but has no SLEAP `tracks` or `instances`, and no table from DeepLabCut";
        Err(Error::Unrecognized { problem: problem.to_owned() })
    }
}
