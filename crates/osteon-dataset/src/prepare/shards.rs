//! Writing one shard of a plan, and merging them all.

use std::io;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::files::SourceFile;
use super::plan::Plan;
use super::reading::cause;
use crate::contents::Totals;
use crate::dataset::Reload;
use crate::error::Cause;
use crate::store::folder;
use crate::store::manifest::Manifest;
use crate::store::shard::{Shard, ShardFile};
use crate::{ClipInfo, Dataset, Error, LoadedClip, Skipped};

/// What [`Plan::write_shard`] wrote, for [`Plan::merge`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShardReport {
    /// The hash of the options and the files' names.
    key: String,
    /// The hash of the files' bytes.
    input: String,
    /// `None` if every file was skipped.
    file: Option<ShardFile>,
    clips: Vec<ClipInfo>,
    skipped: Vec<Skipped>,
    statistics: Totals,
    #[serde(skip)]
    reused: bool,
}

impl ShardReport {
    /// Whether an earlier run had already written the shard.
    pub fn was_reused(&self) -> bool {
        self.reused
    }
}

/// The hash of a file's bytes, and its clip with its statistics.
pub(super) type Loaded = (u128, Result<(Totals, LoadedClip), Cause>);

fn hash_of(bytes: &io::Result<Vec<u8>>) -> u128 {
    bytes.as_deref().map_or(0, xxh3_128)
}

fn hash_of_all(hashes: impl IntoIterator<Item = u128>) -> String {
    let bytes: Vec<_> = hashes.into_iter().flat_map(u128::to_le_bytes).collect();
    format!("{:032x}", xxh3_128(&bytes))
}

impl Reload for Plan {
    fn reload(&self, name: &str) -> Result<LoadedClip, Error> {
        let file =
            self.file_named(name).ok_or_else(|| Error::clip(name, "it is not in the plan"))?;
        self.clip(file, file.read(&self.source)).map_err(|cause| Error::clip(name, cause))
    }
}

impl Plan {
    pub(super) fn file_named(&self, name: &str) -> Option<&SourceFile> {
        Some(&self.files[self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok()?])
    }

    fn files_of(&self, shard: usize) -> Result<&[SourceFile], Error> {
        let files = self.shards.get(shard).and_then(|range| self.files.get(range.clone()));
        files.ok_or_else(|| {
            Error::option(format!(
                "there is no shard {shard}; pass an index below {}",
                self.shard_count()
            ))
        })
    }

    /// What `visit` makes of each of a shard's files. In a thread pool, threads that have no shard
    /// left take a share of them.
    fn each_file<R: Send>(
        &self,
        shard: usize,
        visit: impl Fn(&SourceFile) -> R + Send + Sync,
    ) -> Result<Vec<R>, Error> {
        let files = self.files_of(shard)?;
        Ok(match rayon::current_thread_index() {
            Some(_) => files.par_iter().with_max_len(1).map(visit).collect(),
            None => files.iter().map(visit).collect(),
        })
    }

    fn clip(&self, file: &SourceFile, bytes: io::Result<Vec<u8>>) -> Result<LoadedClip, Cause> {
        let reader = self.recipe.reading.reader_of(file.clip.as_deref());
        let (path, bytes) = (file.path(&self.source), bytes?);
        let recording = if path.is_dir() { reader.open(path) } else { reader.parse(path, &bytes) }
            .map_err(cause)?;
        drop(bytes);
        self.recipe.clip(&file.name, &recording)
    }

    pub(super) fn load_file(&self, file: &SourceFile) -> Loaded {
        let bytes = file.read(&self.source);
        (hash_of(&bytes), self.clip(file, bytes).and_then(|clip| Ok((Totals::of(&clip)?, clip))))
    }

    /// A shard's report and clips, from its files in order.
    pub(super) fn gather(
        &self,
        shard: usize,
        loaded: Vec<Loaded>,
    ) -> Result<(ShardReport, Vec<LoadedClip>), Error> {
        let input = hash_of_all(loaded.iter().map(|(hash, _)| *hash));
        let (mut report, mut clips) = (ShardReport { input, ..ShardReport::default() }, Vec::new());
        for (SourceFile { name, .. }, (_, loaded)) in self.files_of(shard)?.iter().zip(loaded) {
            match loaded {
                Ok((totals, clip)) => {
                    report.statistics.merge(&totals).map_err(|cause| Error::clip(name, cause))?;
                    report.clips.push(clip.info.clone());
                    clips.push(clip);
                }
                Err(cause) if self.skip_errors => {
                    report.skipped.push(Skipped { name: name.clone(), cause: cause.to_string() })
                }
                Err(cause) => return Err(Error::clip(name, cause)),
            }
        }
        Ok((report, clips))
    }

    fn key(&self, shard: usize) -> Result<String, Error> {
        let names: Vec<_> = self.files_of(shard)?.iter().map(|file| &file.name).collect();
        let described =
            serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), &self.recipe, self.skip_errors, names))
                .map_err(io::Error::from)?;
        Ok(format!("{:032x}", xxh3_128(&described)))
    }

    /// Writes one shard into `output`, unless it is already there, whole and made from the same
    /// bytes and options. Nothing that an earlier dataset uses is changed.
    ///
    /// # Errors
    ///
    /// For a bad file, unless errors are skipped; or if `output` cannot be written, or holds a
    /// manifest that is not ours or is newer.
    pub fn write_shard(
        &self,
        shard: usize,
        output: impl AsRef<Path>,
    ) -> Result<ShardReport, Error> {
        if let Some(report) = self.earlier_report(shard, output.as_ref())? {
            return Ok(report);
        }
        let (report, clips) =
            self.gather(shard, self.each_file(shard, |file| self.load_file(file))?)?;
        self.store_shard(shard, (report, clips), output.as_ref(), ())
    }

    /// The report of an earlier run's shard, if that will do.
    pub(super) fn earlier_report(
        &self,
        shard: usize,
        output: &Path,
    ) -> Result<Option<ShardReport>, Error> {
        let key = self.key(shard)?;
        let receipt = folder::receipt_path(output, &key);
        let earlier = std::fs::read(&receipt)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<ShardReport>(&bytes).ok());
        let is_whole = |file: &ShardFile| file.is_well_named() && Shard::open(output, file).is_ok();
        let Some(earlier) = earlier
            .filter(|earlier| earlier.key == key && earlier.file.as_ref().is_none_or(is_whole))
        else {
            return Ok(None);
        };
        let input = hash_of_all(self.each_file(shard, |file| hash_of(&file.read(&self.source)))?);
        Ok((earlier.input == input).then_some(ShardReport { reused: true, ..earlier }))
    }

    /// Drops `busy` once it is only waiting for the disk.
    pub(super) fn store_shard(
        &self,
        shard: usize,
        (mut report, clips): (ShardReport, Vec<LoadedClip>),
        output: &Path,
        busy: impl Sized,
    ) -> Result<ShardReport, Error> {
        if !output.join(folder::SHARDS).is_dir() || !folder::was_started(output) {
            folder::create(output)?;
        }
        report.key = self.key(shard)?;
        report.file = (!clips.is_empty())
            .then(|| ShardFile::write(output, clips, self.recipe.contents.dtype, busy))
            .transpose()?;
        // This need not wait for the disk: a receipt that is lost or cut short is not believed.
        let receipt = folder::receipt_path(output, &report.key);
        let text = serde_json::to_vec(&report).map_err(io::Error::from)?;
        std::fs::write(&receipt, text).map_err(Error::io(&receipt))?;
        Ok(report)
    }

    /// Writes the manifest, which makes the dataset whole, then deletes what an earlier one left.
    /// `reports` has one for each shard, in order.
    ///
    /// # Errors
    ///
    /// If the reports are not those of this plan, a shard is missing, every file was skipped, or
    /// `output` cannot be written.
    pub fn merge(
        &self,
        output: impl AsRef<Path>,
        reports: Vec<ShardReport>,
    ) -> Result<Dataset, Error> {
        folder::create(output.as_ref())?;
        let keys: Vec<_> = reports.iter().map(|report| report.key.clone()).collect();
        let mut manifest = self.manifest(reports)?;
        manifest.commit(output.as_ref(), &keys)?;
        Dataset::of_shards(manifest, output.as_ref())
    }

    pub(super) fn manifest(&self, reports: Vec<ShardReport>) -> Result<Manifest, Error> {
        let mismatch = || {
            Error::option(format!(
                "pass the reports of this plan's {} shards, in order",
                self.shard_count()
            ))
        };
        if reports.len() != self.shard_count() {
            return Err(mismatch());
        }
        let mut manifest = Manifest::new(self.recipe.contents.clone(), Vec::new());
        let mut kept = Vec::new();
        manifest.skipped.clone_from(&self.skipped);
        for (shard, report) in reports.into_iter().enumerate() {
            let mut files = self.files_of(shard)?.iter();
            if report.clips.len() + report.skipped.len() != files.len() {
                return Err(mismatch());
            }
            for clip in report.clips {
                kept.push(
                    files.find(|file| file.name == clip.name).ok_or_else(mismatch)?.labelled(),
                );
                manifest.clips.push(clip);
            }
            manifest.statistics.merge(&report.statistics)?;
            manifest.shards.extend(report.file);
            manifest.skipped.extend(report.skipped);
        }
        let (classes, labels) = self.numbering.number(&kept)?;
        manifest.classes = classes;
        manifest.clips.iter_mut().zip(labels).for_each(|(clip, label)| clip.label = Some(label));
        manifest.skipped.sort_by(|a, b| a.name.cmp(&b.name));
        match manifest.skipped.first().filter(|_| manifest.clips.is_empty()) {
            Some(Skipped { name, cause }) => Err(Error::NoClips {
                path: self.source.clone(),
                problem: format!("every file was skipped, such as {name}: {cause}"),
            }),
            None => Ok(manifest),
        }
    }
}
