//! One door for every motion file: [`open`] any of them, and [save](Recording::save) it as any other.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let (input, output) = (folder.path().join("wave.bvh"), folder.path().join("wave.glb"));
//! # std::fs::write(&input, "HIERARCHY ROOT Hand { OFFSET 0 0 0 CHANNELS 1 Zrotation
//! #     End Site { OFFSET 0 10 0 } } MOTION Frames: 2 Frame Time: 0.04\n0\n90")?;
//! let recording = osteon_io::open(input)?;
//! assert_eq!(recording.take()?.value.frame_count(), 2);
//! for warning in recording.save(output)? {
//!     eprintln!("{warning}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The content of a file tells its format, and the extension tells the format to save. A
//! [`Recording`] is a rig with its clips, or tracked points, and converts on request. A [`Reader`]
//! and a [`Writer`] have the options. Files appear [whole or not at all](write_whole), and nothing
//! here prints.
//!
//! # Features
//!
//! `c3d` and `hdf5`, both on by default, read those formats. `fbx` reads FBX, and needs a C
//! compiler. `fit` adds `Fitting`, and `retarget` adds `Recording::retargeted`.
#![forbid(unsafe_code)]

mod error;
#[cfg(feature = "fit")]
mod fitting;
mod measure;
mod mot;
mod open;
mod reader;
mod recording;
mod report;
#[cfg(feature = "retarget")]
mod retargeting;
mod save;
mod settings;
mod sheet;
mod summary;
mod trials;
mod warning;
mod whole;

pub use error::{Cause, Error, Problem};
#[cfg(feature = "fit")]
pub use fitting::{Animated, Fitting};
pub use mot::write_mot;
pub use open::{EXTENSIONS, open};
#[cfg(feature = "fit")]
#[doc(no_inline)]
pub use osteon_fit as fit;
pub use reader::Reader;
pub use recording::{Content, Lab, Recording, open_body};
pub use report::{report_json, stack_reports};
#[cfg(feature = "retarget")]
pub use retargeting::{Retargeted, open_retarget_map};
pub use save::{Encoded, Format, Writer};
pub use settings::{open_settings, open_structure};
pub use sheet::{Column, Sheet};
pub use summary::{ClipSummary, PointSummary, RigSummary, Summary};
pub use trials::trials;
pub use warning::{Warned, Warning};
pub use whole::{Draft, extension, spare, write_whole};
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_anim as anim, osteon_bvh as bvh, osteon_gait as gait, osteon_gltf as gltf,
    osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton, osteon_npy as npy, osteon_structure as structure,
    osteon_tracks as tracks,
};
