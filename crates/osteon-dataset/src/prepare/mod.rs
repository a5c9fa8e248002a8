//! From a folder of files to a dataset.

mod files;
mod harmonize;
mod keypoints;
mod labels;
mod options;
mod plan;
mod recipe;
mod shards;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

pub use labels::Labels;
pub use options::{Bones, Prepare};
pub use plan::Plan;
use rayon::prelude::*;
pub use shards::ShardReport;

use crate::clip::RIG_EXTENSIONS;
use crate::dataset::Source;
use crate::store::ShardFile;
use crate::{Dataset, Error, Warning, store};

/// Folders up to this size stay in memory once read.
const MEMORY_BUDGET: u64 = 256 << 20;

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The files that are finished.
    pub done: usize,
    /// All the files.
    pub total: usize,
}

/// What a [`Prepare`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prepared {
    /// The clips.
    pub dataset: Dataset,
    /// What was skipped, odd or changed.
    pub warnings: Vec<Warning>,
    /// The shards that an earlier run had already written.
    pub reused_shards: usize,
}

impl Prepare {
    /// Reads every file that [it finds](Self::plan) under `source` and writes the dataset in
    /// `output`, in parallel, with one shard a thread in memory.
    ///
    /// If it is killed, any earlier dataset in `output` stays whole, and running it again reuses
    /// the shards that were finished.
    ///
    /// # Invariants
    ///
    /// - `shards_do_not_depend_on_threads`: every file of the dataset has the same bytes for one
    ///   thread or two, and after a run that was stopped and resumed.
    ///
    /// # Errors
    ///
    /// Those of [`Self::plan`], [`Plan::write_shard`] and [`Plan::merge`], or if another run is
    /// writing to `output`.
    pub fn run(
        &self,
        source: impl AsRef<Path>,
        output: impl AsRef<Path>,
    ) -> Result<Prepared, Error> {
        self.run_with(source, output, |_| {})
    }

    /// [`Self::run`], calling `progress` from any thread as shards are finished.
    ///
    /// # Errors
    ///
    /// Those of [`Self::run`].
    pub fn run_with(
        &self,
        source: impl AsRef<Path>,
        output: impl AsRef<Path>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Prepared, Error> {
        let (plan, output) = (&self.plan(source)?, output.as_ref());
        if !Dataset::was_started_in(output) && files::holds_any(output, &RIG_EXTENSIONS) {
            return Err(Error::option(format!(
                "{} holds BVH files; give the dataset a folder of its own",
                output.display()
            )));
        }
        let _lock = store::lock(output)?;
        let reports = std::thread::scope(|scope| {
            // One more thread waits for the disk, so that the others need not.
            let (written, to_sync) = mpsc::channel::<ShardFile>();
            let syncing =
                scope.spawn(move || to_sync.iter().try_for_each(|file| file.sync(output)));
            let reports = self.each_shard(plan, progress, move |shard| {
                let report = plan.write_unsynced(shard, output)?;
                // If syncing has failed, its error is reported below.
                let _ = report.file.clone().map(|file| written.send(file));
                Ok(report)
            });
            syncing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(reports)
        })?;
        let reused_shards = reports.iter().filter(|report| report.was_reused()).count();
        Ok(plan.prepared(plan.merge(output, reports)?, reused_shards))
    }

    /// The same dataset with nothing written. Every file is read once now; a folder of over 256 MiB
    /// is then read again clip by clip, instead of being kept in memory.
    ///
    /// # Errors
    ///
    /// Those of [`Self::plan`], or for a bad file.
    pub fn read(&self, source: impl AsRef<Path>) -> Result<Prepared, Error> {
        self.read_with(source, |_| {})
    }

    /// [`Self::read`], calling `progress` from any thread.
    ///
    /// # Errors
    ///
    /// Those of [`Self::read`].
    pub fn read_with(
        &self,
        source: impl AsRef<Path>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Prepared, Error> {
        let plan = self.plan(source)?;
        let keep = plan.input_bytes() <= self.memory_budget;
        let loaded = self.each_shard(&plan, progress, |shard| {
            let (report, clips) = plan.load_shard(shard)?;
            Ok((report, if keep { clips } else { Vec::new() }))
        })?;
        let (reports, clips): (Vec<_>, Vec<_>) = loaded.into_iter().unzip();
        let source = if keep {
            Source::Memory(clips.into_iter().flatten().collect())
        } else {
            Source::Files(Box::new(plan.clone()))
        };
        Ok(plan.prepared(Dataset::new(plan.manifest(reports)?, source), 0))
    }

    /// Each shard's result in order, or the error of the first that fails, whatever the threads.
    fn each_shard<R: Send>(
        &self,
        plan: &Plan,
        progress: impl Fn(Progress) + Sync,
        work: impl Fn(usize) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let (done, first_failure, total) =
            (AtomicUsize::new(0), AtomicUsize::new(usize::MAX), plan.file_count());
        progress(Progress { done: 0, total });
        let attempt = |shard: usize| {
            let result = work(shard);
            if result.is_err() {
                first_failure.fetch_min(shard, Ordering::Relaxed);
            }
            let files = plan.shards[shard].len();
            progress(Progress { done: done.fetch_add(files, Ordering::Relaxed) + files, total });
            result
        };
        let shards = (0..plan.shard_count())
            .into_par_iter()
            .with_max_len(1)
            .filter(|&shard| shard < first_failure.load(Ordering::Relaxed));
        crate::thread_pool(self.threads)?
            .install(|| shards.map(attempt).collect::<Vec<_>>())
            .into_iter()
            .collect()
    }
}

impl Plan {
    fn prepared(&self, dataset: Dataset, reused_shards: usize) -> Prepared {
        let count = self.numbering.unused_rows;
        let unused = (count > 0).then_some(Warning::UnusedLabels { count });
        let labels_lost = dataset.clips()[0].label.is_none()
            && self.files.iter().any(|file| file.label.is_some());
        let loose = dataset.clips().iter().find(|clip| labels_lost && !clip.name.contains('/'));
        let loose = loose.map(|clip| Warning::NoFolderLabels { loose: clip.name.clone() });
        // A table may well be labels, and HDF5 anything.
        let mixed = (dataset.skeleton().is_some()
            && files::holds_any(&self.source, &["c3d", "skeleton", "trc"]))
        .then_some(Warning::KeypointsLeftOut);
        Prepared {
            warnings: dataset
                .warnings()
                .into_iter()
                .chain(unused)
                .chain(loose)
                .chain(mixed)
                .collect(),
            dataset,
            reused_shards,
        }
    }
}
