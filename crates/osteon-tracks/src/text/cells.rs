//! The cells of one row.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::guard::unguarded;
use super::{decode, is_blank};

pub(crate) struct Cells {
    pub(crate) delimiter: u8,
    /// For the rows that have quotes.
    reader: Box<Reader>,
    text: Vec<u8>,
    ends: Vec<usize>,
    /// 1 if `text` still has its delimiters.
    between: usize,
}

impl Cells {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            reader: Box::new(ReaderBuilder::new().delimiter(delimiter).build()),
            text: Vec::new(),
            ends: Vec::new(),
            between: 0,
        }
    }

    /// Splits a line; false if it ends inside quotes.
    pub(crate) fn split(&mut self, line: &[u8]) -> bool {
        self.ends.clear();
        if memchr::memchr(b'"', line).is_none() {
            line.clone_into(&mut self.text);
            self.ends.extend(memchr::memchr_iter(self.delimiter, line).chain([line.len()]));
            self.between = 1;
            return true;
        }
        self.reader.reset();
        self.text.resize(line.len() + 1, 0);
        self.ends.resize(memchr::memchr_iter(self.delimiter, line).count() + 2, 0);
        let (_, _, written, ended) = self.reader.read_record(line, &mut self.text, &mut self.ends);
        let (result, _, _, last) =
            self.reader.read_record(b"\n", &mut self.text[written..], &mut self.ends[ended..]);
        self.ends.truncate(ended + last);
        self.between = 0;
        result == ReadRecordResult::Record
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Empty past the end.
    #[inline]
    pub(crate) fn get(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else { return &[] };
        &self.text[column.checked_sub(1).map_or(0, |before| self.ends[before] + self.between)..end]
    }

    pub(crate) fn is_blank(&self, column: usize) -> bool {
        let cell = self.get(column);
        !cell.first().is_some_and(u8::is_ascii_graphic) && decode(cell).chars().all(is_blank)
    }

    pub(crate) fn all_blank(&self) -> bool {
        (0..self.len()).all(|column| self.is_blank(column))
    }

    /// A cell as a name.
    pub(crate) fn label(&self, column: usize) -> Cow<'_, str> {
        match decode(self.get(column)) {
            Cow::Borrowed(text) => unguarded(text).into(),
            Cow::Owned(text) => unguarded(&text).to_owned().into(),
        }
    }

    /// Every cell as a name, without the blank ones at the end.
    pub(crate) fn labels(&self) -> Vec<String> {
        let count =
            (0..self.len()).rfind(|&column| !self.is_blank(column)).map_or(0, |last| last + 1);
        (0..count).map(|column| self.label(column).into_owned()).collect()
    }
}
