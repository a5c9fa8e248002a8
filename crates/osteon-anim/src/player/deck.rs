//! What a player or a layer is playing, with whatever is still fading out.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use osteon_rotation::Real;
use osteon_skeleton::Skeleton;

use super::events::Passed;
use super::playhead::{Entry, Playhead};
use crate::error::{finite, seconds};
use crate::ground::{Ground, Travel};
use crate::reuse::clone_by_field;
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

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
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

#[derive(Debug)]
pub(crate) struct Deck<T: Real> {
    pub(super) skeleton: Arc<Skeleton>,
    /// Oldest first. If the oldest is still fading in, it does so over the rest pose.
    pub(super) playheads: Roomy<Playhead<T>>,
    pub(super) speed: f64,
    /// Whether it has played a blend of one parameter, and of two.
    has_blended: [bool; 2],
}

clone_by_field!(Deck: skeleton, playheads, speed, has_blended);

/// Where a deck's step reports to.
pub(super) struct Listener<'a, T: Real> {
    pub(super) passed: &'a mut Vec<Passed<T>>,
    pub(super) ground: Option<&'a Ground>,
    pub(super) layer: Option<usize>,
    pub(super) weight: f64,
}

impl<T: Real> Deck<T> {
    pub(super) fn new(skeleton: Arc<Skeleton>) -> Self {
        Self {
            skeleton,
            playheads: Roomy(Vec::with_capacity(ROOM)),
            speed: 1.0,
            has_blended: [false; 2],
        }
    }

    pub(super) fn playing(source: Source<T>, wrap: Wrap) -> Self {
        let mut deck = Self::new(source.mix().first.clip.skeleton().clone());
        deck.push(Playhead::new(source, wrap, Entry::default()));
        deck
    }

    fn push(&mut self, playhead: Playhead<T>) {
        playhead
            .source
            .dimensions()
            .checked_sub(1)
            .into_iter()
            .for_each(|at| self.has_blended[at] = true);
        self.playheads.push(playhead);
    }

    pub(crate) fn start(
        &mut self,
        source: Source<T>,
        wrap: Wrap,
        entry: Entry,
    ) -> Result<(), Error> {
        source.mix().first.clip.check_skeleton(&self.skeleton)?;
        seconds("the fade", entry.fade)?;
        let mut playhead = Playhead::new(source, wrap, entry);
        self.playheads.pop_if(|last| last.fade.value == 0.0);
        if let Some(last) = self.playheads.last().filter(|_| entry.in_phase) {
            playhead.start_at_phase_of(last);
        }
        if entry.fade == 0.0 {
            self.playheads.clear();
        }
        self.push(playhead);
        Ok(())
    }

    /// Sets the parameters of the newest blend that has this many, if one still shows.
    pub(super) fn steer(&mut self, dimensions: usize, parameters: [f64; 2]) -> Result<(), Error> {
        parameters
            .iter()
            .try_for_each(|&parameter| finite("the parameter", parameter).map(drop))?;
        match self.playheads.iter_mut().rfind(|playhead| playhead.source.dimensions() == dimensions)
        {
            Some(playhead) => playhead.source.steer(parameters),
            None => self.has_blended[dimensions - 1].then_some(()).ok_or(Error::NoBlend),
        }
    }

    /// The sources that a machine started, each after its state.
    pub(crate) fn tagged(&mut self) -> impl Iterator<Item = (usize, &mut Source<T>)> {
        self.playheads
            .iter_mut()
            .filter_map(|playhead| Some((playhead.entry.tag?, &mut playhead.source)))
    }

    /// The cycles that the newest source has played.
    pub(crate) fn progress(&self) -> f64 {
        self.playheads.last().map_or(0.0, Playhead::progress)
    }

    pub(crate) fn is_fading(&self) -> bool {
        self.playheads.last().is_some_and(|playhead| playhead.fade.value < 1.0)
    }

    /// Whether another crossfade would not allocate.
    pub(crate) fn has_room(&self) -> bool {
        self.playheads.len() < ROOM
    }

    /// Moves on by `seconds`, which already include the speed.
    pub(super) fn step(&mut self, seconds: f64, listener: Listener<'_, T>) -> Travel {
        let (mut travel, mut uncovered) = (Travel::default(), 1.0);
        if seconds == 0.0 {
            return travel;
        }
        // The length of the cycle that this playhead shares with the one above it.
        let mut shared = None;
        for index in (0..self.playheads.len()).rev() {
            let joins = index.checked_sub(1).filter(|_| self.playheads[index].entry.in_phase);
            let below =
                joins.map(|below| self.playheads[below].period()).filter(|&period| period > 0.0);
            let playhead = &mut self.playheads[index];
            let cover = playhead.fade.step(seconds.abs());
            let own = shared.or(below).map(|_| playhead.period()).filter(|&period| period > 0.0);
            let cycle = shared.or(below.zip(own).map(|(below, own)| below + (own - below) * cover));
            let seconds = own.zip(cycle).map_or(seconds, |(own, cycle)| seconds * own / cycle);
            shared = below.and(cycle);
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
            self.deck.start(source.into(), wrap, Entry::default())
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
            self.deck.start(source.into(), wrap, Entry { fade: seconds, ..Entry::default() })
        }

        /// [`Self::crossfade`] between gaits: `source` starts at the share of its cycle that the
        /// present source is at, and the two keep in step until the fade ends.
        ///
        /// # Errors
        ///
        /// Those of [`Self::crossfade`].
        pub fn crossfade_in_phase(
            &mut self,
            source: impl Into<Source<T>>,
            wrap: Wrap,
            seconds: f64,
        ) -> Result<(), Error> {
            let entry = Entry { fade: seconds, in_phase: true, ..Entry::default() };
            self.deck.start(source.into(), wrap, entry)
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
        /// it stops at both. For a blend that keeps its clips in phase, it is the cycles played
        /// times their present length, so seeking to it changes nothing.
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

        /// Sets the parameter of the newest blend tree or blend space, even one that is fading out.
        /// The phase is kept. Once the last has faded away, it does nothing.
        ///
        /// # Errors
        ///
        /// If none was ever played, or the parameter is not finite.
        pub fn set_parameter(&mut self, parameter: f64) -> Result<(), Error> {
            self.deck.steer(1, [parameter; 2])
        }

        /// [`Self::set_parameter`] for a [`BlendPlane`](crate::BlendPlane).
        ///
        /// # Errors
        ///
        /// The same.
        pub fn set_parameters(&mut self, parameters: [f64; 2]) -> Result<(), Error> {
            self.deck.steer(2, parameters)
        }
    };
}

pub(super) use controls;
