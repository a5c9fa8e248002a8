//! `osteon augment`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use osteon::augment::{self, Dropout, Mirror, Rotate, RotationNoise, Scale, SmoothNoise, Speed};
use osteon::prelude::*;

use crate::input::{Input, positive};
use crate::report;

/// Augment one clip and save it; the steps run in the order listed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon augment walk.bvh -o turned.bvh --rotate 90 --mirror --speed 1.2\n  \
    osteon augment walk.bvh -o noisy.bvh --noise 1 --seed 7"
)]
#[command(mut_arg("file", |file| file.help("A BVH or glTF file")))]
#[command(mut_arg("individual", |flag| flag.hide(true)))]
pub struct Args {
    /// The file to write, in any format that `convert` writes
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Turn about the up axis
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = |text: &str| number(text, f64::MIN..f64::MAX))]
    rotate: Option<f64>,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Add rotation noise of this deviation to every joint
    #[arg(long, value_name = "DEG", value_parser = |text: &str| number(text, 0.0..f64::MAX))]
    noise: Option<f64>,
    /// Make that noise smooth in time, as it is by default
    #[arg(long, requires = "noise")]
    smooth_noise: bool,
    /// Draw that noise anew in each frame instead
    #[arg(long, requires = "noise", conflicts_with = "smooth_noise")]
    independent_noise: bool,
    /// Play this many times as fast, at the same frame rate
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    speed: Option<f64>,
    /// Lose this share of the frames, and fill them in from their neighbours
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number(text, 0.0..1.0))]
    dropout: Option<f64>,
    /// Make the body and its path this many times as large
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
    /// The seed of the noise and the dropout
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    #[command(flatten)]
    input: Input,
}

fn number(text: &str, allowed: std::ops::Range<f64>) -> Result<f64, String> {
    let lowest =
        if allowed.start == f64::MIN { String::new() } else { format!(" from {}", allowed.start) };
    let highest =
        if allowed.end == f64::MAX { String::new() } else { format!(" to below {}", allowed.end) };
    text.parse()
        .ok()
        .filter(|value| allowed.contains(value))
        .ok_or(format!("pass a number{lowest}{highest}"))
}

fn maybe(pipeline: Pipeline, step: Option<impl augment::Step>) -> Pipeline {
    step.into_iter().fold(pipeline, Pipeline::then)
}

impl Args {
    pub fn pipeline(&self) -> Pipeline {
        let noise = self.noise.map(f64::to_radians);
        let pipeline = maybe(Pipeline::new(), self.rotate.map(f64::to_radians).map(Rotate::new));
        let pipeline = maybe(pipeline, self.mirror.then(Mirror::new));
        let pipeline = if !self.independent_noise {
            maybe(pipeline, noise.map(SmoothNoise::new))
        } else {
            maybe(pipeline, noise.map(RotationNoise::new))
        };
        let pipeline = maybe(pipeline, self.speed.map(Speed::new));
        maybe(maybe(pipeline, self.dropout.map(Dropout::new)), self.scale.map(Scale::new))
    }
}

pub fn run(args: &Args) -> Result<()> {
    osteon::io::Format::of(&args.output)?;
    let (input, pipeline) = (&args.input, args.pipeline());
    let recording = input.open(None)?;
    let (take, uses_up) = (recording.take_or_rotations()?, args.rotate.is_some() || args.mirror);
    let take = report::warned(&input.file, if uses_up { take } else { take.without("up_assumed") });
    let explain = |error| match error {
        augment::Error::NoPairs { .. } => anyhow!("{error} with --pair LEFT=RIGHT"),
        other => other.into(),
    };
    let augmented = pipeline
        .apply(&take, &mut KeyedRng::from_seed(args.seed))
        .map_err(explain)
        .with_context(|| input.label())?;
    report::warnings(&input.file, pipeline.warnings(&take)?);
    report::warn(&input.file, &recording.with_take(augmented.clone())?.save(&args.output)?);

    let residual = (args.mirror && !take.skeleton().is_boneless())
        .then(|| take.mirror_residual())
        .transpose()?;
    let mirrored = residual.map_or(String::new(), |residual| {
        format!(", mirrored to within {:.1}% of body size", residual * 100.0)
    });
    Ok(writeln!(
        io::stdout(),
        "{}: {} frames{mirrored}",
        args.output.display(),
        augmented.frame_count()
    )?)
}
