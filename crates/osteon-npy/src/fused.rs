//! A writer that reports its first failure, and then takes everything without a word.
//!
//! `zip` finishes an archive when it is dropped, and prints to standard error if that fails.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};

#[derive(Debug)]
pub(crate) struct Fused<W> {
    /// Gone once it has failed.
    out: Option<W>,
    position: u64,
    end: u64,
}

impl<W> Fused<W> {
    pub(crate) fn new(out: W) -> Self {
        Self { out: Some(out), position: 0, end: 0 }
    }

    fn attempt<T>(&mut self, act: impl FnOnce(&mut W) -> io::Result<T>, or: T) -> io::Result<T> {
        let result = self.out.as_mut().map_or(Ok(or), act);
        self.out.take_if(|_| result.as_ref().is_err_and(|it| it.kind() != ErrorKind::Interrupted));
        result
    }
}

impl<W: Write> Write for Fused<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // All at once, since a writer that is full may only say that it took nothing.
        self.attempt(|out| out.write_all(bytes), ())?;
        self.position += bytes.len() as u64;
        self.end = self.end.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush, ())
    }
}

impl<W: Seek> Seek for Fused<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let expected = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.end.saturating_add_signed(offset),
        };
        self.position = self.attempt(|out| out.seek(to), expected)?;
        Ok(self.position)
    }
}
