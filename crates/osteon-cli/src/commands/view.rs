//! `osteon view`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::dataset::{self, Samples, Unpack, Unpacked};
use osteon::io::{Reader, Recording};
use osteon_view::{Picture, Tracking, View};

use crate::input::{Reading, positive, within};
use crate::packing::{Gathering, Packing};
use crate::report::Usage;
use crate::structure::StructureFlag;
use crate::subject::Subject;
use crate::{output, report};

/// Draw motion as an interactive page, a GIF or a strip of poses
#[derive(clap::Args)]
#[command(after_help = "Left is blue and right is orange.\n\nExamples:\n  \
    osteon view walk.bvh mirrored.bvh -o pair.html\n  \
    osteon view trial.trc --structure halpe-26 -o trial.html\n  \
    osteon view fox.glb --clip Walk --clip Run -o fox.gif\n  \
    osteon view generated.npy --like walk.bvh -o generated.html\n  \
    osteon view epoch0.npz --like dataset --sample 0 --sample 1 -o samples.html")]
pub struct Args {
    /// The .html, .gif or .svg file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A panel's title; repeat for each panel in turn [default: the file's name]
    #[arg(long = "title", value_name = "TEXT")]
    titles: Vec<String>,
    /// Rigs, tracked points, tensors (.npy) or epochs (.npz), each in a panel of its own
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    structure: StructureFlag,
    /// Put a rig's own joint angles and findings in the page, as --structure does for a structure's
    #[arg(long)]
    angles: bool,
    /// Begin this long after each file's first frame
    #[arg(long, value_name = "SECONDS")]
    start: Option<f64>,
    /// Stop this long after each file's first frame
    #[arg(long, value_name = "SECONDS")]
    end: Option<f64>,
    /// The frame rate of a file that has none [default: 30]; a file that has one is resampled
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Treat tracked points with less confidence than this as missing
    #[arg(long, value_name = "C", value_parser = within(0.0, 1e9))]
    min_confidence: Option<f64>,
    /// Show a first frame that is a calibration pose, instead of leaving it out
    #[arg(long)]
    keep_calibration: bool,
    /// The animation to show, in a file that has several; repeat for a panel each [default: the
    /// first]
    #[arg(long = "clip", value_name = "NAME", help_heading = "Reading")]
    clips: Vec<String>,
    /// The skin to use, in a glTF file, from 0 [default: all]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    skin: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    /// Whether the camera moves with the figures: auto (with those that travel far), follow or fixed
    #[arg(long, value_name = "HOW", default_value = "auto", help_heading = "Look")]
    camera: Tracking,
    /// Where the camera stands, around the up axis: 0 looks at a y-up file from +z [default: a
    /// three-quarter view]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, help_heading = "Look")]
    yaw: Option<f64>,
    /// How far above the horizon the camera stands
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, default_value_t = 14.0)]
    #[arg(help_heading = "Look")]
    pitch: f64,
    /// How fast a page or a GIF plays
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, help_heading = "Look")]
    speed: f64,
    /// A panel's height in a GIF or an SVG [default: 360 in a GIF, 240 in an SVG]
    #[arg(long, value_name = "PIXELS", help_heading = "Look")]
    height: Option<u16>,
    /// The poses of each file in an SVG
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Look")]
    poses: u16,
    /// Draw on a dark ground [default: light, and a page follows the system]
    #[arg(long, help_heading = "Look")]
    dark: bool,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    tensors: Tensors,
}

/// The flags of `unpack` that `view` has no other use for.
#[derive(clap::Args)]
#[command(next_help_heading = "Tensors and epochs")]
struct Tensors {
    /// What gives a tensor its skeleton, its frame rate and its starting place
    #[arg(long, value_name = "FILE|DATASET")]
    like: Option<PathBuf>,
    /// Which of several samples, from 0; repeat for a panel each [default: the first]
    #[arg(long = "sample", value_name = "N")]
    samples: Vec<usize>,
    /// Undo the normalisation of this epoch's .npz
    #[arg(long, value_name = "EPOCH")]
    normalize_like: Option<PathBuf>,
    /// The longest gap in keypoints that was filled before they were packed
    #[arg(long, value_name = "FRAMES")]
    fill: Option<usize>,
    #[command(flatten)]
    packing: Packing,
}

impl Args {
    /// How tensors are decoded, and which of their samples.
    pub fn unpack(&self) -> Result<(Unpack, Vec<usize>)> {
        let Tensors { like, samples, normalize_like, fill, packing } = &self.tensors;
        let gather = Gathering { structure: self.structure.clone(), fill: *fill }.options()?;
        let normalization = normalize_like.as_ref().map(Samples::normalization_of).transpose()?;
        let reader =
            self.reading.reader().skin(self.skin).clip(self.clips.first().map(String::as_str));
        let unpack = Unpack::new(packing.packer()?)
            .keypoints(gather)
            .fps(self.fps)
            .reader(reader.lenient(self.files.len() > 1));
        Ok((like.iter().fold(unpack.normalization(normalization), Unpack::like), samples.clone()))
    }

    /// Whether a flag is given that only a tensor has a use for.
    pub fn wants_tensor(&self) -> Result<bool> {
        let Tensors { like, samples, normalize_like, fill, packing } = &self.tensors;
        let is_named = like.is_some() || normalize_like.is_some() || fill.is_some();
        Ok(is_named || !samples.is_empty() || packing.packer()? != osteon::pack::Packer::new())
    }

    /// The files in their order, with a recording for each clip or sample.
    fn recordings(&self, reader: &Reader) -> Result<Vec<Recording>> {
        let (unpack, chosen) = self.unpack()?;
        if !self.files.iter().any(|file| unpack.takes(file)) {
            if self.wants_tensor()? {
                let message = "a flag is for tensors, and no file is one; a .npy needs --like";
                return Err(Usage(message.to_owned()).into());
            }
            return Ok(reader.open_all(&self.files, &self.clips)?);
        }
        let mut all = Vec::new();
        for file in &self.files {
            if unpack.takes(file) {
                let unpacked = match unpack.run(Samples::open(file)?, &chosen) {
                    Err(error @ dataset::Error::InvalidOption { .. })
                        if self.tensors.like.is_none() =>
                    {
                        return Err(
                            Usage(format!("{}: {error} (see --like)", file.display())).into()
                        );
                    }
                    unpacked => report::warned(file, unpacked?),
                };
                all.extend(unpacked.into_iter().map(Unpacked::into_shown));
            } else {
                // A reading flag that this file has no use for may be meant for --like.
                let own = reader.clone().lenient(true).open(file)?;
                let with_clip = |clip: &String| own.with_reader(reader.clone().clip(clip.as_str()));
                let mut panels: Vec<_> = self.clips.iter().map(with_clip).collect();
                panels.retain(|panel| panel.chosen_clip_name().is_some());
                all.extend(if panels.is_empty() { vec![own] } else { panels });
            }
        }
        Ok(all)
    }

    pub fn view(&self) -> Result<View> {
        Ok(View::new()
            .titles(self.titles.clone())
            .structure(self.structure.open()?)
            .angles(self.angles)
            .start(self.start)
            .end(self.end)
            .fps(self.fps)
            .min_confidence(self.min_confidence)
            .keep_calibration(self.keep_calibration)
            .camera(self.camera)
            .yaw(self.yaw)
            .pitch(self.pitch)
            .speed(self.speed)
            .height(self.height)
            .poses(self.poses)
            .dark(self.dark))
    }
}

pub fn run(args: &Args) -> Result<()> {
    Picture::of(&args.output)?;
    let mut inputs = args.files.iter().chain(&args.structure.source).chain(&args.tensors.like);
    inputs.try_for_each(|input| output::spare(&args.output, input))?;
    let view = args.view()?;
    let reader = args.subject.add_to(args.reading.reader().skin(args.skin), Some(&args.output))?;
    for (file, warning) in view.save(args.recordings(&reader)?, &args.output)?.warnings {
        report::warn(file.as_ref().unwrap_or(&args.output), &[warning]);
    }
    Ok(())
}
