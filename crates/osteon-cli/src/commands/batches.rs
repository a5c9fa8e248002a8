//! `osteon batches`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;
use osteon::dataset::{Part, Prepared, Progress, Samples, Split, Warning};
use osteon::pack::LengthMode;
use osteon::prelude::*;

use crate::folder::{self, Folder, counted};
use crate::input::positive;
use crate::packing::Packing;
use crate::report::Usage;
use crate::{output, progress};

/// Write one epoch of training samples as a NumPy archive
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon batches captures -o epoch0.npz --augment\n  \
    osteon batches dataset -o epoch3.npz --augment --normalize --split 0.8 --epoch 3\n  \
    osteon batches dataset -o graph.npz --streams joint_pos,joint_vel --layout ctv")]
pub struct Args {
    /// A prepared dataset, a folder of rigs or keypoint files, or pybvh-ml's .npz
    #[arg(value_name = "DATASET|DIR")]
    source: PathBuf,
    /// The .npz file to write: data, mask, names, starts, any labels and more
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The frames in each sample
    #[arg(long, value_name = "N", default_value_t = Length::DEFAULT_FRAMES)]
    length: usize,
    /// Which frames: windows (all of them), window (from a random start), pad (the first), crop (the
    /// middle), sample (spread over the clip) or sample-test (the same each time)
    #[arg(long, value_name = "HOW", default_value_t)]
    length_mode: LengthMode,
    /// The frames from one window's start to the next [default: the length]
    #[arg(long, value_name = "N")]
    stride: Option<usize>,
    /// Rotate, mirror half the time, add 1° of noise to rotations, and change the speed by up to a
    /// fifth
    #[arg(long)]
    augment: bool,
    /// Make that noise smooth in time, as it is by default
    #[arg(long, requires = "augment")]
    smooth_noise: bool,
    /// Draw that noise anew in each frame instead
    #[arg(long, requires = "augment", conflicts_with_all = ["smooth_noise", "pipeline"])]
    independent_noise: bool,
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
    /// Keep the samples in order of name
    #[arg(long)]
    no_shuffle: bool,
    /// Which share of the epoch to write, from 0, in distributed training
    #[arg(long, value_name = "N", default_value_t)]
    rank: usize,
    /// How many equal shares there are
    #[arg(long, value_name = "N", default_value = "1")]
    world_size: NonZero<usize>,
    /// Normalise each column, as measured through the augmentation on the training part
    #[arg(long, conflicts_with = "stats")]
    normalize: bool,
    /// Normalise as this earlier epoch's .npz is
    #[arg(long, value_name = "EPOCH", conflicts_with = "stats")]
    normalize_like: Option<PathBuf>,
    /// Train on this share of each label's clips, and hold out the rest
    #[arg(long, value_name = "FRACTION", group = "splitting")]
    split: Option<f64>,
    /// Hold out the clips whose names match instead
    #[arg(long, value_name = "REGEX", group = "splitting")]
    hold_out: Option<String>,
    /// train, or val, which is never augmented [default: train]
    #[arg(long, requires = "splitting")]
    part: Option<Part>,
    /// Keep together the clips in whose names this matches the same text, such as a subject
    #[arg(long, value_name = "REGEX", requires = "split")]
    split_by: Option<String>,
    /// The seed of the split [default: --seed]
    #[arg(long, value_name = "N", requires = "split")]
    split_seed: Option<u64>,
    /// Only write `mean` and `std`, measured through the augmentation over this many epochs
    #[arg(long, value_name = "EPOCHS")]
    stats: Option<NonZero<u64>>,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    jobs: usize,
    #[command(flatten)]
    pub packing: Packing,
    #[command(flatten)]
    folder: Folder,
}

impl Args {
    pub fn split(&self) -> Option<Split> {
        let drawn =
            self.split.map(|share| Split::new(share).seed(self.split_seed.unwrap_or(self.seed)));
        drawn
            .map(|split| split.by_group(self.split_by.clone()))
            .or(self.hold_out.as_ref().map(Split::holding_out))
    }

    pub fn options(&self) -> Result<Batches> {
        if self.rank >= self.world_size.get() {
            let limit = self.world_size;
            return Err(Usage(format!(
                "--rank counts from 0, so it must be below --world-size {limit}"
            ))
            .into());
        }
        let length = Length::of_mode(self.length_mode, self.length, self.stride)
            .map_err(|error| Usage(error.to_string()))?;
        let options =
            Batches::new().packer(self.packing.packer()?).length(length).threads(self.jobs);
        let options = options
            .seed(self.seed)
            .shuffle(!self.no_shuffle)
            .rank(self.rank, self.world_size.get());
        let options =
            options.split(self.split(), self.part.unwrap_or_default()).normalize(self.normalize);
        let options = options.normalization(
            self.normalize_like.as_ref().map(Samples::normalization_of).transpose()?,
        );
        let standard = Standard::new()
            .smooth_noise(!self.independent_noise)
            .jitter(self.jitter.map(Into::into));
        Ok(match &self.pipeline {
            Some(path) => options.pipeline(osteon::io::open_settings(path)?),
            None => options.standard(self.augment.then_some(standard)),
        })
    }

    pub fn dataset(
        &self,
        source: &Path,
        go_on: impl Fn(Progress) -> bool + Sync,
    ) -> Result<(Dataset, Vec<Warning>)> {
        if let Some(opened) = self.folder.prepared(source, false)? {
            return Ok(opened);
        }
        let options = self
            .folder
            .options()?
            .threads(self.jobs)
            .dtype(self.packing.dtype)
            .representation(self.packing.rep.unwrap_or(Representation::SixD));
        let Prepared { dataset, warnings, .. } =
            options.read_while(source, go_on).map_err(folder::explain)?;
        Ok((dataset, warnings))
    }
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["npz"])?;
    // Bad usage should not wait for a folder to be read.
    let options = args.options()?;
    let (dataset, warnings) = args.dataset(&args.source, progress::to_the_end("reading"))?;
    folder::warn(&warnings);
    let loader = options.build(&dataset)?;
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

    let shape = [&[loader.sample_count()], &loader.descriptor().shape(args.length)[..]].concat();
    let steps: Vec<_> = loader.pipeline().steps().map(|(_, step)| step.name()).collect();
    let augmented = if steps.is_empty() { "not augmented".to_owned() } else { steps.join(" + ") };
    let samples = counted(loader.sample_count(), "sample", "samples");
    let (output, dtype) = (args.output.display(), args.packing.dtype);
    output::print(|out| Ok(writeln!(out, "{output}: {samples}, {dtype} {shape:?}, {augmented}")?))
}
