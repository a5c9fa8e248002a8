//! Long work, which leaves Python free to run other threads and to take Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::{Result, refusal};

const POLL: Duration = Duration::from_millis(50);
/// How long work that was told to stop gets to do so, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(500);

/// Runs `work` on a thread of its own. After Ctrl-C, the function that it is given returns false.
pub fn stoppable<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (stopped, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let (flag, receiver) = (stopped.clone(), Mutex::new(receiver));
    // As large as a main thread's, for deep trees.
    std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || drop(sender.send(work(&|| !flag.load(Ordering::Relaxed)))))?;
    let wait = |time| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time);
    loop {
        match py.detach(|| wait(POLL)) {
            Ok(result) => return result,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Err(refusal(
                    "Osteon failed unexpectedly; please report what is printed above",
                ));
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
        if let Err(interrupt) = py.check_signals() {
            stopped.store(true, Ordering::Relaxed);
            drop(py.detach(|| wait(GRACE)));
            return Err(interrupt.into());
        }
    }
}

/// [`stoppable`], for work that cannot stop early. Ctrl-C returns at once and drops its result.
pub fn apart<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    stoppable(py, |_| work())
}
