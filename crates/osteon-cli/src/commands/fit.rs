//! `osteon fit`.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use osteon::fit::{self, Fitted, Fitter, Sizing, Warning};
use osteon::ik::Limit;
use osteon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::input::{Input, Opened, positive};
use crate::report::{self, printable};
use crate::{output, structure};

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
    structure: Option<PathBuf>,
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
    world: output::World,
    #[command(flatten)]
    input: Input,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a point's name or number, or a list of names")]
enum Sources {
    Number(usize),
    One(String),
    Several(Vec<String>),
}

/// A TOML or JSON table of joints; empty if there is no file.
fn by_joint<T: DeserializeOwned>(path: Option<&Path>) -> Result<BTreeMap<String, T>> {
    let Some(path) = path else { return Ok(BTreeMap::new()) };
    let read = || -> Result<_> {
        let bytes = std::fs::read(path)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(if text.trim_start().starts_with('{') {
            serde_json::from_str(&text)?
        } else {
            toml::from_str(&text)?
        })
    };
    read().with_context(|| path.display().to_string())
}

/// The skeleton alone, so nothing about the file's motion is worth a warning.
fn open_rig(path: &Path) -> Result<Skeleton> {
    let input = Input::of(path);
    let take = match input.open()? {
        Opened::Bvh(document) => input.extract(&document, &Extract::new())?.take,
        Opened::Gltf(asset) => input.sample(&asset, &input.sampling(None).even_scales(true))?.0,
        Opened::Tracks(_) => {
            bail!("{}: it holds tracked points, and --rig needs BVH or glTF", input.label())
        }
    };
    Ok(Skeleton::clone(take.skeleton()))
}

fn is_npy(path: &Path) -> bool {
    let mut magic = [0; 6];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *b"\x93NUMPY"
}

impl Args {
    fn fitter(&self) -> Result<Fitter> {
        let sizing = self.scale_points.map_or(
            if self.resize_bones { Sizing::ResizeBones } else { Sizing::Auto },
            Sizing::ScalePoints,
        );
        let mut fitter =
            Fitter::new().sizing(sizing).smooth(!self.no_smooth).up(self.input.reading.up);
        for (joint, sources) in by_joint(self.map.as_deref())? {
            fitter = match sources {
                Sources::Number(point) => fitter.map(joint, [point.to_string()]),
                Sources::One(point) => fitter.map(joint, [point]),
                Sources::Several(points) => fitter.map(joint, points),
            };
        }
        Ok(by_joint::<Limit>(self.limits.as_deref())?
            .into_iter()
            .fold(fitter, |fitter, (joint, limit)| fitter.limit(joint, limit)))
    }

    /// An array has no names, so they come from whichever list has as many.
    fn array(&self, rig: Option<&Skeleton>, structure: Option<&Structure>) -> Result<PointTable> {
        let array = osteon::npy::read(&std::fs::read(&self.input.file)?)?;
        let ([frames, count, 3] | [1, frames, count, 3]) = *array.shape() else {
            let what = if array.shape().last() == Some(&2) {
                "its points are 2D"
            } else {
                "it is not one clip of 3D points"
            };
            bail!(
                "{}: {what}; its shape is {:?}, and fitting needs (frames, joints, 3)",
                self.input.label(),
                array.shape()
            );
        };
        let numbered: Vec<_> = (0..count.min(1 << 16)).map(|index| index.to_string()).collect();
        let lists: Vec<Vec<&str>> = match (structure, rig) {
            (Some(structure), _) => {
                let all = || structure.points().iter().map(String::as_str);
                vec![
                    all().collect(),
                    all()
                        .filter(|point| {
                            structure.midpoints().iter().all(|midpoint| midpoint.name() != *point)
                        })
                        .collect(),
                ]
            }
            _ if self.map.is_some() => vec![numbered.iter().map(String::as_str).collect()],
            (_, rig) => rig
                .iter()
                .flat_map(|rig| [rig.names(Space::Joint), rig.names(Space::Node)])
                .collect(),
        };
        let names = lists.iter().find(|names| names.len() == count).with_context(|| {
            format!("{}: it has {count} joints, where {} are named; name them with --points, or --map joints to their numbers from 0", self.input.label(), lists[0].len())
        })?;
        let positions = Array::new(array.to_vec::<f64>(), [frames, count, 3])?;
        fit::point_table_from_positions("individual1", names, &positions, self.fps)
            .with_context(|| self.input.label())
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (input, target) =
        (&args.input, output::Target::file(&args.output, &["bvh", "glb"], &args.input.file)?);
    [&args.rig, &args.structure, &args.map, &args.limits]
        .into_iter()
        .flatten()
        .try_for_each(|other| output::spare(&args.output, other))?;
    let (mut fitter, structure) =
        (args.fitter()?, args.structure.as_deref().map(structure::open).transpose()?);
    let rig = args.rig.as_deref().map(open_rig).transpose()?;
    let named = args.points.as_deref().map(structure::open).transpose()?;
    let mut points = if is_npy(&input.file) {
        args.array(rig.as_ref(), named.as_ref().or(structure.as_ref()))?
    } else {
        let opened = input.open()?;
        if let Opened::Gltf(asset) = &opened {
            fitter = fitter.up(input.reading.up.unwrap_or(asset.skeleton().axes().up()));
        }
        input.points(opened, args.fps, if rig.is_some() { Space::Node } else { Space::Joint })?
    };
    if let Some(named) = named {
        points.attach(named.respelled(points.point_key().levels()))?;
        points = points.structure("keypoint")?.with_midpoints().with_context(|| input.label())?;
    }
    let fitted = match (&rig, &structure) {
        (Some(rig), _) => fitter.fit_rig(&points, rig),
        (_, structure) => {
            fitter.fit_structure(&points, structure.as_ref().context("pass --rig or --structure")?)
        }
    };
    let explain = |error| match error {
        fit::Error::TooFewMatches { .. } => anyhow!("{error} (see --map)"),
        other => other.into(),
    };
    let fitted = fitted.map_err(explain).with_context(|| input.label())?;
    let with_remedy = |warning: &Warning| match warning {
        Warning::RateAssumed { .. } => format!("{warning} (--fps sets it)"),
        _ if warning.kind() == "others_left_out" => format!("{warning} (--individual chooses)"),
        other => other.to_string(),
    };
    // BVH records no up axis.
    let uses_up = target.extension == Some("glb") || args.world.is_turned();
    report::warnings(
        &input.file,
        fitted
            .warnings
            .iter()
            .filter(|warning| uses_up || **warning != Warning::UpAssumed)
            .map(with_remedy),
    );
    target.write_take(&fitted.take, None, &args.world)?;
    output::print(|out| describe(&fitted, args.json, out))
}

fn describe(
    Fitted { take, residuals, mean_residual, noise, scale, .. }: &Fitted,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let (size, frames) = (take.body_size()?, take.frame_count());
    if json {
        let facts = serde_json::json!({ "frames": frames, "fps": take.fps(), "body_size": size, "scale": scale, "noise": noise, "mean_residual": mean_residual, "joints": residuals });
        return Ok(writeln!(out, "{facts}")?);
    }
    // To a hundred-thousandth of the body.
    let places = (5.0 - size.log10().floor()).clamp(0.0, 12.0) as usize;
    let width =
        residuals.iter().map(|error| error.joint.chars().count()).max().unwrap_or(0).clamp(5, 40);
    writeln!(
        out,
        "{:width$}  frames  {:>13}  {:>13}  point",
        "joint", "mean residual", "max residual"
    )?;
    for error in residuals {
        let (joint, points) = (printable(&error.joint), printable(&error.points.join(" + ")));
        writeln!(
            out,
            "{joint:width$}  {:>6}  {:>13.places$}  {:>13.places$}  {points}",
            error.frames, error.mean, error.max
        )?;
    }
    let part = Some(100.0 * mean_residual / size)
        .filter(|part| part.is_finite())
        .map(|part| format!(", {part:.3}% of body size"));
    Ok(writeln!(
        out,
        "\n{frames} frames; mean residual {mean_residual:.places$}{}",
        part.unwrap_or_default()
    )?)
}
