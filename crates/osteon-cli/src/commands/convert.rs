//! `osteon convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::bvh::PositionChannels;
use osteon::prelude::*;

use crate::formats::long_csv;
use crate::input::{Input, positive};
use crate::{output, report};

/// Write a file as standard BVH, or its world positions as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon convert walk.bvh -o walk30.bvh --fps 30\n  osteon convert walk.bvh -o walk.csv --end-sites"
)]
pub struct Args {
    /// The file to write: .bvh or .csv
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resample to this many frames a second
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Give end sites rows in the CSV too
    #[arg(long)]
    end_sites: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    let input = &args.input;
    let resampled = |options: Extract| options.fps(args.fps);
    if output::extension(&args.output, &["bvh", "csv"])? == "csv" {
        let take = input.take(resampled, false)?;
        let space = if args.end_sites { Space::Node } else { Space::Joint };
        let positions = take.world_positions(space).with_context(|| input.label())?;
        let individual = take.skeleton().nodes()[0].name();
        let names = take.skeleton().names(space);
        return output::write(&args.output, &input.file, |out| {
            long_csv::write(out, individual, &names, take.fps(), &positions)
        });
    }
    let unchanged = args.fps.is_none()
        && input.reading.root.is_none()
        && input.reading.position_channels == PositionChannels::Auto;
    // Without a take in between, every channel, root and digit is kept.
    let document = if unchanged {
        input.open().inspect(|document| report::warnings(&input.file, document.warnings()))?
    } else {
        Document::from_take(&input.take(resampled, false)?).with_context(|| input.label())?
    };
    output::write(&args.output, &input.file, |out| Ok(document.write(out)?))
}
