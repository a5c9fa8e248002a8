//! `osteon retarget`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::{open, open_retarget_map};
use osteon::prelude::*;

use crate::input::{Input, positive};
use crate::world::World;
use crate::{output, report};

/// Put a clip on another rig or character, and print how their joints were paired
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon retarget walk.bvh --rig character.glb -o walking.glb\n  \
        osteon retarget walk.bvh --rig actor.bvh --no-foot-ik -o take.bvh\n  \
        osteon retarget fox.glb --rig horse.bvh --clip Run --map joints.toml -o run.bvh",
    mut_arg("file", |file| file.value_name("SOURCE").help("The file that has the motion"))
)]
pub struct Args {
    /// The .glb or .bvh file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The file whose skeleton to animate; a GLB keeps its meshes and its other clips
    #[arg(long, value_name = "TARGET")]
    rig: PathBuf,
    /// A TOML or JSON file of `target_joint = "source_joint"`, which overrules what is found
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Do not plant the feet; each frame then has the source's own limb directions
    #[arg(long)]
    no_foot_ik: bool,
    /// Resample the source to this rate first
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Print the map as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: World,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub fn options(&self) -> Result<Retarget> {
        let options = self.map.as_ref().map(open_retarget_map).transpose()?.unwrap_or_default();
        Ok(options.foot_ik(!self.no_foot_ik))
    }
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["glb", "bvh"])?;
    let mut others = [&args.input.file, &args.rig].into_iter().chain(&args.map);
    others.try_for_each(|other| output::spare(&args.output, other))?;
    let options = args.options()?;
    let (source, rig) = (args.input.open(args.fps)?, open(&args.rig)?);
    let moved = source.retargeted(&rig, &options)?;
    let (mut warnings, moved) = (moved.warnings, moved.value);
    warnings.extend(args.world.writer().save(moved.recording.clone(), &args.output)?);
    report::warn(&args.input.file, &warnings);
    match args.json {
        true => output::print_json(moved.to_json(), &warnings),
        false => output::print(|out| Ok(write!(out, "{moved}")?)),
    }
}
