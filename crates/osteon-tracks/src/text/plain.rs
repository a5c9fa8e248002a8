//! Long runs of plain lines, parsed a block at a time on several threads.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::Sheet;
use super::number::push_plain_line;
use crate::Error;

/// The blocks that are read before their turn. It is the same for any number of threads, so a
/// stream that fails does so at the same point.
const AHEAD: usize = 8;
/// More would only wait for the one thread that reads and stores.
const MOST_THREADS: usize = 4;

fn threads() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}

/// What is known of a stream before it is read, and how to read it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input {
    pub(crate) bytes: Option<u64>,
    /// By default one a core, up to a few.
    pub(crate) threads: Option<usize>,
}

#[derive(Default)]
struct Block {
    /// Whole lines.
    text: Vec<u8>,
    /// The bytes before the first line that is not plain, and their rows.
    parsed: usize,
    values: Vec<f64>,
}

impl Block {
    fn parse(&mut self, delimiter: u8, width: usize) {
        self.values.clear();
        self.parsed = 0;
        while let rest @ [_, ..] = &self.text[self.parsed..]
            && let Some(len) = push_plain_line(rest, delimiter, width, &mut self.values)
        {
            self.parsed += len + if rest[len..].starts_with(b"\r\n") { 2 } else { 1 };
        }
    }
}

/// Gives `visit` the rows of the lines that come next, in order and many at a time, and stops
/// before the first that is not `width` plain cells. It does not count the lines.
pub(super) fn each_block<'a>(
    sheet: &mut Sheet<'a>,
    width: usize,
    mut visit: impl FnMut(&mut Sheet<'a>, &[f64]) -> Result<(), Error>,
) -> Result<(), Error> {
    let (delimiter, threads) = (sheet.cells.delimiter, sheet.input.threads.unwrap_or_else(threads));
    let (jobs, queue) = mpsc::channel::<(Block, mpsc::SyncSender<Block>)>();
    let queue = &Mutex::new(queue);
    let work = move |(mut block, done): (Block, mpsc::SyncSender<Block>)| {
        block.parse(delimiter, width);
        // After an error nobody waits for it.
        let _ = done.send(block);
    };
    thread::scope(move |scope| {
        let next = move || queue.lock().ok()?.recv().ok();
        for _ in 1..threads {
            // This thread does whatever no other has taken.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || std::iter::from_fn(next).for_each(work));
        }
        let finished = |result: mpsc::Receiver<Block>| loop {
            if let Ok(block) = result.try_recv() {
                break block;
            }
            match queue.try_lock().ok().and_then(|queue| queue.try_recv().ok()) {
                Some(job) => work(job),
                None => break result.recv().expect("parsing does not panic"),
            }
        };
        let (mut pending, mut block) = (VecDeque::new(), Block::default());
        loop {
            while pending.len() < AHEAD && sheet.lines.take_block(&mut block.text)? {
                let (done, result) = mpsc::sync_channel(1);
                let _ = jobs.send((std::mem::take(&mut block), done));
                pending.push_back(result);
            }
            let Some(result) = pending.pop_front() else { return Ok(()) };
            block = finished(result);
            visit(sheet, &block.values)?;
            if block.parsed < block.text.len() {
                block.text.drain(..block.parsed);
                pending.into_iter().for_each(|later| block.text.extend(finished(later).text));
                sheet.lines.put_back(block.text);
                return Ok(());
            }
        }
    })
}
