//! One source, and how far it has been played.

use osteon_rotation::Real;

use super::events::Sweep;
use crate::ground::Ground;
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
    pub(super) entry: Entry,
    /// In cycles if the source's clips are synced, and otherwise in seconds.
    position: f64,
    fresh: bool,
}

/// How a source starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Seconds.
    pub(crate) fade: f64,
    /// Whether it starts at the phase of the source before, and keeps in step while it fades in.
    pub(crate) in_phase: bool,
    /// Its own speed.
    pub(crate) rate: f64,
    /// The state of a machine that it plays.
    pub(crate) tag: Option<usize>,
}

impl Default for Entry {
    fn default() -> Self {
        Self { fade: 0.0, in_phase: false, rate: 1.0, tag: None }
    }
}

impl<T: Real> Playhead<T> {
    pub(super) fn new(source: Source<T>, wrap: Wrap, entry: Entry) -> Self {
        let fade = Ramp::new(0.0, 1.0, entry.fade);
        Self { source, wrap, fade, entry, position: 0.0, fresh: true }
    }

    /// The last position of a source that does not loop.
    fn end(&self) -> f64 {
        if self.source.mix().synced { self.source.mix().cycles() } else { self.source.duration() }
    }

    /// The position that one cycle takes.
    fn cycle(&self) -> f64 {
        if self.source.mix().synced && self.wrap == Wrap::Loop { 1.0 } else { self.end() }
    }

    /// The seconds that one cycle takes.
    pub(super) fn period(&self) -> f64 {
        self.cycle() * self.source.mix().period() / self.entry.rate
    }

    /// The cycles that have been played. A source of no length has played its one.
    pub(super) fn progress(&self) -> f64 {
        if self.period() > 0.0 { saturate(self.position / self.cycle()) } else { 1.0 }
    }

    pub(super) fn start_at_phase_of(&mut self, other: &Self) {
        self.position = other.progress().rem_euclid(1.0) * self.cycle();
    }

    fn limited(&self, position: f64) -> f64 {
        match self.wrap {
            Wrap::Loop => saturate(position),
            Wrap::Clamp => position.clamp(0.0, self.end()),
        }
    }

    pub(super) fn time(&self) -> f64 {
        saturate(self.position * self.source.mix().period())
    }

    pub(super) fn seek(&mut self, time: f64) {
        // Dividing by the period again could change the last digit.
        if time != self.time() {
            self.position = self.limited(self.source.mix().distance(time));
        }
        self.fresh = true;
    }

    pub(super) fn set_wrap(&mut self, wrap: Wrap) {
        if wrap == self.wrap {
            return;
        }
        let Place { cycle, time: position } = Wrap::Loop.place(self.position, self.end());
        // From the end of a clamped source, looping starts it again.
        self.fresh |= wrap == Wrap::Loop && cycle > 0;
        self.position = if wrap == Wrap::Loop { self.position } else { position };
        self.wrap = wrap;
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
        let (end, forward) =
            (self.limited(start + mix.distance(seconds * self.entry.rate)), seconds > 0.0);
        for share in mix.shares() {
            let (clip, weight) = (share.clip, share.weight);
            if every_clip || !clip.events().is_empty() {
                let (from, to) = (mix.place(share, start, wrap), mix.place(share, end, wrap));
                moved(clip, Sweep { from, to, wrap, forward, fresh: self.fresh }, weight);
            }
        }
        (self.position, self.fresh) = (end, false);
    }

    pub(super) fn write(&self, ground: Option<&Ground>, scratch: &mut Pose<T>, out: &mut Pose<T>) {
        self.source.mix().write(self.position, self.wrap, ground, scratch, out);
    }
}
