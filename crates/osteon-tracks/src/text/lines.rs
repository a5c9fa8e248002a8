//! The lines of a stream, ended by LF, CRLF or CR.

use std::io::{self, Read};
use std::ops::Range;

const CHUNK: u64 = 1 << 17;
/// A block and its numbers fit in a core's own cache.
const BLOCK: usize = 1 << 18;

pub(crate) struct Lines<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    line: Range<usize>,
    /// Where the next line starts.
    next: usize,
    exhausted: bool,
    /// The bytes that have come from the source.
    pub(super) received: u64,
    /// The number of the current line, from 1.
    pub(crate) number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: &'a mut dyn Read) -> Self {
        let (buffer, line) = (Vec::new(), 0..0);
        Self { source, buffer, line, next: 0, exhausted: false, received: 0, number: 0 }
    }

    /// The bytes before the next line.
    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.received - (self.buffer.len() - self.next) as u64
    }

    /// Replaces `block` with many of the next lines, each with its end, and does not count them;
    /// false if there is no such line within reach.
    pub(super) fn take_block(&mut self, block: &mut Vec<u8>) -> io::Result<bool> {
        let waiting = &self.buffer[self.next..];
        let mut len = waiting.len();
        // A block that is used again needs no clearing.
        block.resize(len.max(BLOCK), 0);
        block[..len].copy_from_slice(waiting);
        while len < block.len() && !self.exhausted {
            match self.source.read(&mut block[len..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(0) => self.exhausted = true,
                Ok(more) => (len, self.received) = (len + more, self.received + more as u64),
            }
        }
        // A CR at the very end may be half of a CRLF.
        let settled = block[..len].strip_suffix(b"\r").unwrap_or(&block[..len]);
        let end = memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1);
        block[end..len].clone_into(&mut self.buffer);
        (self.line, self.next) = (0..0, 0);
        block.truncate(end);
        Ok(end > 0)
    }

    /// Makes the end of what [`Self::take_block`] gave come again.
    pub(super) fn put_back(&mut self, mut text: Vec<u8>) {
        text.extend(&self.buffer);
        self.buffer = text;
    }

    /// The current line, without its end.
    #[inline]
    pub(crate) fn line(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// The current line, and whatever has been read after it.
    #[inline]
    pub(crate) fn line_onwards(&self) -> &[u8] {
        &self.buffer[self.line.start..]
    }

    /// Whether the current line has a line end.
    pub(crate) fn is_ended(&self) -> bool {
        self.next > self.line.end
    }

    /// Moves to the next line; false at the end.
    #[inline]
    pub(crate) fn advance(&mut self) -> io::Result<bool> {
        self.line = self.next..self.next;
        self.extend()
    }

    /// Joins the next line to the current one; false at the end.
    pub(crate) fn extend(&mut self) -> io::Result<bool> {
        let mut searched = self.next;
        let end = loop {
            let found =
                memchr::memchr2(b'\n', b'\r', &self.buffer[searched..]).map(|at| searched + at);
            match found {
                // A CR at the very end may be half of a CRLF.
                Some(end) if end + 1 < self.buffer.len() || self.exhausted => break end,
                None if self.exhausted => break self.buffer.len(),
                _ => {}
            }
            let done = self.line.start;
            searched = found.unwrap_or(self.buffer.len()) - done;
            self.buffer.drain(..done);
            (self.line, self.next) = (0..self.line.end - done, self.next - done);
            self.buffer.reserve(CHUNK as usize);
            let more = self.source.take(CHUNK).read_to_end(&mut self.buffer)?;
            (self.exhausted, self.received) = (more == 0, self.received + more as u64);
        };
        if self.next == self.buffer.len() {
            return Ok(false);
        }
        let ending = if self.buffer[end..].starts_with(b"\r\n") {
            2
        } else {
            usize::from(end < self.buffer.len())
        };
        (self.line.end, self.next, self.number) = (end, end + ending, self.number + 1);
        Ok(true)
    }
}
