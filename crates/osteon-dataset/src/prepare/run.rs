//! Carries a plan out, on several threads.

use std::path::Path;
use std::sync::mpsc;
use std::thread::ScopedJoinHandle;

use super::files::{self, SourceFile};
use super::options::Prepare;
use super::plan::Plan;
use super::queue::Queue;
use super::shards::ShardReport;
use crate::dataset::Source;
use crate::store::folder;
use crate::{Dataset, Error, Progress, Warning};

/// The shards that may queue for the disk, which is quicker with several.
const AT_THE_DISK: usize = 4;

fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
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
    /// `output`, in parallel, with a few shards in memory at a time.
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
        self.run_while(source, output, |so_far| {
            progress(so_far);
            true
        })
    }

    /// [`Self::run_with`], which stops once `go_on` returns false.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], or those of [`Self::run`].
    pub fn run_while(
        &self,
        source: impl AsRef<Path>,
        output: impl AsRef<Path>,
        go_on: impl Fn(Progress) -> bool + Sync,
    ) -> Result<Prepared, Error> {
        let (plan, output) = (&self.plan(source)?, output.as_ref());
        if !folder::was_started(output) && files::holds_any(output, &files::RIGS[..4]) {
            return Err(Error::option(format!(
                "{} holds motion files; give the dataset a folder of its own",
                output.display()
            )));
        }
        let _lock = folder::lock(output)?;
        let queue = Queue::new(plan, self.threads, &go_on)?;
        let mut reports = queue.already_made(|shard| plan.earlier_report(shard, output))?;
        let wanted: Vec<_> = (0..reports.len()).filter(|&shard| reports[shard].is_none()).collect();
        let stored = std::thread::scope(|scope| {
            // Other threads wait for the disk, so that these need not.
            let (started, to_join) = mpsc::sync_channel(AT_THE_DISK);
            let finish = |(shard, thread)| {
                joined::<Result<ShardReport, Error>>(thread).map(|report| (shard, report))
            };
            let joining = scope.spawn(move || {
                to_join.into_iter().map(finish).collect::<Result<Vec<(usize, _)>, _>>()
            });
            let made = queue.load(&wanted, move |shard, report, clips| {
                let (busy, handed_over) = mpsc::channel::<()>();
                let storing =
                    scope.spawn(move || plan.store_shard(shard, (report, clips), output, busy));
                // It has this thread's core until the system has the bytes, which bounds the memory.
                let _ = handed_over.recv();
                started.send((shard, storing)).map_err(|_| Error::Stopped)
            });
            joined(joining).and_then(|reports| made.map(|_| reports))
        })?;
        stored.into_iter().for_each(|(shard, report)| reports[shard] = Some(report));
        let reports: Vec<_> = reports.into_iter().flatten().collect();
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
        self.read_while(source, |so_far| {
            progress(so_far);
            true
        })
    }

    /// [`Self::read_with`], which stops once `go_on` returns false.
    ///
    /// # Errors
    ///
    /// Those of [`Self::read`], or if it was stopped.
    pub fn read_while(
        &self,
        source: impl AsRef<Path>,
        go_on: impl Fn(Progress) -> bool + Sync,
    ) -> Result<Prepared, Error> {
        let plan = self.plan(source)?;
        let keep = plan.input_bytes() <= self.memory_budget;
        let shards: Vec<_> = (0..plan.shard_count()).collect();
        let loaded = Queue::new(&plan, self.threads, &go_on)?
            .load(&shards, |_, report, clips| {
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
}

impl Plan {
    /// What to know about the dataset that this plan gave.
    pub fn warnings(&self, dataset: &Dataset) -> Vec<Warning> {
        let files = dataset.clips().iter().filter_map(|clip| self.file_named(&clip.name));
        let labelled: Vec<_> = files.map(SourceFile::labelled).collect();
        [dataset.warnings(), self.numbering.warnings(&labelled)].concat()
    }

    fn prepared(&self, dataset: Dataset, reused_shards: usize) -> Prepared {
        Prepared { warnings: self.warnings(&dataset), dataset, reused_shards }
    }
}
