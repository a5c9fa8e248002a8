//! The cells of one row.

use std::io::{Cursor, SeekFrom};

use csv::{ByteRecord, Position, Reader, ReaderBuilder};

use super::guard::unguarded;
use super::{as_text, is_blank};

pub(crate) struct Cells {
    pub(crate) delimiter: u8,
    /// It is given a line at a time, because lines of plain numbers need no splitting.
    reader: Reader<Cursor<Vec<u8>>>,
    record: ByteRecord,
    /// The cells that a row should have, which tells what a run of spaces between them is.
    pub(crate) expected: usize,
}

impl Cells {
    pub(crate) fn new(delimiter: u8) -> Self {
        let mut reader = ReaderBuilder::new()
            .delimiter(if delimiter == b' ' { b'\t' } else { delimiter })
            .flexible(true)
            .from_reader(Cursor::default());
        reader.set_byte_headers(ByteRecord::new());
        Self { delimiter, reader, record: ByteRecord::new(), expected: 0 }
    }

    /// Splits a line; false if it ends inside quotes.
    pub(crate) fn split(&mut self, line: &[u8]) -> bool {
        let text = self.reader.get_mut().get_mut();
        line.clone_into(text);
        if self.delimiter == b' ' && !line.contains(&b'\t') {
            let all = || as_text(line).split([' ', '\u{a0}']).map(str::as_bytes);
            let words: Vec<_> = all().filter(|word| !word.is_empty()).collect();
            // Spaces line the words up, unless some cells are missing: those are the empty ones.
            let cells = if words.len() < self.expected { all().collect() } else { words };
            *text = cells.join(&b'\t');
        }
        let len = text.len() as u64;
        // A row takes the first of these as its end, and an open quote takes both.
        text.extend(b"\n\n");
        let read = (self.reader.seek_raw(SeekFrom::Start(0), Position::new()))
            .and_then(|()| self.reader.read_byte_record(&mut self.record));
        read.is_ok() && (self.reader.position().byte() <= len + 1 || self.record.is_empty())
    }

    pub(crate) fn len(&self) -> usize {
        self.record.len()
    }

    /// Empty past the end.
    #[inline]
    pub(crate) fn get(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default()
    }

    pub(crate) fn is_blank(&self, column: usize) -> bool {
        let cell = self.get(column);
        !cell.first().is_some_and(u8::is_ascii_graphic) && as_text(cell).chars().all(is_blank)
    }

    pub(crate) fn all_blank(&self) -> bool {
        (0..self.len()).all(|column| self.is_blank(column))
    }

    /// A cell as a name.
    pub(crate) fn label(&self, column: usize) -> &str {
        unguarded(as_text(self.get(column)))
    }

    /// Every cell as a name, without the blank ones at the end.
    pub(crate) fn labels(&self) -> Vec<String> {
        let count =
            (0..self.len()).rfind(|&column| !self.is_blank(column)).map_or(0, |last| last + 1);
        (0..count).map(|column| self.label(column).to_owned()).collect()
    }
}
