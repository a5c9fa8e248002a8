//! One epoch's batches, made ahead.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use osteon_rotation::Real;

use super::batch::Batch;
use super::build::Loader;
use crate::{Error, threads};

/// Never locked: the mutex only makes an epoch `Sync`.
type Pending<T> = Mutex<Receiver<Result<Batch<T>, Error>>>;

/// The batches of one epoch, in order: see [`Loader::epoch`].
#[derive(Debug)]
pub struct Epoch<T> {
    loader: Loader,
    epoch: u64,
    order: Vec<usize>,
    /// `None` if threads cannot be started; batches are then made as they are asked for.
    pool: Option<rayon::ThreadPool>,
    /// The batches that have been handed out.
    taken: usize,
    pending: VecDeque<Pending<T>>,
}

impl Loader {
    /// The batches of one epoch, made ahead on threads that end with it.
    pub fn epoch<T: Real>(&self, epoch: u64) -> Epoch<T> {
        let (order, pool) = (self.order(epoch), threads::pool(self.options().threads).ok());
        let mut batches =
            Epoch { loader: self.clone(), epoch, order, pool, taken: 0, pending: VecDeque::new() };
        batches.start(self.options().prefetch);
        batches
    }
}

impl<T: Real> Epoch<T> {
    /// Starts batches until `ahead` are under way, or none is left.
    fn start(&mut self, ahead: usize) {
        // A whole batch for each thread is quickest. They share one only if there are too few.
        let threads = self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
        let at_once = self.loader.options().prefetch.min(self.loader.batch_count() / 2).max(1);
        let in_parallel = threads > at_once;
        let unstarted = self
            .order
            .chunks(self.loader.options().batch_size)
            .skip(self.taken + self.pending.len());
        for samples in unstarted.take(ahead.saturating_sub(self.pending.len())) {
            let (loader, epoch, samples) = (self.loader.clone(), self.epoch, samples.to_vec());
            let (sender, receiver) = mpsc::channel();
            let make = move || {
                let batch =
                    loader.0.sampler.batch(epoch, &samples, loader.normalization(), in_parallel);
                // If the epoch has been dropped, nobody wants the batch.
                drop(sender.send(batch));
            };
            match &self.pool {
                Some(pool) => pool.spawn_fifo(make),
                None => make(),
            }
            self.pending.push_back(receiver.into());
        }
    }
}

impl<T: Real> Iterator for Epoch<T> {
    type Item = Result<Batch<T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.start(self.loader.options().prefetch.saturating_add(1));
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
