//! Joint angles over time.

use std::collections::HashMap;

use osteon_io::skeleton::find_pairs;
use osteon_io::structure::{AngleTable, Joint, Series, Structure, kind};
use serde::Serialize;

use super::owned::labelled;
use super::{Body, Clock, Side, packed};

const MOST_CHARTS: usize = 100;
/// A thinned curve keeps its least and greatest angle in each of this many equal stretches.
const STRETCHES: usize = 1500;

/// A joint's angle in degrees.
#[derive(Serialize)]
struct Curve {
    name: String,
    side: Side,
    min: Option<f64>,
    max: Option<f64>,
    /// One for each of its body's rows.
    #[serde(serialize_with = "packed::numbers")]
    values: Vec<f64>,
    /// The least and greatest of each stretch, unless every frame is a row.
    #[serde(serialize_with = "packed::numbers")]
    ranges: Vec<f64>,
}

/// One joint, or a left one with its right.
#[derive(Serialize)]
pub struct Chart {
    body: usize,
    curves: Vec<Curve>,
}

/// Each time and angle that is not missing.
fn seen<'a>(series: &Series<'a, kind::Angles>) -> impl Iterator<Item = (f64, f64)> + use<'a> {
    let all = series.times().iter().copied().zip(series.angles().iter().copied());
    all.filter(|(_, angle)| angle.is_finite())
}

/// The times of each curve's least and greatest angle.
pub fn peaks(angles: &AngleTable) -> impl Iterator<Item = f64> {
    let order = |a: &(f64, f64), b: &(f64, f64)| a.1.total_cmp(&b.1);
    let curves = angles.series().take(2 * MOST_CHARTS);
    let ends = curves.flat_map(move |it| [seen(&it).min_by(order), seen(&it).max_by(order)]);
    ends.flatten().map(|(time, _)| time)
}

fn ranges(series: &Series<'_, kind::Angles>, clock: &Clock) -> Vec<f64> {
    let mut ranges = vec![[f64::NAN; 2]; STRETCHES];
    for (time, angle) in seen(series) {
        let stretch = ((time - clock.origin) / clock.duration() * STRETCHES as f64) as usize;
        let [low, high] = &mut ranges[stretch.min(STRETCHES - 1)];
        (*low, *high) = (low.min(angle), high.max(angle));
    }
    ranges.into_flattened()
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

pub fn all(
    structure: &Structure,
    angles: &AngleTable,
    bodies: &[Body],
    clock: &Clock,
    notes: &mut Vec<String>,
) -> Vec<Chart> {
    let by_name: HashMap<_, _> = labelled(angles, "joint").collect();
    let (mut charts, mut count) = (Vec::new(), 0);
    for group in grouped(structure.joints()) {
        for (index, body) in bodies.iter().enumerate() {
            let measured = group.iter().filter_map(|&(joint, side)| {
                let series = by_name.get(&(body.name.clone(), joint.name()))?;
                seen(series).next().map(|_| (joint, side, series))
            });
            let curve = |(joint, side, series): (&Joint, Side, &Series<'_, kind::Angles>)| {
                let picks = body.rows().map(|row| clock.pick(row, series.times()));
                let values = picks.map(|at| at.map_or(f64::NAN, |at| series.angles()[at]));
                let ranges = if clock.stride > 1 { ranges(series, clock) } else { Vec::new() };
                let [min, max] = [joint.min(), joint.max()]
                    .map(|limit| Some((limit? - joint.rest().unwrap_or(0.0)).to_degrees()));
                let name = joint.name().to_owned();
                Curve { name, side, min, max, values: values.collect(), ranges }
            };
            count += usize::from(measured.clone().next().is_some());
            if charts.len() < count.min(MOST_CHARTS) {
                charts.push(Chart { body: index, curves: measured.map(curve).collect() });
            }
        }
    }
    if count > MOST_CHARTS {
        notes.push(format!("{MOST_CHARTS} of {count} charts are shown; `osteon angles` gives all"));
    }
    charts
}
