//! A source of many clips, and the flags that say how to read a folder of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use osteon::dataset::{self, Bones, Labels, Warning};
use osteon::prelude::*;

use crate::input::{Reading, positive};
use crate::report::{self, Usage};
use crate::structure::Gathering;

#[derive(clap::Args)]
#[command(next_help_heading = "Folders")]
pub struct Folder {
    /// Resample to this many frames a second [default: the commonest rate]
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Leave each clip at its own rate
    #[arg(long, conflicts_with = "fps")]
    keep_fps: bool,
    /// Turn the clips so that this axis is up [default: the usual one]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    target_up: Option<SignedAxis>,
    /// One Euler order for every joint, such as ZXY [default: the commonest orders]
    #[arg(long, value_name = "ORDER")]
    euler_order: Option<EulerOrder>,
    /// Give every clip the bones of a BVH file, or of the `first` clip
    #[arg(long, value_name = "FILE|first")]
    retarget: Option<PathBuf>,
    /// Where labels come from: folders, none or a CSV file [default: folders, if every clip is in
    /// one]
    #[arg(long, value_name = "SOURCE")]
    labels: Option<PathBuf>,
    /// Drop a first frame that is a calibration pose
    #[arg(long)]
    drop_calibration: bool,
    /// List bad files and go on, instead of stopping at the first
    #[arg(long)]
    skip_errors: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    gathering: Gathering,
}

impl Folder {
    pub fn options(&self) -> Result<Prepare> {
        let mut reading =
            Extract::new().up(self.reading.up).position_channels(self.reading.position_channels);
        if let Some(root) = &self.reading.root {
            reading = root.parse().map_or_else(
                |_| reading.clone().root(root),
                |index| reading.clone().root_index(index),
            );
        }
        if !self.reading.pairs.is_empty() {
            reading = reading.pairs(self.reading.pairs.clone());
        }
        let labels = match &self.labels {
            None => Labels::Auto,
            Some(word) if word.as_os_str() == "folders" => Labels::Folders,
            Some(word) if word.as_os_str() == "none" => Labels::None,
            Some(file) => Labels::Csv(file.clone()),
        };
        let bones = match &self.retarget {
            None => Bones::Own,
            Some(word) if word.as_os_str() == "first" => Bones::First,
            Some(file) => {
                let extracted =
                    Document::open(file).and_then(|document| document.extract(&reading));
                Bones::Of(Box::new(extracted.with_context(|| file.display().to_string())?.take))
            }
        };
        let options = Prepare::new()
            .bvh(reading)
            .fps(self.fps)
            .keep_fps(self.keep_fps)
            .up(self.target_up)
            .euler_order(self.euler_order);
        let for_keypoints = self.gathering.is_given() || self.reading.individual.is_some();
        let options = if for_keypoints {
            options.keypoints(self.gathering.options(&self.reading)?)
        } else {
            options
        };
        Ok(options
            .bones(bones)
            .labels(labels)
            .drop_calibration(self.drop_calibration)
            .skip_errors(self.skip_errors))
    }

    /// The dataset at `path`, if it is already one; `None` for a folder of motion files.
    /// `other_flags` says whether the caller has flags of its own that apply only to those.
    pub fn prepared(&self, path: &Path, other_flags: bool) -> Result<Option<Dataset>> {
        let is_archive = path.is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npz"));
        if !is_archive && !Dataset::was_started_in(path) {
            if path.is_file() {
                bail!(
                    "{}: pass a folder of BVH or keypoint files, a prepared dataset or an .npz file",
                    path.display()
                );
            }
            return Ok(None);
        }
        let reads = self.reading.reader().format_options().next().is_some()
            || self.reading.up.is_some()
            || self.reading.individual.is_some()
            || self.gathering.is_given();
        let changes = self.fps.is_some()
            || self.target_up.is_some()
            || self.euler_order.is_some()
            || self.retarget.is_some();
        if other_flags || reads || changes || self.labels.is_some() || self.drop_calibration {
            return Err(Usage(format!(
                "{} is already prepared, so flags that change its clips do not apply",
                path.display()
            ))
            .into());
        }
        Ok(Some(if is_archive { Dataset::from_npz(path)? } else { Dataset::open(path)? }))
    }
}

/// Adds the flag that gets past a bad file.
pub fn explain(error: dataset::Error) -> anyhow::Error {
    match error {
        dataset::Error::Clip { ref cause, .. }
            if matches!(cause.downcast_ref(), Some(osteon::structure::Error::Gaps { .. })) =>
        {
            anyhow!(
                "{error} (--fill FRAMES fills short gaps, and --skip-errors leaves such files out)"
            )
        }
        dataset::Error::Clip { .. } => anyhow!("{error} (--skip-errors leaves such files out)"),
        other => other.into(),
    }
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    for warning in warnings {
        let remedy = match warning {
            Warning::CalibrationPoses { .. } => {
                "; --drop-calibration drops it as the folder is read"
            }
            Warning::Augment(osteon::augment::Warning::MirrorLeftOut) => " with --pair",
            _ => "",
        };
        report::note(format_args!("warning: {warning}{remedy}"));
    }
}

/// `1 clip`, `2 clips`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
