//! The frame in which a finding is at its worst, and where its points are then.

use std::collections::HashMap;

use osteon_io::structure::{Attached, Finding, FindingKind, Series, Structure, kind};

use super::clock::nearest;
use super::owned::{labelled, name_of};
use super::{Point, quantile};
use crate::Result;

type Track<'a> = Series<'a, kind::Points>;

pub struct Worst {
    /// As the file has it.
    pub time: f64,
    /// The points that the finding is about. One that is missing has the place it was seen in.
    pub points: Vec<(String, Option<Point>)>,
}

pub fn of_each(findings: &[&Finding], points: Attached<'_, kind::Points>) -> Result<Vec<Worst>> {
    if findings.is_empty() {
        return Ok(Vec::new());
    }
    let has_limits = findings.iter().any(|finding| finding.kind == FindingKind::Limit);
    let (table, angles) =
        (points.with_midpoints()?, has_limits.then(|| points.angles()).transpose()?);
    let tracks: HashMap<_, _> = labelled(&table, points.variable()).collect();
    let angles: HashMap<_, _> = angles.iter().flat_map(|it| labelled(it, "joint")).collect();
    let worst = |finding: &&Finding| {
        let (whose, names) = (name_of(&finding.labels), about(points.structure(), finding));
        let track = |name| tracks.get(&(whose.clone(), name));
        let own: Vec<_> = names.iter().filter_map(|&name| track(name)).collect();
        let time = match (finding.kind, &own[..]) {
            (FindingKind::Limit, _) => {
                angles.get(&(whose.clone(), finding.name.as_str())).and_then(|joint| {
                    let fit = |row: usize| Some(-(joint.angles()[row] - finding.value).abs());
                    highest(finding, joint.times(), fit)
                })
            }
            (FindingKind::Gap, [track]) => {
                // With nothing before it, the gap's end shows where the point belongs.
                last_seen(track, finding.start).is_none().then_some(finding.end)
            }
            (FindingKind::Jump, [track]) => furthest_off(finding, track),
            (_, [from, to]) => worst_distance(finding, from, to),
            _ => None,
        };
        let time = time.unwrap_or(finding.start);
        let place = |track| last_seen(track, time).or_else(|| next_seen(track, time));
        let points = names.iter().map(|&name| (name.to_owned(), track(name).and_then(place)));
        Worst { time, points: points.collect() }
    };
    Ok(findings.iter().map(worst).collect())
}

/// The names of the points that a finding is about.
fn about<'a>(structure: &'a Structure, finding: &'a Finding) -> Vec<&'a str> {
    let name = finding.name.as_str();
    let segment = |name: &str| structure.segments().iter().find(|it| it.name() == name);
    match finding.kind {
        FindingKind::Spread | FindingKind::Length => {
            segment(name).map_or(Vec::new(), |it| vec![it.from(), it.to()])
        }
        FindingKind::Limit => {
            let joint = structure.joints().iter().find(|joint| joint.name() == name);
            let pivot = joint.and_then(|joint| {
                let line = || structure.lines().iter().find(|it| it.name() == joint.b());
                let frame = || structure.frames().iter().find(|it| it.name() == joint.b());
                segment(joint.b()).or_else(line).map(|it| it.from()).or_else(|| frame()?.origin())
            });
            pivot.into_iter().collect()
        }
        FindingKind::Swap => {
            let point = |index: usize| structure.points()[index].as_str();
            let mut pairs = structure.pairs().into_iter().map(|it| [it.left, it.right].map(point));
            pairs.find(|pair| pair.join("/") == name).map_or(Vec::new(), Vec::from)
        }
        _ => vec![name],
    }
}

/// The first time, among the finding's, whose row has the highest score.
fn highest(finding: &Finding, times: &[f64], score: impl Fn(usize) -> Option<f64>) -> Option<f64> {
    let rows = nearest(times, finding.start)..=nearest(times, finding.end);
    let scored = rows.rev().filter_map(|row| Some((row, score(row).filter(|it| it.is_finite())?)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| times[row])
}

fn last_seen(track: &Track<'_>, time: f64) -> Option<Point> {
    (0..track.times().partition_point(|&own| own <= time)).rev().find_map(|row| track.position(row))
}

fn next_seen(track: &Track<'_>, time: f64) -> Option<Point> {
    let times = track.times();
    (times.partition_point(|&own| own < time)..times.len()).find_map(|row| track.position(row))
}

/// When a point is furthest from where it was on either side of its jump.
fn furthest_off(finding: &Finding, track: &Track<'_>) -> Option<f64> {
    let before = last_seen(track, finding.start.next_down());
    let sides = [before, next_seen(track, finding.end.next_up())];
    highest(finding, track.times(), |row| {
        let place = track.position(row)?;
        Some(sides.iter().flatten().map(|side| (place - side).norm()).sum())
    })
}

/// When two points are the finding's value apart or, for a spread, furthest from their median.
fn worst_distance(finding: &Finding, from: &Track<'_>, to: &Track<'_>) -> Option<f64> {
    let distance = |row: usize| {
        let time = from.times()[row];
        let other = to.times().binary_search_by(|own| own.total_cmp(&time)).ok()?;
        Some((from.position(row)? - to.position(other)?).norm())
    };
    let (sign, mark) = match finding.kind {
        FindingKind::Spread => (1.0, quantile((0..from.times().len()).filter_map(distance), 0.5)?),
        _ => (-1.0, finding.value),
    };
    highest(finding, from.times(), |row| Some(sign * (distance(row)? - mark).abs()))
}
