//! When an animation's keys are, and at what rate.

use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use gltf::json::animation::Interpolation;
use gltf::json::validation::Checked;
use osteon_anim::Event;

use super::accessors::Accessors;
use super::rate::natural_fps;
use super::schema::Animation;
use crate::Error;
use crate::error::{entry, invalid};
use crate::extras::{self, ClipExtras};

pub(super) struct Timing {
    /// Key times, by accessor.
    pub times: BTreeMap<usize, Arc<[f64]>>,
    pub duration: f64,
    pub fps: f64,
    pub events: Vec<Event>,
    /// Whether some keys shared a time.
    pub repeats: bool,
}

impl Timing {
    pub fn read(animation: &Animation, accessors: &mut Accessors) -> Result<Self, Error> {
        let mut lists = BTreeMap::new();
        for channel in &animation.channels {
            let input = entry(&animation.samplers, "sampler", channel.sampler)?.input.value();
            if let Entry::Vacant(list) = lists.entry(input) {
                let times = list.insert(accessors.read::<1>(input)?.into_flattened());
                if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
                    let problem = "its times go backwards, or are not finite";
                    return Err(invalid(format!("accessor {input}"), problem));
                }
            }
        }
        let end = lists.values().filter_map(|times| times.last().copied()).fold(0.0, f64::max);
        let noted = extras::read::<ClipExtras>(&animation.extras)
            .filter(|noted| f64::from(noted.last_key) == end && noted.duration >= 0.0);
        // A clip starts at time 0, so keys before it move up with all the others.
        let start = lists.values().filter_map(|times| times.first().copied()).fold(0.0, f64::min);
        lists.values_mut().flatten().for_each(|time| *time -= start);
        let views: Vec<_> = lists.values().map(Vec::as_slice).collect();
        let fps = noted.as_ref().and_then(|noted| noted.fps);
        let fps = fps.filter(|fps| *fps > 0.0 && fps.is_normal());
        let fps = fps.unwrap_or_else(|| natural_fps(&views));

        let (duration, events) = match noted.filter(|_| start == 0.0) {
            Some(noted) => {
                if noted.fps.is_some() {
                    lists.values_mut().for_each(|times| restore_frames(times, fps));
                }
                (noted.duration, noted.events)
            }
            None => (settle_on_frames(&mut lists, animation, fps, start), Vec::new()),
        };
        let repeats = lists.values_mut().fold(false, |any, times| separate(times) | any);
        let inside = events.into_iter().filter(|(_, time)| (0.0..=duration).contains(time));
        Ok(Self {
            fps,
            times: lists.into_iter().map(|(input, times)| (input, times.into())).collect(),
            duration,
            events: inside.map(|(name, time)| Event::new(name, time)).collect(),
            repeats,
        })
    }
}

/// Puts keys that only rounding keeps from a frame on that frame, and gives the duration.
fn settle_on_frames(
    lists: &mut BTreeMap<usize, Vec<f64>>,
    animation: &Animation,
    fps: f64,
    start: f64,
) -> f64 {
    let steps = animation.samplers.iter();
    let steps = steps.filter(|it| it.interpolation == Checked::Valid(Interpolation::Step));
    let steps: BTreeSet<_> = steps.map(|sampler| sampler.input.value()).collect();
    // Where a key that is a little late would be missed altogether, times may also have been
    // rounded to milliseconds.
    let settled = |time: f64, is_loose: bool| {
        let (frame, rounding) = ((time * fps).round() / fps, 2.5e-7 * (time - 2.0 * start));
        let slack = if is_loose { 6e-4 + 8.0 * rounding } else { rounding };
        if (frame - time).abs() <= slack.min(0.2 / fps) { frame } else { time }
    };
    for (input, times) in lists.iter_mut() {
        let moved: Vec<_> =
            times.iter().map(|&time| settled(time, steps.contains(input))).collect();
        // A jump between two close keys must stay one.
        let distinct = |times: &[f64]| times.windows(2).filter(|pair| pair[0] < pair[1]).count();
        if distinct(&moved) == distinct(times) {
            *times = moved;
        }
    }
    let end = lists.values().filter_map(|times| times.last().copied()).fold(0.0, f64::max);
    end.max(settled(end, true))
}

/// Gives the times of whole frames back the digits that `f32` lost, which tell in a long take.
fn restore_frames(times: &mut [f64], fps: f64) {
    for time in times {
        let exact = (*time * fps).round() / fps;
        if f64::from(exact as f32) == *time {
            *time = exact;
        }
    }
}

/// Moves each key that shares the next one's time to just before it. Returns whether any did.
fn separate(times: &mut [f64]) -> bool {
    let mut moved = false;
    for index in (1..times.len()).rev() {
        if times[index - 1] >= times[index] {
            times[index - 1] = times[index] - 1e-12 * times[index].abs().max(1.0);
            moved = true;
        }
    }
    moved
}
