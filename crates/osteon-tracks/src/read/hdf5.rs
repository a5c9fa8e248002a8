//! SLEAP's analysis HDF5.

use std::ops::Range;
use std::sync::Arc;

use hdf5_pure::{Dataset, File};
use osteon_structure::PointTable;

use super::{KEYS, ONLY_INDIVIDUAL, Tracks, renamed};
use crate::structure_file::from_edges;
use crate::{Error, Format};

/// Deflate shrinks nothing by more than this, so a larger array is a damaged size.
const MOST_COMPRESSION: u64 = 1032;
/// A file may unpack to this many numbers, and [`NUMBERS_A_BYTE`] more for each of its bytes.
const ANY_NUMBERS: u64 = 1 << 24;
const NUMBERS_A_BYTE: u64 = 32;
/// The memory that a series takes even with no rows, in numbers.
const SERIES: usize = 32;

fn damaged(error: hdf5_pure::Error) -> Error {
    Error::invalid(format!(
        "the HDF5 file is damaged or cut short, or stored in a way that cannot be read: {error}"
    ))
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
        // The library makes room for a chunk's stated size before it looks at the file's. What it
        // cannot list here has no chunks, has a checksum on them, or fails when it is read.
        let mut stored = dataset.chunks().into_iter().flatten();
        if stored.any(|chunk| chunk.address.saturating_add(chunk.storage_size) > self.0.file_size())
        {
            return Err(Error::invalid(format!(
                "the HDF5 file is damaged or cut short: a part of `{name}` lies beyond its end"
            )));
        }
        let chunk = dataset.chunk_shape().map_err(damaged)?.unwrap_or_default();
        self.check_room(name, chunk.into_iter().fold(element.div_ceil(8), u64::saturating_mul))?;
        Ok((!shape.contains(&0))
            .then(|| (dataset, shape.iter().map(|&size| size as usize).collect())))
    }

    /// Refuses to hold far more numbers than a recording of this size has.
    fn check_room(&self, name: &str, numbers: u64) -> Result<(), Error> {
        let most = ANY_NUMBERS + NUMBERS_A_BYTE * self.0.file_size();
        if numbers <= most {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "`{name}` unpacks to over {most} numbers, the limit for a file of its size; save it uncompressed"
        )))
    }

    fn strings(&self, name: &str) -> Result<Vec<String>, Error> {
        let Some((dataset, shape)) = self.array(name)? else { return Ok(Vec::new()) };
        let count = shape.iter().product::<usize>() as u64;
        if count > self.0.file_size() {
            return Err(Error::invalid(format!("`{name}` has more names than the file has bytes")));
        }
        let fixed = count * dataset.element_size().map_err(damaged)?;
        self.check_room(name, fixed.max(dataset.vlen_string_payload_size().unwrap_or(0)))?;
        let names = dataset.read_string().map_err(damaged)?;
        names.iter().try_for_each(|name| crate::text::check_name(name)).map_err(Error::invalid)?;
        Ok(names)
    }
}

/// These entries along an array's first axis, which have `len` values in all.
fn numbers(dataset: &Dataset, rows: Range<usize>, len: usize) -> Result<Vec<f64>, Error> {
    let values = dataset.read_f64_rows(rows.start as u64, rows.len() as u64).map_err(damaged)?;
    if values.len() == len {
        Ok(values)
    } else {
        Err(Error::invalid("the HDF5 file is damaged: an array does not have its stated size"))
    }
}

/// The frames to keep of a track. Tracking breaks up into hundreds of short ones, whose empty
/// frames would outweigh everything else.
fn frames_to_keep(frames: usize, is_seen: impl Fn(&usize) -> bool) -> Range<usize> {
    let span = (0..frames).find(&is_seen).unwrap_or(0)
        ..(0..frames).rfind(&is_seen).map_or(0, |last| last + 1);
    if span.len() < frames / 4 && frames > 1000 { span } else { 0..frames }
}

pub(super) fn read(bytes: Vec<u8>) -> Result<Tracks, Error> {
    let file = Analysis(File::from_bytes(bytes).map_err(damaged)?);
    let mut warnings = Vec::new();
    let nodes = renamed(&file.strings("node_names")?, &mut warnings);
    let Some((positions, shape)) = (if nodes.is_empty() { None } else { file.array("tracks")? })
    else {
        let problem = "it is HDF5, but has no SLEAP `tracks` and `node_names`; from SLEAP export an analysis file, and from DeepLabCut a CSV";
        return Err(Error::Unrecognized { problem: problem.to_owned() });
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
    let per_track = nodes.len() * frames;
    let scores = file.array("point_scores")?.filter(|(_, own)| {
        own.len() == 3
            && own[0] == shape[0]
            && own.iter().product::<usize>() == individuals.len() * per_track
    });

    let mut builder = PointTable::builder(KEYS);
    builder.levels("individual", &individuals)?.levels("keypoint", &nodes)?;
    // As few tracks at a time as the layout and the chunks allow.
    let chunk = positions
        .chunk_shape()
        .map_err(damaged)?
        .and_then(|chunk| chunk.first().copied())
        .unwrap_or(1) as usize;
    let at_once = if frames_last { chunk.max(1) } else { individuals.len() };
    let mut held = 0;
    for (batch, names) in individuals.chunks(at_once).enumerate() {
        file.check_room("tracks", (3 * names.len() * per_track) as u64)?;
        let rows =
            if frames_last { batch * at_once..batch * at_once + names.len() } else { 0..frames };
        let values = numbers(&positions, rows.clone(), 2 * names.len() * per_track)?;
        let scores = scores
            .as_ref()
            .map(|(scores, _)| numbers(scores, rows, names.len() * per_track))
            .transpose()?;
        for (track, individual) in names.iter().enumerate() {
            let at = |node: usize, axis: usize, axes: usize, frame: usize| match frames_last {
                true => ((track * axes + axis) * nodes.len() + node) * frames + frame,
                false => ((frame * names.len() + track) * nodes.len() + node) * axes + axis,
            };
            let kept = frames_to_keep(frames, |&frame| {
                (0..nodes.len()).any(|node| !values[at(node, 0, 2, frame)].is_nan())
            });
            held += (3 * kept.len() + SERIES) * nodes.len();
            file.check_room("tracks", held as u64)?;
            let times: Arc<[f64]> = kept.clone().map(|frame| frame as f64).collect();
            for (node, name) in nodes.iter().enumerate() {
                let column = |array: &[f64], axis, axes| {
                    kept.clone().map(|frame| array[at(node, axis, axes, frame)]).collect()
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
