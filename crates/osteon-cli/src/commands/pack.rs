//! `osteon pack`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::pack::{Descriptor, Packed};
use osteon::prelude::*;
use osteon::rotation::Real;
use serde_json::json;

use crate::input::{Input, positive};
use crate::output;
use crate::report::{self, Usage};

/// Pack a clip into one tensor, as a NumPy file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon pack walk.bvh -o walk.npy\n  \
    osteon pack walk.bvh -o walk.npy --streams joint_pos,bone --layout ctv --centering skeleton")]
pub struct Args {
    /// The .npy file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resample to this many frames a second
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Print the shape, each stream's range and the edges as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    packing: Packing,
    #[command(flatten)]
    input: Input,
}

#[derive(clap::Args)]
pub struct Packing {
    /// Rotations as euler, quat, 6d, axisangle, rotmat, or 6d-rows (PyTorch3D's layout) [default: 6d, or a dataset's own]
    #[arg(long)]
    pub rep: Option<Representation>,
    /// What to pack, in order: root_pos, joint_rot, joint_offset, and joint_ or node_ followed by
    /// pos, vel, acc, bone or bone_vel
    #[arg(long, value_delimiter = ',', default_value = "root_pos,joint_rot")]
    pub streams: Vec<Feature>,
    /// flat (T, D), ctv (C, T, V) or tvc (T, V, C)
    #[arg(long, default_value_t)]
    pub layout: Layout,
    /// The frame of positions: world, skeleton or first [default: world, or a dataset's own]
    #[arg(long)]
    pub centering: Option<Centering>,
    /// Subtract the first frame's root position
    #[arg(long)]
    pub center_root: bool,
    /// f32 or f64
    #[arg(long, default_value = "f32")]
    pub dtype: Dtype,
}

impl Packing {
    /// The streams and layout. Root centering is the caller's to place.
    pub fn packer(&self) -> Result<Packer> {
        let packer = Packer::new().features(self.streams.clone()).layout(self.layout);
        packer.check().map_err(|error| Usage(format!("--streams: {error}")))?;
        Ok(packer)
    }

    /// The space of the positions that the streams need, if any.
    pub fn positions(&self) -> Option<Space> {
        self.streams
            .iter()
            .map(|feature| feature.stream())
            .find(|stream| stream.is_position())?
            .space()
    }
}

pub fn run(args: &Args) -> Result<()> {
    output::extension(&args.output, &["npy"])?;
    let (packing, packer) =
        (&args.packing, args.packing.packer()?.center_root(args.packing.center_root));
    let wanted = |options: Extract| {
        options
            .fps(args.fps)
            .representation(packing.rep.unwrap_or(Representation::SixD))
            .positions(packing.positions())
            .centering(packing.centering.unwrap_or_default())
    };
    let mut take = args.input.take(
        wanted,
        packing.positions().is_some() && packing.centering == Some(Centering::First),
    )?;
    if packing.streams.contains(&Feature::JointOffset) {
        take = take.with_offsets().with_context(|| args.input.label())?;
    }
    match packing.dtype {
        Dtype::F32 => write::<f32>(args, &packer, &take),
        _ => write::<f64>(args, &packer, &take),
    }
}

fn write<T: Real>(args: &Args, packer: &Packer, take: &Take) -> Result<()> {
    let Packed { tensor, descriptor, warnings, .. } =
        packer.pack::<T>(take).with_context(|| args.input.label())?;
    // A BVH file has no gaps, so this can only be overflow.
    anyhow::ensure!(
        tensor.as_slice().iter().all(T::is_finite),
        "{}: a value is too large for {}",
        args.input.label(),
        args.packing.dtype
    );
    report::warnings(&args.input.file, warnings);
    output::write(&args.output, &args.input.file, |out| {
        Ok(osteon::dataset::write_npy(out, &tensor)?)
    })?;
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", describe(&descriptor, tensor.shape()))?;
    } else {
        writeln!(out, "{}: {} {:?}", args.output.display(), args.packing.dtype, tensor.shape())?;
    }
    Ok(())
}

fn describe(descriptor: &Descriptor, shape: &[usize]) -> serde_json::Value {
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
        "edges": edges.unwrap_or_default(),
    })
}
