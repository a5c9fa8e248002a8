//! SLEAP's own `.slp`: tables of frames, instances and points, and a skeleton as JSON.

use std::collections::HashSet;

use hdf5_pure::AttrValue;
use serde_json::Value;

use super::records::Records;
use super::store::{Store, damaged};
use crate::read::instances::{self, Instance, Spot, Videos};
use crate::read::{Tracks, renamed};
use crate::structure_file::sleap::Graph;
use crate::text::check_name;
use crate::{Error, Format};

fn faulty(problem: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the SLEAP file is damaged: {problem}"))
}

/// An array with a JSON value in each entry.
fn json_list(file: &Store, name: &str) -> Result<Vec<Value>, Error> {
    let parse =
        |text: &String| serde_json::from_str(text).map_err(|it| faulty(format!("`{name}`: {it}")));
    file.texts(name)?.iter().map(parse).collect()
}

/// The rows from `start` to `end`.
fn between<'a, T>(rows: &'a [T], start: f64, end: f64, what: &str) -> Result<&'a [T], Error> {
    rows.get(start as usize..end as usize)
        .ok_or_else(|| faulty(format!("it refers to {what} that it does not have")))
}

/// Each frame that has instances: its number, and where they start and end.
fn frames(file: &Store) -> Result<Vec<[f64; 3]>, Error> {
    let fields = ["frame_idx", "instance_id_start", "instance_id_end", "video"];
    let mut frames = Records::read(file, "frames")?.rows(fields)?;
    frames.retain(|[_, start, end, _]| end > start);
    let (known, mut videos) =
        (json_list(file, "videos_json").unwrap_or_default(), Videos::default());
    for run in frames.chunk_by(|a, b| a[3] == b[3]) {
        let video = known.get(run[0][3] as usize).unwrap_or(&Value::Null);
        let name = video["backend"]["filename"].as_str().or(video["filename"].as_str());
        // Videos that are stored in the file all have one name.
        let name: String = name.unwrap_or("video").chars().take(1024).collect();
        videos.note(&format!("{name} #{}", run[0][3]));
    }
    videos.check()?;
    Ok(frames.into_iter().map(|[frame, start, end, _]| [frame, start, end]).collect())
}

pub(super) fn read(file: &Store) -> Result<Tracks, Error> {
    let about = file.0.group("metadata").and_then(|group| group.attrs()).map_err(damaged)?;
    let json = about
        .get("json")
        .and_then(AttrValue::as_str)
        .ok_or_else(|| faulty("it has no skeleton"))?;
    let json: Value = serde_json::from_str(json).map_err(faulty)?;
    // Before this version, a pixel's corner and not its middle had whole coordinates.
    let is_old = about.get("format_id").and_then(AttrValue::as_f64).is_some_and(|id| id < 1.1);
    let shift = if is_old { 0.5 } else { 0.0 };

    let mut warnings = Vec::new();
    let track_name =
        |track: &Value| track[1].as_str().map_or_else(|| track[1].to_string(), str::to_owned);
    let tracks: Vec<_> = json_list(file, "tracks_json")?.iter().map(track_name).collect();
    tracks.iter().try_for_each(|name| check_name(name)).map_err(Error::invalid)?;
    let tracks = renamed(&tracks, &mut warnings);
    let fields = [
        "instance_id",
        "instance_type",
        "skeleton",
        "track",
        "from_predicted",
        "point_id_start",
        "point_id_end",
    ];
    let instances = Records::read(file, "instances")?.rows(fields)?;
    let labelled = Records::read(file, "points")?.rows(["x", "y", "visible"])?;
    let labelled: Vec<_> =
        labelled.into_iter().map(|[x, y, seen]| [x, y, seen, f64::NAN]).collect();
    let predicted = Records::read(file, "pred_points")?.rows(["x", "y", "visible", "score"])?;

    let skeleton = instances.first().map_or(0.0, |first| first[2]);
    if instances.iter().any(|instance| instance[2] != skeleton) {
        return Err(Error::invalid("its instances have several skeletons; save each on its own"));
    }
    let graph = Graph::of_slp(&json["skeletons"][skeleton as usize], &json["nodes"])?;
    let (mut all, mut held) = (Vec::new(), 0);
    for [time, start, end] in frames(file)? {
        let own = between(&instances, start, end, "instances")?;
        held += own.len() * (graph.points.len() + 1);
        file.check_room("instances", 6 * held as u64)?;
        let corrected: HashSet<_> =
            own.iter().filter(|it| it[1] == 0.0).map(|it| it[4] as i64).collect();
        let mut taken = HashSet::new();
        for &[id, kind, _, track, _, start, end] in own {
            let is_users = kind == 0.0;
            if !is_users && corrected.contains(&(id as i64)) {
                continue;
            }
            let points =
                between(if is_users { &labelled } else { &predicted }, start, end, "points")?;
            if points.len() != graph.points.len() {
                return Err(faulty("an instance does not have the points of its skeleton"));
            }
            let spots = points.iter().enumerate().map(|(point, &[x, y, visible, score])| {
                let position =
                    if visible == 0.0 { [f64::NAN; 3] } else { [x - shift, y - shift, 0.0] };
                Spot { point, position, confidence: Some(score) }
            });
            // SLEAP lets a track have two instances in a frame. The second is then left without.
            let has_track = track >= 0.0 && taken.insert((track as usize, is_users));
            let track = match has_track {
                true => between(&tracks, track, track + 1.0, "tracks")?.concat(),
                false => String::new(),
            };
            all.push(Instance { time, track, spots: spots.collect() });
        }
    }
    let mut table =
        instances::table(all, &renamed(&graph.points, &mut warnings), 2, &mut warnings)?;
    // The points are worth having even if the edges make no structure.
    if let Some(structure) = graph.structure().ok().filter(|it| !it.segments().is_empty())
        && table.row_count() > 0
    {
        table.attach(structure)?;
    }
    Ok(Tracks::new(table, Format::SleapSlp, warnings))
}
