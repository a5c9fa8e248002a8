//! Datasets, and the plans that a cluster makes them by.

use std::path::PathBuf;

use osteon::dataset::{self, Progress, Warning, recording_of};
use osteon_cli::flags;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::clip::Clip;
use crate::errors::{Result, warn, with_keywords};
use crate::work::{apart, stoppable};

#[pyclass(frozen, module = "osteon._core")]
pub struct Dataset(pub dataset::Dataset);

pub fn warn_all<'a>(py: Python<'_>, all: impl IntoIterator<Item = &'a Warning>) -> PyResult<()> {
    all.into_iter().try_for_each(|warning| {
        warn(py, warning.kind(), with_keywords(&osteon_cli::advised(warning)))
    })
}

/// Moves a bar on a terminal, and says whether to go on.
fn watched<'a>(go_on: &'a (dyn Fn() -> bool + Sync)) -> impl Fn(Progress) -> bool + Sync + 'a {
    let bar = osteon_cli::progress_bar("reading");
    move |progress| {
        bar(progress);
        go_on()
    }
}

/// Opens a dataset or reads a folder, as `osteon batches` does with these flags.
pub fn open(py: Python<'_>, source: PathBuf, words: Vec<String>) -> Result<dataset::Dataset> {
    let (dataset, warnings) =
        stoppable(py, move |go_on| Ok(flags::dataset(&source, &words, watched(go_on))?))?;
    warn_all(py, &warnings)?;
    Ok(dataset)
}

#[pymethods]
impl Dataset {
    #[new]
    fn new(py: Python<'_>, source: PathBuf, words: Vec<String>) -> Result<Self> {
        open(py, source, words).map(Self)
    }

    #[staticmethod]
    fn prepare(
        py: Python<'_>,
        source: PathBuf,
        output: PathBuf,
        words: Vec<String>,
    ) -> Result<Self> {
        let (dataset, warnings) = stoppable(py, move |go_on| {
            Ok(flags::prepared(&source, &output, &words, watched(go_on))?)
        })?;
        warn_all(py, &warnings)?;
        Ok(Self(dataset))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        let dataset = self.0.clone();
        let warnings = apart(py, move || match osteon::io::extension(&path, &["npz"]) {
            Ok(_) => Ok(osteon::io::write_whole(&path, |out| Ok(dataset.write_npz(out)?))?),
            Err(_) => Ok(dataset.save(&path).map(|_| Vec::new())?),
        })?;
        Ok(warn_all(py, &warnings)?)
    }

    fn facts<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let (facts, clips) = (PyDict::new(py), self.0.clips());
        facts.set_item("path", self.0.folder())?;
        facts.set_item("names", Vec::from_iter(clips.iter().map(|clip| &clip.name)))?;
        facts.set_item("frames", Vec::from_iter(clips.iter().map(|clip| clip.frames)))?;
        facts
            .set_item("labels", clips.iter().map(|clip| clip.label).collect::<Option<Vec<_>>>())?;
        facts.set_item("classes", self.0.classes())?;
        facts.set_item(
            "skipped",
            Vec::from_iter(self.0.skipped().iter().map(|it| (&it.name, &it.cause))),
        )?;
        Ok(facts)
    }

    fn clip(&self, py: Python<'_>, index: usize) -> Result<Clip> {
        py.detach(|| Ok(recording_of(&self.0.clip(index)?.motion, None)?.into()))
    }

    /// The clips of the training part, and then the rest, by the flags of a split.
    fn split(&self, words: Vec<String>) -> Result<Option<[Vec<usize>; 2]>> {
        Ok(flags::split(&words)?.map(|split| split.indices(&self.0)).transpose()?)
    }
}

/// A plan goes between machines as JSON.
#[pyclass(frozen, module = "osteon._core")]
pub struct Plan(dataset::Plan);

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python<'_>, text: &str) -> Result<Self> {
        py.detach(|| Ok(Self(serde_json::from_str(text)?)))
    }

    #[staticmethod]
    fn make(
        py: Python<'_>,
        source: PathBuf,
        words: Vec<String>,
        shard_bytes: Option<u64>,
    ) -> Result<Self> {
        apart(py, move || {
            let options = shard_bytes
                .into_iter()
                .fold(flags::preparing(&words)?, dataset::Prepare::shard_bytes);
            Ok(Self(options.plan(source)?))
        })
    }

    fn to_json(&self, py: Python<'_>) -> Result<String> {
        py.detach(|| Ok(serde_json::to_string(&self.0)?))
    }

    fn shard_count(&self) -> usize {
        self.0.shard_count()
    }

    fn write_shard(&self, py: Python<'_>, shard: usize, output: PathBuf) -> Result<String> {
        py.detach(|| Ok(serde_json::to_string(&self.0.write_shard(shard, output)?)?))
    }

    fn merge(&self, py: Python<'_>, output: PathBuf, reports: Vec<String>) -> Result<Dataset> {
        let dataset = py.detach(|| -> Result<_> {
            let reports = reports.iter().map(|report| serde_json::from_str(report));
            Ok(self.0.merge(output, reports.collect::<serde_json::Result<_>>()?)?)
        })?;
        warn_all(py, &self.0.warnings(&dataset))?;
        Ok(Dataset(dataset))
    }
}
