//! `osteon convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::bvh::PositionChannels;
use osteon::prelude::*;

use crate::input::{Input, Opened, positive};
use crate::{output, report};

/// Write a rig as standard BVH, or any file's positions as CSV or TRC
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon convert walk.bvh -o walk30.bvh --fps 30\n  osteon convert walk.bvh -o walk.csv --end-sites\n  \
    osteon convert trial.c3d -o trial.trc"
)]
pub struct Args {
    /// The file to write: .bvh, .csv or .trc
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resample to this many frames a second, or give this rate to a file that has none
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Give a rig's end sites positions too
    #[arg(long)]
    end_sites: bool,
    /// Convert positions to this unit or, if the file states none, say that they are in it
    #[arg(long, value_parser = ["mm", "cm", "dm", "m", "in"])]
    unit: Option<String>,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    let input = &args.input;
    let target = output::Target::file(&args.output, &["bvh", "csv", "trc"], &input.file)?;
    let opened = input.open()?;
    if target.extension != Some("bvh") {
        let table = input.points(
            opened,
            args.fps,
            if args.end_sites { Space::Node } else { Space::Joint },
        )?;
        return target.write_points(match (&args.unit, table.unit()) {
            (Some(unit), Some(_)) => table.converted_to(unit).with_context(|| input.label())?,
            (Some(unit), None) => table.with_unit(unit),
            (None, _) => table,
        });
    }
    let unchanged = args.fps.is_none()
        && input.reading.root.is_none()
        && input.reading.position_channels == PositionChannels::Auto;
    let document = match opened {
        // Without a take in between, every channel, root and digit is kept.
        Opened::Bvh(document) if unchanged => {
            report::warnings(&input.file, document.warnings());
            document
        }
        _ => Document::from_take(&input.take(&opened, args.fps, false)?)
            .with_context(|| input.label())?,
    };
    target.write(|out| Ok(document.write(out)?))
}
