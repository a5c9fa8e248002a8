//! One epoch as one `.npz`.

use std::io::{self, Seek, Write};

use osteon_npy::ArchiveWriter;
use osteon_pack::Statistics;
use osteon_rotation::Real;

use super::batch::Batch;
use super::build::Loader;
use crate::{Error, Progress};

/// All that an epoch has besides its data, which is too large to hold.
#[derive(Default)]
struct Columns {
    lengths: Vec<i64>,
    names: Vec<String>,
    labels: Vec<i64>,
    starts: Vec<i64>,
    mask: Vec<bool>,
    mirrored: Vec<bool>,
    seen: Vec<bool>,
}

impl Columns {
    fn add<T>(&mut self, batch: Batch<T>) {
        self.lengths.extend(batch.lengths.iter().map(|&length| length as i64));
        self.names.extend(batch.names);
        self.labels.extend(batch.labels.into_iter().flatten());
        self.starts.extend(batch.starts.iter().map(|&start| start as i64));
        self.mask.extend(batch.mask);
        self.mirrored.extend(batch.mirrored);
        self.seen.extend(batch.seen.into_iter().flatten());
    }
}

impl Loader {
    /// The names of the vertices, which [`Descriptor::graph`](osteon_pack::Descriptor::graph) numbers.
    ///
    /// # Errors
    ///
    /// Those of [`Dataset::clip`](crate::Dataset::clip).
    pub fn vertex_names(&self) -> Result<Vec<String>, Error> {
        Ok(self.descriptor().vertex_names(&self.dataset().motion(0)?.0))
    }

    /// The shape of [`Batch::seen`] after its first axis, for samples of `frames` frames.
    pub fn seen_shape(&self, frames: usize) -> Option<Vec<usize>> {
        let people = Some(self.descriptor().people()).filter(|&people| people > 1);
        Some(people.into_iter().chain([frames, self.0.sampler.seen_points()?]).collect())
    }

    /// Writes one epoch as an `.npz`, a batch at a time.
    ///
    /// It has the fields of a [`Batch`] but `indices`; `classes`, `joints`, `edges` and each
    /// sample's `fps`, as one number if they agree; the `descriptor` as JSON; and whether the data
    /// is `normalized`. `mean` and `std` broadcast over the data. They are the loader's own if it
    /// normalises, and otherwise any `statistics`.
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
        let (descriptor, total) = (self.descriptor(), self.sample_count());
        let (mut archive, mut columns, mut clips) =
            (ArchiveWriter::new(out), Columns::default(), Vec::new());
        archive.start_floats::<T>("data", &[&[total], &descriptor.shape(frames)[..]].concat())?;
        for batch in self.epoch::<T>(epoch) {
            let batch = batch?;
            if let Some(at) = batch.data.as_slice().iter().position(|value| !value.is_finite()) {
                let name = &batch.names[at / (frames * descriptor.frame_len())];
                return Err(Error::clip(name, "a value is not finite"));
            }
            archive.append(batch.data.as_slice())?;
            clips.extend_from_slice(&batch.indices);
            columns.add(batch);
            progress(Progress { done: clips.len(), total });
        }
        archive.integers("lengths", &[total], &columns.lengths)?;
        archive.strings("names", &[total], &columns.names)?;
        if self.dataset().clips()[0].label.is_some() {
            archive.integers("labels", &[total], &columns.labels)?;
        }
        if let classes @ [_, ..] = self.dataset().classes() {
            archive.strings("classes", &[classes.len()], classes)?;
        }
        archive.booleans("mask", &[total, frames], &columns.mask)?;
        archive.integers("starts", &[total], &columns.starts)?;
        archive.booleans("mirrored", &[total], &columns.mirrored)?;
        if let Some(shape) = self.seen_shape(frames) {
            archive.booleans("seen", &[&[total], &shape[..]].concat(), &columns.seen)?;
        }
        self.write_description(&mut archive, &clips)?;
        let own = self.normalization().map(|own| (own.mean(), own.std().to_vec()));
        archive.booleans("normalized", &[], &[own.is_some()])?;
        if let Some((mean, std)) = own.or(statistics.map(|given| (given.mean(), given.std()))) {
            archive.floats("mean", &descriptor.column_shape(), mean)?;
            archive.floats("std", &descriptor.column_shape(), &std)?;
        }
        Ok(archive.finish()?)
    }

    fn write_description(
        &self,
        archive: &mut ArchiveWriter<impl Write + Seek>,
        clips: &[usize],
    ) -> Result<(), Error> {
        let (names, graph) = (self.vertex_names()?, self.descriptor().graph());
        archive.strings("joints", &[names.len()], &names)?;
        let edges = graph.iter().flat_map(|graph| graph.edges());
        let edges: Vec<_> =
            edges.flat_map(|edge| [edge.child as i64, edge.parent as i64]).collect();
        archive.integers("edges", &[edges.len() / 2, 2], &edges)?;
        let rate = |&clip: &usize| Ok(self.dataset().motion(clip)?.0.fps().unwrap_or(f64::NAN));
        let rates = clips.iter().map(rate).collect::<Result<Vec<_>, Error>>()?;
        match rates
            .first()
            .filter(|first| rates.iter().all(|rate| rate.to_bits() == first.to_bits()))
        {
            Some(&rate) => archive.floats("fps", &[], &[rate])?,
            None => archive.floats("fps", &[rates.len()], &rates)?,
        }
        let descriptor = serde_json::to_string(self.descriptor()).map_err(io::Error::from)?;
        Ok(archive.string("descriptor", &descriptor)?)
    }
}
