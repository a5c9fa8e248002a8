//! Measurements as columns, and pictures.

use std::collections::HashMap;
use std::path::PathBuf;

use osteon::dataset::{Samples, Unpacked};
use osteon::io::{Column, Sheet, Warned};
use osteon::prelude::*;
use osteon::view::Picture;
use osteon_cli::flags;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::arrays::{owned, shaped};
use crate::clip::Clip;
use crate::errors::{Result, refusal, warn_all};
use crate::work::apart;

fn columns(py: Python<'_>, sheet: Sheet) -> Result<Bound<'_, PyDict>> {
    let (all, rows) = (PyDict::new(py), [sheet.row_count()]);
    for (name, column) in sheet.into_columns() {
        let array = match column {
            Column::Whole(cells) if cells.iter().all(|cell| cell.fract() == 0.0) => {
                shaped(py, cells.into_iter().map(|cell| cell as i64).collect(), &rows)?
            }
            Column::Numbers(cells) | Column::Whole(cells) => shaped(py, cells, &rows)?,
            Column::Text(cells) => {
                let mut texts = HashMap::new();
                let text = |cell| {
                    texts
                        .entry(cell)
                        .or_insert_with_key(|it: &std::sync::Arc<str>| PyString::new(py, it))
                        .clone()
                };
                shaped(
                    py,
                    cells.into_iter().map(text).map(|it| it.into_any().unbind()).collect(),
                    &rows,
                )?
            }
            _ => return Err(refusal(format!("the column `{name}` is of an unknown kind"))),
        };
        all.set_item(name, array)?;
    }
    Ok(all)
}

fn sheet(
    recording: Recording,
    what: &str,
    degrees: bool,
    words: &[String],
) -> Result<Warned<Sheet>> {
    let in_unit =
        |angles: osteon::structure::AngleTable| if degrees { angles.in_degrees() } else { angles };
    Ok(match what {
        "points" => recording.into_points()?.map(|table| Sheet::of(&table)),
        "segments" => recording.segments()?.map(|table| Sheet::of(&table)),
        "speeds" => {
            recording.speeds()?.map(|it| Sheet::of(&if degrees { it.in_degrees() } else { it }))
        }
        "angles" => recording.angles()?.map(|it| Sheet::of(&in_unit(it))),
        "unwrap" => recording.angles()?.map(|it| Sheet::of(&in_unit(it).unwrapped())),
        "velocity" => recording.angles()?.map(|it| Sheet::of(&in_unit(it).velocities())),
        "summary" => recording.angles()?.map(|it| Sheet::of_ranges(&in_unit(it))),
        "check" => {
            let report = recording.check(&flags::check(words)?)?;
            report.map(|it| Sheet::of_findings(&if degrees { it.in_degrees() } else { it }))
        }
        "gait" => recording.gait()?.map(|gaits| Sheet::of_parameters(&gaits)),
        "events" => recording.gait()?.map(|gaits| Sheet::of_events(&gaits)),
        "cycles" => {
            recording.gait_and_angles()?.map(|(gaits, it)| Sheet::of_cycles(&gaits, &in_unit(it)))
        }
        other => return Err(refusal(format!("there is no measurement `{other}`"))),
    })
}

#[pyfunction]
pub fn measure<'py>(
    py: Python<'py>,
    clip: &Clip,
    what: String,
    degrees: bool,
    words: Vec<String>,
) -> Result<Bound<'py, PyDict>> {
    columns(py, clip.run(py, move |recording| sheet(recording.clone(), &what, degrees, &words))?)
}

/// For each source, the samples that it decodes to, or `None` for a clip or a file of motion.
#[pyfunction]
pub fn panels(
    py: Python<'_>,
    sources: Vec<Bound<'_, PyAny>>,
    like: Option<&Clip>,
    words: Vec<String>,
) -> Result<Vec<Option<Vec<Clip>>>> {
    let flags::Viewing { unpack, samples: chosen, wants_tensor, .. } = flags::viewing(&words)?;
    let unpack = like.iter().fold(unpack, |it, like| it.like_recording(like.recording.clone()));
    let decode = |source: &Bound<'_, PyAny>| -> Result<_> {
        let path = source.extract::<PathBuf>().ok();
        let samples = match &path {
            Some(path) if unpack.takes(path) => Samples::open(path)?,
            None if !source.is_instance_of::<Clip>() => owned(source)?.into(),
            _ => return Ok(None),
        };
        let (unpack, chosen) = (unpack.clone(), chosen.clone());
        let Warned { value, warnings } = apart(py, move || Ok(unpack.run(samples, &chosen)?))?;
        warn_all(py, path.as_deref(), &warnings)?;
        Ok(Some(value.into_iter().map(Unpacked::into_shown).map(Clip::from).collect()))
    };
    let all = sources.iter().map(decode).collect::<Result<Vec<_>>>()?;
    if (wants_tensor || like.is_some()) && all.iter().all(Option::is_none) {
        return Err(refusal("a keyword is for tensors, and there is none; a .npy needs --like"));
    }
    Ok(all)
}

/// Draws a page, or else saves whatever `path` names and gives its bytes.
#[pyfunction]
pub fn view<'py>(
    py: Python<'py>,
    clips: Vec<PyRef<'py, Clip>>,
    path: Option<PathBuf>,
    words: Vec<String>,
) -> Result<Bound<'py, PyBytes>> {
    let (view, recordings) =
        (flags::viewing(&words)?.view, clips.iter().map(|clip| clip.recording.clone()).collect());
    let drawn = apart(py, move || {
        Ok(match path {
            Some(path) => view.save(recordings, path)?,
            None => view.draw(recordings, Picture::Html)?,
        })
    })?;
    for (file, warning) in drawn.warnings {
        warn_all(py, file.as_deref(), &[warning])?;
    }
    Ok(PyBytes::new(py, &drawn.bytes))
}
