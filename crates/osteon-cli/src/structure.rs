//! The `--structure` flag, and the points that it is attached to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use osteon::prelude::*;
use osteon::structure::Gather;

use crate::input::{Input, Opened, Reading, positive};
use crate::report::{self, Usage};

fn presets() -> String {
    Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

/// The preset of this name, unless a file has it.
pub fn preset(source: &Path) -> Option<Preset> {
    source.to_str()?.parse().ok().filter(|_| !source.is_file())
}

pub fn open(source: &Path) -> Result<Structure> {
    match preset(source) {
        Some(preset) => Ok(preset.structure()),
        None if !source.exists() => {
            bail!("{}: there is no such file, and the presets are {}", source.display(), presets())
        }
        None => {
            osteon::tracks::open_structure(source).with_context(|| source.display().to_string())
        }
    }
}

#[derive(clap::Args)]
pub struct StructureFlag {
    /// A structure file (TOML, JSON or SLEAP's skeleton), or coco-17, halpe-26, body-25,
    /// mediapipe-33, ntu-25 or smpl-22 [default: the file's own]
    #[arg(id = "structure", long, value_name = "FILE|PRESET")]
    pub source: Option<PathBuf>,
}

impl StructureFlag {
    pub fn open(&self) -> Result<Option<Structure>> {
        self.source.as_deref().map(open).transpose()
    }

    /// Attaches the structure in place of the table's own. A preset, or a file made of one, takes
    /// the table's spelling.
    pub fn attach(
        &self,
        structure: Option<Structure>,
        table: &mut PointTable,
        file: &Path,
    ) -> Result<()> {
        let Some(mut structure) = structure else { return Ok(()) };
        if structure.source().is_some_and(|source| source.parse::<Preset>().is_ok()) {
            structure = structure.respelled(table.point_key().levels());
        }
        let levels: std::collections::HashSet<_> = table.point_key().levels().iter().collect();
        // With no point in common, the error that follows says more.
        let shares_points = structure.points().iter().any(|point| levels.contains(point));
        report::warnings(file, table.attach(structure)?.iter().filter(|_| shares_points));
        Ok(())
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
    #[arg(long, value_name = "C", value_parser = positive)]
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
    /// The points, with any structure attached.
    pub fn unmasked(&self, needs_structure: bool) -> Result<PointTable> {
        let (structure, opened) = (self.structure.open()?, self.input.open()?);
        let names_end_site = match (&opened, &structure) {
            (Opened::Bvh(document), Some(structure)) => document.skeleton().is_ok_and(|skeleton| {
                skeleton.nodes().iter().any(|node| {
                    node.is_end_site()
                        && structure.points().iter().any(|point| point == node.name())
                })
            }),
            _ => false,
        };
        let mut table = self.input.points(
            opened,
            self.fps,
            if self.end_sites || names_end_site { Space::Node } else { Space::Joint },
        )?;
        self.structure.attach(structure, &mut table, &self.input.file)?;
        if self.min_confidence.is_some() && !table.has_confidence() {
            report::warnings(
                &self.input.file,
                ["it has no confidences, so --min-confidence does nothing"],
            );
        }
        if needs_structure && table.structures().len() == 0 {
            return Err(Usage(format!(
                "{} has no structure of its own; pass --structure with a file or one of {}",
                self.input.label(),
                presets()
            ))
            .into());
        }
        Ok(table)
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

    /// The points, less those of low confidence.
    pub fn table(&self, needs_structure: bool) -> Result<PointTable> {
        let table = self.unmasked(needs_structure)?;
        ensure!(table.row_count() > 0, "{}: it has no frames", self.input.label());
        let Some(least) = self.min_confidence else { return Ok(table) };
        Ok(table.clean(&Cleaning::new().min_confidence(least))?.table)
    }
}

/// The flags that make training data of keypoint files.
#[derive(clap::Args)]
#[command(next_help_heading = "Files of 3D keypoints")]
pub struct Gathering {
    #[command(flatten)]
    structure: StructureFlag,
    /// Fill gaps of up to this many frames, instead of refusing them
    #[arg(long, value_name = "FRAMES")]
    fill: Option<usize>,
}

impl Gathering {
    pub fn is_given(&self) -> bool {
        self.structure.source.is_some() || self.fill.is_some()
    }

    pub fn options(&self, reading: &Reading) -> Result<Gather> {
        let cleaning = self.fill.map(|frames| Cleaning::new().fill(frames).hold_ends(true));
        let options =
            Gather::new().structure(self.structure.open()?).up(reading.up).cleaning(cleaning);
        Ok(reading.individual.iter().fold(options, Gather::individual))
    }
}
