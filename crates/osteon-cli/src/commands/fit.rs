//! `osteon fit`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::fit::{Fitter, Sizing};
use osteon::io::{Fitting, open, open_structure};

use crate::input::{Input, positive};
use crate::world::World;
use crate::{output, report};

/// Animate a rig from 3D points, and report the error at each joint
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon fit trial.trc --structure halpe-26 -o trial.bvh\n  osteon fit points.csv --rig actor.bvh -o take.glb\n  \
        osteon fit generated.npy --points smpl-22 --rig actor.bvh --fps 20 -o take.bvh",
    mut_arg("file", |file| file.help("Any file of 3D points, or a .npy of shape (frames, joints, 3)"))
)]
pub struct Args {
    /// The .bvh or .glb file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The BVH or glTF file whose skeleton to animate
    #[arg(
        long,
        value_name = "RIG",
        required_unless_present = "structure",
        conflicts_with = "structure"
    )]
    rig: Option<PathBuf>,
    /// Build the skeleton from this structure's tree and the points' median lengths instead
    #[arg(long, value_name = "FILE|PRESET")]
    pub structure: Option<PathBuf>,
    /// A TOML or JSON file of `joint = "point"` or `joint = ["point", ...]`, where names do not
    /// match
    #[arg(long, value_name = "FILE", conflicts_with = "structure")]
    map: Option<PathBuf>,
    /// A TOML or JSON file of joint limits, such as
    /// `LeftLeg.hinge = { axis = [1, 0, 0], angles = [0, 2.5] }`
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// The structure of the points, which names a .npy file's joints and adds midpoints [default:
    /// --structure's points, or the rig's joints]
    #[arg(long, value_name = "FILE|PRESET")]
    points: Option<PathBuf>,
    /// Multiply the points by this [default: to the rig's size, if that is over a tenth away]
    #[arg(long, value_name = "FACTOR", value_parser = positive, conflicts_with = "structure")]
    scale_points: Option<f64>,
    /// Give the rig's bones the points' median lengths instead
    #[arg(long, conflicts_with_all = ["structure", "scale_points"])]
    resize_bones: bool,
    /// Do not smooth noisy points first
    #[arg(long)]
    no_smooth: bool,
    /// The frame rate of a file that has none [default: 30]; a file that has one is resampled
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Print the errors as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: World,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub fn fitting(&self) -> Result<Fitting> {
        let sizing = if self.resize_bones { Sizing::ResizeBones } else { Sizing::Auto };
        let sizing = self.scale_points.map_or(sizing, Sizing::ScalePoints);
        let fitting = Fitting::new(Fitter::new().sizing(sizing).smooth(!self.no_smooth))
            .points(self.points.as_deref().map(open_structure).transpose()?);
        let fitting = self.map.iter().try_fold(fitting, Fitting::map_file)?;
        Ok(self.limits.iter().try_fold(fitting, Fitting::limits_file)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let is_glb = output::extension(&args.output, &["bvh", "glb"])? == "glb";
    let others = [&args.rig, &args.structure, &args.map, &args.limits].into_iter().flatten();
    others.chain([&args.input.file]).try_for_each(|other| output::spare(&args.output, other))?;
    let (fitting, source) = (args.fitting()?, args.input.open(args.fps)?);
    let mut animated = match &args.rig {
        Some(rig) => fitting.fit_rig(&source, &open(rig)?)?,
        None => {
            let structure = args.structure.as_ref().context("pass --rig or --structure")?;
            fitting.fit_structure(&source, &open_structure(structure)?)?
        }
    };
    if !is_glb && args.world.target_up.is_none() {
        // BVH records no up axis.
        animated = animated.without("up_assumed");
    }
    let (mut warnings, animated) = (animated.warnings, animated.value);
    warnings.extend(args.world.writer().save(animated.recording.clone(), &args.output)?);
    report::warn(&args.input.file, &warnings);
    match args.json {
        true => output::print_json(animated.to_json(), &warnings),
        false => output::print(|out| Ok(write!(out, "{animated}")?)),
    }
}
