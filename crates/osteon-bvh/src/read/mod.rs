//! From bytes to a document.

mod hierarchy;
mod motion;
mod number;
mod scanner;
mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use scanner::Scanner;
pub(crate) use scanner::name_survives;
use text::Text;

use crate::{Channel, Document, Error, Warning};

/// Whether these bytes, a whole file or its first few thousand, look like BVH: a line starts with
/// its first keyword.
///
/// ```
/// assert!(osteon_bvh::is_bvh(b"HIERARCHY\nROOT Hips"));
/// assert!(!osteon_bvh::is_bvh(b"hierarchy_x,hierarchy_y"));
/// ```
pub fn is_bvh(head: &[u8]) -> bool {
    let text = Text::new(head);
    let starts = |keyword: &str| {
        let lines = text.trimmed().split(['\r', '\n']);
        let mut words =
            lines.filter_map(|line| line.split(text::is_blank).find(|it| !it.is_empty()));
        words.any(|word| word.eq_ignore_ascii_case(keyword))
    };
    starts("hierarchy") || (starts("root") && starts("offset"))
}

/// Reads BVH within limits. Memory follows the bytes that are there, never a declared count.
///
/// ```
/// let huge = [b' '; 2000];
/// let refusal = osteon_bvh::Reader::new().max_bytes(1000).parse(&huge);
/// assert!(matches!(refusal, Err(osteon_bvh::Error::TooManyBytes { .. })));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Reader {
    max_bytes: u64,
    max_nodes: usize,
}

impl Default for Reader {
    fn default() -> Self {
        Self { max_bytes: 1 << 30, max_nodes: 200_000 }
    }
}

impl Reader {
    /// A reader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses larger input (default 1 GiB).
    pub fn max_bytes(mut self, limit: u64) -> Self {
        self.max_bytes = limit;
        self
    }

    /// Refuses more joints and end sites (default 200,000).
    pub fn max_nodes(mut self, limit: usize) -> Self {
        self.max_nodes = limit;
        self
    }

    /// Checks a file's size against the limit, as [`Self::open`] does before it reads.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyBytes`].
    pub fn check_size(&self, bytes: u64) -> Result<(), Error> {
        if bytes > self.max_bytes {
            Err(Error::TooManyBytes { limit: self.max_bytes })
        } else {
            Ok(())
        }
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// Those of [`Self::read`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        self.check_size(size)?;
        self.read_after(file, Vec::with_capacity(size as usize))
    }

    /// Reads a file's hierarchy and frame time, and usually no more of it than that. The document
    /// has no frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::read`], except for faults in the rows.
    pub fn open_header(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        const USUALLY_ENOUGH: u64 = 1 << 15;
        let (mut file, mut bytes) =
            (File::open(path)?, Vec::with_capacity(USUALLY_ENOUGH as usize));
        self.check_size(file.metadata()?.len())?;
        file.by_ref().take(USUALLY_ENOUGH).read_to_end(&mut bytes)?;
        // Only text after the header shows that the header was not cut short.
        if let Ok((document, true)) = self.parse_parts(&bytes, false) {
            return Ok(document);
        }
        file.take(self.max_bytes).read_to_end(&mut bytes)?;
        Ok(self.parse_parts(&bytes, false)?.0)
    }

    /// Reads a stream to its end.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or those of [`Self::parse`].
    pub fn read(&self, input: impl Read) -> Result<Document, Error> {
        self.read_after(input, Vec::new())
    }

    fn read_after(&self, input: impl Read, mut bytes: Vec<u8>) -> Result<Document, Error> {
        input.take(self.max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        self.parse(&bytes)
    }

    /// Reads UTF-8, UTF-16 or Windows-1252 text.
    ///
    /// # Invariants
    ///
    /// - `spelling_does_not_change_the_document`: line ends, indentation, keyword case, brace
    ///   placement, decimal commas, a byte order mark and UTF-16 with one, in any mix, give an equal
    ///   document.
    /// - `numbers_are_read_exactly`: each is the `f64` nearest to its text, as the standard
    ///   library reads it.
    /// - `damaged_files_never_panic`: with bytes cut, changed or repeated, a file gives an error
    ///   or a document that can be written and read back.
    ///
    /// # Errors
    ///
    /// [`Error::Parse`] with the line, cause and text, or [`Error::TooManyBytes`].
    pub fn parse(&self, bytes: &[u8]) -> Result<Document, Error> {
        Ok(self.parse_parts(bytes, true)?.0)
    }

    /// The document, and whether rows were left unread.
    fn parse_parts(&self, bytes: &[u8], with_rows: bool) -> Result<(Document, bool), Error> {
        self.check_size(bytes.len() as u64)?;
        let text = Text::new(bytes);
        let mut scanner = Scanner::new(&text);
        let (nodes, has_motion) = hierarchy::read(&mut scanner, self.max_nodes)?;
        let mut document =
            Document { nodes, frame_time: None, values: Vec::new(), warnings: Vec::new() };
        if has_motion {
            let declared = motion::header(&mut scanner, &mut document)?;
            if with_rows {
                motion::rows(&mut scanner, &mut document, declared)?;
            }
        } else {
            scanner.warn(Warning::MissingMotion);
        }
        let rows_left = scanner.rest().contains(&b'\n') || scanner.rest().contains(&b'\r');
        document.warnings = scanner.warnings;
        document.warnings.extend(scale_warning(&document));
        Ok((document, rows_left))
    }
}

fn scale_warning(document: &Document) -> Option<Warning> {
    let (mut joints, mut largest_change) = (Vec::new(), 0.0f64);
    for node in &document.nodes {
        let columns = node
            .channels
            .iter()
            .zip(node.columns())
            .filter(|(channel, _)| matches!(channel, Channel::Scale(_)));
        joints.extend(columns.clone().next().map(|_| node.name.clone()));
        for (_, column) in columns {
            largest_change = document
                .frames()
                .map(|frame| (frame[column] - 1.0).abs())
                .fold(largest_change, f64::max);
        }
    }
    (!joints.is_empty()).then_some(Warning::ScaleChannels { joints, largest_change })
}

impl Document {
    /// Reads a file within the default limits of [`Reader`].
    ///
    /// # Errors
    ///
    /// Those of [`Reader::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().open(path)
    }

    /// Reads bytes within the default limits of [`Reader`].
    ///
    /// # Errors
    ///
    /// Those of [`Reader::parse`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Reader::new().parse(bytes)
    }
}

impl FromStr for Document {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_bytes(text.as_bytes())
    }
}
