//! `osteon prepare`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use osteon::dataset::{Prepared, Progress, Warning};
use osteon::prelude::*;

use crate::folder::{self, Folder, counted};
use crate::{output, progress};

/// Make a dataset of a folder of rigs or keypoint files, or convert one to or from pybvh-ml's
/// .npz
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  osteon prepare captures -o dataset --fps 30\n  \
    osteon prepare dataset -o for_pybvh_ml.npz")]
pub struct Args {
    /// A folder of rigs or keypoint files, read recursively; or a dataset or .npz to convert
    #[arg(value_name = "DIR")]
    source: PathBuf,
    /// The dataset's folder, or a .npz file
    #[arg(short, long, value_name = "DATASET")]
    output: PathBuf,
    /// Rotations as euler, quat, 6d, axisangle, rotmat or 6d-rows [default: 6d]
    #[arg(long)]
    rep: Option<Representation>,
    /// Also store positions: joint or node
    #[arg(long, value_name = "SPACE")]
    positions: Option<Space>,
    /// The frame of stored positions: world, skeleton or first [default: world]
    #[arg(long)]
    centering: Option<Centering>,
    /// Subtract each clip's first root position
    #[arg(long)]
    center_root: bool,
    /// f32 or f64 [default: f32, and f64 for .npz]
    #[arg(long)]
    dtype: Option<Dtype>,
    /// Store foot contacts
    #[arg(long)]
    foot_contacts: bool,
    /// Store them for these joints, in place of the feet found by name
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    feet: Vec<String>,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    jobs: usize,
    #[command(flatten)]
    folder: Folder,
}

impl Args {
    fn changes_clips(&self) -> bool {
        let stores = self.rep.is_some()
            || self.positions.is_some()
            || self.centering.is_some()
            || self.dtype.is_some();
        stores || self.center_root || self.foot_contacts || !self.feet.is_empty()
    }

    pub fn options(&self, to_archive: bool) -> Result<Prepare> {
        let options = self
            .folder
            .options()?
            .threads(self.jobs)
            .representation(self.rep.unwrap_or(Representation::SixD));
        let options = options
            .positions(self.positions)
            .centering(self.centering.unwrap_or_default())
            .center_root(self.center_root);
        let options =
            options.dtype(self.dtype.unwrap_or(if to_archive { Dtype::F64 } else { Dtype::F32 }));
        Ok(if self.feet.is_empty() {
            options.foot_contacts(self.foot_contacts)
        } else {
            options.feet(&self.feet)
        })
    }

    /// Writes the dataset, and gives it with the warnings and the number of shards that were reused.
    pub fn make(
        &self,
        source: &Path,
        target: &Path,
        go_on: impl Fn(Progress) -> bool + Sync,
    ) -> Result<(Dataset, Vec<Warning>, usize)> {
        let to_archive = output::extension(target, &["npz"]).is_ok();
        output::spare(target, source)?;
        let (dataset, mut warnings, reused) =
            match self.folder.prepared(source, self.changes_clips())? {
                Some((dataset, mut warnings)) => {
                    warnings.extend(dataset.warnings());
                    (if to_archive { dataset } else { dataset.save(target)? }, warnings, 0)
                }
                None => {
                    let options = self.options(to_archive)?;
                    let prepared = if to_archive {
                        options.memory_budget(0).read_while(source, go_on)
                    } else {
                        options.run_while(source, target, go_on)
                    };
                    let Prepared { dataset, warnings, reused_shards, .. } =
                        prepared.map_err(folder::explain)?;
                    (dataset, warnings, reused_shards)
                }
            };
        if to_archive {
            output::write(target, source, |out| {
                warnings.extend(dataset.write_npz(out)?);
                Ok(())
            })?;
        }
        Ok((dataset, warnings, reused))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let target = &args.output;
    let (dataset, warnings, reused) =
        args.make(&args.source, target, progress::to_the_end("reading"))?;
    folder::warn(&warnings);

    let mut facts = vec![
        counted(dataset.clips().len(), "clip", "clips"),
        counted(dataset.clips().iter().map(|clip| clip.frames).sum(), "frame", "frames"),
        match dataset.keypoint_set() {
            Some(set) => counted(set.names().len(), "keypoint", "keypoints"),
            None => counted(dataset.skeleton().map_or(0, Skeleton::joint_count), "joint", "joints"),
        },
        format!(
            "{} in {}",
            dataset.representation().map_or("positions", Representation::name),
            dataset.dtype()
        ),
    ];
    let optional = [
        (dataset.classes().len(), "class", "classes"),
        (dataset.skipped().len(), "file skipped", "files skipped"),
        (reused, "shard reused", "shards reused"),
    ];
    facts.extend(
        optional
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, one, many)| counted(count, one, many)),
    );
    Ok(writeln!(io::stdout(), "{}: {}", target.display(), facts.join(", "))?)
}
