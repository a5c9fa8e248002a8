//! `osteon unpack`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::dataset::{Samples, Unpack};

use crate::input::{Reading, positive};
use crate::packing::{Gathering, Packing};
use crate::{output, report};

/// Turn a tensor, such as a model's output, back into motion
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon unpack generated.npy --like walk.bvh -o generated.bvh\n  \
    osteon unpack epoch0.npz --like dataset --sample 3 -o sample.glb\n  \
    osteon unpack features.npy --features humanml3d -o joints.npy"
)]
pub struct Args {
    /// A .npy tensor, with the flags that packed it; or an epoch's .npz, which needs none
    #[arg(value_name = "TENSOR|EPOCH")]
    source: PathBuf,
    /// The file to write, in any format that `convert` writes
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What gives the skeleton, the frame rate and the starting place
    #[arg(long, value_name = "FILE|DATASET", required_unless_present = "features")]
    like: Option<PathBuf>,
    /// Which of several samples, from 0 [default: the first]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Undo the normalisation of this epoch's .npz
    #[arg(long, value_name = "EPOCH")]
    normalize_like: Option<PathBuf>,
    /// The frame rate that was packed [default: that of --like]
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// The animation to be like, in a file that has several [default: the first]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    #[command(flatten)]
    packing: Packing,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    gathering: Gathering,
}

pub fn run(args: &Args) -> Result<()> {
    let (packer, gather) = (args.packing.packer()?, args.gathering.options()?);
    osteon::io::Format::of(&args.output)?;
    [&args.source]
        .into_iter()
        .chain(&args.like)
        .try_for_each(|input| output::spare(&args.output, input))?;
    let normalization = args.normalize_like.as_ref().map(Samples::normalization_of).transpose()?;
    let unpack = Unpack::new(packer).keypoints(gather).fps(args.fps).normalization(normalization);
    let unpack = unpack.reader(args.reading.reader().clip(args.clip.as_deref()));
    let unpack = args.like.iter().fold(unpack, Unpack::like);
    let unpacked = unpack.run(Samples::open(&args.source)?, args.sample.as_slice())?;
    let sample = &report::warned(&args.source, unpacked)[0];
    report::warn(&args.source, &sample.recording.save(&args.output)?);
    output::print(|out| Ok(writeln!(out, "{}: {} frames", args.output.display(), sample.frames)?))
}
