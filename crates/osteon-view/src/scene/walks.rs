//! The steps of a walk, and its angles over the gait cycle.

use osteon_io::gait::{Cycle, Gait};
use osteon_io::skeleton::{self, name_words};
use osteon_io::structure::AngleTable;
use serde::Serialize;

use super::owned::name_of;
use super::{Body, Clock};

/// More joints than this are no gait report.
const MOST_PLOTS: usize = 30;

#[derive(Serialize)]
pub struct Walk {
    body: Option<usize>,
    events: Vec<Event>,
    /// The headline figures, in words.
    summary: String,
    /// Where in the cycle the left and the right foot leave the ground, in percent.
    offs: [Option<f64>; 2],
    plots: Vec<Plot>,
}

#[derive(Serialize)]
struct Event {
    side: &'static str,
    kind: &'static str,
    /// Seconds on the timeline.
    time: f64,
}

/// One joint's left and right curves.
#[derive(Serialize)]
struct Plot {
    name: String,
    curves: Vec<Band>,
}

/// Degrees at each percent of the cycle.
#[derive(Serialize)]
struct Band {
    side: &'static str,
    mean: Vec<Option<f32>>,
    std: Vec<f32>,
}

/// A joint's name without its side.
fn title(joint: &str) -> String {
    let mut words = name_words(joint);
    words.retain(|word| !matches!(word.as_str(), "l" | "r" | "left" | "right"));
    words.join(" ")
}

fn plots(cycles: Vec<Cycle>) -> Vec<Plot> {
    let mut plots = Vec::<Plot>::new();
    for Cycle { joint, side, angles, .. } in cycles {
        let band = Band {
            side: side.name(),
            mean: angles.iter().map(|at| at.map(|at| at.mean as f32)).collect(),
            std: angles.iter().map(|at| at.and_then(|at| at.std).unwrap_or(0.0) as f32).collect(),
        };
        let name = title(&joint);
        match plots.iter_mut().find(|plot| plot.name == name) {
            Some(plot) => plot.curves.push(band),
            None => plots.push(Plot { name, curves: vec![band] }),
        }
    }
    // A report runs from the pelvis down.
    let parts = ["pelvis", "hip", "knee", "ankle"];
    plots.sort_by_key(|plot| {
        parts.iter().position(|part| plot.name.starts_with(part)).unwrap_or(parts.len())
    });
    plots.truncate(MOST_PLOTS);
    plots
}

fn summary(gait: &Gait) -> String {
    let figure = |(name, words, places): (&str, &str, usize)| {
        gait.parameter(name, None).map(|it| format!("{words} {:.places$} {}", it.mean, it.unit))
    };
    let figures = [
        ("speed", "speed", 2),
        ("cadence", "cadence", 0),
        ("stride_length", "stride", 2),
        ("stance", "stance", 0),
    ];
    let count =
        format!("{} stride{}", gait.strides.len(), if gait.strides.len() == 1 { "" } else { "s" });
    [count]
        .into_iter()
        .chain(figures.into_iter().filter_map(figure))
        .collect::<Vec<_>>()
        .join(" · ")
}

pub(super) fn all(
    gaits: &[Gait],
    angles: Option<&AngleTable>,
    bodies: &[Body],
    clock: &Clock,
) -> Vec<Walk> {
    let walk = |gait: &Gait| {
        let whose = name_of(&gait.labels);
        let events = gait.events.iter();
        let sides = [skeleton::Side::Left, skeleton::Side::Right];
        Walk {
            body: bodies.iter().position(|body| body.name == whose),
            events: events
                .map(|it| Event {
                    side: it.side.name(),
                    kind: it.kind.name(),
                    time: it.time - clock.origin,
                })
                .collect(),
            summary: summary(gait),
            offs: sides.map(|side| gait.parameter("stance", Some(side)).map(|it| it.mean)),
            plots: plots(angles.map_or(Vec::new(), |angles| gait.cycles(angles))),
        }
    };
    gaits.iter().map(walk).collect()
}
