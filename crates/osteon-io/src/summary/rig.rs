//! What there is to say about a rig.

use std::fmt;

use osteon_bvh::{Document, Extracted};
use osteon_gltf::Asset;
use osteon_motion::{Stream, Take};
use osteon_rotation::{EulerOrder, SignedAxis};
use osteon_skeleton::{BodyPart, Skeleton, Space};
use serde::Serialize;

use super::{column_width, printable, rounded};
use crate::error::Error;
use crate::recording::{Content, Recording};
use crate::warning::Warning;

/// The facts of a rig and its motion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RigSummary {
    /// The [format](Recording::format).
    pub format: &'static str,
    /// The joints' names.
    pub joints: Vec<String>,
    /// Each joint's parent, or −1 for a root.
    pub parents: Vec<i64>,
    /// How many end sites there are.
    pub end_sites: usize,
    /// How many channels a BVH file has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channels: Option<usize>,
    /// The clips, in a format that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clips: Option<Vec<ClipSummary>>,
    /// How many frames the chosen clip has.
    pub frames: usize,
    /// Frames a second.
    pub fps: f64,
    /// A BVH file's frame time, as written.
    pub frame_time: Option<f64>,
    /// Seconds from the first frame to the last.
    pub duration: f64,
    /// The up axis.
    pub up: SignedAxis,
    /// The axis that points to the body's left.
    pub lateral: SignedAxis,
    /// The largest distance between two joints, as a median over frames.
    pub body_size: f64,
    /// `[left, right]` indices of joints.
    pub lr_pairs: Vec<[usize; 2]>,
    /// How far mirroring is off, as a share of body size, if there are pairs.
    pub mirror_residual: Option<f64>,
    /// Whether the first frame is a calibration pose.
    pub calibration_pose: bool,
    /// Each joint's rest translation.
    pub offsets: Vec<[f64; 3]>,
    /// Each joint's Euler order.
    pub euler_orders: Vec<EulerOrder>,
    /// Each joint's part of the body.
    pub body_parts: Vec<BodyPart>,
    /// The streams that the file fills.
    pub streams: Vec<Stream>,
}

/// One of a file's clips.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipSummary {
    /// Its name.
    pub name: String,
    /// Its length in seconds.
    pub duration: f64,
    /// The rate of its keys.
    pub fps: Option<f64>,
    /// How many nodes it moves.
    pub tracks: usize,
}

impl RigSummary {
    pub(super) fn new(recording: &Recording, warnings: &mut Vec<Warning>) -> Result<Self, Error> {
        let summary = match recording.content() {
            Content::Bvh(document) => Self::of_bvh(recording, document, warnings)?,
            Content::Gltf(asset) => Self::of_asset(recording, asset, warnings)?,
            Content::Amass(_) => {
                let take = recording.take_or_rotations()?.add_to(warnings);
                let message = "it has no bones without a body, so its size is 0";
                warnings.extend(
                    take.skeleton().is_boneless().then(|| Warning::new("no_bones", message)),
                );
                Self::of(&take, take.skeleton())?
            }
            _ => {
                let take = recording.grounded_take()?.add_to(warnings);
                Self::of(&take, take.skeleton())?
            }
        };
        Ok(Self { format: recording.format(), ..summary })
    }

    fn of_asset(
        recording: &Recording,
        asset: &Asset,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        // A few bytes can state hours of motion, which need not be sampled in full to be described.
        const MOST_FRAMES: f64 = 10_000.0;
        let timing =
            recording.chosen_clip(asset).and_then(|clip| Some((clip.duration(), clip.fps()?)));
        let long = timing.filter(|(duration, fps)| duration * fps > MOST_FRAMES);
        let sampling = recording
            .reader
            .sampling()
            .keep_ground(true)
            .fps(long.map(|(time, _)| MOST_FRAMES / time));
        // The clips are listed, and the skeleton is described as the file has it.
        let take = recording.sampled(asset, &sampling)?.without("clip_assumed").add_to(warnings);
        let is_whole = take.skeleton().joint_count() == asset.skeleton().joint_count();
        let mut summary =
            Self::of(&take, if is_whole { take.skeleton() } else { asset.skeleton() })?;
        if let Some((duration, fps)) = long {
            summary.frames = ((duration * fps * (1.0 + 2e-7)) as usize).saturating_add(1);
            (summary.fps, summary.duration) = (fps, duration);
        }
        let clips = asset.clips().iter().map(|clip| ClipSummary {
            name: clip.name().to_owned(),
            duration: clip.duration(),
            fps: clip.fps(),
            tracks: clip.tracks().len(),
        });
        Ok(Self { clips: Some(clips.collect()), ..summary })
    }

    fn of_bvh(
        recording: &Recording,
        document: &Document,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let (whole, options) =
            (document.skeleton()?, recording.reader.extraction(document).keep_ground(true));
        let roots: Vec<_> = whole.roots().map(|root| whole.nodes()[root.index()].name()).collect();
        let every_root = roots.len() > 1 && recording.reader.root.is_none();
        let Extracted { take, warnings: own, .. } =
            document.extract(&if every_root { options.root_index(0) } else { options })?;
        warnings.extend(own.iter().map(Warning::from));
        if every_root {
            let (count, first) = (roots.len(), roots[0]);
            let message = format!(
                "the file has {count} roots; axes and size are those of {first}, and all else needs one chosen"
            );
            warnings.push(Warning::new("root_assumed", message));
        }
        Ok(Self {
            channels: Some(document.channel_count()),
            frame_time: document.frame_time(),
            ..Self::of(&take, if every_root { &whole } else { take.skeleton() })?
        })
    }

    /// The motion is that of `take`, and the joints those of `skeleton`, which may have other roots.
    fn of(take: &Take, skeleton: &Skeleton) -> Result<Self, Error> {
        let (parents, pairs) = (skeleton.parents(Space::Joint), skeleton.pairs(Space::Joint));
        let has_pairs = !take.skeleton().pairs(Space::Joint).is_empty();
        Ok(Self {
            format: "take",
            joints: skeleton.names(Space::Joint).into_iter().map(str::to_owned).collect(),
            parents: parents.iter().map(|parent| parent.map_or(-1, |it| it as i64)).collect(),
            end_sites: skeleton.node_count() - skeleton.joint_count(),
            channels: None,
            clips: None,
            frames: take.frame_count(),
            fps: take.fps(),
            frame_time: None,
            duration: take.duration(),
            up: take.skeleton().axes().up(),
            lateral: take.skeleton().axes().lateral(),
            body_size: take.body_size()?,
            lr_pairs: pairs.iter().map(|pair| [pair.left, pair.right]).collect(),
            mirror_residual: take.mirror_residual().ok().filter(|_| has_pairs),
            calibration_pose: take.starts_with_calibration_pose()?,
            offsets: skeleton.joints().map(|joint| joint.rest().translation.into()).collect(),
            euler_orders: skeleton.euler_orders(),
            body_parts: skeleton.body_parts(),
            streams: take.arrays().present_streams().iter().collect(),
        })
    }
}

impl fmt::Display for RigSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEEPEST_INDENT: usize = 16;
        let Self { joints, end_sites, frames, duration, up, lateral, .. } = self;
        let (count, pairs) = (joints.len(), self.lr_pairs.len());
        writeln!(f, "joints     {count} ({end_sites} end sites, {pairs} left/right pairs)")?;
        writeln!(f, "frames     {frames} at {} fps ({duration:.2} s)", rounded(self.fps))?;
        writeln!(f, "axes       up {up}, left {lateral}")?;
        writeln!(f, "body size  {:.2}", self.body_size)?;
        if let Some(residual) = self.mirror_residual {
            writeln!(f, "mirror     off by {:.1}% of body size", residual * 100.0)?;
        }
        if self.calibration_pose {
            writeln!(f, "frame 0    a calibration pose")?;
        }
        for clip in self.clips.iter().flatten() {
            writeln!(f, "clip       {} ({:.2} s)", printable(&clip.name), clip.duration)?;
        }
        let streams: Vec<_> = self.streams.iter().map(|stream| stream.name()).collect();
        writeln!(f, "streams    {}\n", streams.join(", "))?;
        let mut depths = Vec::new();
        for &parent in &self.parents {
            depths.push(usize::try_from(parent).map_or(0, |parent: usize| depths[parent] + 1));
        }
        let indented = |(name, depth): (&String, usize)| {
            " ".repeat(DEEPEST_INDENT.min(depth)) + &printable(name)
        };
        let labels: Vec<_> = joints.iter().zip(depths).map(indented).collect();
        let width = column_width(&labels);
        for (joint, label) in labels.iter().enumerate() {
            let (order, part) = (self.euler_orders[joint], self.body_parts[joint]);
            writeln!(f, "{joint:>3}  {label:width$}  {order}  {part}")?;
        }
        Ok(())
    }
}
