//! What a player or a layer is playing, with whatever is still fading out.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use osteon_rotation::Real;
use osteon_skeleton::Skeleton;

use super::events::Passed;
use super::playhead::Playhead;
use super::root_motion::{Ground, Travel};
use crate::error::seconds;
use crate::{Error, Pose, Source, Wrap};

/// Room for this many sources at once is kept, so that a crossfade does not allocate.
pub(super) const ROOM: usize = 4;

/// A `Vec` whose clones keep its spare room, so that a cloned player does not allocate either.
#[derive(Debug)]
pub(super) struct Roomy<V>(pub(super) Vec<V>);

impl<V: Clone> Clone for Roomy<V> {
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.0.capacity());
        items.extend_from_slice(&self.0);
        Self(items)
    }
}

impl<V> Deref for Roomy<V> {
    type Target = Vec<V>;

    fn deref(&self) -> &Vec<V> {
        &self.0
    }
}

impl<V> DerefMut for Roomy<V> {
    fn deref_mut(&mut self) -> &mut Vec<V> {
        &mut self.0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Deck<T: Real> {
    pub(super) skeleton: Arc<Skeleton>,
    /// Oldest first. If the oldest is still fading in, it does so over the rest pose.
    pub(super) playheads: Roomy<Playhead<T>>,
    pub(super) speed: f64,
}

/// Where a deck's step reports to.
pub(super) struct Listener<'a, T: Real> {
    pub(super) passed: &'a mut Vec<Passed<T>>,
    pub(super) ground: Option<&'a Ground>,
    pub(super) layer: Option<usize>,
    pub(super) weight: f64,
}

impl<T: Real> Deck<T> {
    pub(super) fn new(skeleton: Arc<Skeleton>) -> Self {
        Self { skeleton, playheads: Roomy(Vec::with_capacity(ROOM)), speed: 1.0 }
    }

    pub(super) fn playing(source: Source<T>, wrap: Wrap) -> Self {
        let mut deck = Self::new(source.mix().first.skeleton().clone());
        deck.playheads.push(Playhead::new(source, wrap, 0.0));
        deck
    }

    pub(super) fn start(&mut self, source: Source<T>, wrap: Wrap, fade: f64) -> Result<(), Error> {
        source.mix().first.check_skeleton(&self.skeleton)?;
        let playhead = Playhead::new(source, wrap, seconds("the fade", fade)?);
        self.playheads.pop_if(|last| last.fade.value == 0.0);
        if fade == 0.0 {
            self.playheads.clear();
        }
        self.playheads.push(playhead);
        Ok(())
    }

    /// Moves on by `seconds`, which already include the speed.
    pub(super) fn step(&mut self, seconds: f64, listener: Listener<'_, T>) -> Travel {
        let (mut travel, mut uncovered) = (Travel::default(), 1.0);
        if seconds == 0.0 {
            return travel;
        }
        for playhead in self.playheads.iter_mut().rev() {
            let cover = playhead.fade.step(seconds.abs());
            playhead.step(seconds, listener.ground.is_some(), |clip, sweep, share| {
                let weight = share * cover * uncovered;
                if weight * listener.weight > 0.0 {
                    let passed = Passed::new(clip, sweep, weight * listener.weight, listener.layer);
                    listener.passed.extend(passed);
                    if let Some(ground) = listener.ground {
                        travel = travel.plus(ground.travel(clip, sweep.from, sweep.to), weight);
                    }
                }
            });
            uncovered *= 1.0 - cover;
        }
        let covered = self.playheads.iter().rposition(|playhead| playhead.fade.value >= 1.0);
        if let Some(covered @ 1..) = covered {
            self.playheads.drain(..covered);
        }
        travel
    }

    pub(super) fn write(
        &self,
        ground: Option<&Ground>,
        [incoming, scratch]: &mut [Pose<T>; 2],
        out: &mut Pose<T>,
    ) {
        let mut fading = self.playheads.iter().peekable();
        match fading.next_if(|oldest| oldest.fade.value >= 1.0) {
            Some(oldest) => oldest.write(ground, scratch, out),
            None => out.write_rest(&self.skeleton),
        }
        for playhead in fading {
            playhead.write(ground, scratch, incoming);
            out.mix_in(incoming, None, playhead.fade.value, None);
        }
    }
}

/// The methods that a player and a layer share. Both have a `deck`.
macro_rules! controls {
    () => {
        /// Plays `source` from time 0, dropping whatever was playing.
        ///
        /// # Errors
        ///
        /// If it is bound to another skeleton.
        pub fn play(&mut self, source: impl Into<Source<T>>, wrap: Wrap) -> Result<(), Error> {
            self.deck.start(source.into(), wrap, 0.0)
        }

        /// Plays `source` from time 0, fading it in at a steady rate over `seconds` of playback in
        /// either direction. What was playing goes on underneath, even if it is itself a crossfade.
        /// Room is kept for four sources at once; more allocate.
        ///
        /// # Errors
        ///
        /// If it is bound to another skeleton, or `seconds` is negative or not finite.
        pub fn crossfade(
            &mut self,
            source: impl Into<Source<T>>,
            wrap: Wrap,
            seconds: f64,
        ) -> Result<(), Error> {
            self.deck.start(source.into(), wrap, seconds)
        }

        /// What was last played or faded to.
        pub fn source(&self) -> Option<&Source<T>> {
            self.deck.playheads.last().map(|playhead| &playhead.source)
        }

        /// Whether that loops.
        pub fn wrap(&self) -> Wrap {
            self.deck.playheads.last().map_or(Wrap::default(), |playhead| playhead.wrap)
        }

        /// Changes whether it loops. A loop that is clamped plays to the end of its present cycle.
        pub fn set_wrap(&mut self, wrap: Wrap) {
            if let Some(playhead) = self.deck.playheads.last_mut() {
                playhead.set_wrap(wrap);
            }
        }

        /// Seconds into the source. Looping, it runs on past the duration and below zero; clamped,
        /// it stops at both.
        pub fn time(&self) -> f64 {
            self.deck.playheads.last().map_or(0.0, |playhead| playhead.time())
        }

        /// Jumps to `time`. What is skipped fires no events and makes no root motion.
        ///
        /// # Errors
        ///
        /// If it is not finite.
        pub fn seek(&mut self, time: f64) -> Result<(), Error> {
            let time = crate::error::finite("the time", time)?;
            if let Some(playhead) = self.deck.playheads.last_mut() {
                playhead.seek(time);
            }
            Ok(())
        }

        /// Whether a clamped source has reached its end, or its start if the speed that
        /// [`speed`](Self::speed) gives is negative.
        pub fn is_finished(&self) -> bool {
            let forward = self.deck.speed >= 0.0;
            self.deck.playheads.last().is_some_and(|playhead| playhead.is_finished(forward))
        }

        /// The speed.
        pub fn speed(&self) -> f64 {
            self.deck.speed
        }

        /// Sets the speed (default 1). Zero pauses, and a negative one rewinds. A player's speed
        /// multiplies those of its layers.
        ///
        /// # Errors
        ///
        /// If it is not finite.
        pub fn set_speed(&mut self, speed: f64) -> Result<(), Error> {
            self.deck.speed = crate::error::finite("the speed", speed)?;
            Ok(())
        }

        /// Sets the parameter of the blend tree or blend space that is playing. The phase is kept.
        ///
        /// # Errors
        ///
        /// If none is playing, or the parameter is not finite.
        pub fn set_parameter(&mut self, parameter: f64) -> Result<(), Error> {
            let source = self.deck.playheads.last_mut().map(|playhead| &mut playhead.source);
            source.and_then(Source::as_blend_mut).ok_or(Error::NoBlend)?.set_parameter(parameter)
        }
    };
}

pub(super) use controls;
