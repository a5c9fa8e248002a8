//! Shares a plan's files among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::plan::Plan;
use super::shards::ShardReport;
use crate::{Error, LoadedClip, Progress, threads};

/// A run's threads, and how far they have come.
pub(super) struct Queue<'a> {
    plan: &'a Plan,
    pool: rayon::ThreadPool,
    done: AtomicUsize,
    go_on: &'a (dyn Fn(Progress) -> bool + Sync),
}

impl<'a> Queue<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        threads: usize,
        go_on: &'a (dyn Fn(Progress) -> bool + Sync),
    ) -> Result<Self, Error> {
        let queue = Self { plan, pool: threads::pool(threads)?, done: AtomicUsize::new(0), go_on };
        queue.advance(0).map(|()| queue)
    }

    fn advance(&self, files: usize) -> Result<(), Error> {
        let done = self.done.fetch_add(files, Ordering::Relaxed) + files;
        let progress = Progress { done, total: self.plan.file_count() };
        if (self.go_on)(progress) { Ok(()) } else { Err(Error::Stopped) }
    }

    /// For each shard, the report that `find` has of it. Those count as done.
    pub(super) fn already_made(
        &self,
        find: impl Fn(usize) -> Result<Option<ShardReport>, Error> + Sync,
    ) -> Result<Vec<Option<ShardReport>>, Error> {
        let look = |shard: usize| match find(shard)? {
            None => Ok(None),
            found => self.advance(self.plan.shards[shard].len()).map(|()| found),
        };
        self.pool.install(|| (0..self.plan.shard_count()).into_par_iter().map(look).collect())
    }

    /// What `finish` makes of each of `shards`, in order, or the error of the first that fails,
    /// whatever the threads.
    ///
    /// All threads take the next file, and whichever completes a shard finishes it. So few shards
    /// are in memory at once, and the disk has work early.
    pub(super) fn load<R: Send>(
        &self,
        shards: &[usize],
        finish: impl Fn(usize, ShardReport, Vec<LoadedClip>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let Self { plan, pool, .. } = self;
        let files_of = |place: usize| plan.shards[shards[place]].clone();
        let files: Vec<_> = (0..shards.len())
            .flat_map(|place| files_of(place).map(move |file| (place, file)))
            .collect();
        let waiting: Vec<_> = shards.iter().map(|_| Mutex::new(Vec::new())).collect();
        let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let step = |&(place, file): &(usize, usize)| {
            let loaded = plan.load_file(&plan.files[file]);
            let mut all = {
                let mut so_far = waiting[place].lock().unwrap_or_else(PoisonError::into_inner);
                so_far.push((file, loaded));
                (so_far.len() == files_of(place).len()).then(|| std::mem::take(&mut *so_far))?
            };
            all.sort_by_key(|(file, _)| *file);
            let result = plan
                .gather(shards[place], all.into_iter().map(|(_, loaded)| loaded).collect())
                .and_then(|(report, clips)| finish(shards[place], report, clips))
                .and_then(|made| self.advance(files_of(place).len()).map(|()| made));
            if result.is_err() {
                first_failure.fetch_min(place, Ordering::Relaxed);
            }
            Some((place, result))
        };
        let each_thread = pool.broadcast(|_| {
            std::iter::from_fn(|| files.get(next.fetch_add(1, Ordering::Relaxed)))
                .take_while(|(place, _)| *place < first_failure.load(Ordering::Relaxed))
                .filter_map(step)
                .collect::<Vec<_>>()
        });
        let mut results: Vec<_> = each_thread.into_iter().flatten().collect();
        results.sort_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
