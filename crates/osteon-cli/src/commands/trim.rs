//! `osteon trim`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::input::{Input, positive, within};
use crate::world::World;
use crate::{output, report};

/// Cut a clip to a span of time, or to its best loop with the seam closed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon trim walk.bvh --start 1.5 --end 2.8 -o part.bvh\n  \
        osteon trim walk.bvh --loop -o cycle.bvh",
    mut_arg("file", |file| file.help("A rig's clip"))
)]
pub struct Args {
    /// The .bvh or .glb file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The first second to keep
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = within(0.0, 1e9))]
    start: f64,
    /// The last second to keep [default: the clip's end]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    end: Option<f64>,
    /// Keep only the best loop within that span, and close its seam
    #[arg(long = "loop")]
    is_loop: bool,
    /// The least length of the loop
    #[arg(long, value_name = "SECONDS", default_value_t = 0.4, value_parser = positive, requires = "is_loop")]
    shortest: f64,
    #[command(flatten)]
    world: World,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["bvh", "glb"])?;
    let (source, label) = (args.input.open(None)?, || args.input.label());
    let take = report::warned(&args.input.file, source.grounded_take()?);
    let mut take = take.trim(args.start, args.end.unwrap_or(f64::INFINITY)).with_context(label)?;
    let mut start = args.start;
    if args.is_loop {
        let frames = take.find_loop(args.shortest).with_context(label)?;
        let [from, to] =
            [frames.start(), frames.end()].map(|&at| args.start + at as f64 / take.fps());
        report::note(format_args!("the best loop is from {from:.3} s to {to:.3} s"));
        start = from;
        take = take.slice(frames)?.close_loop().with_context(label)?;
    }
    report::warn(
        &args.input.file,
        &args.world.writer().save(source.with_excerpt(take, start)?, &args.output)?,
    );
    Ok(())
}
