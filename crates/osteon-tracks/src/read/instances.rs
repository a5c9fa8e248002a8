//! Detections that each hold one individual in one frame, as SLEAP and OpenPose give them.

use std::collections::{HashMap, HashSet};

use osteon_structure::PointTable;

use super::KEYS;
use crate::error::warn_once;
use crate::text::excerpt;
use crate::{Error, Warning};

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Which of the points it is.
    pub(super) point: usize,
    /// z is 0 in 2D.
    pub(super) position: [f64; 3],
    pub(super) confidence: Option<f64>,
}

impl Spot {
    pub(super) fn is_seen(&self) -> bool {
        self.position.iter().all(|value| !value.is_nan())
    }
}

pub(super) struct Instance {
    pub(super) time: f64,
    /// Empty if it has none.
    pub(super) track: String,
    pub(super) spots: Vec<Spot>,
}

impl Instance {
    /// A person's labels have no scores, where a program's have.
    fn is_users(&self) -> bool {
        let is_unscored = |spot: &Spot| spot.confidence.is_some_and(f64::is_nan);
        self.spots.iter().all(is_unscored) && self.spots.iter().any(Spot::is_seen)
    }

    /// Whether `other`'s points are on average within a quarter of this one's size of its own.
    fn covers(&self, other: &Self) -> bool {
        let pairs = self.spots.iter().zip(&other.spots);
        let pairs = pairs.filter(|(a, b)| a.point == b.point && a.is_seen() && b.is_seen());
        let gaps: Vec<_> = pairs.map(|(a, b)| distance(a.position, b.position)).collect();
        let seen = self.spots.iter().filter(|spot| spot.is_seen());
        gaps.iter().sum::<f64>() / gaps.len() as f64 <= size(seen.map(|it| it.position)) / 4.0
    }
}

pub(super) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// The diagonal of the box around some positions, whose gaps do not count.
pub(super) fn size(positions: impl Iterator<Item = [f64; 3]>) -> f64 {
    let (low, high) = positions.fold(([f64::NAN; 3], [f64::NAN; 3]), |(low, high), at| {
        (
            [0, 1, 2].map(|axis| low[axis].min(at[axis])),
            [0, 1, 2].map(|axis| high[axis].max(at[axis])),
        )
    });
    distance(low, high)
}

/// Leaves out what only marks an empty frame, and each prediction that a user has corrected: one
/// on the user's track or, if either has none, in the same place.
fn without_replaced(mut all: Vec<Instance>) -> Vec<Instance> {
    /// No frame has more that were labelled by a person.
    const MOST_COMPARED: usize = 256;
    all.retain(|it| !it.track.is_empty() || it.spots.iter().any(Spot::is_seen));
    let mut users = HashMap::<_, Vec<_>>::new();
    for user in all.iter().filter(|instance| instance.is_users()) {
        users.entry(user.time.to_bits()).or_default().push(user);
    }
    let is_replaced = |own: &Instance| {
        let replaces = |user: &&Instance| match user.track.is_empty() || own.track.is_empty() {
            true => user.covers(own),
            false => user.track == own.track,
        };
        let users = users.get(&own.time.to_bits()).filter(|_| !own.is_users());
        users.is_some_and(|users| users.iter().take(MOST_COMPARED).any(replaces))
    };
    let mut replaced = all.iter().map(is_replaced).collect::<Vec<_>>().into_iter();
    all.retain(|_| replaced.next() == Some(false));
    all
}

/// Instances with no track are numbered within each frame.
pub(super) fn table(
    instances: Vec<Instance>,
    points: &[String],
    dimensions: usize,
    warnings: &mut Vec<Warning>,
) -> Result<PointTable, Error> {
    let (mut builder, mut untracked) = (PointTable::builder(KEYS), HashMap::new());
    builder.levels("keypoint", points)?;
    for Instance { time, mut track, spots } in without_replaced(instances) {
        if track.is_empty() {
            let count = untracked.entry(time.to_bits()).or_insert(0usize);
            *count += 1;
            track = format!("untracked{count}");
            if *count > 1 {
                warn_once(warnings, Warning::Untracked);
            }
        }
        for Spot { point, position, confidence } in spots {
            builder.push(&[&track, &points[point]], time, &position[..dimensions], confidence)?;
        }
    }
    Ok(builder.build()?)
}

/// The videos that a file's frames come from.
#[derive(Default)]
pub(super) struct Videos {
    names: Vec<String>,
    seen: HashSet<String>,
}

impl Videos {
    pub(super) const HEADINGS: &[&str] = &[
        "video",
        "video_path",
        "video_name",
        "video_filename",
        "video_idx",
        "video_index",
        "video_id",
    ];

    pub(super) fn note(&mut self, name: &str) {
        if !name.is_empty() && !self.seen.contains(name) {
            self.seen.insert(name.to_owned());
            self.names.push(name.to_owned());
        }
    }

    /// Refuses several, whose frames and tracks have nothing to do with each other.
    pub(super) fn check(&self) -> Result<(), Error> {
        const SHOWN: usize = 8;
        if self.names.len() < 2 {
            return Ok(());
        }
        // The end of a path tells most.
        let shown = |name: &String| match name.rsplit_once(['/', '\\']) {
            Some((_, file)) if name.len() > 60 => excerpt(file),
            _ => excerpt(name),
        };
        let names: Vec<_> = self.names.iter().take(SHOWN).map(shown).collect();
        Err(Error::invalid(format!(
            "it holds {} videos ({}{}), which are not one recording; export each on its own",
            self.names.len(),
            names.join(", "),
            if self.names.len() > SHOWN { ", …" } else { "" }
        )))
    }
}
