//! The files that trackers write, as [point tables](osteon_structure::PointTable).
//!
//! [`Tracks::open`] tells the [`Format`] from the content. Frame numbers, units and gaps are kept,
//! and a gap is never a zero. Every table has the keys `individual` and `keypoint`; a file that
//! names no individual gives `individual1`.
//!
//! ```
//! use osteon_tracks::{Format, Tracks, write_csv};
//!
//! let file = "scorer;net;net;net\nbodyparts;nose;nose;nose\ncoords;x;y;likelihood\n0;1,5;2;0,9\n1;;;\n";
//! let tracks = Tracks::from_bytes(file.as_bytes())?;
//! assert_eq!(tracks.format, Format::DeepLabCut);
//!
//! let mut long = Vec::new();
//! write_csv(&tracks.table, &mut long)?;
//! assert_eq!(long, b"individual,keypoint,time,x,y,confidence\nindividual1,nose,0,1.5,2.0,0.9\nindividual1,nose,1,,,\n");
//! # Ok::<(), osteon_tracks::Error>(())
//! ```
//!
//! Text may be as a spreadsheet saves it: with semicolons or tabs, decimal commas, a byte order
//! mark, UTF-16, headings in any letter case, empty rows or a title. What is ambiguous is an error
//! that names the line. Text is read as a stream, so memory goes to the numbers alone.
//!
//! # Features
//!
//! `c3d` and `hdf5`, both on by default, read those formats.
#![forbid(unsafe_code)]

mod error;
mod format;
mod read;
mod structure_file;
mod text;
mod write;

pub use error::{Error, Warning};
pub use format::Format;
pub use read::{Event, Tracks, is_openpose_folder};
pub use structure_file::{open_structure, structure_from_bytes, write_structure};
pub use text::guard::guarded;
pub use write::{write_csv, write_trc};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_structure as structure, osteon_structure::nalgebra, osteon_structure::rotation,
    osteon_structure::skeleton,
};
