//! From folders to samples, and back to clips.

mod amass;
mod bodies;
mod decoding;
mod folders;
mod people;
mod samples;

use osteon::dataset::{Batch, Loader};
use osteon::prelude::*;

use crate::common::folder_of;

fn dataset_of<'a>(clips: impl IntoIterator<Item = (impl AsRef<str>, &'a Take)>) -> Dataset {
    Prepare::new().dtype(Dtype::F64).read(folder_of(clips).path().join("in")).unwrap().dataset
}

/// Every sample of an epoch, unshuffled.
fn whole(loader: &Loader, epoch: u64) -> Batch<f64> {
    loader.batch(epoch, loader.samples()).unwrap()
}
