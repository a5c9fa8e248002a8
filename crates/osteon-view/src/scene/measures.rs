//! The joint angles and the check's findings that go on a page's timeline.

use std::collections::HashMap;

use crate::Result;
use osteon_io::gait::Gait;
use osteon_io::skeleton::find_pairs;
use osteon_io::structure::Structure;
use osteon_io::structure::{AngleTable, Attached, Check, FindingKind, Joint, kind};
use serde::Serialize;

use super::walks::{self, Walk};
use super::{Body, Clock, Side, packed};

const MOST_CHARTS: usize = 100;
const MOST_FINDINGS: usize = 2000;

/// A joint's angle in degrees, in each of its body's rows.
#[derive(Serialize)]
struct Curve {
    name: String,
    side: Side,
    min: Option<f64>,
    max: Option<f64>,
    #[serde(serialize_with = "packed::numbers")]
    values: Vec<f64>,
}

/// One joint, or a left one with its right.
#[derive(Serialize)]
struct Chart {
    body: usize,
    curves: Vec<Curve>,
}

#[derive(Serialize)]
struct Finding {
    kind: FindingKind,
    text: String,
    /// Seconds on the timeline.
    start: f64,
    end: f64,
    body: Option<usize>,
    /// The body's points that it is about.
    points: Vec<usize>,
}

#[derive(Default, Serialize)]
pub struct Measures {
    charts: Vec<Chart>,
    walks: Vec<Walk>,
    /// `None` if there was no check.
    findings: Option<Vec<Finding>>,
}

type Points<'a> = Attached<'a, kind::Points>;

impl Measures {
    /// Measures every frame, whichever are shown, and notes what does not fit in the page.
    pub fn new(
        points: Points<'_>,
        gaits: &[Gait],
        bodies: &[Body],
        clock: &Clock,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let angles =
            (!points.structure().joints().is_empty()).then(|| points.angles()).transpose()?;
        let angles = angles.map(AngleTable::in_degrees);
        let mut charts = angles.as_ref().map_or(Vec::new(), |it| charts(points, it, bodies, clock));
        let walks = walks::all(gaits, angles.as_ref(), bodies, clock);
        let mut found = points.check(&Check::new())?.findings;
        if charts.len() > MOST_CHARTS {
            let count = charts.len();
            notes.push(format!(
                "{MOST_CHARTS} of {count} charts are shown; `osteon angles` gives all"
            ));
            charts.truncate(MOST_CHARTS);
        }
        found.sort_by_key(|finding| finding.first_frame);
        let every = found.len().div_ceil(MOST_FINDINGS).max(1);
        if every > 1 {
            let count = found.len();
            notes.push(format!(
                "1 in {every} of {count} findings is shown; `osteon check` gives all"
            ));
        }
        let indices: Vec<_> = bodies.iter().map(Body::indices).collect();
        let findings = found.iter().step_by(every).map(|finding| {
            let whose: Vec<_> = finding.labels.iter().map(|(_, label)| label.as_str()).collect();
            let whose = whose.join("/");
            let body = bodies.iter().position(|body| body.name == whose);

            let about = about(points.structure(), finding.kind, &finding.name);
            Finding {
                kind: finding.kind,
                text: format!("{}: {}", finding.name, finding.detail()),
                start: finding.start - clock.origin,
                end: finding.end - clock.origin,
                body,
                points: about.iter().filter_map(|name| indices[body?].get(name).copied()).collect(),
            }
        });
        Ok(Self { charts, walks, findings: Some(findings.collect()) })
    }
}

/// The names of the points that a finding is about.
fn about<'a>(structure: &'a Structure, kind: FindingKind, name: &'a str) -> Vec<&'a str> {
    let ends = |name: &str| {
        let segment = structure.segments().iter().find(|segment| segment.name() == name);
        segment.map_or(Vec::new(), |segment| vec![segment.from(), segment.to()])
    };
    match kind {
        FindingKind::Spread | FindingKind::Length => ends(name),
        FindingKind::Limit => {
            let joint = structure.joints().iter().find(|joint| joint.name() == name);
            joint.and_then(|joint| ends(joint.b()).first().copied()).into_iter().collect()
        }
        FindingKind::Swap => name.split('/').collect(),
        _ => vec![name],
    }
}

/// The joints of each chart, those with limits first.
fn grouped(joints: &[Joint]) -> Vec<Vec<(&Joint, Side)>> {
    let mut groups: Vec<_> = joints.iter().map(|joint| vec![(joint, Side::Middle)]).collect();
    for pair in find_pairs(&joints.iter().map(Joint::name).collect::<Vec<_>>()) {
        groups[pair.left] =
            vec![(&joints[pair.left], Side::Left), (&joints[pair.right], Side::Right)];
        groups[pair.right].clear();
    }
    groups
        .sort_by_key(|group| group.iter().all(|(joint, _)| joint.min().or(joint.max()).is_none()));
    groups
}

fn charts(points: Points<'_>, angles: &AngleTable, bodies: &[Body], clock: &Clock) -> Vec<Chart> {
    let (mut charts, mut by_name) = (Vec::new(), HashMap::new());
    for series in angles.series() {
        let labels = angles.keys().iter().zip(series.labels());
        let whose: Vec<_> =
            labels.filter(|(key, _)| key.name() != "joint").map(|(_, label)| label).collect();
        by_name.insert((whose.join("/"), series.label("joint")), series);
    }
    for group in grouped(points.structure().joints()) {
        for (index, body) in bodies.iter().enumerate() {
            let curve = |&(joint, side): &(&Joint, Side)| {
                let series = by_name.get(&(body.name.clone(), Some(joint.name())))?;
                let mut values = vec![f64::NAN; body.path.len()];
                for (&time, &angle) in series.times().iter().zip(series.column("angle")?) {
                    let steps = clock.steps_to(time);
                    let row = (steps / clock.stride).checked_sub(body.first);
                    let row = row.filter(|_| steps.is_multiple_of(clock.stride));
                    if let Some(value) = row.and_then(|row| values.get_mut(row)) {
                        *value = angle;
                    }
                }
                let [min, max] = [joint.min(), joint.max()]
                    .map(|limit| Some((limit? - joint.rest().unwrap_or(0.0)).to_degrees()));
                let is_seen = values.iter().any(|value| value.is_finite());
                is_seen.then(|| Curve { name: joint.name().to_owned(), side, min, max, values })
            };
            let curves: Vec<_> = group.iter().filter_map(curve).collect();
            charts.extend((!curves.is_empty()).then_some(Chart { body: index, curves }));
        }
    }
    charts
}
