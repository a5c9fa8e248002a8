//! One epoch's batches, made ahead.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use osteon_rotation::Real;

use super::{Batch, Loader};
use crate::Error;

/// Never locked: the mutex only makes an epoch `Sync`.
type Pending<T> = Mutex<Receiver<Result<Batch<T>, Error>>>;

/// The batches of one epoch, in order: see [`Loader::epoch`].
#[derive(Debug)]
pub struct Epoch<T> {
    loader: Loader,
    epoch: u64,
    order: Vec<usize>,
    /// The batches that have been handed out.
    taken: usize,
    pending: VecDeque<Pending<T>>,
}

impl<T: Real> Epoch<T> {
    pub(super) fn new(loader: Loader, epoch: u64) -> Self {
        let mut batches =
            Self { order: loader.order(epoch), loader, epoch, taken: 0, pending: VecDeque::new() };
        batches.start(batches.loader.core.options.prefetch);
        batches
    }

    /// Starts batches until `ahead` are under way, or none is left.
    fn start(&mut self, ahead: usize) {
        let unstarted = self
            .order
            .chunks(self.loader.core.options.batch_size)
            .skip(self.taken + self.pending.len());
        for indices in unstarted.take(ahead.saturating_sub(self.pending.len())) {
            let (core, epoch, indices) = (self.loader.core.clone(), self.epoch, indices.to_vec());
            let (sender, receiver) = mpsc::channel();
            // If the epoch has been dropped, nobody wants the batch.
            self.loader.pool.spawn_fifo(move || drop(sender.send(core.batch(epoch, &indices))));
            self.pending.push_back(receiver.into());
        }
    }
}

impl<T: Real> Iterator for Epoch<T> {
    type Item = Result<Batch<T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.start(self.loader.core.options.prefetch.saturating_add(1));
        let receiver =
            self.pending.pop_front()?.into_inner().unwrap_or_else(PoisonError::into_inner);
        let batch = receiver.recv().unwrap_or(Err(Error::Panicked { batch: self.taken }));
        self.taken += 1;
        Some(batch)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.loader.batch_count() - self.taken;
        (left, Some(left))
    }
}

impl<T: Real> ExactSizeIterator for Epoch<T> {}
