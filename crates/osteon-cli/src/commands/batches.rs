//! `osteon batches`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use osteon::dataset::Prepared;
use osteon::prelude::*;

use super::pack::Packing;
use crate::folder::{self, Folder, counted};
use crate::input::positive;
use crate::report::Usage;
use crate::{output, progress};

/// Write one epoch of training samples as a NumPy archive
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon batches captures -o epoch0.npz --augment\n  \
    osteon batches dataset -o epoch3.npz --augment --epoch 3 --length-mode sample\n  \
    osteon batches dataset -o graph.npz --streams joint_pos,joint_vel --layout ctv")]
pub struct Args {
    /// A prepared dataset, a folder of BVH or 3D keypoint files, or pybvh-ml's .npz
    #[arg(value_name = "DATASET|DIR")]
    source: PathBuf,
    /// The .npz file to write: data, lengths, names and any labels
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The frames in each sample
    #[arg(long, value_name = "N", default_value = "64")]
    length: NonZero<usize>,
    /// Which of a clip's frames make up that length
    #[arg(long, value_name = "HOW", value_enum, default_value_t = LengthMode::Pad)]
    length_mode: LengthMode,
    /// Rotate, mirror half the time, add 1° of noise to rotations, and change the speed by up to a
    /// fifth
    #[arg(long)]
    augment: bool,
    /// Make that noise smooth in time
    #[arg(long, requires = "augment")]
    smooth_noise: bool,
    /// Also move each keypoint at random, by this deviation in the files' unit
    #[arg(long, value_name = "SIGMA", requires = "augment", conflicts_with_all = ["smooth_noise", "pipeline"], value_parser = positive)]
    jitter: Option<f64>,
    /// Augment with the steps in a JSON file instead
    #[arg(long, value_name = "FILE", conflicts_with = "smooth_noise")]
    pipeline: Option<PathBuf>,
    /// The seed of the order and of every sample
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// The epoch's number; each has its own order and augmentation
    #[arg(long, value_name = "N", default_value_t)]
    epoch: u64,
    /// Keep the clips in order of name
    #[arg(long)]
    no_shuffle: bool,
    /// Which share of the epoch to write, from 0, in distributed training
    #[arg(long, value_name = "N", default_value_t)]
    rank: usize,
    /// How many equal shares there are
    #[arg(long, value_name = "N", default_value = "1")]
    world_size: NonZero<usize>,
    /// Also write `mean` and `std`, measured through the augmentation over this many epochs
    #[arg(long, value_name = "EPOCHS")]
    stats: Option<NonZero<u64>>,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    jobs: usize,
    #[command(flatten)]
    packing: Packing,
    #[command(flatten)]
    folder: Folder,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LengthMode {
    /// The first, padded with zeros
    Pad,
    /// The middle ones, padded with zeros
    Crop,
    /// Consecutive ones from a random start, padded with zeros
    Window,
    /// Spread over the whole clip at random
    Sample,
    /// Spread over the whole clip, the same each time
    SampleTest,
}

fn read_pipeline(path: &Path) -> Result<Pipeline> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(serde_json::from_str(&text)?)
}

impl Args {
    fn options(&self, of_keypoints: bool) -> Result<Batches> {
        if self.rank >= self.world_size.get() {
            return Err(Usage(format!(
                "--rank counts from 0, so it must be below --world-size {}",
                self.world_size
            ))
            .into());
        }
        let length = match self.length_mode {
            LengthMode::Pad => Length::Pad,
            LengthMode::Crop => Length::Crop,
            LengthMode::Window => Length::Window,
            LengthMode::Sample => Length::Sample,
            LengthMode::SampleTest => Length::SampleTest,
        };
        let packing = &self.packing;
        let options = Batches::new()
            .packer(packing.packer(of_keypoints)?)
            .representation(packing.rep)
            .centering(packing.centering)
            .center_root(packing.center_root);
        let options = options
            .length(length(self.length.get()))
            .seed(self.seed)
            .shuffle(!self.no_shuffle)
            .rank(self.rank, self.world_size.get())
            .threads(self.jobs);
        Ok(match &self.pipeline {
            Some(path) => {
                options.pipeline(read_pipeline(path).with_context(|| path.display().to_string())?)
            }
            None if self.augment => options.standard(
                Standard::new().smooth_noise(self.smooth_noise).jitter(self.jitter.map(Into::into)),
            ),
            None => options,
        })
    }

    fn dataset(&self) -> Result<Dataset> {
        if let Some(dataset) = self.folder.prepared(&self.source, false)? {
            return Ok(dataset);
        }
        let options = self
            .folder
            .options()?
            .threads(self.jobs)
            .dtype(self.packing.dtype)
            .representation(self.packing.rep.unwrap_or(Representation::SixD));
        let Prepared { dataset, warnings, .. } =
            options.read_with(&self.source, progress::bar("reading")).map_err(folder::explain)?;
        folder::warn(&warnings);
        Ok(dataset)
    }
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["npz"])?;
    // Bad usage should not wait for a folder to be read.
    drop(args.options(false)?);
    let dataset = args.dataset()?;
    let loader = args.options(dataset.keypoint_set().is_some())?.build(&dataset)?;
    folder::warn(loader.warnings());
    let statistics = args.stats.map(|epochs| loader.statistics(epochs.get())).transpose()?;
    let (bar, mut failure) = (progress::bar("packing"), Ok(()));
    let written = output::write(&args.output, &args.source, |out| {
        failure = match args.packing.dtype {
            Dtype::F32 => loader.write_npz::<f32>(args.epoch, statistics.as_ref(), out, bar),
            _ => loader.write_npz::<f64>(args.epoch, statistics.as_ref(), out, bar),
        };
        failure.as_ref().map(drop).map_err(|error| anyhow::anyhow!("{error}"))
    });
    // A bad clip or shard is not a failure to write.
    match failure {
        Ok(()) | Err(osteon::dataset::Error::Write(_)) => written?,
        Err(error) => return Err(error.into()),
    }

    let shape =
        [&[loader.sample_count()], &loader.descriptor().shape(args.length.get())[..]].concat();
    let steps: Vec<_> = loader.pipeline().steps().map(|(_, step)| step.name()).collect();
    let augmented = if steps.is_empty() { "not augmented".to_owned() } else { steps.join(" + ") };
    let samples = counted(loader.sample_count(), "sample", "samples");
    Ok(writeln!(
        io::stdout(),
        "{}: {samples}, {} {shape:?}, {augmented}",
        args.output.display(),
        args.packing.dtype
    )?)
}
