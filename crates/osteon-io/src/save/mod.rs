//! From a recording to a file.

mod array;
mod character;
mod points;
mod rig;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use osteon_rotation::SignedAxis;
use osteon_structure::{LengthUnit, PointTable};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::recording::{Content, Recording};
use crate::warning::{Warned, Warning};
use crate::whole::{extension, spare, write_whole};

/// A format that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A rig, in its own axes and unit.
    Bvh,
    /// A rig, with y up and in metres.
    Glb,
    /// World positions, as a long table.
    Csv,
    /// World positions, with y up as OpenSim expects.
    Trc,
    /// World positions, as a NumPy array of (frames, points, 3).
    Npy,
    /// A rig that has SMPL's joints, as AMASS stores it.
    Npz,
}

impl Format {
    /// The format that a file's extension names.
    ///
    /// # Errors
    ///
    /// [`Problem::Usage`](crate::Problem::Usage) if it names none.
    pub fn of(path: &Path) -> Result<Self, Error> {
        Ok(match extension(path, &["bvh", "glb", "csv", "trc", "npy", "npz"])? {
            "bvh" => Self::Bvh,
            "glb" => Self::Glb,
            "csv" => Self::Csv,
            "npy" => Self::Npy,
            "npz" => Self::Npz,
            _ => Self::Trc,
        })
    }
}

/// How to save a recording. The options are named as the command's flags are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Writer {
    target_up: Option<SignedAxis>,
    scale: Option<f64>,
    unit: Option<LengthUnit>,
}

/// A recording that has been converted for a format, and is ready to write.
#[derive(Debug)]
pub struct Encoded(Payload);

#[derive(Debug)]
enum Payload {
    Bytes(Vec<u8>),
    /// A document, which is shared so that a large one is not copied.
    Bvh(Arc<Content>),
    Csv(PointTable),
    Trc(PointTable),
}

impl Writer {
    /// Follows each [`Format`]'s conventions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns the world so that this axis is up (default +y for GLB and TRC, and else no turn).
    pub fn target_up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { target_up: up.into(), ..self }
    }

    /// Multiplies a rig's lengths, in place of a guess at their unit.
    pub fn scale(self, factor: impl Into<Option<f64>>) -> Self {
        Self { scale: factor.into(), ..self }
    }

    /// Converts lengths to this unit or, if the recording states none, says that they are in it.
    /// A GLB then has them in metres.
    pub fn unit(self, unit: impl Into<Option<LengthUnit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Writes the format that the extension names, whole or not at all.
    ///
    /// # Errors
    ///
    /// Those of [`Self::encode`] and [`write_whole`], or if `path` is the recording's own file.
    pub fn save(
        &self,
        recording: Recording,
        path: impl AsRef<Path>,
    ) -> Result<Vec<Warning>, Error> {
        let (path, format) = (path.as_ref(), Format::of(path.as_ref())?);
        recording.path().iter().try_for_each(|input| spare(path, input))?;
        let Warned { value, mut warnings } = self.encode(recording, format)?;
        warnings.extend(write_whole(path, |out| Ok(value.write(out)?))?);
        Ok(warnings)
    }

    /// Converts a recording for a format.
    ///
    /// # Errors
    ///
    /// If the format cannot hold it, as BVH cannot hold tracked points, or an option.
    pub fn encode(&self, recording: Recording, format: Format) -> Result<Warned<Encoded>, Error> {
        if self.scale.is_some()
            && matches!(format, Format::Csv | Format::Trc | Format::Npy | Format::Npz)
        {
            return Err(Error::usage("a scale is for BVH and GLB; points change by unit", "unit"));
        } else if recording.reader.egocentric.is_some()
            && matches!(format, Format::Bvh | Format::Glb)
        {
            return Err(Error::usage("egocentric points are for CSV and TRC", "egocentric"));
        } else if format == Format::Glb && self.target_up.is_some_and(|up| up != SignedAxis::PosY) {
            return Err(Error::usage("glTF's up axis is always +y", "target_up"));
        }
        let (path, mut warnings) = (recording.path().map(Path::to_owned), Vec::new());
        let payload = match format {
            Format::Bvh => self.bvh(recording, &mut warnings),
            Format::Glb => self.glb(&recording, &mut warnings).map(Payload::Bytes),
            Format::Npz => recording.to_amass(self.target_up, &mut warnings).map(Payload::Bytes),
            Format::Csv => self.table(recording, false, &mut warnings).map(Payload::Csv),
            Format::Trc => self.table(recording, true, &mut warnings).map(Payload::Trc),
            Format::Npy => self
                .table(recording, false, &mut warnings)
                .and_then(|table| array::npy(&table, &mut warnings))
                .map(Payload::Bytes),
        };
        let value = Encoded(payload.map_err(|error| error.about(path.as_deref()))?);
        Ok(Warned { value, warnings })
    }
}

impl Encoded {
    /// Writes it, and tells of names that the format made it change.
    ///
    /// # Errors
    ///
    /// If `out` cannot be written, or a value is too large for the format.
    pub fn write(&self, mut out: impl Write) -> Result<Vec<Warning>, Error> {
        match &self.0 {
            Payload::Bytes(bytes) => out.write_all(bytes)?,
            Payload::Bvh(content) => {
                if let Content::Bvh(document) = &**content {
                    document.write(out)?;
                }
            }
            Payload::Csv(table) => osteon_tracks::write_csv(table, out)?,
            Payload::Trc(table) => {
                return Ok(osteon_tracks::write_trc(table, out)?.iter().map(Into::into).collect());
            }
        }
        Ok(Vec::new())
    }
}

impl Recording {
    /// Saves it with the defaults of [`Writer`], in the format that the extension names.
    ///
    /// # Errors
    ///
    /// Those of [`Writer::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
        Writer::new().save(self.clone(), path)
    }
}

fn unit_assumed(unit: LengthUnit, size: f64) -> Warning {
    let metres = size * unit.metres();
    Warning::new(
        "unit_assumed",
        format!("it states no unit; {unit} is taken, which makes the body {metres:.2} m across"),
    )
}
