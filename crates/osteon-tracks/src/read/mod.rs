//! From a file to a table.

#[cfg(feature = "c3d")]
mod c3d;
mod clock;
mod deeplabcut;
mod detect;
#[cfg(feature = "hdf5")]
mod hdf5;
mod labels;
mod long;
mod named;
mod ntu;
mod trc;
mod unit;
mod wide;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use detect::{Binary, Layout};
use osteon_structure::{PointTable, distinct_names};
use osteon_text::Decoded;

use crate::text::{Lines, Sheet};
use crate::{Error, Format, Warning};

const KEYS: [&str; 2] = ["individual", "keypoint"];
/// The individual of a file that names none.
const ONLY_INDIVIDUAL: &str = "individual1";
/// The bytes in which the header must start.
const HEAD: u64 = 1 << 18;

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracks {
    /// The points. An NTU file's has its preset attached, and a SLEAP HDF5 file's its own edges.
    pub table: PointTable,
    /// What kind of file it was.
    pub format: Format,
    /// What was odd about it.
    pub warnings: Vec<Warning>,
}

impl Tracks {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_reader(File::open(path)?)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_reader`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_reader(bytes)
    }

    /// Reads a stream, which needs no buffering.
    ///
    /// # Invariants
    ///
    /// - `spreadsheet_dialects_read_alike`: any mix of delimiter, decimal mark, quoting, line end,
    ///   encoding, empty rows and a title gives the table that the plain file does.
    /// - `damaged_tracks_never_panic`: with bytes of any format changed, inserted or cut off,
    ///   reading gives a table or an error.
    ///
    /// # Errors
    ///
    /// If it is no known format, is cut short, has no rows, or has a cell that is wrong or
    /// ambiguous.
    pub fn from_reader(mut reader: impl Read) -> Result<Self, Error> {
        let tracks = read(&mut reader)?;
        if tracks.table.row_count() == 0 {
            return Err(Error::invalid(format!(
                "it has the header of a known format ({}), but no points in it",
                tracks.format
            )));
        }
        Ok(tracks)
    }
}

fn read(reader: &mut dyn Read) -> Result<Tracks, Error> {
    let mut head = Vec::new();
    reader.take(HEAD).read_to_end(&mut head)?;
    if let Some(binary) = detect::binary(&head) {
        reader.read_to_end(&mut head)?;
        return read_binary(binary, head);
    }
    let (mut text, mut start) = (Decoded::new(head.chain(reader)), Vec::new());
    text.by_ref().take(HEAD).read_to_end(&mut start)?;
    let detect::Found { layout, delimiter, title_lines } = detect::text(&start, &head)?;
    let mut source = start.chain(text);
    let mut lines = Lines::new(&mut source);
    while lines.number < title_lines && lines.advance()? {}
    let read = match layout {
        Layout::Ntu => return ntu::read(lines),
        Layout::DeepLabCut => deeplabcut::read,
        Layout::Named => named::read,
        Layout::Long => long::read,
        Layout::Trc => trc::read,
    };
    let mut sheet = Sheet::new(lines, delimiter);
    let (table, format) = read(&mut sheet)?;
    Ok(Tracks { table, format, warnings: sheet.warnings })
}

#[cfg_attr(not(any(feature = "c3d", feature = "hdf5")), expect(unused_variables))]
fn read_binary(format: Binary, bytes: Vec<u8>) -> Result<Tracks, Error> {
    match format {
        #[cfg(feature = "c3d")]
        Binary::C3d => c3d::read(&bytes),
        #[cfg(not(feature = "c3d"))]
        Binary::C3d => Err(Error::FeatureOff { feature: "c3d" }),
        #[cfg(feature = "hdf5")]
        Binary::Hdf5 => hdf5::read(bytes),
        #[cfg(not(feature = "hdf5"))]
        Binary::Hdf5 => Err(Error::FeatureOff { feature: "hdf5" }),
    }
}

/// The names made distinct, with a warning for each that changes.
pub(crate) fn renamed(names: &[String], warnings: &mut Vec<Warning>) -> Vec<String> {
    let distinct = distinct_names(names);
    let changed = names.iter().zip(&distinct).filter(|(from, to)| from != to);
    warnings
        .extend(changed.map(|(from, to)| Warning::Renamed { from: from.clone(), to: to.clone() }));
    distinct
}
