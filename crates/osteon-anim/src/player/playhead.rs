//! One source, and how far it has been played.

use osteon_rotation::Real;

use super::Ground;
use super::events::Sweep;
use crate::wrap::{Place, saturate};
use crate::{BoundClip, Pose, Source, Wrap};

/// A number that moves to a target at a steady rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    pub(super) value: f64,
    target: f64,
    seconds_left: f64,
}

impl Ramp {
    pub(super) fn new(from: f64, target: f64, seconds: f64) -> Self {
        Self { value: if seconds > 0.0 { from } else { target }, target, seconds_left: seconds }
    }

    /// Moves on, and returns the mean value on the way.
    pub(super) fn step(&mut self, seconds: f64) -> f64 {
        let before = self.value;
        if seconds < self.seconds_left {
            self.value += (self.target - before) * (seconds / self.seconds_left);
            self.seconds_left -= seconds;
            return before.midpoint(self.value);
        }
        let moving = if seconds > 0.0 { self.seconds_left / seconds } else { 0.0 };
        (self.value, self.seconds_left) = (self.target, 0.0);
        self.target + (before - self.target) * moving / 2.0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Playhead<T: Real> {
    pub(super) source: Source<T>,
    pub(super) wrap: Wrap,
    /// How much it covers what was playing before.
    pub(super) fade: Ramp,
    /// As [`Mix`](crate::blend::Mix) counts it.
    position: f64,
    /// Seconds played, which a synced position does not tell once the parameter has changed.
    elapsed: f64,
    fresh: bool,
}

impl<T: Real> Playhead<T> {
    pub(super) fn new(source: Source<T>, wrap: Wrap, fade_seconds: f64) -> Self {
        let fade = Ramp::new(0.0, 1.0, fade_seconds);
        Self { source, wrap, fade, position: 0.0, elapsed: 0.0, fresh: true }
    }

    /// The last position of a source that does not loop.
    fn end(&self) -> f64 {
        if self.source.mix().synced { 1.0 } else { self.source.duration() }
    }

    fn limited(&self, position: f64) -> f64 {
        match self.wrap {
            Wrap::Loop => saturate(position),
            Wrap::Clamp => position.clamp(0.0, self.end()),
        }
    }

    pub(super) fn time(&self) -> f64 {
        match self.wrap {
            Wrap::Loop => self.elapsed,
            Wrap::Clamp if self.source.mix().synced => self.position * self.source.duration(),
            Wrap::Clamp => self.position,
        }
    }

    pub(super) fn seek(&mut self, time: f64) {
        self.position = self.limited(self.source.mix().distance(time));
        (self.elapsed, self.fresh) = (time, true);
    }

    pub(super) fn set_wrap(&mut self, wrap: Wrap) {
        if wrap == self.wrap {
            return;
        }
        let Place { cycle, time: position } = Wrap::Loop.place(self.position, self.end());
        // From the end of a clamped source, looping starts it again.
        self.fresh |= wrap == Wrap::Loop && cycle > 0;
        (self.elapsed, self.position, self.wrap) = (self.time(), position, wrap);
    }

    pub(super) fn is_finished(&self, forward: bool) -> bool {
        let at_end = self.position == if forward { self.end() } else { 0.0 };
        self.wrap == Wrap::Clamp && (at_end || self.source.duration() == 0.0)
    }

    /// Moves on, and tells `moved` about each clip that shows, with its weight. Clips with no
    /// events are left out unless `every_clip`.
    pub(super) fn step(
        &mut self,
        seconds: f64,
        every_clip: bool,
        mut moved: impl FnMut(&BoundClip<T>, Sweep, f64),
    ) {
        let (mix, start, wrap) = (self.source.mix(), self.position, self.wrap);
        let (end, forward) = (self.limited(start + mix.distance(seconds)), seconds > 0.0);
        for (clip, weight) in mix.clips() {
            if every_clip || !clip.clip().events().is_empty() {
                let (from, to) = (mix.place(clip, start, wrap), mix.place(clip, end, wrap));
                moved(clip, Sweep { from, to, wrap, forward, fresh: self.fresh }, weight);
            }
        }
        (self.position, self.elapsed, self.fresh) = (end, saturate(self.elapsed + seconds), false);
    }

    pub(super) fn write(&self, ground: Option<&Ground>, scratch: &mut Pose<T>, out: &mut Pose<T>) {
        self.source.mix().write(self.position, self.wrap, ground, scratch, out);
    }
}
