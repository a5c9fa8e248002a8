//! `osteon pack`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::io::{Warned, Warning};
use osteon::pack::{Descriptor, Packed};
use osteon::prelude::*;
use osteon::rotation::Real;
use serde_json::json;

use crate::input::{Input, positive};
use crate::packing::{Gathering, Packing};
use crate::{output, report};

/// Pack a clip into one tensor, as a NumPy file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon pack walk.bvh -o walk.npy\n  \
    osteon pack walk.bvh -o walk.npy --streams joint_pos,bone --layout ctv --centering skeleton\n  \
    osteon pack S001.skeleton -o sample.npy --structure ntu-25 --layout ctv")]
pub struct Args {
    /// The .npy file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resample to this many frames a second, or give the rate of a file that has none
    #[arg(long, value_name = "N", value_parser = positive)]
    pub fps: Option<f64>,
    /// Print the shape, each stream's range and the edges as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub packing: Packing,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    pub gathering: Gathering,
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["npy"])?;
    let (packer, gather) = (args.packing.packer()?, args.gathering.options()?);
    let clip =
        osteon::dataset::clip_of(&args.input.open(None)?, gather.as_ref(), args.fps, &packer)?;
    let uses_up = args.packing.centering == Some(Centering::First) || packer.is_humanml3d();
    let clip = if uses_up { clip } else { clip.without("up_assumed") };
    match args.packing.dtype {
        Dtype::F32 => write::<f32>(args, &packer, clip),
        _ => write::<f64>(args, &packer, clip),
    }
}

fn write<T: Real>(args: &Args, packer: &Packer, clip: Warned<Motion>) -> Result<()> {
    let Warned { value: clip, mut warnings } = clip;
    let Packed { tensor, descriptor, warnings: left_out, .. } =
        packer.pack::<T>(&clip).with_context(|| args.input.label())?;
    warnings.extend(left_out.iter().map(|warning| Warning::new(warning.kind(), warning)));
    report::warn(&args.input.file, &warnings);
    output::write(&args.output, &args.input.file, |out| {
        Ok(osteon::npy::write(out, tensor.shape(), tensor.as_slice())?)
    })?;
    if args.json {
        let names = descriptor.vertex_names(&clip).split_off(descriptor.first_joint_vertex());
        return output::print_json(describe(&descriptor, tensor.shape(), &names), &warnings);
    }
    output::print(|out| {
        Ok(writeln!(out, "{}: {} {:?}", args.output.display(), args.packing.dtype, tensor.shape())?)
    })
}

fn describe(descriptor: &Descriptor, shape: &[usize], names: &[String]) -> serde_json::Value {
    let range = |feature: &Feature| {
        descriptor
            .range(*feature)
            .map(|range| (feature.to_string(), json!([range.start, range.end])))
    };
    let edges = descriptor.graph().map(|graph| {
        graph.edges().iter().map(|edge| [edge.child, edge.parent]).collect::<Vec<_>>()
    });
    json!({
        "shape": shape,
        "layout": descriptor.layout(),
        "ranges": descriptor.features().iter().filter_map(range).collect::<serde_json::Map<_, _>>(),
        "first_joint_vertex": descriptor.first_joint_vertex(),
        "names": names,
        "edges": edges.unwrap_or_default(),
    })
}
