//! Work on several threads.

use crate::Error;

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The files or samples that are finished.
    pub done: usize,
    /// All of them.
    pub total: usize,
}

/// A pool of `threads` threads, or of one a core for zero. None outlives the work that it was made
/// for, since a forked child would have the pool but not its threads.
pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Beyond a few a core, threads only use memory.
    let threads = if threads == 0 { cores } else { threads.min(cores * 8) };
    // Without a handler, a panic in a spawned batch would abort; its epoch reports it instead.
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
    builder.build().map_err(|error| Error::option(format!("cannot start threads: {error}")))
}
