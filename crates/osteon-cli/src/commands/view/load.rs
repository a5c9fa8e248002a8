//! From the files on the command line to tables of points.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use osteon::prelude::*;

use super::within;
use crate::input::{Input, Opened, Reading, positive};
use crate::report::{self, Usage};
use crate::structure::{self, StructureFlag};

/// The rate of a file that states none.
const USUAL_FPS: f64 = 30.0;

#[derive(clap::Args)]
pub struct Sources {
    /// BVH, glTF or tracked points, each in a panel of its own
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    structure: StructureFlag,
    /// Put a rig's own joint angles and findings in the page, as --structure does for a structure's
    #[arg(long)]
    angles: bool,
    /// Begin this long after each file's first frame
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0, 1e9))]
    start: Option<f64>,
    /// Stop this long after each file's first frame
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0, 1e9))]
    end: Option<f64>,
    /// The frame rate of a file that has none [default: 30]; a file that has one is resampled
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Treat tracked points with less confidence than this as missing
    #[arg(long, value_name = "C", value_parser = positive)]
    min_confidence: Option<f64>,
    /// Show a first frame that is a calibration pose, instead of leaving it out
    #[arg(long)]
    keep_calibration: bool,
    /// The animation to show, in a glTF file; repeat for a panel each [default: the first]
    #[arg(long = "clip", value_name = "NAME", help_heading = "Reading")]
    clips: Vec<String>,
    /// The skin to use, in a glTF file, from 0 [default: all]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    skin: Option<usize>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Bvh,
    Gltf,
    Tracks,
}

/// What one panel shows.
pub struct Recording {
    pub file: PathBuf,
    pub title: String,
    /// Its times are seconds.
    pub table: PointTable,
    /// `None` if only the points can tell.
    pub up: Option<SignedAxis>,
    /// A rig's own bones, which are drawn whatever structure it is measured with.
    pub rig: Option<Structure>,
    /// Whether to give the angles and findings of the table's structure.
    pub measured: bool,
    format: Format,
}

impl Sources {
    /// Every file that is read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().chain(&self.structure.source).map(PathBuf::as_path)
    }

    pub fn load(&self) -> Result<Vec<Recording>> {
        if self.start.zip(self.end).is_some_and(|(start, end)| start > end) {
            return Err(Usage("--start is after --end".into()).into());
        }
        let (structure, mut recordings) = (self.structure.open()?, Vec::new());
        for file in &self.files {
            recordings.extend(self.read(file)?);
        }
        self.check_flags(&recordings)?;
        if let Some(structure) = structure {
            self.attach(&structure, &mut recordings)?;
        }
        Ok(recordings)
    }

    /// Each flag goes to the files that have a use for it, and there must be one.
    fn check_flags(&self, recordings: &[Recording]) -> Result<()> {
        let for_gltf = self.clips.first().map(|_| "--clip").or(self.skin.map(|_| "--skin"));
        let for_tracks = self.reading.individual.as_ref().map(|_| "--individual");
        for (flag, format, what) in [
            (self.reading.flag_for_bvh(), Format::Bvh, "is BVH"),
            (for_gltf, Format::Gltf, "is glTF"),
            (for_tracks, Format::Tracks, "holds tracked points"),
        ] {
            if let Some(flag) = flag
                && recordings.iter().all(|recording| recording.format != format)
            {
                bail!("{flag} does not apply, since no file {what}");
            }
        }
        Ok(())
    }

    fn read(&self, file: &Path) -> Result<Vec<Recording>> {
        let input = |clip, skin, reading| Input { file: file.to_owned(), clip, skin, reading };
        let opened = input(None, None, Reading::default()).open()?;
        if !matches!(opened, Opened::Gltf(_)) {
            return Ok(vec![self.recording(&input(None, None, self.reading.clone()), opened)?]);
        }
        let clips = self.clips.iter().cloned().map(Some);
        let reading = Reading { up: self.reading.up, ..Reading::default() };
        clips
            .chain(self.clips.is_empty().then_some(None))
            .map(|clip| input(clip, self.skin, reading.clone()))
            .map(|input| self.recording(&input, input.open()?))
            .collect()
    }

    fn recording(&self, input: &Input, opened: Opened) -> Result<Recording> {
        let (file, mut skipped) = (&input.file, 0);
        let (format, up, mut table) = match &opened {
            Opened::Bvh(_) => {
                let take = input.take(&opened, None, true)?;
                drop(opened);
                if !self.keep_calibration && take.starts_with_calibration_pose()? {
                    let warning = "its first frame is a calibration pose, and is left out; \
                        --keep-calibration shows it";
                    report::warnings(file, [warning]);
                    skipped = 1;
                }
                let table = osteon::fit::point_table(&take, Space::Node);
                let up = take.skeleton().axes().up();
                (Format::Bvh, Some(up), table.with_context(|| input.label())?)
            }
            Opened::Gltf(asset) => {
                let up = self.reading.up.unwrap_or(asset.skeleton().axes().up());
                (Format::Gltf, Some(up), input.points(opened, self.fps, Space::Node)?)
            }
            Opened::Tracks(_) => {
                (Format::Tracks, self.reading.up, input.points(opened, self.fps, Space::Node)?)
            }
        };
        if skipped > 0 {
            table = table.select_frames(skipped..);
        }
        let table = self.prepared(table, format, file).with_context(|| input.label())?;
        let own = table.structure("keypoint").ok().map(|attached| attached.structure().clone());
        Ok(Recording {
            file: file.clone(),
            title: self.title(input),
            measured: self.angles && own.is_some(),
            rig: own.filter(|_| format != Format::Tracks),
            table,
            up,
            format,
        })
    }

    /// The part of the table that was asked for, with its times in seconds.
    fn prepared(&self, mut table: PointTable, format: Format, file: &Path) -> Result<PointTable> {
        ensure!(table.row_count() > 0, "it has no frames to show");
        if table.fps().is_none() {
            let warning = format!("it has no frame rate, and plays at {USUAL_FPS}; --fps sets one");
            report::warnings(file, (table.times().len() > 1).then_some(warning));
            table = table.with_fps(USUAL_FPS)?;
        } else if let (Format::Bvh, Some(fps)) = (format, self.fps) {
            // Only now, so that no calibration pose is blended into the motion.
            table = table.resample(fps)?;
        }
        if self.start.is_some() || self.end.is_some() {
            let times = table.times();
            let (first, length) = (times[0], times[times.len() - 1] - times[0]);
            let frame = |seconds: f64| table.frame_at(first + seconds);
            let frames = frame(self.start.unwrap_or(0.0))..=frame(self.end.unwrap_or(length));
            table = table.select_frames(frames);
            ensure!(
                table.row_count() > 0,
                "it has no frames between --start and --end; it lasts {length:.2} seconds"
            );
        }
        if let Some(least) = self.min_confidence.filter(|_| table.has_confidence()) {
            table = table.clean(&Cleaning::new().min_confidence(least))?.table;
        }
        Ok(table)
    }

    /// The file's name, or its path where another file has that name.
    fn title(&self, input: &Input) -> String {
        let (file, name) = (&input.file, input.file.file_name());
        let is_shared = self.files.iter().any(|other| other != file && other.file_name() == name);
        let name = name.filter(|_| !is_shared).unwrap_or(file.as_os_str()).display();
        input.clip.as_ref().map_or_else(|| name.to_string(), |clip| format!("{name}: {clip}"))
    }

    /// Attaches the structure to the files that it fits.
    fn attach(&self, structure: &Structure, recordings: &mut [Recording]) -> Result<()> {
        let is_preset = self.structure.source.as_deref().and_then(structure::preset).is_some();
        let fits = |recording: &Recording| {
            let names = recording.table.point_key().levels();
            let spelled = if is_preset { &structure.respelled(names) } else { structure };
            let mut known: HashSet<_> = names.iter().map(String::as_str).collect();
            let found =
                spelled.points().iter().filter(|point| known.contains(point.as_str())).count();
            // A rig shares a few names, such as `Head`, with nearly any structure.
            let least = if recording.rig.is_some() { spelled.points().len() / 2 + 1 } else { 1 };
            known.extend(spelled.midpoints().iter().map(|midpoint| midpoint.name()));
            let is_known = |&point: &usize| known.contains(spelled.points()[point].as_str());
            let has_bone = spelled.ends().iter().any(|ends| ends.iter().all(is_known));
            found >= least && (has_bone || spelled.ends().is_empty())
        };
        if !recordings.iter().any(fits) {
            let few = |names: &[String]| names[..names.len().min(5)].join(", ");
            bail!(
                "the structure fits no file: its points start {}, and those of {} start {}",
                few(structure.points()),
                recordings[0].file.display(),
                few(recordings[0].table.point_key().levels())
            );
        }
        for recording in recordings {
            if fits(recording) {
                let Recording { table, file, .. } = recording;
                self.structure.attach(Some(structure.clone()), table, file)?;
                recording.measured = true;
            } else {
                let warning = "it has too few of the structure's points, and is shown without it";
                report::warnings(&recording.file, [warning]);
            }
        }
        Ok(())
    }
}
