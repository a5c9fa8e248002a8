//! Batches.

use std::sync::{Mutex, PoisonError};

use numpy::Element;
use osteon::dataset::{self, Batch, recording_of};
use osteon::prelude::*;
use osteon::rotation::Real;
use osteon_cli::flags;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{owned, shaped};
use crate::clip::Clip;
use crate::dataset::{Dataset, warn_all};
use crate::errors::{Result, refusal};
use crate::pipeline::Pipeline;
use crate::work::apart;

#[pyclass(frozen, module = "osteon._core")]
pub struct Loader {
    loader: dataset::Loader,
    dtype: Dtype,
}

fn integers(values: impl IntoIterator<Item = usize>) -> Vec<i64> {
    values.into_iter().map(|value| value as i64).collect()
}

fn columns<'py, T: Real + Element>(
    py: Python<'py>,
    loader: &dataset::Loader,
    batch: Batch<T>,
) -> Result<Bound<'py, PyDict>> {
    let (all, shape, frames) =
        (PyDict::new(py), batch.data.shape().to_vec(), batch.data.frame_count());
    let count = &shape[..1];
    all.set_item("data", shaped(py, batch.data.into_vec(), &shape)?)?;
    all.set_item("mask", shaped(py, batch.mask, &[count[0], frames])?)?;
    if let Some(labels) = batch.labels {
        all.set_item("labels", shaped(py, labels, count)?)?;
    }
    all.set_item("names", batch.names)?;
    for (name, values) in
        [("starts", batch.starts), ("lengths", batch.lengths), ("indices", batch.indices)]
    {
        all.set_item(name, shaped(py, integers(values), count)?)?;
    }
    all.set_item("mirrored", shaped(py, batch.mirrored, count)?)?;
    if let Some((seen, shape)) = batch.seen.zip(loader.seen_shape(frames)) {
        all.set_item("seen", shaped(py, seen, &[count, &shape].concat())?)?;
    }
    Ok(all)
}

#[pymethods]
impl Loader {
    /// `normalization` is what an equal loader measured, as JSON.
    #[new]
    fn new(
        py: Python<'_>,
        dataset: &Dataset,
        words: Vec<String>,
        batch_size: usize,
        drop_last: bool,
        pipeline: Option<&Pipeline>,
        normalization: Option<&str>,
    ) -> Result<Self> {
        let (options, dtype) = flags::batches(&words)?;
        let mut options = options.batch_size(batch_size).drop_last(drop_last);
        if let Some(text) = normalization {
            options =
                options.normalization(serde_json::from_str::<osteon::pack::Normalization>(text)?);
        }
        let options =
            pipeline.into_iter().fold(options, |options, it| options.pipeline(it.0.clone()));
        let dataset = dataset.0.clone();
        let loader = apart(py, move || Ok(options.build(&dataset)?))?;
        warn_all(py, loader.warnings())?;
        Ok(Self { loader, dtype })
    }

    fn facts<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let (facts, loader, descriptor) = (PyDict::new(py), &self.loader, self.loader.descriptor());
        let edges = descriptor
            .graph()
            .map(|it| Vec::from_iter(it.edges().iter().map(|it| (it.child, it.parent))));
        let range = |&feature: &Feature| {
            descriptor.range(feature).map(|it| (feature.name(), (it.start, it.end)))
        };
        facts.set_item("batches", loader.batch_count())?;
        facts.set_item("shape", loader.length().frames().map(|frames| descriptor.shape(frames)))?;
        facts.set_item("joints", loader.vertex_names()?)?;
        facts.set_item("edges", edges.unwrap_or_default())?;
        facts
            .set_item("streams", Vec::from_iter(descriptor.features().iter().filter_map(range)))?;
        facts.set_item(
            "normalization",
            loader.normalization().map(serde_json::to_string).transpose()?,
        )?;
        if let Some(normalization) = loader.normalization() {
            for (name, values) in [("mean", normalization.mean()), ("std", normalization.std())] {
                facts.set_item(name, shaped(py, values.to_vec(), &descriptor.column_shape())?)?;
            }
        }
        Ok(facts)
    }

    fn samples(&self) -> Vec<usize> {
        self.loader.samples().to_vec()
    }

    fn order(&self, epoch: u64) -> Vec<usize> {
        self.loader.order(epoch)
    }

    fn batch<'py>(
        &self,
        py: Python<'py>,
        epoch: u64,
        samples: Vec<usize>,
    ) -> Result<Bound<'py, PyDict>> {
        let loader = &self.loader;
        match self.dtype {
            Dtype::F32 => columns(py, loader, py.detach(|| loader.batch::<f32>(epoch, &samples))?),
            _ => columns(py, loader, py.detach(|| loader.batch::<f64>(epoch, &samples))?),
        }
    }

    fn epoch(&self, epoch: u64) -> Epoch {
        let batches = match self.dtype {
            Dtype::F32 => Batches::F32(self.loader.epoch(epoch)),
            _ => Batches::F64(self.loader.epoch(epoch)),
        };
        Epoch { loader: self.loader.clone(), batches: Mutex::new(batches) }
    }

    fn decode(&self, py: Python<'_>, sample: &Bound<'_, PyAny>) -> Result<Clip> {
        let (array, descriptor) = (owned(sample)?, self.loader.descriptor());
        let (count, frames) = descriptor.read_shape(array.shape())?;
        if count != 1 {
            return Err(refusal(format!("the tensor has {count} samples; pass one at a time")));
        }
        py.detach(|| {
            let padded = descriptor.tensor(array.into_vec::<f64>(), &[], frames)?;
            let sample = padded.select_frames(&Vec::from_iter(0..padded.unpadded_length()))?;
            Ok(recording_of(&self.loader.decode(&sample)?, None)?.into())
        })
    }
}

enum Batches {
    F32(dataset::Epoch<f32>),
    F64(dataset::Epoch<f64>),
}

/// One epoch's batches, which threads make ahead.
#[pyclass(frozen, module = "osteon._core")]
pub struct Epoch {
    loader: dataset::Loader,
    batches: Mutex<Batches>,
}

#[pymethods]
impl Epoch {
    fn __iter__(epoch: PyRef<'_, Self>) -> PyRef<'_, Self> {
        epoch
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, PyDict>>> {
        let next =
            py.detach(|| match &mut *self.batches.lock().unwrap_or_else(PoisonError::into_inner) {
                Batches::F32(batches) => (batches.next(), None),
                Batches::F64(batches) => (None, batches.next()),
            });
        match next {
            (Some(batch), _) => columns(py, &self.loader, batch?).map(Some),
            (_, Some(batch)) => columns(py, &self.loader, batch?).map(Some),
            _ => Ok(None),
        }
    }
}
