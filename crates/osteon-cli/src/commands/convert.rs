//! `osteon convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::bvh::PositionChannels;
use osteon::gltf::Asset;
use osteon::prelude::*;

use crate::input::{Input, Opened, positive};
use crate::report::Usage;
use crate::{output, report};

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
    /// Convert positions to this unit or, if the file states none, say that they are in it
    #[arg(long, value_parser = ["mm", "cm", "dm", "m", "in"])]
    unit: Option<String>,
    #[command(flatten)]
    world: output::World,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    let input = &args.input;
    let target = output::Target::file(&args.output, &["bvh", "glb", "csv", "trc"], &input.file)?;
    let opened = input.open()?;
    if matches!(target.extension, Some("csv" | "trc")) {
        args.world.refuse_for_points()?;
        let table = input.points(
            opened,
            args.fps,
            if args.end_sites { Space::Node } else { Space::Joint },
        )?;
        return target.write_points(match (&args.unit, table.unit()) {
            (Some(unit), Some(_)) => table.in_unit(unit).with_context(|| input.label())?,
            (Some(unit), None) => table.with_unit(unit),
            (None, _) => table,
        });
    }
    if args.unit.is_some() {
        return Err(Usage("--unit is for CSV and TRC; --scale resizes a rig".to_owned()).into());
    }
    let reads_as_is =
        input.reading.root.is_none() && input.reading.position_channels == PositionChannels::Auto;
    match (&opened, target.extension) {
        // Without a take in between, every channel, root and digit is kept.
        (Opened::Bvh(document), Some("bvh"))
            if args.fps.is_none() && reads_as_is && args.world.is_kept() =>
        {
            report::warnings(&input.file, document.warnings());
            target.write(|out| Ok(document.write(out)?))
        }
        (Opened::Gltf(asset), Some("glb")) if args.fps.is_none() => {
            copy_clips(args, asset, &target)
        }
        (_, extension) => target.write_take(
            &input.take(&opened, args.fps, extension == Some("glb") || args.world.is_turned())?,
            input.clip.as_deref(),
            &args.world,
        ),
    }
}

/// With their own keys and interpolation, but no meshes.
fn copy_clips(args: &Args, asset: &Asset, target: &output::Target<'_>) -> Result<()> {
    let input = &args.input;
    let chosen = input
        .clip
        .as_deref()
        .map(|name| asset.clip(name))
        .transpose()
        .with_context(|| input.label())?;
    let skeleton =
        input.reading.up.into_iter().fold(Skeleton::clone(asset.skeleton()), |skeleton, up| {
            skeleton.with_axes(Axes::from_up(up))
        });
    report::warnings(&input.file, asset.warnings());
    target.write_glb(
        args.world
            .writer()?
            .write(&skeleton, chosen.map_or(asset.clips(), std::slice::from_ref))
            .with_context(|| input.label())?,
    )
}
