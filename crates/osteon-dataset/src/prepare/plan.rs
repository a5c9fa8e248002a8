//! Decides what a dataset will be, from the files' headers and a few whole files.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use osteon_bvh::{Document, Reader};
use osteon_motion::Take;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::files::{self, SourceFile};
use super::recipe::Recipe;
use super::{Labels, Prepare, harmonize, labels};
use crate::clip::{KEYPOINT_EXTENSIONS, RIG_EXTENSIONS};
use crate::error::Cause;
use crate::store::SHARD_BYTES;
use crate::{Error, Skipped};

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
    pub(super) recipe: Recipe,
    pub(super) files: Vec<SourceFile>,
    pub(super) shards: Vec<Range<usize>>,
    pub(super) numbering: labels::Numbering,
    pub(super) skipped: Vec<Skipped>,
    pub(super) skip_errors: bool,
}

impl Plan {
    /// The shards to write.
    pub fn shard_count(&self) -> usize {
        self.shards.len()
    }

    /// The files in them.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub(super) fn input_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

/// What a header says, small enough to keep for every file.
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

/// The index of the first of the commonest keys.
pub(super) fn commonest<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Option<usize> {
    let mut tally = HashMap::new();
    keys.enumerate()
        .for_each(|(index, key)| tally.entry(key).or_insert((0, std::cmp::Reverse(index))).0 += 1);
    tally.into_values().max().map(|(_, first)| first.0)
}

impl Prepare {
    /// Lists the BVH files under `source`, leaving out hidden ones, and reads their headers. The
    /// dataset gets the tree that most of them have.
    ///
    /// If there are none, or [keypoints](Self::keypoints) are asked for, it lists the files of 3D
    /// keypoints instead (`.skeleton`, `.trc`, `.c3d`, `.csv`, `.tsv`, `.h5`, `.hdf5`), and the
    /// dataset gets the points that most of nine of them have.
    ///
    /// # Errors
    ///
    /// If there are no files, the labels do not cover them, or an option does not suit them.
    /// Unless errors are skipped, also for the first file that has a bad header or another tree.
    pub fn plan(&self, source: impl AsRef<Path>) -> Result<Plan, Error> {
        let source = std::path::absolute(source.as_ref()).map_err(Error::io(source.as_ref()))?;
        let holds = |extensions: &[&str]| files::holds_any(&source, extensions);
        let of_keypoints =
            self.keypoints.is_some() || (!holds(&RIG_EXTENSIONS) && holds(&KEYPOINT_EXTENSIONS));
        let (mut files, mut skipped) = files::find(
            &source,
            if of_keypoints { &KEYPOINT_EXTENSIONS } else { &RIG_EXTENSIONS },
        )?;
        if let Labels::Csv(table) = &self.labels
            && of_keypoints
        {
            let table = table.canonicalize().map_err(Error::io(table))?;
            files.retain(|file| {
                source.join(&file.name).canonicalize().ok().as_ref() != Some(&table)
            });
        }
        let recipe = crate::thread_pool(self.threads)?.install(|| match of_keypoints {
            true => self
                .keypoint_recipe(&source, &files, &skipped)
                .map(|recipe| Recipe::Keypoints(recipe.into())),
            false => self
                .rig_recipe(&source, &mut files, &mut skipped)
                .map(|recipe| Recipe::Rig(recipe.into())),
        })?;
        let (numbering, skip_errors) =
            (labels::assign(&self.labels, &mut files)?, self.settings.skip_errors);
        if !skip_errors {
            // A missing label should not wait for the whole run.
            numbering.number(&files.iter().collect::<Vec<_>>())?;
        }
        Ok(Plan {
            shards: self.split(&files),
            source,
            recipe,
            files,
            numbering,
            skipped,
            skip_errors,
        })
    }

    /// Moves the files that have a bad header or another tree to `skipped`.
    fn rig_recipe(
        &self,
        source: &Path,
        files: &mut Vec<SourceFile>,
        skipped: &mut Vec<Skipped>,
    ) -> Result<harmonize::Recipe, Error> {
        let found = std::mem::take(files);
        let header_of = |file: &SourceFile| -> Result<Take, Cause> {
            Ok(Reader::new()
                .open_header(source.join(&file.name))?
                .extract(&self.settings.reading)?
                .take)
        };
        let headers: Vec<_> =
            found.par_iter().map(|file| self.summary(&source.join(&file.name))).collect();

        let readable: Vec<_> = found
            .iter()
            .zip(&headers)
            .filter_map(|(file, header)| Some((file, header.as_ref().ok()?)))
            .collect();
        let model =
            commonest(readable.iter().map(|(_, header)| header.tree)).map(|index| readable[index]);
        let model = model
            .map(|(file, header)| {
                Ok::<_, Error>((
                    file,
                    header.tree,
                    header_of(file).map_err(|cause| Error::clip(&file.name, cause))?,
                ))
            })
            .transpose()?;
        let mut kept = Vec::new();
        for (file, header) in found.iter().zip(&headers) {
            let cause = match (header, &model) {
                (Ok(header), Some((_, tree, _))) if header.tree == *tree => {
                    files.push(file.clone());
                    kept.push(*header);
                    continue;
                }
                (Ok(_), Some((model, _, expected))) => {
                    let difference = header_of(file)
                        .ok()
                        .and_then(|take| take.skeleton().hierarchy_difference(expected.skeleton()));
                    format!(
                        "its hierarchy differs from that of {}: {}",
                        model.name,
                        difference.unwrap_or_default()
                    )
                }
                (header, _) => header.as_ref().err().map(ToString::to_string).unwrap_or_default(),
            };
            skipped.push(Skipped { name: file.name.clone(), cause });
        }
        let samples = self.samples(source, files, skipped, |path| {
            let sample = self.settings.extract(&Reader::new().open(path)?)?;
            // Here the error has the file's name, and the file can be skipped.
            harmonize::mean_lowest(&sample.take, sample.take.skeleton().axes().up(), f64::abs)?;
            Ok(sample)
        })?;
        let with_orders =
            &files[commonest(kept.iter().map(|header| header.euler_orders)).unwrap_or(0)];
        let orders = header_of(with_orders)
            .map_err(|cause| Error::clip(&with_orders.name, cause))?
            .skeleton()
            .euler_orders();
        let fps = kept[commonest(kept.iter().map(|header| header.fps.to_bits())).unwrap_or(0)].fps;
        harmonize::Recipe::new(self, &samples, orders, fps)
            .map_err(|cause| Error::option(cause.to_string()))
    }

    fn summary(&self, path: &Path) -> Result<Header, Cause> {
        let mut document = Reader::new().open_header(path)?;
        if document.nodes()[1..].iter().any(|node| node.parent().is_none()) {
            // Only the chosen tree counts.
            document = Document::from_take(&document.extract(&self.settings.reading)?.take)?;
        }
        let nodes = document.nodes();
        let tree =
            nodes.iter().map(|node| (node.parent(), (!node.is_end_site()).then(|| node.name())));
        let orders = nodes.iter().map(|node| node.euler_order().unwrap_or_default());
        Ok(Header {
            tree: hash(tree.collect::<Vec<_>>()),
            euler_orders: hash(orders.collect::<Vec<_>>()),
            fps: document.fps(),
        })
    }

    /// A few whole clips, spread over the folder and starting with the first that can be read.
    pub(super) fn samples<T: Send>(
        &self,
        source: &Path,
        files: &[SourceFile],
        skipped: &[Skipped],
        open: impl Fn(&Path) -> Result<T, Cause> + Sync,
    ) -> Result<Vec<T>, Error> {
        if let Some(Skipped { name, cause }) =
            skipped.first().filter(|_| !self.settings.skip_errors)
        {
            return Err(Error::clip(name, cause.as_str()));
        }
        let read = |file: &SourceFile| {
            open(&source.join(&file.name)).map_err(|cause| Error::clip(&file.name, cause))
        };
        let Some((start, first)) = files
            .iter()
            .map(read)
            .enumerate()
            .find(|(_, clip)| clip.is_ok() || !self.settings.skip_errors)
        else {
            let example = skipped
                .first()
                .map(|file| format!("{}: {}", file.name, file.cause))
                .or_else(|| Some(read(files.first()?).err()?.to_string()));
            let problem = example.map_or(
                format!(
                    "it holds no {}keypoint files",
                    if self.keypoints.is_some() { "" } else { "BVH or " }
                ),
                |example| format!("every file was skipped, such as {example}"),
            );
            return Err(Error::NoClips { path: source.to_owned(), problem });
        };
        // Steps of the golden ratio fall in with no pattern, such as each actor's first clip.
        let (rest, golden) = (&files[start + 1..], (5f64.sqrt() - 1.0) / 2.0);
        let spread =
            (1..SAMPLES).map(|step| ((step as f64 * golden).fract() * rest.len() as f64) as usize);
        let picks: BTreeSet<_> =
            if rest.len() < SAMPLES { (0..rest.len()).collect() } else { spread.collect() };
        let rest = picks.par_iter().map(|&index| &rest[index]);
        Ok(std::iter::once(first?)
            .chain(rest.filter_map(|file| read(file).ok()).collect::<Vec<_>>())
            .collect())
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
