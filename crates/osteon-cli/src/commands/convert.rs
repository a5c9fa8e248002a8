//! `osteon convert`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::Format;

use crate::input::{Egocentric, Input, positive};
use crate::report;
use crate::world::World;

/// Write a rig as standard BVH or GLB, or any file's positions as CSV or TRC
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon convert walk.bvh -o walk30.bvh --fps 30\n  osteon convert walk.bvh -o walk.csv --end-sites\n  \
    osteon convert fox.glb -o run.bvh --clip Run\n  osteon convert trial.c3d -o trial.trc"
)]
pub struct Args {
    /// The file to write: .bvh, .glb, .csv or .trc
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resample to this many frames a second, or give this rate to a file that has none
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Give a rig's end sites positions too
    #[arg(long)]
    end_sites: bool,
    #[command(flatten)]
    egocentric: Egocentric,
    #[command(flatten)]
    world: World,
    #[command(flatten)]
    input: Input,
}

pub fn run(Args { output, fps, end_sites, egocentric, world, input }: &Args) -> Result<()> {
    Format::of(output)?;
    let recording = input
        .reader()
        .fps(*fps)
        .end_sites(*end_sites)
        .egocentric(egocentric.points.clone())
        .open(&input.file)?;
    report::warn(&input.file, &world.writer().save(recording, output)?);
    Ok(())
}
