//! From a file to a table.

#[cfg(feature = "c3d")]
mod c3d;
mod clock;
mod deeplabcut;
mod detect;
mod facts;
mod gaps;
#[cfg(feature = "hdf5")]
mod hdf5;
mod heading;
mod instances;
mod labels;
mod labs;
mod long;
mod named;
mod ntu;
mod openpose;
mod sleap;
mod trc;
pub(crate) mod unit;
mod wide;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use detect::{Binary, Layout};
pub use openpose::is_openpose_folder;
use osteon_structure::{PointTable, distinct_names};
use osteon_text::Decoded;

use crate::text::{Input, Lines, Sheet, as_text};
use crate::{Error, Format, Warning};

const KEYS: [&str; 2] = ["individual", "keypoint"];
/// The individual of a file that names none.
const ONLY_INDIVIDUAL: &str = "individual1";
/// The name in the first line of the TRC files that we write.
pub(crate) const TRC_NAME: &str = "osteon.trc";
/// The bytes in which the header must start.
const HEAD: u64 = 1 << 18;

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracks {
    /// The points. NTU's and OpenPose's have a preset attached, and SLEAP's HDF5 their own edges.
    pub table: PointTable,
    /// What kind of file it was.
    pub format: Format,
    /// What was odd about it.
    pub warnings: Vec<Warning>,
    /// The moments that a C3D or Qualisys file marks, in order of time.
    pub events: Vec<Event>,
    /// The single numbers of a C3D file's `PROCESSING` group, such as `Bodymass`, by their names.
    pub measurements: BTreeMap<String, f64>,
}

/// A moment that a laboratory marked.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened, such as `Foot Strike`.
    pub label: String,
    /// Where, such as `Left`. It may be empty.
    pub context: String,
    /// To whom. It may be empty.
    pub subject: String,
    /// Seconds, on the table's clock.
    pub time: f64,
}

impl Tracks {
    fn new(table: PointTable, format: Format, warnings: Vec<Warning>) -> Self {
        Self { table, format, warnings, events: Vec::new(), measurements: BTreeMap::new() }
    }

    /// Reads a file, or OpenPose's folder of them.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        match path.as_ref() {
            folder if folder.is_dir() => openpose::read_folder(folder)?.finished(),
            file => {
                let mut file = File::open(file)?;
                let bytes = Some(file.metadata()?.len());
                read(&mut file, Input { bytes, ..Input::default() })?.finished()
            }
        }
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_reader`].
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, Error> {
        let input = Input { bytes: Some(bytes.len() as u64), ..Input::default() };
        read(&mut bytes, input)?.finished()
    }

    /// Reads a stream, which needs no buffering. Past its first megabyte, a table with a row for
    /// each frame is parsed on up to four threads, with the same result or error.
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
        read(&mut reader, Input::default())?.finished()
    }

    fn finished(mut self) -> Result<Self, Error> {
        if self.table.row_count() == 0 {
            return Err(Error::invalid(format!(
                "it has the header of a known format ({}), but no points in it",
                self.format
            )));
        }
        gaps::mark_padding(&mut self.table);
        self.events.retain(|event| event.time.is_finite());
        self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(self)
    }
}

fn read(reader: &mut dyn Read, input: Input) -> Result<Tracks, Error> {
    let mut head = Vec::new();
    reader.take(HEAD).read_to_end(&mut head)?;
    if let Some(binary) = detect::binary(&head) {
        reader.read_to_end(&mut head)?;
        return read_binary(binary, head);
    }
    let (mut text, mut start) = (Decoded::new(head.chain(reader)), Vec::new());
    text.by_ref().take(HEAD).read_to_end(&mut start)?;
    if openpose::is_frame(&start) {
        text.read_to_end(&mut start)?;
        return openpose::read_text(as_text(&start));
    }
    let detect::Found { layout, delimiter, title_lines } = detect::text(&start, &head)?;
    // What we wrote has its gaps as NaN, so its zeros are positions.
    let is_ours =
        memchr::memmem::find(&start[..start.len().min(256)], TRC_NAME.as_bytes()).is_some();
    let mut source = start.chain(text);
    let mut lines = Lines::new(&mut source);
    while lines.number < title_lines && lines.advance()? {}
    if let Layout::Ntu = layout {
        return ntu::read(lines);
    }
    let (mut sheet, mut events) = (Sheet::new(lines, delimiter, input), Vec::new());
    let (table, format) = match layout {
        Layout::DeepLabCut => deeplabcut::read(&mut sheet),
        Layout::Named => named::read(&mut sheet),
        Layout::SleapPoints => sleap::read_points(&mut sheet),
        Layout::Trc => trc::read(&mut sheet),
        Layout::Vicon => labs::vicon::read(&mut sheet),
        Layout::Motive => labs::motive::read(&mut sheet),
        Layout::Qualisys => labs::qualisys::read(&mut sheet, &mut events),
        Layout::Long | Layout::Ntu => long::read(&mut sheet),
    }?;
    let mut tracks = Tracks { events, ..Tracks::new(table, format, sheet.warnings) };
    if format != Format::LongCsv && !is_ours {
        gaps::mark_zeros(&mut tracks.table, &mut tracks.warnings);
    }
    Ok(tracks)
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

#[cfg(test)]
mod tests;
