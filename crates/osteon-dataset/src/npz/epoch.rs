//! One epoch as one archive.

use std::io::{Seek, Write};

use osteon_npy::ArchiveWriter;
use osteon_pack::Statistics;
use osteon_rotation::Real;

use crate::{Error, Loader, Progress};

impl Loader {
    /// Writes one epoch as an `.npz`, a batch at a time: `data`, `lengths` and `names`; `labels` and
    /// `classes` if there are any; and `mean` and `std`, shaped to broadcast over a sample, if
    /// `statistics` are given.
    ///
    /// # Errors
    ///
    /// If samples have no fixed length, or those of [`Self::batch`] and `out`.
    pub fn write_npz<T: Real>(
        &self,
        epoch: u64,
        statistics: Option<&Statistics>,
        out: impl Write + Seek,
        mut progress: impl FnMut(Progress),
    ) -> Result<(), Error> {
        let frames = self
            .length()
            .frames()
            .ok_or(Error::option("an epoch in one array needs a fixed length"))?;
        if statistics
            .is_some_and(|statistics| statistics.mean().len() != self.descriptor().frame_len())
        {
            return Err(Error::option("the statistics are not those of this loader's samples"));
        }
        let (mut archive, total) = (ArchiveWriter::new(out), self.sample_count());
        let (mut lengths, mut names, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        archive.start_floats::<T>(
            "data",
            &[&[total], &self.descriptor().shape(frames)[..]].concat(),
        )?;
        for batch in self.epoch::<T>(epoch) {
            let batch = batch?;
            if let Some(at) = batch.data.as_slice().iter().position(|value| !value.is_finite()) {
                return Err(Error::clip(
                    &batch.names[at / (frames * self.descriptor().frame_len())],
                    "a value is not finite",
                ));
            }
            archive.append(batch.data.as_slice())?;
            lengths.extend(batch.lengths.iter().map(|&length| length as i64));
            names.extend(batch.names);
            labels.extend(batch.labels.into_iter().flatten());
            progress(Progress { done: names.len(), total });
        }
        archive.integers("lengths", &[total], &lengths)?;
        archive.strings("names", &[total], &names)?;
        if self.dataset().clips()[0].label.is_some() {
            archive.integers("labels", &[total], &labels)?;
        }
        if let classes @ [_, ..] = self.dataset().classes() {
            archive.strings("classes", &[classes.len()], classes)?;
        }
        if let Some(statistics) = statistics {
            archive.floats("mean", &self.descriptor().shape(1), statistics.mean())?;
            archive.floats("std", &self.descriptor().shape(1), &statistics.std())?;
        }
        Ok(archive.finish()?)
    }
}
