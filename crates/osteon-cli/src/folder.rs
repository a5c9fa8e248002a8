//! A source of many clips, and the flags that say how to read a folder of them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use osteon::dataset::{self, Bones, Labels, Warning};
use osteon::prelude::*;

use crate::input::{Reading, positive};
use crate::packing::Gathering;
use crate::report::{self, Usage};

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
    /// Put every clip on the rig of a file, or of the `first` clip
    #[arg(long, value_name = "FILE|first")]
    retarget: Option<PathBuf>,
    /// Where labels come from: folders, none or a CSV file [default: folders, if there are any]
    #[arg(long, value_name = "SOURCE")]
    labels: Option<PathBuf>,
    /// Label each clip with what this matches in its file's name, or with its first (group)
    #[arg(long, value_name = "REGEX", conflicts_with = "labels")]
    label_pattern: Option<String>,
    /// Drop a first frame that is a calibration pose, as is done by default
    #[arg(long)]
    drop_calibration: bool,
    /// Keep that frame
    #[arg(long, conflicts_with = "drop_calibration")]
    keep_calibration: bool,
    /// List bad files and go on, instead of stopping at the first
    #[arg(long)]
    skip_errors: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    gathering: Gathering,
}

impl Folder {
    fn labels(&self) -> Option<Labels> {
        self.label_pattern
            .clone()
            .map(Labels::Pattern)
            .or(self.labels.as_ref().map(Labels::from_source))
    }

    pub fn options(&self) -> Result<Prepare> {
        let reader = self.reading.reader();
        let bones = match &self.retarget {
            None => Bones::Own,
            Some(word) if word.as_os_str() == "first" => Bones::First,
            Some(file) => {
                Bones::Of(Box::new(reader.clone().lenient(true).open(file)?.take()?.value))
            }
        };
        let of_keypoints = self.reading.individual.as_ref().map(|_| Default::default());
        let options =
            Prepare::new().reader(reader).keypoints(self.gathering.options()?.or(of_keypoints));
        let options = options
            .fps(self.fps)
            .keep_fps(self.keep_fps)
            .up(self.target_up)
            .euler_order(self.euler_order);
        let options = options.bones(bones).labels(self.labels().unwrap_or_default());
        Ok(options.drop_calibration(!self.keep_calibration).skip_errors(self.skip_errors))
    }

    /// The dataset at `path` with any new labels, if it is already one; `None` for a folder of motion
    /// files. `other_flags` says whether the caller has flags of its own that apply only to those.
    pub fn prepared(
        &self,
        path: &Path,
        other_flags: bool,
    ) -> Result<Option<(Dataset, Vec<Warning>)>> {
        if !Dataset::exists_at(path) {
            if path.is_file() {
                bail!(
                    "{}: pass a folder of motion files, a prepared dataset or pybvh-ml's .npz",
                    path.display()
                );
            }
            return Ok(None);
        }
        let reads = self.reading.reader() != Default::default() || self.gathering.is_given();
        let changes = self.fps.is_some()
            || self.target_up.is_some()
            || self.euler_order.is_some()
            || self.retarget.is_some();
        if other_flags || reads || changes || self.drop_calibration || self.keep_calibration {
            let why = "is already prepared, so flags that change its clips do not apply";
            return Err(Usage(format!("{} {why}", path.display())).into());
        }
        let dataset = Dataset::open(path)?;
        let Some(labels) = self.labels() else { return Ok(Some((dataset, Vec::new()))) };
        Ok(Some(dataset.with_labels(&labels)?))
    }
}

/// Adds the flag that gets past a bad file.
pub fn explain(error: dataset::Error) -> anyhow::Error {
    match error {
        dataset::Error::Clip { ref cause, .. }
            if cause.to_string().starts_with("its hierarchy") =>
        {
            anyhow!(
                "{error} (--retarget puts all on one rig, and --skip-errors leaves such files out)"
            )
        }
        dataset::Error::Clip { .. } => anyhow!("{error} (--skip-errors leaves such files out)"),
        other => other.into(),
    }
}

/// A warning, with the flag that overrules it.
pub fn advised(warning: &Warning) -> String {
    let remedy = match warning.kind() {
        "calibration_pose_dropped" => " (see --keep-calibration)",
        "mirror_left_out" => " with --pair",
        "gaps" => " (see --fill)",
        "nothing_to_center" => " (see --center-root)",
        _ => "",
    };
    format!("{warning}{remedy}")
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    for warning in warnings {
        report::note(format_args!("warning: {}", advised(warning)));
    }
}

/// `1 clip`, `2 clips`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
