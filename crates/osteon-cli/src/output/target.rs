//! Where a result goes: a file, or standard output.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use osteon::prelude::*;
use osteon::structure::Table;
use osteon::tracks;

use crate::report;
use crate::structure::Measured;

pub struct Target<'a> {
    path: Option<&'a Path>,
    pub(super) input: &'a Path,
    /// `None` for standard output.
    pub extension: Option<&'static str>,
}

/// So that a closed pipe is seen for what it is.
fn plain(error: tracks::Error) -> anyhow::Error {
    if let tracks::Error::Io(error) = error { error.into() } else { error.into() }
}

/// Of the units that OpenSim knows, the one that makes the body nearest to a person's size.
fn likely_unit(table: &PointTable) -> Result<&'static str> {
    let size = table
        .figures()?
        .first()
        .map_or(0.0, |figure| osteon::skeleton::body_size(&figure.positions, figure.points.len()));
    Ok([(15.0, "m"), (500.0, "cm")]
        .into_iter()
        .find(|(below, _)| size < *below)
        .map_or("mm", |(_, unit)| unit))
}

impl<'a> Target<'a> {
    /// A file with one of these extensions.
    pub fn file(path: &'a Path, choices: &[&'static str], input: &'a Path) -> Result<Self> {
        Ok(Self { path: Some(path), input, extension: Some(super::extension(path, choices)?) })
    }

    /// The same, or standard output.
    pub fn new(
        path: Option<&'a Path>,
        choices: &[&'static str],
        measured: &'a Measured,
    ) -> Result<Self> {
        let input = &measured.input.file;
        path.zip(measured.structure.source.as_deref())
            .iter()
            .try_for_each(|(path, structure)| super::spare(path, structure))?;
        path.map_or(Ok(Self { path, input, extension: None }), |path| {
            Self::file(path, choices, input)
        })
    }

    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match self.path {
            Some(path) => super::write(path, self.input, |out| contents(out)),
            None => super::print(contents),
        }
    }

    pub fn write_table<K>(&self, table: &Table<K>) -> Result<()> {
        self.write(|out| tracks::write_csv(table, out).map_err(plain))
    }

    /// As TRC or CSV.
    pub fn write_points(&self, mut table: PointTable) -> Result<()> {
        if self.extension != Some("trc") {
            return self.write_table(&table);
        } else if table.dimensions() == 3 && table.fps().is_none() {
            bail!(
                "{}: TRC needs a frame rate, and the file has none; pass --fps",
                self.input.display()
            );
        } else if table.dimensions() == 3 && table.unit().is_none() {
            let unit = likely_unit(&table)?;
            report::warnings(
                self.input,
                [format!(
                    "it states no unit; {unit} is written, as the nearest to a person's size (`convert --unit` sets it)"
                )],
            );
            table = table.with_unit(unit);
        }
        self.write(|out| {
            Ok(tracks::write_trc(&table, out)
                .map(|warnings| report::warnings(self.input, warnings))?)
        })
    }
}
