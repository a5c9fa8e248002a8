//! `osteon pack`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use osteon::pack::{Descriptor, Packable, Packed};
use osteon::prelude::*;
use osteon::rotation::Real;
use osteon::structure::{self, Gathered};
use serde_json::json;

use crate::input::{Input, positive};
use crate::output;
use crate::report::{self, Usage};
use crate::structure::Gathering;

/// Pack a clip into one tensor, as a NumPy file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon pack walk.bvh -o walk.npy\n  \
    osteon pack walk.bvh -o walk.npy --streams joint_pos,bone --layout ctv --centering skeleton\n  \
    osteon pack S001.skeleton -o sample.npy --structure ntu-25 --layout ctv")]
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
    #[command(flatten)]
    gathering: Gathering,
}

#[derive(clap::Args)]
pub struct Packing {
    /// Rotations as euler, quat, 6d, axisangle, rotmat, or 6d-rows (PyTorch3D's layout) [default:
    /// 6d, or a dataset's own]
    #[arg(long)]
    pub rep: Option<Representation>,
    /// What to pack, in order: root_pos, joint_rot, joint_offset, and joint_ or node_ followed by
    /// pos, vel, acc, bone or bone_vel [default: root_pos,joint_rot, or joint_pos for keypoints]
    #[arg(long, value_delimiter = ',')]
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
    pub fn packer(&self, of_keypoints: bool) -> Result<Packer> {
        let packer = match (&self.streams[..], of_keypoints) {
            ([], false) => Packer::new(),
            ([], true) => Packer::new().features([Feature::JointPos]),
            (streams, _) => Packer::new().features(streams.to_vec()),
        };
        let packer = packer.layout(self.layout);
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
    let (input, packing) = (&args.input, &args.packing);
    drop(packing.packer(false)?);
    let opened = input.open(None)?;
    if !opened.is_rig() {
        let keypoints = keypoints(args, opened)?;
        return write(
            args,
            packing.packer(true)?,
            &keypoints,
            &keypoints.keypoint_set().names().iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
    ensure!(
        !args.gathering.is_given(),
        "{}: it holds a rig, which has its own edges and no gaps; --structure and --fill are for keypoints",
        input.label()
    );
    let take = opened.with_reader(input.reader().fps(args.fps)).take()?;
    let uses_up = packing.positions().is_some() && packing.centering == Some(Centering::First);
    let take = report::warned(&input.file, if uses_up { take } else { take.without("up_assumed") });
    let take = with_streams(take, packing).with_context(|| input.label())?;
    write(
        args,
        packing.packer(false)?,
        &take,
        &take.skeleton().names(packing.positions().unwrap_or_default()),
    )
}

fn with_streams(mut take: Take, packing: &Packing) -> Result<Take> {
    if let Some(space) = packing.positions() {
        take = take.with_positions(space, packing.centering.unwrap_or_default())?;
    }
    if packing.streams.contains(&Feature::JointOffset) {
        take = take.with_offsets()?;
    }
    Ok(take.with_representation(packing.rep.unwrap_or(Representation::SixD))?)
}

fn keypoints(args: &Args, opened: Recording) -> Result<Keypoints> {
    let (input, centering) = (&args.input, args.packing.centering.unwrap_or_default());
    let explain = |error| match error {
        structure::Error::Gaps { .. } => {
            anyhow!("{error} (`osteon clean` or --fill FRAMES fills short gaps)")
        }
        other => other.into(),
    };
    let (options, table) = (
        args.gathering.options(&input.reading)?,
        report::warned(&input.file, opened.into_points()?),
    );
    let Gathered { keypoints, warnings, .. } =
        options.run(&table).map_err(explain).with_context(|| input.label())?;
    report::warnings(
        &input.file,
        warnings.iter().filter(|warning| {
            centering == Centering::First || **warning != structure::Warning::UpAssumed
        }),
    );
    let is_only_labelled = args.fps.is_some() && keypoints.fps().is_none();
    report::warnings(
        &input.file,
        is_only_labelled.then_some("it states no frame rate, so --fps does not resample it"),
    );
    let resampled =
        args.fps.into_iter().try_fold(keypoints, |keypoints, fps| match keypoints.fps() {
            Some(_) => keypoints.resample(fps),
            None => keypoints.with_fps(fps),
        });
    resampled
        .and_then(|keypoints| keypoints.with_centering(centering))
        .with_context(|| input.label())
}

fn write(args: &Args, packer: Packer, clip: &impl Packable, names: &[&str]) -> Result<()> {
    let packer = packer.center_root(args.packing.center_root);
    match args.packing.dtype {
        Dtype::F32 => write_as::<f32>(args, &packer, clip, names),
        _ => write_as::<f64>(args, &packer, clip, names),
    }
}

fn write_as<T: Real>(
    args: &Args,
    packer: &Packer,
    clip: &impl Packable,
    names: &[&str],
) -> Result<()> {
    let Packed { tensor, descriptor, warnings, .. } =
        packer.pack::<T>(clip).with_context(|| args.input.label())?;
    // Gaps were refused, so this can only be overflow.
    ensure!(
        tensor.as_slice().iter().all(T::is_finite),
        "{}: a value is too large for {}",
        args.input.label(),
        args.packing.dtype
    );
    report::warnings(&args.input.file, warnings);
    output::write(&args.output, &args.input.file, |out| {
        Ok(osteon::npy::write(out, tensor.shape(), tensor.as_slice())?)
    })?;
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", describe(&descriptor, tensor.shape(), names))?;
    } else {
        writeln!(out, "{}: {} {:?}", args.output.display(), args.packing.dtype, tensor.shape())?;
    }
    Ok(())
}

fn describe(descriptor: &Descriptor, shape: &[usize], names: &[&str]) -> serde_json::Value {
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
