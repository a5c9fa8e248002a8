//! SLEAP's analysis HDF5.

use std::sync::Arc;

use hdf5_pure::{Dataset, File};
use osteon_structure::PointTable;

use super::{KEYS, ONLY_INDIVIDUAL, Tracks, renamed};
use crate::structure::from_edges;
use crate::{Error, Format};

/// Deflate shrinks nothing by more than this, so a larger array is a damaged size.
const MOST_COMPRESSION: u64 = 1032;

fn damaged(error: hdf5_pure::Error) -> Error {
    Error::invalid(format!("the HDF5 file is damaged or cut short: {error}"))
}

struct Analysis(File);

impl Analysis {
    /// An array that is not empty, with its shape.
    fn array(&self, name: &str) -> Result<Option<(Dataset, Vec<usize>)>, Error> {
        if !self.0.root().datasets().map_err(damaged)?.iter().any(|own| own == name) {
            return Ok(None);
        }
        let dataset = self.0.dataset(name).map_err(damaged)?;
        let (shape, element) =
            (dataset.shape().map_err(damaged)?, dataset.element_size().map_err(damaged)?);
        for shape in
            [Some(shape.clone()), dataset.chunk_shape().map_err(damaged)?].into_iter().flatten()
        {
            let bytes =
                shape.iter().fold(element.max(1), |bytes, &size| bytes.saturating_mul(size));
            if bytes / MOST_COMPRESSION > self.0.file_size() {
                return Err(Error::invalid(format!(
                    "the HDF5 file is damaged: `{name}` is larger than the file could hold"
                )));
            }
        }
        Ok((!shape.contains(&0))
            .then(|| (dataset, shape.iter().map(|&size| size as usize).collect())))
    }

    fn strings(&self, name: &str) -> Result<Vec<String>, Error> {
        self.array(name)?
            .map_or(Ok(Vec::new()), |(dataset, _)| dataset.read_string().map_err(damaged))
    }

    fn numbers(&self, name: &str) -> Result<Option<(Vec<f64>, Vec<usize>)>, Error> {
        let Some((dataset, shape)) = self.array(name)? else { return Ok(None) };
        let values = dataset.read_f64().map_err(damaged)?;
        let is_whole = values.len() == shape.iter().product::<usize>();
        if is_whole {
            Ok(Some((values, shape)))
        } else {
            Err(Error::invalid(format!(
                "the HDF5 file is damaged: `{name}` does not have its stated size"
            )))
        }
    }
}

pub(super) fn read(bytes: Vec<u8>) -> Result<Tracks, Error> {
    let file = Analysis(File::from_bytes(bytes).map_err(damaged)?);
    let mut warnings = Vec::new();
    let nodes = renamed(&file.strings("node_names")?, &mut warnings);
    let Some((values, shape)) = (if nodes.is_empty() { None } else { file.numbers("tracks")? })
    else {
        let reason = "it is HDF5, but has no SLEAP `tracks` and `node_names`; from SLEAP export an analysis file, and from DeepLabCut a CSV";
        return Err(Error::Unrecognized { reason: reason.to_owned() });
    };
    let mut individuals = renamed(&file.strings("track_names")?, &mut warnings);
    if individuals.is_empty() {
        individuals.push(ONLY_INDIVIDUAL.to_owned());
    }
    // SLEAP writes (track, xy, node, frame), and sleap-io can write (frame, track, node, xy).
    let (frames, frames_last) = match shape[..] {
        [tracks, 2, points, frames] if [tracks, points] == [individuals.len(), nodes.len()] => {
            (frames, true)
        }
        [frames, tracks, points, 2] if [tracks, points] == [individuals.len(), nodes.len()] => {
            (frames, false)
        }
        _ => {
            return Err(Error::invalid(format!(
                "`tracks` has the shape {shape:?}, which does not fit {} tracks and {} nodes",
                individuals.len(),
                nodes.len()
            )));
        }
    };
    let scores = file
        .numbers("point_scores")?
        .map(|(scores, _)| scores)
        .filter(|scores| 2 * scores.len() == values.len());

    let (mut builder, times) =
        (PointTable::builder(KEYS), (0..frames).map(|frame| frame as f64).collect::<Arc<[f64]>>());
    builder.levels("individual", &individuals)?.levels("keypoint", &nodes)?;
    for (track, individual) in individuals.iter().enumerate() {
        for (node, name) in nodes.iter().enumerate() {
            let column = |array: &[f64], axis: usize, axes: usize| -> Vec<f64> {
                let at = |frame: usize| match frames_last {
                    true => ((track * axes + axis) * nodes.len() + node) * frames + frame,
                    false => {
                        ((frame * individuals.len() + track) * nodes.len() + node) * axes + axis
                    }
                };
                (0..frames).map(|frame| array[at(frame)]).collect()
            };
            let coordinates = vec![column(&values, 0, 2), column(&values, 1, 2)];
            builder.push_series(
                &[individual, name],
                times.clone(),
                coordinates,
                scores.as_ref().map(|scores| column(scores, 0, 1)),
            )?;
        }
    }
    let (mut table, edges) = (builder.build()?, file.strings("edge_names")?);
    // The points are worth having even if the edges make no structure.
    if let Ok(structure) = from_edges(&nodes, edges.as_chunks().0, &[])
        && !edges.is_empty()
    {
        table.attach(structure)?;
    }
    Ok(Tracks { table, format: Format::SleapHdf5, warnings })
}
