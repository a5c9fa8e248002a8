//! Who is who, from one frame to the next.

use std::collections::HashMap;

use crate::read::instances::{Instance, distance, size};

/// Someone who has been gone for this many frames comes back as someone else.
const LONGEST_ABSENCE: f64 = 300.0;
/// Only this many of those seen last are looked for.
const MOST_FOLLOWED: usize = 256;
/// Someone seen in fewer frames may be a stray part of another, and chooses after the others.
const ESTABLISHED: usize = 3;
/// A person is carried on at their last velocity for this many frames at most.
const LONGEST_GUESS: f64 = 10.0;

struct Track {
    number: usize,
    /// Where each point was last seen, moved on with the others since.
    points: HashMap<usize, [f64; 3]>,
    size: f64,
    velocity: [f64; 3],
    time: f64,
    frames: usize,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

fn moved(from: [f64; 3], by: [f64; 3], times: f64) -> [f64; 3] {
    [0, 1, 2].map(|axis| from[axis] + times * by[axis])
}

impl Track {
    /// The earlier and the new position of each point that has both.
    fn pairs(&self, seen: &Instance) -> impl Iterator<Item = ([f64; 3], [f64; 3])> {
        let spots = seen.spots.iter().filter(|spot| spot.is_seen());
        spots.filter_map(|spot| Some((*self.points.get(&spot.point)?, spot.position)))
    }

    /// The median distance from where this person is expected, if that is within their size.
    fn cost(&self, seen: &Instance) -> Option<f64> {
        let frames = (seen.time - self.time).min(LONGEST_GUESS);
        let gap = |(old, new)| distance(moved(old, self.velocity, frames), new);
        let size = size(seen.spots.iter().map(|spot| spot.position)).max(self.size);
        // A lone point has no size to judge by.
        median(self.pairs(seen).map(gap)).filter(|&cost| cost <= size || size == 0.0)
    }

    fn update(&mut self, seen: &Instance) {
        let shift = [0, 1, 2].map(|axis| {
            median(self.pairs(seen).map(|(old, new)| new[axis] - old[axis])).unwrap_or(0.0)
        });
        // Smoothed, as detections jitter.
        let (frames, share) =
            ((seen.time - self.time).max(1.0), if self.frames > 1 { 0.5 } else { 1.0 });
        self.velocity = moved(self.velocity.map(|it| it * (1.0 - share)), shift, share / frames);
        self.points.values_mut().for_each(|at| *at = moved(*at, shift, 1.0));
        let spots = seen.spots.iter().filter(|spot| spot.is_seen());
        self.points.extend(spots.map(|spot| (spot.point, spot.position)));
        (self.size, self.time) = (size(self.points.values().copied()), seen.time);
        self.frames += 1;
    }
}

/// Names each instance's track, by giving the nearest pairs of a track and an instance to each other
/// first. The instances are in order of time.
pub(super) fn name_tracks(instances: &mut [Instance]) {
    let (mut tracks, mut count) = (Vec::<Track>::new(), 0);
    for frame in instances.chunk_by_mut(|a, b| a.time == b.time) {
        tracks.retain(|track| frame[0].time - track.time <= LONGEST_ABSENCE);
        tracks.sort_by(|a, b| b.time.total_cmp(&a.time));
        tracks.truncate(MOST_FOLLOWED);
        let mut pairs = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            let absence = (frame[0].time - track.time).min(LONGEST_GUESS);
            for (seen, instance) in frame.iter().enumerate() {
                let Some(cost) = track.cost(instance) else { continue };
                // A doubt that is a share of the size keeps an exact match from deciding alone.
                let doubt = 0.005 * absence + if track.frames < ESTABLISHED { 0.1 } else { 0.0 };
                pairs.push((cost + doubt * track.size, index, seen));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut is_taken, mut owners) = (vec![false; tracks.len()], vec![None; frame.len()]);
        for (_, index, seen) in pairs {
            if !is_taken[index] && owners[seen].is_none() {
                (is_taken[index], owners[seen]) = (true, Some(index));
            }
        }
        for (instance, owner) in frame.iter_mut().zip(owners) {
            let index = owner.unwrap_or_else(|| {
                count += 1;
                let (points, velocity, time) = (HashMap::new(), [0.0; 3], instance.time);
                tracks.push(Track { number: count, points, size: 0.0, velocity, time, frames: 0 });
                tracks.len() - 1
            });
            tracks[index].update(instance);
            instance.track = format!("person{}", tracks[index].number);
        }
    }
}
