//! The lines of a stream, ended by LF, CRLF or CR.

use std::io::{self, Read};
use std::ops::Range;

const CHUNK: u64 = 1 << 17;

pub(crate) struct Lines<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    line: Range<usize>,
    /// Where the next line starts.
    next: usize,
    exhausted: bool,
    /// The number of the current line, from 1.
    pub(crate) number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: &'a mut dyn Read) -> Self {
        Self { source, buffer: Vec::new(), line: 0..0, next: 0, exhausted: false, number: 0 }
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
            self.exhausted = self.source.take(CHUNK).read_to_end(&mut self.buffer)? == 0;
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
