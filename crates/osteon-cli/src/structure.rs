//! The `--structure` flag, and the points that it is attached to.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use osteon::io::{Warned, open_structure};
use osteon::prelude::*;

use crate::input::{Input, positive, within};
use crate::output;
use crate::report::{self, Usage};

fn presets() -> String {
    Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

#[derive(clap::Args)]
pub struct StructureFlag {
    #[arg(id = "structure", long, value_name = "FILE|PRESET", help = format!(
        "A structure file (TOML, JSON or SLEAP's skeleton), or one of {} [default: the file's own]",
        presets()
    ))]
    pub source: Option<PathBuf>,
}

impl StructureFlag {
    pub fn open(&self) -> Result<Option<Structure>> {
        Ok(self.source.as_deref().map(open_structure).transpose()?)
    }
}

/// The input of the commands that measure.
#[derive(clap::Args)]
pub struct Measured {
    #[command(flatten)]
    pub structure: StructureFlag,
    /// The frame rate of a file that has none, so that times are seconds; a file that has one is
    /// resampled
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Treat points with less confidence than this as missing
    #[arg(long, value_name = "C", value_parser = within(0.0, 1e9))]
    pub min_confidence: Option<f64>,
    /// Give a rig's end sites points too
    #[arg(long)]
    end_sites: bool,
    /// Write angles in degrees
    #[arg(long)]
    pub degrees: bool,
    #[command(flatten)]
    pub input: Input,
}

impl Measured {
    pub fn open(&self, min_confidence: Option<f64>) -> Result<Recording> {
        let reader = self.input.reader().fps(self.fps).end_sites(self.end_sites);
        let reader = reader.structure(self.structure.open()?).min_confidence(min_confidence);
        Ok(reader.open(&self.input.file)?)
    }

    /// The points, with their warnings reported.
    pub fn points(
        &self,
        recording: Recording,
        needs_structure: bool,
    ) -> Result<Warned<PointTable>> {
        let (points, label) = (recording.into_points()?, self.input.label());
        report::warn(&self.input.file, &points.warnings);
        ensure!(points.value.row_count() > 0, "{label}: it has no frames");
        if needs_structure && points.value.structures().len() == 0 {
            let remedy = format!("pass --structure with a file or one of {}", presets());
            return Err(Usage(format!("{label} has no structure of its own; {remedy}")).into());
        }
        Ok(points)
    }

    /// The points, less those of low confidence.
    pub fn table(&self, needs_structure: bool) -> Result<Warned<PointTable>> {
        self.points(self.open(self.min_confidence)?, needs_structure)
    }

    /// Refuses a result with no rows, which would look like success.
    pub fn require_rows(&self, rows: usize, what: &str) -> Result<()> {
        ensure!(
            rows > 0,
            "{}: no {what} can be measured, since the structure has none whose points are all in the file",
            self.input.label()
        );
        Ok(())
    }

    /// Which of `choices` the output's extension is, if there is an output and it is no input.
    pub fn extension(&self, path: Option<&Path>, choices: &[&'static str]) -> Result<&'static str> {
        let Some(path) = path else { return Ok(choices[0]) };
        self.structure.source.iter().try_for_each(|structure| output::spare(path, structure))?;
        Ok(output::extension(path, choices)?)
    }

    /// Writes to the file, or else to standard output.
    pub fn write(
        &self,
        path: Option<&Path>,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), osteon::io::Error>,
    ) -> Result<()> {
        match path {
            Some(path) => output::write(path, &self.input.file, |out| Ok(contents(out)?)),
            None => output::print(|out| Ok(contents(out)?)),
        }
    }
}
