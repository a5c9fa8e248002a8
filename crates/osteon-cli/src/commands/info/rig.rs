//! What there is to say about a rig.

use std::io::{self, Write};

use anyhow::{Context, Result};
use osteon::bvh::Extracted;
use osteon::gltf::{self, Asset};
use osteon::prelude::*;
use osteon::skeleton::BodyPart;
use serde::Serialize;

use super::Args;
use crate::report::{self, printable};

#[derive(Serialize)]
struct Info<'a> {
    format: &'static str,
    joints: Vec<&'a str>,
    parents: Vec<i64>,
    end_sites: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    channels: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clips: Option<Vec<ClipInfo<'a>>>,
    frames: usize,
    fps: f64,
    frame_time: Option<f64>,
    duration: f64,
    up: SignedAxis,
    lateral: SignedAxis,
    body_size: f64,
    lr_pairs: Vec<[usize; 2]>,
    mirror_residual: Option<f64>,
    calibration_pose: bool,
    offsets: Vec<[f64; 3]>,
    euler_orders: Vec<EulerOrder>,
    body_parts: Vec<BodyPart>,
    streams: Vec<Stream>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ClipInfo<'a> {
    name: &'a str,
    duration: f64,
    fps: Option<f64>,
    tracks: usize,
}

pub fn gltf(args: &Args, asset: &Asset) -> Result<()> {
    // A few bytes can state hours of motion, which need not be sampled in full to be described.
    const MOST_FRAMES: f64 = 10_000.0;
    let is_chosen = |clip: &&Clip| {
        args.input.clip.as_ref().map_or(!clip.tracks().is_empty(), |name| clip.name() == name)
    };
    let timing =
        asset.clips().iter().find(is_chosen).and_then(|clip| Some((clip.duration(), clip.fps()?)));
    let long = timing.filter(|(duration, fps)| duration * fps > MOST_FRAMES);
    let (take, mut warnings) = args
        .input
        .sample(asset, &args.input.sampling(long.map(|(duration, _)| MOST_FRAMES / duration)))?;
    // The clips are listed, and the skeleton is described as the file has it.
    warnings.retain(|warning| !matches!(warning, gltf::Warning::ClipAssumed { .. }));
    let is_whole = take.skeleton().joint_count() == asset.skeleton().joint_count();
    let clips = asset.clips().iter().map(|clip| ClipInfo {
        name: clip.name(),
        duration: clip.duration(),
        fps: clip.fps(),
        tracks: clip.tracks().len(),
    });
    let mut info = facts(
        args,
        &take,
        if is_whole { take.skeleton() } else { asset.skeleton() },
        warnings.iter().map(ToString::to_string).collect(),
    )?;
    if let Some((duration, fps)) = long {
        (info.frames, info.fps, info.duration) =
            (((duration * fps * (1.0 + 2e-7)) as usize).saturating_add(1), fps, duration);
    }
    print(args, &Info { format: "gltf", clips: Some(clips.collect()), ..info })
}

pub fn bvh(args: &Args, document: &Document) -> Result<()> {
    let whole = document.skeleton().with_context(|| args.input.label())?;
    let roots: Vec<_> = whole.roots().map(|root| whole.nodes()[root.index()].name()).collect();
    let every_root = roots.len() > 1 && args.input.reading.root.is_none();
    let options = args.input.reading.options(Some(document));
    let options = if every_root { options.root_index(0) } else { options };
    let Extracted { take, warnings, .. } = args.input.extract(document, &options)?;

    let mut warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    if every_root {
        warnings.push(format!("the file has {} roots; axes and size are those of {}, and other commands need --root NAME", roots.len(), roots[0]));
    }
    let info = facts(args, &take, if every_root { &whole } else { take.skeleton() }, warnings)?;
    print(
        args,
        &Info {
            channels: Some(document.channel_count()),
            frame_time: document.frame_time(),
            ..info
        },
    )
}

/// The motion is that of `take`, and the joints those of `skeleton`, which may have other roots.
fn facts<'a>(
    args: &Args,
    take: &Take,
    skeleton: &'a Skeleton,
    warnings: Vec<String>,
) -> Result<Info<'a>> {
    Ok(Info {
        format: "bvh",
        joints: skeleton.names(Space::Joint),
        parents: skeleton
            .parents(Space::Joint)
            .iter()
            .map(|parent| parent.map_or(-1, |parent| parent as i64))
            .collect(),
        end_sites: skeleton.node_count() - skeleton.joint_count(),
        channels: None,
        clips: None,
        frames: take.frame_count(),
        fps: take.fps(),
        frame_time: None,
        duration: take.duration(),
        up: take.skeleton().axes().up(),
        lateral: take.skeleton().axes().lateral(),
        body_size: take.body_size().with_context(|| args.input.label())?,
        lr_pairs: skeleton.pairs(Space::Joint).iter().map(|pair| [pair.left, pair.right]).collect(),
        mirror_residual: take
            .mirror_residual()
            .ok()
            .filter(|_| !take.skeleton().pairs(Space::Joint).is_empty()),
        calibration_pose: take
            .starts_with_calibration_pose()
            .with_context(|| args.input.label())?,
        offsets: skeleton.joints().map(|joint| joint.rest().translation.into()).collect(),
        euler_orders: skeleton.euler_orders(),
        body_parts: skeleton.body_parts(),
        streams: take.arrays().present_streams().iter().collect(),
        warnings,
    })
}

fn print(args: &Args, info: &Info<'_>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(info)?)?;
    } else {
        report::warnings(&args.input.file, &info.warnings);
        summarise(info, &mut out)?;
    }
    Ok(out.flush()?)
}

fn summarise(info: &Info<'_>, out: &mut impl Write) -> io::Result<()> {
    const DEEPEST_INDENT: usize = 16;
    let streams: Vec<_> = info.streams.iter().map(|stream| stream.name()).collect();
    writeln!(
        out,
        "joints     {} ({} end sites, {} left/right pairs)",
        info.joints.len(),
        info.end_sites,
        info.lr_pairs.len()
    )?;
    writeln!(
        out,
        "frames     {} at {} fps ({:.2} s)",
        info.frames,
        (info.fps * 1e3).round() / 1e3,
        info.duration
    )?;
    writeln!(out, "axes       up {}, left {}", info.up, info.lateral)?;
    writeln!(out, "body size  {:.2}", info.body_size)?;
    if let Some(residual) = info.mirror_residual {
        writeln!(out, "mirror     off by {:.1}% of body size", residual * 100.0)?;
    }
    if info.calibration_pose {
        writeln!(out, "frame 0    a calibration pose")?;
    }
    for clip in info.clips.iter().flatten() {
        writeln!(out, "clip       {} ({:.2} s)", printable(clip.name), clip.duration)?;
    }
    writeln!(out, "streams    {}\n", streams.join(", "))?;
    let mut depths = Vec::new();
    for &parent in &info.parents {
        depths.push(usize::try_from(parent).map_or(0, |parent: usize| depths[parent] + 1));
    }
    let labels: Vec<_> = info
        .joints
        .iter()
        .zip(depths)
        .map(|(name, depth)| " ".repeat(DEEPEST_INDENT.min(depth)) + &printable(name))
        .collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(60);
    for (joint, label) in labels.iter().enumerate() {
        writeln!(
            out,
            "{joint:>3}  {label:width$}  {}  {}",
            info.euler_orders[joint], info.body_parts[joint]
        )?;
    }
    Ok(())
}
