//! Pipelines, whose steps may be Python functions.

use osteon::augment::{self, Draft, Step};
use osteon::motion::StreamSet;
use osteon::prelude::*;
use osteon_cli::flags;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{owned, shaped};
use crate::errors::{Result, refusal};

#[pyclass(frozen, module = "osteon._core")]
pub struct Pipeline(pub augment::Pipeline);

/// Called with the streams and a seed, and gives the streams back.
#[derive(Debug)]
struct Function {
    name: String,
    call: Py<PyAny>,
}

fn shape(clip: &Draft<'_>, stream: Stream) -> Vec<usize> {
    let (frames, width) = (clip.frame_count(), clip.width(stream));
    match stream {
        Stream::RootPos => vec![frames, 3],
        Stream::JointRot => vec![frames, width / 4, 4],
        _ => vec![frames, width / 3, 3],
    }
}

impl Function {
    /// The streams that it changes.
    fn run(&self, py: Python<'_>, clip: &Draft<'_>, seed: u64) -> Result<Vec<(Stream, Vec<f64>)>> {
        let present: Vec<_> =
            Stream::ALL.iter().copied().filter(|&it| clip.width(it) > 0).collect();
        let streams = PyDict::new(py);
        for &stream in &present {
            streams.set_item(
                stream.name(),
                shaped(py, clip.values(stream).to_vec(), &shape(clip, stream))?,
            )?;
        }
        let (result, mut changed) = (self.call.call1(py, (streams, seed))?, Vec::new());
        for stream in present {
            let (array, name) = (owned(&result.bind(py).get_item(stream.name())?)?, &self.name);
            if array.shape() != shape(clip, stream) {
                let (found, expected) = (array.shape(), shape(clip, stream));
                return Err(refusal(format!(
                    "`{name}` gave {stream} the shape {found:?}; keep {expected:?}"
                )));
            }
            let mut values = array.into_vec::<f64>();
            if values
                .iter()
                .zip(clip.values(stream))
                .all(|(new, old)| new.to_bits() == old.to_bits())
            {
                continue;
            } else if stream == Stream::JointRot {
                let quaternion = Representation::Quaternion;
                values = osteon::rotation::convert(&values, quaternion, quaternion)?;
            }
            changed.push((stream, values));
        }
        Ok(changed)
    }
}

impl Step for Function {
    fn name(&self) -> &str {
        &self.name
    }

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }

    fn apply(
        &self,
        clip: &mut Draft<'_>,
        _: &[f64],
        rng: &mut KeyedRng,
    ) -> std::result::Result<(), augment::Error> {
        let changed = Python::attach(|py| self.run(py, clip, rng.next_seed()).map_err(PyErr::from))
            .map_err(augment::Error::custom)?;
        let positions_follow = !changed.iter().any(|(stream, _)| stream.is_position());
        for (stream, values) in &changed {
            match stream {
                Stream::RootPos if positions_follow => clip.move_root(values.as_chunks().0),
                _ => clip.values_mut(*stream).copy_from_slice(values),
            }
        }
        let is_posed = changed.iter().any(|(stream, _)| *stream != Stream::RootPos);
        if is_posed && positions_follow { clip.refresh_positions() } else { Ok(()) }
    }
}

#[pymethods]
impl Pipeline {
    /// From the text of a pipeline file.
    #[new]
    fn new(text: &str) -> Result<Self> {
        Ok(Self(serde_json::from_str(text)?))
    }

    /// The steps that the flags of `osteon augment` ask for.
    #[staticmethod]
    fn of_flags(words: Vec<String>) -> Result<Self> {
        Ok(Self(flags::pipeline(&words)?))
    }

    fn followed_by(&self, next: &Self) -> Self {
        Self(self.0.clone().followed_by(next.0.clone()))
    }

    fn then_call(&self, name: String, call: Py<PyAny>, probability: f64) -> Self {
        Self(self.0.clone().sometimes(probability, Function { name, call }))
    }
}
