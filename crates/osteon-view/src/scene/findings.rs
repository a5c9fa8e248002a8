//! The check's findings: all are counted and marked, and as many as fit are listed.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use osteon_io::structure::{Attached, Check, Finding, FindingKind, kind};
use serde::Serialize;

use super::owned::name_of;
use super::worst::{self, Worst};
use super::{Body, Clock, Point};
use crate::Result;

/// The list has room for between these many, by how much of the page its frames would take.
const ROOM: [usize; 2] = [100, 2000];
/// Marks that are nearer than this part of the timeline become one.
const NEAR: f64 = 1.0 / 4000.0;

/// `None` and empty if there was no check.
#[derive(Default, Serialize)]
pub struct Findings {
    findings: Option<Vec<Listed>>,
    tallies: Vec<Tally>,
}

/// Times are seconds on the timeline.
#[derive(Serialize)]
struct Listed {
    kind: FindingKind,
    text: String,
    frames: [i64; 2],
    start: f64,
    end: f64,
    worst: f64,
    body: Option<usize>,
    points: Vec<Culprit>,
}

/// A point that a finding is about.
#[derive(Serialize)]
struct Culprit {
    name: String,
    /// Among its body's points, if it is drawn.
    dot: Option<usize>,
    /// Where it is in the worst frame or, if it is missing then, where it was seen.
    place: Option<[f64; 3]>,
}

/// Every finding of one kind.
#[derive(Serialize)]
struct Tally {
    kind: FindingKind,
    count: usize,
    spans: Vec<[f64; 2]>,
}

pub struct Survey {
    /// In order of time.
    all: Vec<Finding>,
    listed: Vec<(Finding, Worst)>,
}

/// Reorders the findings so that each value of `key` has its first before any has its second.
fn in_turns<'a, K: Eq + Hash>(findings: &mut [&'a Finding], key: impl Fn(&'a Finding) -> K) {
    let (mut counts, mut turns) = (HashMap::new(), Vec::new());
    for &finding in &*findings {
        let count = counts.entry(key(finding)).or_insert(0_usize);
        *count += 1;
        turns.push((*count, finding));
    }
    turns.sort_by_key(|(turn, _)| *turn);
    findings.iter_mut().zip(turns).for_each(|(place, (_, finding))| *place = finding);
}

/// The worst of each kind and of each point, so that a common fault never crowds out a rare one.
fn choose(all: &[Finding], room: usize) -> Vec<&Finding> {
    let mut chosen: Vec<_> = all.iter().collect();
    let excess = |finding: &Finding| (finding.value - finding.allowed).abs();
    chosen.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    in_turns(&mut chosen, |finding| (finding.kind, &finding.labels, &finding.name));
    in_turns(&mut chosen, |finding| finding.kind);
    chosen.truncate(room.clamp(ROOM[0], ROOM[1]));
    chosen.sort_by_key(|finding| (finding.first_frame, finding.kind));
    chosen
}

impl Survey {
    pub fn new(points: Attached<'_, kind::Points>, room: usize) -> Result<Self> {
        let mut all = points.check(&Check::new())?.findings;
        all.sort_by_key(|finding| finding.first_frame);
        let chosen = choose(&all, room);
        let worst = worst::of_each(&chosen, points)?;
        Ok(Self { listed: chosen.into_iter().cloned().zip(worst).collect(), all })
    }

    /// The file's times that the listed findings open.
    pub fn moments(&self) -> impl Iterator<Item = f64> {
        self.listed.iter().map(|(_, worst)| worst.time)
    }

    fn tallies(&self, clock: &Clock) -> Vec<Tally> {
        let mut tallies = BTreeMap::new();
        for &Finding { kind, start, end, .. } in &self.all {
            let tally = tallies.entry(kind).or_insert(Tally { kind, count: 0, spans: Vec::new() });
            let (start, end) = (start - clock.origin, end - clock.origin);
            tally.count += 1;
            match tally.spans.last_mut() {
                Some([_, last]) if start - *last <= NEAR * clock.duration() => {
                    *last = last.max(end);
                }
                _ => tally.spans.push([start, end]),
            }
        }
        tallies.into_values().collect()
    }

    pub fn on_page(
        self,
        bodies: &[Body],
        clock: &Clock,
        placed: impl Fn(Point) -> Point,
        notes: &mut Vec<String>,
    ) -> Findings {
        let (shown, count, tallies) = (self.listed.len(), self.all.len(), self.tallies(clock));
        if shown < count {
            notes.push(format!(
                "{shown} of {count} findings are listed, the worst of each kind; `osteon check` gives all"
            ));
        }
        let dots: Vec<_> = bodies.iter().map(Body::indices).collect();
        let listed = self.listed.into_iter().map(|(finding, worst)| {
            let whose = name_of(&finding.labels);
            let body = bodies.iter().position(|body| body.name == whose);
            let culprit = |(name, place): (String, Option<Point>)| Culprit {
                dot: body.and_then(|body| dots[body].get(name.as_str()).copied()),
                place: place.map(|place| placed(place).into()),
                name,
            };
            Listed {
                kind: finding.kind,
                text: format!("{}: {}", finding.name, finding.detail()),
                frames: [finding.first_frame, finding.last_frame],
                start: finding.start - clock.origin,
                end: finding.end - clock.origin,
                worst: clock.times[clock.row_of(worst.time)],
                body,
                points: worst.points.into_iter().map(culprit).collect(),
            }
        });
        Findings { findings: Some(listed.collect()), tallies }
    }
}
