//! One recording.

use std::path::PathBuf;
use std::sync::OnceLock;

use osteon::dataset::{Like, Samples, clip_of, recording_of};
use osteon::io::{Content, Warned, Warning};
use osteon::pack::Packed;
use osteon::prelude::*;
use osteon::structure::Figure;
use osteon_cli::flags;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{given, owned, shaped};
use crate::errors::{Result, refusal, warned};
use crate::kernels;
use crate::pipeline::Pipeline;
use crate::work::apart;

/// What the properties of a clip are read from.
enum Body {
    Rig(Take),
    Points(PointTable),
}

#[pyclass(frozen, module = "osteon._core")]
pub struct Clip {
    pub recording: Recording,
    body: OnceLock<Body>,
}

impl From<Recording> for Clip {
    fn from(recording: Recording) -> Self {
        Self { recording, body: OnceLock::new() }
    }
}

fn read(recording: &Recording) -> Result<Warned<Body>> {
    Ok(match recording.is_rig() {
        true => recording.grounded_take()?.without("up_assumed").map(Body::Rig),
        false => recording.points()?.map(Body::Points),
    })
}

fn space(end_sites: bool) -> Space {
    if end_sites { Space::Node } else { Space::Joint }
}

fn only(table: &PointTable) -> Result<Figure> {
    <[Figure; 1]>::try_from(table.figures()?).map(|[only]| only).map_err(|all| {
        let names: Vec<_> = all.iter().map(Figure::name).collect();
        refusal(format!(
            "it has the individuals {}; choose one with individual=",
            osteon::structure::listed(&names)
        ))
    })
}

impl Clip {
    fn body(&self, py: Python<'_>) -> Result<&Body> {
        if let Some(body) = self.body.get() {
            return Ok(body);
        }
        let body = self.run(py, read)?;
        Ok(self.body.get_or_init(|| body))
    }

    fn take(&self, py: Python<'_>) -> Result<&Take> {
        match self.body(py)? {
            Body::Rig(take) => Ok(take),
            Body::Points(_) => {
                Err(refusal("it holds tracked points, and this needs a rig; `fit` makes one"))
            }
        }
    }

    /// Works on the recording apart from Python, and gives it the warnings that are new.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Recording) -> Result<Warned<T>> + Send + 'static,
    ) -> Result<T> {
        let recording = self.recording.clone();
        warned(py, self.recording.path(), apart(py, move || work(&recording))?)
    }

    /// Changes its motion, in the form that training takes it.
    fn changed(
        &self,
        py: Python<'_>,
        change: impl FnOnce(Motion) -> Result<Motion> + Send + 'static,
    ) -> Result<Self> {
        self.run(py, |recording| {
            let clip = clip_of(recording, None, None, &Packer::new())?.value;
            Ok(Self::from(recording_of(&change(clip)?, Some(recording))?).into())
        })
    }
}

#[pymethods]
impl Clip {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, words: Vec<String>) -> Result<Self> {
        let (reader, file) = (flags::reader(&words)?, path.clone());
        let work = move || {
            let recording = reader.open(file)?;
            Ok((recording.clone(), read(&recording)?))
        };
        // A small file is read before Ctrl-C could be noticed, and a thread would only slow it.
        let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() < 4 << 20);
        let is_quick = is_small && words.is_empty();
        let (recording, body) = if is_quick { py.detach(work) } else { apart(py, work) }?;
        Ok(Self { body: warned(py, Some(&path), body)?.into(), recording })
    }

    #[staticmethod]
    fn of_positions(positions: &Bound<'_, PyAny>, words: Vec<String>) -> Result<Self> {
        let array = Recording::from(Content::Array(owned(positions)?));
        Ok(array.with_reader(flags::reader(&words)?).into())
    }

    #[staticmethod]
    fn of_rotations(
        rotations: (Bound<'_, PyAny>, String, Option<Bound<'_, PyAny>>),
        tree: (Vec<i64>, Bound<'_, PyAny>, Option<Vec<String>>),
        root_pos: &Bound<'_, PyAny>,
        fps: f64,
    ) -> Result<Self> {
        let ((rotations, rep, order), (parents, offsets, joints)) = (rotations, tree);
        let mut skeleton = kernels::skeleton(&parents, &owned(&offsets)?, joints.as_deref())?;
        let mut orders = kernels::orders(order.as_ref())?;
        if let Some(orders) = &mut orders {
            *orders =
                if let [one] = orders[..] { vec![one; parents.len()] } else { orders.clone() };
            skeleton = skeleton.with_euler_orders(orders)?;
        }
        let (format, rotations) = (kernels::format(&rep, orders.as_deref())?, owned(&rotations)?);
        let shape = [kernels::leading(rotations.shape(), &format)?, &[format.width()]].concat();
        let rotations = Array::new(rotations.into_vec::<f64>(), shape)?;
        let arrays =
            MotionArrays::builder().root_pos(owned(root_pos)?).joint_rot(rotations, format);
        let take = Take::new(skeleton, arrays.build()?, fps)?;
        let axes = take.guess_axes(None)?.axes;
        Ok(Recording::from(take.with_axes(axes).with_fitted_mirror()?).into())
    }

    /// The same recording under other options. Its up axis stays unless they give one.
    fn reread(&self, words: Vec<String>) -> Result<Self> {
        let reread = self.recording.with_reader(flags::reader(&words)?);
        let up = reread.stated_up().or(self.recording.stated_up());
        Ok(reread.with_reader(reread.reader().clone().up(up)).into())
    }

    fn facts<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let (facts, recording) = (PyDict::new(py), &self.recording);
        let index = |parent: Option<usize>| parent.map_or(-1, |parent| parent as i64);
        match self.body(py)? {
            Body::Rig(take) => {
                let rig = take.skeleton();
                facts.set_item("joints", rig.names(Space::Joint))?;
                facts.set_item(
                    "parents",
                    Vec::from_iter(rig.parents(Space::Joint).into_iter().map(index)),
                )?;
                facts.set_item("fps", take.fps())?;
                facts.set_item("frames", take.frame_count())?;
            }
            Body::Points(table) => {
                let names = table.point_key().levels();
                let mut parents = vec![-1; names.len()];
                if let Ok(attached) = table.structure("keypoint") {
                    let place = |point: usize| {
                        names.iter().position(|it| *it == attached.structure().points()[point])
                    };
                    for branch in attached.structure().tree().unwrap_or_default() {
                        place(branch.child)
                            .into_iter()
                            .for_each(|child| parents[child] = index(place(branch.parent)));
                    }
                }
                facts.set_item("joints", names)?;
                facts.set_item("parents", parents)?;
                facts.set_item("fps", table.row_rate())?;
                facts.set_item("frames", table.times().len())?;
            }
        }
        facts.set_item("is_rig", recording.is_rig())?;
        facts.set_item("path", recording.path())?;
        facts.set_item("unit", recording.unit())?;
        facts.set_item("clips", recording.clip_names())?;
        Ok(facts)
    }

    fn info(&self, py: Python<'_>) -> Result<String> {
        self.run(py, |recording| Ok(serde_json::to_string(&recording.summary()?.value)?.into()))
    }

    fn positions<'py>(&self, py: Python<'py>, end_sites: bool) -> Result<Bound<'py, PyAny>> {
        match self.body(py)? {
            Body::Rig(take) => given(py, py.detach(|| take.world_positions(space(end_sites)))?),
            Body::Points(table) => {
                let (figure, width) = (py.detach(|| only(table))?, table.dimensions());
                let (shape, mut values) =
                    ([figure.times.len(), figure.points.len(), width], figure.positions);
                if width == 2 {
                    values =
                        values.as_chunks::<3>().0.iter().flat_map(|&[x, y, _]| [x, y]).collect();
                }
                shaped(py, values, &shape)
            }
        }
    }

    fn rotations<'py>(&self, py: Python<'py>, rep: &str) -> Result<Bound<'py, PyAny>> {
        let take = self.take(py)?;
        let (format, own) = (take.skeleton().rotation_format(rep.parse()?), take.arrays());
        let array = py.detach(|| -> Result<_> {
            Ok(own.require_joint_rot("rotations")?.convert(format)?.array().clone())
        })?;
        given(py, array)
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        rep: &str,
        positions: Option<&str>,
        centering: &str,
        center_root: bool,
    ) -> Result<Bound<'py, PyDict>> {
        let (rep, centering): (Representation, Centering) = (rep.parse()?, centering.parse()?);
        let positions: Option<Space> = positions.map(str::parse).transpose()?;
        let arrays = self.run(py, move |recording| {
            let arrays = match clip_of(recording, None, None, &Packer::new())?.value {
                Motion::Take(take) => {
                    let placed = positions
                        .map_or(Ok(take.clone()), |space| take.with_positions(space, centering));
                    placed?.with_representation(rep)?.into_arrays()
                }
                Motion::Keypoints(points) => points.with_centering(centering)?.into_arrays(),
                other => other.into_arrays(),
            };
            Ok(if center_root { arrays.center_root()? } else { arrays }.into())
        })?;
        let (all, streams) = (
            PyDict::new(py),
            Vec::from_iter(arrays.streams().map(|(name, it)| (name, it.clone()))),
        );
        drop(arrays);
        for (stream, array) in streams {
            all.set_item(stream.name(), given(py, array)?)?;
        }
        Ok(all)
    }

    fn slice(&self, py: Python<'_>, start: usize, end: usize) -> Result<Self> {
        Ok(match self.body(py)? {
            Body::Rig(take) => self.recording.with_take(take.slice(start..end.max(start))?)?,
            Body::Points(table) => {
                let times = table.times();
                let frame =
                    |row: usize| times.get(row).map_or(i64::MAX, |&time| table.frame_at(time));
                self.recording.with_points(table.select_frames(frame(start)..frame(end)))
            }
        }
        .into())
    }

    fn save(&self, py: Python<'_>, path: PathBuf, words: Vec<String>) -> Result<()> {
        let writer = flags::writer(&words)?;
        self.run(py, move |recording| Ok(Warned::new((), writer.save(recording.clone(), path)?)))
    }

    fn pack<'py>(&self, py: Python<'py>, words: Vec<String>) -> Result<Bound<'py, PyAny>> {
        let flags::Packing { packer, gather, dtype, fps, .. } = flags::packing(&words)?;
        let array = self.run(py, move |recording| {
            let Warned { value: clip, mut warnings } =
                clip_of(recording, gather.as_ref(), fps, &packer)?.without("up_assumed");
            let value = match dtype {
                Dtype::F32 => packed::<f32>(&packer, &clip, &mut warnings)?,
                _ => packed::<f64>(&packer, &clip, &mut warnings)?,
            };
            Ok(Warned { value, warnings })
        })?;
        given(py, array)
    }

    #[staticmethod]
    fn unpack(tensor: &Bound<'_, PyAny>, like: Option<&Self>, words: Vec<String>) -> Result<Self> {
        let (flags::Packing { packer, gather, fps, .. }, samples) =
            (flags::packing(&words)?, Samples::from(owned(tensor)?));
        let like = like.map(|like| like.recording.clone()).filter(|_| !packer.is_humanml3d());
        apart(tensor.py(), move || {
            let clip = like
                .as_ref()
                .map(|like| clip_of(like, gather.as_ref(), fps, &packer))
                .transpose()?;
            let (motion, count) = samples.decode(
                0,
                clip.as_ref().map_or(Like::Nothing, |it| Like::Clip(&it.value)),
                &packer,
            )?;
            if count > 1 {
                return Err(refusal(format!("the tensor has {count} samples; pass one at a time")));
            }
            Ok(recording_of(&motion, like.as_ref())?.into())
        })
    }

    fn augment(&self, py: Python<'_>, pipeline: &Pipeline, seed: u64) -> Result<Self> {
        let pipeline = pipeline.0.clone();
        self.changed(py, move |clip| Ok(pipeline.apply(&clip, &mut KeyedRng::from_seed(seed))?))
    }

    fn clean(&self, py: Python<'_>, words: Vec<String>) -> Result<Self> {
        let (steps, rigid) = flags::cleaning(&words)?;
        self.run(py, move |recording| {
            let Warned { value, mut warnings } = recording.clone().clean(&steps, rigid)?;
            warnings.extend(
                value.swaps.iter().map(|swap| Warning::new("swap_undone", format!("undid {swap}"))),
            );
            Ok(Warned { value: recording.with_points(value.table).into(), warnings })
        })
    }

    /// The rig with its motion, and the residuals as JSON.
    fn fit(
        &self,
        py: Python<'_>,
        rig: Option<&Self>,
        words: Vec<String>,
    ) -> Result<(Self, String)> {
        let (rig, (fitting, structure)) =
            (rig.map(|rig| rig.recording.clone()), flags::fitting(&words, rig.is_some())?);
        self.run(py, move |recording| {
            let animated = match (rig, structure) {
                (Some(rig), _) => fitting.fit_rig(recording, &rig)?,
                (_, Some(structure)) => fitting.fit_structure(recording, &structure)?,
                _ => return Err(refusal("pass rig= or structure=")),
            };
            Ok(animated.map(|it| (it.recording.clone().into(), it.to_json().to_string())))
        })
    }

    fn retarget(&self, py: Python<'_>, rig: &Self, words: Vec<String>) -> Result<Self> {
        let (rig, options) = (rig.recording.clone(), flags::retargeting(&words)?);
        self.run(py, move |recording| {
            Ok(recording.retargeted(&rig, &options)?.map(|it| it.recording.into()))
        })
    }
}

fn packed<T: osteon::rotation::Real>(
    packer: &Packer,
    clip: &Motion,
    all: &mut Vec<Warning>,
) -> Result<Array> {
    let Packed { tensor, warnings, .. } = packer.pack::<T>(clip)?;
    all.extend(warnings.iter().map(|warning| Warning::new(warning.kind(), warning)));
    let shape = tensor.shape().to_vec();
    Ok(Array::new(tensor.into_vec(), shape)?)
}
