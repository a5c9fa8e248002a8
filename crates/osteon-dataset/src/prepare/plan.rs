//! Decides what a dataset will be, from the files' headers and a few whole files.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use osteon_skeleton::Skeleton;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::files::{self, GENERIC, RIGS, SourceFile};
use super::options::{Bones, Prepare};
use super::reading::{Raw, Reading, cause};
use super::recipe::Recipe;
use super::usual::commonest;
use crate::error::Cause;
use crate::labels::Numbering;
use crate::store::folder::SHARD_BYTES;
use crate::{Error, Labels, Skipped, threads};

/// The files that are read whole to find the up axis.
const SAMPLES: usize = 9;

/// Which files go in which shard, and what is done to each.
///
/// [`Prepare::run`] is three steps: [plan](Prepare::plan), [write each shard](Self::write_shard),
/// [merge](Self::merge). A plan and a report can be serialised, so a cluster that shares the two
/// folders and runs the same release can spread the middle one.
///
/// ```
/// # let scratch = tempfile::tempdir()?;
/// # let (captures, output) = (scratch.path().join("captures"), scratch.path().join("dataset"));
/// # std::fs::create_dir(&captures)?;
/// # let bvh = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
/// #     End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n9 0 0\n";
/// # for name in ["a.bvh", "b.bvh"] { std::fs::write(captures.join(name), bvh)?; }
/// let plan = osteon_dataset::Prepare::new().plan(&captures)?;
/// // Each of these may run on another machine.
/// let reports = (0..plan.shard_count()).map(|shard| plan.write_shard(shard, &output));
/// let dataset = plan.merge(&output, reports.collect::<Result<_, _>>()?)?;
/// assert_eq!(dataset.clips().len(), plan.file_count());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) source: PathBuf,
    #[serde(deserialize_with = "super::stored::recipe")]
    pub(super) recipe: Recipe,
    pub(super) files: Vec<SourceFile>,
    pub(super) shards: Vec<Range<usize>>,
    pub(super) numbering: Numbering,
    pub(super) skipped: Vec<Skipped>,
    pub(super) skip_errors: bool,
}

impl Plan {
    /// The shards to write.
    pub fn shard_count(&self) -> usize {
        self.shards.len()
    }

    /// The files in them, where one that has several clips counts for each.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub(super) fn input_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

/// What a rig's header says, small enough to keep for every file.
#[derive(Clone, Copy)]
struct Header {
    tree: u64,
    euler_orders: u64,
    fps: f64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A folder's files, as they are sorted out.
struct Survey<'a> {
    options: &'a Prepare,
    source: &'a Path,
    reading: Reading,
    files: Vec<SourceFile>,
    /// Those of `files`, if they are rigs.
    headers: Vec<Header>,
    /// These stop the run, unless errors are skipped.
    bad: Vec<Skipped>,
    /// These are of the other kind, or hold no motion.
    left_out: Vec<Skipped>,
}

type Headers = Vec<(SourceFile, Result<Header, Cause>)>;

impl Survey<'_> {
    /// One for each of a file's clips; `None` if it is no motion file after all.
    fn headers_of(&self, file: &SourceFile) -> Option<Headers> {
        let recording = match self.reading.reader_of(None).open_header(file.path(self.source)) {
            Err(error) if error.is_unrecognized() && file.has_extension(&GENERIC) => return None,
            Err(error) => return Some(vec![(file.clone(), Err(cause(error)))]),
            Ok(recording) => recording,
        };
        let header = |file: SourceFile| {
            let take = recording
                .with_reader(self.reading.reader_of(file.clip.as_deref()))
                .take_or_rotations();
            let header = take.map_err(cause).map(|take| {
                let nodes = take.value.skeleton().nodes().iter();
                let tree: Vec<_> = nodes
                    .map(|node| (node.parent(), (!node.is_end_site()).then(|| node.name())))
                    .collect();
                Header {
                    tree: hash(tree),
                    euler_orders: hash(take.value.skeleton().euler_orders()),
                    fps: take.value.fps(),
                }
            });
            (file, header)
        };
        Some(match recording.clip_names() {
            names if names.len() < 2 || recording.chosen_clip_name().is_some() => {
                vec![header(file.clone())]
            }
            names => BTreeSet::from_iter(names)
                .into_iter()
                .map(|name| header(file.of_clip(name.to_owned())))
                .collect(),
        })
    }

    fn skeleton_of(&self, file: &SourceFile) -> Result<Skeleton, Error> {
        let recording =
            self.reading.reader_of(file.clip.as_deref()).open_header(file.path(self.source));
        let take = recording
            .and_then(|it| it.take_or_rotations())
            .map_err(|error| Error::clip(&file.name, cause(error)))?;
        Ok(Skeleton::clone(take.value.skeleton()))
    }

    fn holds_points(&self, file: &SourceFile) -> bool {
        let recording = self.reading.reader_of(None).open_header(file.path(self.source));
        match recording {
            // An array of another shape is more likely a tensor.
            Ok(recording) => !file.has_extension(&["npy"]) || recording.points().is_ok(),
            Err(error) => !(error.is_unrecognized() && file.has_extension(&GENERIC)),
        }
    }

    /// Takes the rigs if there are any and keypoints were not asked for, and else the keypoints.
    fn sort_out(&mut self, found: Vec<SourceFile>) -> Result<(), Error> {
        let (rigs, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|file| file.has_extension(&RIGS));
        let rigs: Headers =
            rigs.par_iter().filter_map(|file| self.headers_of(file)).flatten().collect();
        if rigs.is_empty() || (self.options.keypoints.is_some() && !others.is_empty()) {
            let left_out = rigs
                .iter()
                .map(|(file, _)| file.skipped("it holds a rig, and the dataset is of keypoints"));
            self.left_out.extend(left_out);
            self.reading.gather = Some(self.options.keypoints.clone().unwrap_or_default());
            let unrecognized: Vec<_> =
                others.par_iter().map(|file| self.is_no_motion(file)).collect();
            for (file, unrecognized) in others.into_iter().zip(unrecognized) {
                match unrecognized {
                    true => self.left_out.push(file.skipped("it is no motion file")),
                    false => self.files.push(file),
                }
            }
            return Ok(());
        } else if self.options.keypoints.is_some() {
            self.reading.gather.clone_from(&self.options.keypoints);
            self.files.extend(rigs.into_iter().map(|(file, _)| file));
            return Ok(());
        }
        let why =
            "it holds keypoints, and the dataset is of rigs; give those a folder of their own";
        self.left_out = others
            .par_iter()
            .filter(|file| self.holds_points(file))
            .map(|file| file.skipped(why))
            .collect();
        self.keep_one_tree(rigs)
    }

    /// Whether a file among keypoint files is something else, such as a table of subjects.
    fn is_no_motion(&self, file: &SourceFile) -> bool {
        // Such files are small, and reading every large one twice would not be.
        const SMALL: u64 = 1 << 16;
        file.has_extension(&GENERIC)
            && (file.bytes < SMALL || file.has_extension(&["npy"]))
            && !self.holds_points(file)
    }

    fn keep_one_tree(&mut self, rigs: Headers) -> Result<(), Error> {
        let readable: Vec<_> = rigs
            .iter()
            .filter_map(|(file, header)| Some((file, header.as_ref().ok()?.tree)))
            .collect();
        let model = commonest(readable.iter().map(|(_, tree)| tree)).map(|index| readable[index]);
        let model = model
            .map(|(file, tree)| Ok::<_, Error>((file, tree, self.skeleton_of(file)?)))
            .transpose()?;
        for (file, header) in &rigs {
            match (header, &model) {
                (Ok(header), Some((model, tree, expected)))
                    if header.tree != *tree && self.options.bones == Bones::Own =>
                {
                    let difference =
                        self.skeleton_of(file)?.hierarchy_difference(expected).unwrap_or_default();
                    self.bad.push(file.skipped(format_args!(
                        "its hierarchy differs from that of {}: {difference}",
                        model.name
                    )));
                }
                (Ok(header), _) => {
                    self.files.push(file.clone());
                    self.headers.push(*header);
                }
                (Err(cause), _) => self.bad.push(file.skipped(cause)),
            }
        }
        Ok(())
    }

    fn read(&self, file: &SourceFile) -> Result<Raw, Error> {
        let read = || -> Result<_, Cause> {
            let recording =
                self.reading.reader_of(file.clip.as_deref()).open(file.path(self.source));
            let raw = self.reading.raw(&recording.map_err(cause)?)?;
            // Here the error has the file's name, and the file can be skipped.
            raw.mean_lowest(raw.axes().up(), f64::abs)?;
            Ok(raw)
        };
        read().map_err(|cause| Error::clip(&file.name, cause))
    }

    /// A few whole clips, spread over the folder and starting with the first that can be read.
    fn samples(&self) -> Result<Vec<Raw>, Error> {
        let skip_errors = self.options.skip_errors;
        if let Some(Skipped { name, cause }) = self.bad.first().filter(|_| !skip_errors) {
            return Err(Error::clip(name, cause.as_str()));
        }
        // The first file is nearly always good, so the others do not wait for it.
        let mut attempts = self.files.iter().map(|file| self.read(file)).enumerate();
        let (first, mut rest) = rayon::join(
            || attempts.find(|(_, clip)| clip.is_ok() || !skip_errors),
            || self.samples_after(0),
        );
        let Some((start, first)) = first else {
            let example = self.bad.first().map(|file| format!("{}: {}", file.name, file.cause));
            let example =
                example.or_else(|| Some(self.read(self.files.first()?).err()?.to_string()));
            let problem = example.map_or("it holds no motion files".to_owned(), |example| {
                format!("every file was skipped, such as {example}")
            });
            return Err(Error::NoClips { path: self.source.to_owned(), problem });
        };
        if start > 0 {
            rest = self.samples_after(start);
        }
        Ok(std::iter::once(first?).chain(rest).collect())
    }

    fn samples_after(&self, start: usize) -> Vec<Raw> {
        let rest = self.files.get(start + 1..).unwrap_or_default();
        // Steps of the golden ratio fall in with no pattern, such as each actor's first clip.
        let golden = (5f64.sqrt() - 1.0) / 2.0;
        let spread =
            (1..SAMPLES).map(|step| ((step as f64 * golden).fract() * rest.len() as f64) as usize);
        let picks: BTreeSet<_> =
            if rest.len() < SAMPLES { (0..rest.len()).collect() } else { spread.collect() };
        picks.par_iter().filter_map(|&index| self.read(&rest[index]).ok()).collect()
    }

    fn recipe(&self) -> Result<Recipe, Error> {
        let samples = self.samples()?;
        let with_orders = commonest(self.headers.iter().map(|header| header.euler_orders));
        let orders = with_orders.map(|index| self.skeleton_of(&self.files[index])).transpose()?;
        let rates: Vec<_> = match &self.headers[..] {
            [] => samples.iter().filter_map(|raw| raw.motion.fps()).collect(),
            headers => headers.iter().map(|header| header.fps).collect(),
        };
        let fps = commonest(rates.iter().map(|fps| fps.to_bits())).map(|index| rates[index]);
        let orders = orders.map(|skeleton| skeleton.euler_orders()).unwrap_or_default();
        Recipe::new(self.options, self.reading.clone(), &samples, orders, fps)
            .map_err(|cause| Error::option(cause.to_string()))
    }
}

impl Prepare {
    /// Lists the motion files under `source`, leaving out hidden ones, and reads the headers of
    /// those that hold rigs. The dataset gets the tree that most of them have.
    ///
    /// If there are no rigs, or [keypoints](Self::keypoints) are asked for, the dataset gets the
    /// points that most of nine keypoint files have. Files of the other kind are listed as skipped.
    ///
    /// # Errors
    ///
    /// If there are no files, the labels do not cover them, or an option does not suit them.
    /// Unless errors are skipped, also for the first file that has a bad header or another tree.
    pub fn plan(&self, source: impl AsRef<Path>) -> Result<Plan, Error> {
        let source = std::path::absolute(source.as_ref()).map_err(Error::io(source.as_ref()))?;
        let (mut found, bad) = files::find(&source, osteon_io::EXTENSIONS)?;
        if let Labels::Csv(table) = &self.labels {
            let table = table.canonicalize().map_err(Error::io(table))?;
            let is_table = |path: PathBuf| {
                path.file_name() == table.file_name()
                    && path.canonicalize().is_ok_and(|it| it == table)
            };
            found.retain(|file| !is_table(file.path(&source)));
        }
        let reading = Reading { reader: self.reader.clone(), gather: None };
        let (files, headers, left_out) = Default::default();
        let mut survey =
            Survey { options: self, source: &source, reading, files, headers, bad, left_out };
        let recipe = threads::pool(self.threads)?
            .install(|| survey.sort_out(found).and_then(|()| survey.recipe()))?;
        let Survey { mut files, bad, left_out, .. } = survey;
        files.sort_by(|a, b| a.name.cmp(&b.name));

        let (labels, numbering) =
            self.labels.assign(&files.iter().map(|file| &file.name[..]).collect::<Vec<_>>())?;
        files.iter_mut().zip(labels).for_each(|(file, label)| file.label = label);
        if !self.skip_errors {
            // A missing label should not wait for the whole run.
            numbering.number(&files.iter().map(SourceFile::labelled).collect::<Vec<_>>())?;
        }
        let (shards, skipped) = (self.split(&files), [bad, left_out].concat());
        Ok(Plan {
            source,
            recipe,
            files,
            shards,
            numbering,
            skipped,
            skip_errors: self.skip_errors,
        })
    }

    fn split(&self, files: &[SourceFile]) -> Vec<Range<usize>> {
        // Each clip can bring a skeleton, and these must fit in a shard's header.
        const MOST_CLIPS: usize = 512;
        let total: u64 = files.iter().map(|file| file.bytes).sum();
        let limit = self.shard_bytes.unwrap_or((total / 4096).clamp(SHARD_BYTES, 16 * SHARD_BYTES));
        let (mut shards, mut start, mut bytes) = (Vec::new(), 0, 0);
        for (index, file) in files.iter().enumerate() {
            bytes += file.bytes;
            if bytes >= limit || index + 1 - start == MOST_CLIPS || index + 1 == files.len() {
                shards.push(start..index + 1);
                (start, bytes) = (index + 1, 0);
            }
        }
        shards
    }
}
