//! The subject's measurements and standing trial.

use std::path::{Path, PathBuf};

use anyhow::Result;
use osteon::gait::Measurements;
use osteon::io::Reader;

use crate::input::positive;
use crate::output;

/// The flags that fit a structure to the subject.
#[derive(clap::Args)]
#[command(next_help_heading = "Subject (lengths in mm, as one number or LEFT,RIGHT)")]
pub struct Subject {
    /// A standing trial. Plug-in Gait takes the feet's offsets from it; other structures read 0 there
    #[arg(long = "static", value_name = "FILE")]
    standing: Option<PathBuf>,
    /// From ASIS to inner ankle [default, here and below: the C3D file's]
    #[arg(long, value_name = "MM", value_parser = sided)]
    leg_length: Option<[f64; 2]>,
    /// Across the knee
    #[arg(long, value_name = "MM", value_parser = sided)]
    knee_width: Option<[f64; 2]>,
    /// Across the ankle
    #[arg(long, value_name = "MM", value_parser = sided)]
    ankle_width: Option<[f64; 2]>,
    /// How far the trochanter is behind the ASIS [or else from the leg's length]
    #[arg(long, value_name = "MM", value_parser = sided)]
    asis_trochanter: Option<[f64; 2]>,
    /// From ASIS to ASIS [or else from the markers]
    #[arg(long, value_name = "MM", value_parser = positive)]
    inter_asis: Option<f64>,
    /// The markers' radius [or else 7]
    #[arg(long, value_name = "MM")]
    marker_radius: Option<f64>,
}

fn sided(text: &str) -> Result<[f64; 2], &'static str> {
    let (left, right) = text.split_once(',').unwrap_or((text, text));
    Ok([positive(left)?, positive(right)?])
}

impl Subject {
    pub fn add_to(&self, reader: Reader, output: Option<&Path>) -> Result<Reader> {
        output.zip(self.standing.as_deref()).map(|(out, it)| output::spare(out, it)).transpose()?;
        let measurements = Measurements::new()
            .leg_length(self.leg_length)
            .knee_width(self.knee_width)
            .ankle_width(self.ankle_width)
            .asis_trochanter(self.asis_trochanter)
            .inter_asis(self.inter_asis)
            .marker_radius(self.marker_radius);
        Ok(reader.measurements(measurements).standing(self.standing.clone()))
    }
}
