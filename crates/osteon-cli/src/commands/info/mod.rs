//! `osteon info`.

mod points;
mod rig;

use anyhow::Result;

use crate::input::{Input, Opened};

/// Describe a file: its joints or points, frames, axes, gaps and whatever is odd about it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  osteon info walk.bvh --json")]
pub struct Args {
    /// Print JSON, with the warnings in it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    match args.input.open()? {
        Opened::Bvh(document) => rig::bvh(args, &document),
        Opened::Gltf(asset) => rig::gltf(args, &asset),
        Opened::Tracks(tracks) => points::describe(args, tracks),
    }
}
