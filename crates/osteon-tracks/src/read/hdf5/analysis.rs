//! SLEAP's analysis HDF5.

use std::ops::Range;
use std::sync::Arc;

use hdf5_pure::Dataset;
use osteon_structure::PointTable;

use super::store::{Store, damaged, numbers};
use crate::read::{KEYS, ONLY_INDIVIDUAL, Tracks, renamed};
use crate::structure_file::from_edges;
use crate::{Error, Format};

/// The memory that a series takes even with no rows, in numbers.
const SERIES: usize = 32;

/// The axes' names, in the order that an [`Order`] counts them.
const AXES: [&str; 4] = ["track", "xy", "node", "frame"];
const XY: usize = 1;
const FRAME: usize = 3;

/// Which of [`AXES`] each of an array's axes is.
type Order = Vec<usize>;

/// The order that an array's `dims` attribute states.
fn stated_order(array: &Dataset) -> Option<Order> {
    let attributes = array.attrs().ok()?;
    let text = attributes.get("dims")?.as_strings()?.join(" ");
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(|word| AXES.iter().position(|axis| word.starts_with(axis))).collect()
}

fn fits(order: &[usize], shape: &[usize], sizes: [usize; 4]) -> bool {
    let is_distinct = (1..order.len()).all(|at| !order[..at].contains(&order[at]));
    is_distinct && order.iter().map(|&axis| sizes[axis]).eq(shape.iter().copied())
}

/// How far apart the neighbours along each of [`AXES`] are.
fn strides(order: &[usize], sizes: [usize; 4]) -> [usize; 4] {
    let (mut strides, mut stride) = ([0; 4], 1);
    for &axis in order.iter().rev() {
        strides[axis] = stride;
        stride *= sizes[axis];
    }
    strides
}

/// The frames to keep of a track. Tracking breaks up into hundreds of short ones, whose empty
/// frames would outweigh everything else.
fn frames_to_keep(frames: usize, is_seen: impl Fn(&usize) -> bool) -> Range<usize> {
    let span = (0..frames).find(&is_seen).unwrap_or(0)
        ..(0..frames).rfind(&is_seen).map_or(0, |last| last + 1);
    if span.len() < frames / 4 && frames > 1000 { span } else { 0..frames }
}

pub(super) fn read(file: &Store) -> Result<Tracks, Error> {
    let mut warnings = Vec::new();
    let nodes = renamed(&file.strings("node_names")?, &mut warnings);
    let (positions, shape) =
        file.array("tracks")?.ok_or_else(|| Error::invalid("its SLEAP `tracks` are empty"))?;
    let mut individuals = renamed(&file.strings("track_names")?, &mut warnings);
    if individuals.is_empty() {
        individuals.push(ONLY_INDIVIDUAL.to_owned());
    }
    // With no word on it, SLEAP's order and its reverse, or that of sleap-io's `standard`.
    let usual = || vec![vec![0, 1, 2, 3], vec![3, 0, 2, 1], vec![3, 2, 1, 0]];
    let orders = stated_order(&positions).map_or_else(usual, |order| vec![order]);
    let fitting = orders.into_iter().find_map(|order| {
        let frames = *shape.get(order.iter().position(|&axis| axis == FRAME)?)?;
        let sizes = [individuals.len(), 2, nodes.len(), frames];
        (order.len() == 4 && fits(&order, &shape, sizes)).then_some((order, sizes))
    });
    let (order, sizes) = fitting.ok_or_else(|| {
        Error::invalid(format!(
            "`tracks` has the shape {shape:?}, which does not fit {} tracks and {} nodes",
            individuals.len(),
            nodes.len()
        ))
    })?;
    let (frames, per_track) = (sizes[FRAME], nodes.len() * sizes[FRAME]);
    let scores = file.array("point_scores")?.and_then(|(scores, shape)| {
        let flat = || order.iter().copied().filter(|&axis| axis != XY).collect();
        let own = stated_order(&scores).unwrap_or_else(flat);
        (own.len() == 3 && !own.contains(&XY) && fits(&own, &shape, sizes)).then_some((scores, own))
    });
    let tracks_first = order[0] == 0 && scores.as_ref().is_none_or(|(_, own)| own[0] == 0);

    let mut builder = PointTable::builder(KEYS);
    builder.levels("individual", &individuals)?.levels("keypoint", &nodes)?;
    // As few tracks at a time as the layout and the chunks allow.
    let chunk = positions
        .chunk_shape()
        .map_err(damaged)?
        .and_then(|chunk| chunk.first().copied())
        .unwrap_or(1) as usize;
    let at_once = if tracks_first { chunk.max(1) } else { individuals.len() };
    let mut held = 0;
    for (batch, names) in individuals.chunks(at_once).enumerate() {
        file.check_room("tracks", (3 * names.len() * per_track) as u64)?;
        let part = |array: &Dataset, order: &[usize], len: usize| {
            let start = if tracks_first { batch * at_once } else { 0 };
            let rows = start..start + if tracks_first { names.len() } else { sizes[order[0]] };
            Ok::<_, Error>((numbers(array, rows, len)?, strides(order, sizes)))
        };
        let values = part(&positions, &order, 2 * names.len() * per_track)?;
        let scores = scores.as_ref().map(|(array, own)| part(array, own, names.len() * per_track));
        let scores = scores.transpose()?;
        for (track, individual) in names.iter().enumerate() {
            let at =
                |(array, by): &(Vec<f64>, [usize; 4]), axis: usize, node: usize, frame: usize| {
                    array[track * by[0] + axis * by[1] + node * by[2] + frame * by[3]]
                };
            let kept = frames_to_keep(frames, |&frame| {
                (0..nodes.len()).any(|node| !at(&values, 0, node, frame).is_nan())
            });
            held += (3 * kept.len() + SERIES) * nodes.len();
            file.check_room("tracks", held as u64)?;
            let times: Arc<[f64]> = kept.clone().map(|frame| frame as f64).collect();
            for (node, name) in nodes.iter().enumerate() {
                let column =
                    |array, axis| kept.clone().map(|frame| at(array, axis, node, frame)).collect();
                let coordinates = vec![column(&values, 0), column(&values, 1)];
                builder.push_series(
                    &[individual, name],
                    times.clone(),
                    coordinates,
                    scores.as_ref().map(|scores| column(scores, 0)),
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
    Ok(Tracks::new(table, Format::SleapHdf5, warnings))
}
