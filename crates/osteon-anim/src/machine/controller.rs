//! A state machine that is running.

use std::sync::Arc;

use osteon_rotation::Real;

use super::StateMachine;
use super::program::{Edge, Program, Test};
use crate::error::{check_number, seconds};
use crate::player::Entry;
use crate::reuse::clone_by_field;
use crate::{BoundClip, Error, Player, Pose, Wrap};

/// Runs a [`StateMachine`] on a [`Player`] of its own. Clones share the machine and its clips.
///
/// A clone is a saved state, and `clone_from` restores one exactly, without allocating.
///
/// ```
/// use osteon_anim::skeleton::Skeleton;
/// use osteon_anim::{Clip, State, StateMachine, Transition, Wrap};
///
/// let rig = Skeleton::chain(&[[0.0; 3]])?;
/// let clips = [Clip::new("idle", 2.0, [])?.bind::<f32>(&rig)?, Clip::new("jump", 0.5, [])?.bind(&rig)?];
/// let mut character = StateMachine::new()
///     .trigger("jump")
///     .state(State::clip("standing", "idle"))
///     .state(State::clip("jumping", "jump").wrap(Wrap::Clamp))
///     .transition(Transition::new("standing", "jumping").on("jump"))
///     .transition(Transition::new("jumping", "standing").exit_time(1.0))
///     .bind(&clips)?;
///
/// character.trigger("jump")?;
/// character.advance(0.6)?;
/// assert_eq!(character.state(), "jumping");
/// character.advance(0.1)?;
/// assert_eq!(character.state(), "standing");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Controller<T: Real = f64> {
    program: Arc<Program<T>>,
    player: Player<T>,
    values: Vec<f64>,
    fired: Vec<bool>,
    now: Now,
}

#[derive(Clone, Copy, Debug, Default)]
struct Now {
    state: usize,
    /// Whether the fade into the state must end before another begins.
    is_locked: bool,
    /// The state's progress when it was entered, and before the last step.
    entered: f64,
    before: f64,
}

impl StateMachine {
    /// Starts the machine on these clips, which it finds by name.
    ///
    /// # Errors
    ///
    /// If it has no states, a name is unknown or repeated, a number is out of range, or the clips
    /// are bound to different skeletons.
    pub fn bind<T: Real>(&self, clips: &[BoundClip<T>]) -> Result<Controller<T>, Error> {
        let program = self.program(clips)?;
        let mut controller = Controller {
            player: Player::new(clips[0].skeleton()),
            program: program.into(),
            values: self.parameters.values().copied().collect(),
            fired: vec![false; self.triggers.len()],
            now: Now::default(),
        };
        controller.enter(0, Entry::default())?;
        Ok(controller)
    }
}

impl<T: Real> Controller<T> {
    /// The name of the state that is playing, or being faded to.
    pub fn state(&self) -> &str {
        &self.program.machine.states[self.now.state].name
    }

    /// The player, for its events and root motion.
    pub fn player(&self) -> &Player<T> {
        &self.player
    }

    /// The same, to add layers or switch root motion on. Leave what it plays to the machine.
    pub fn player_mut(&mut self) -> &mut Player<T> {
        &mut self.player
    }

    /// A parameter's value.
    ///
    /// # Errors
    ///
    /// If there is no such parameter.
    pub fn get(&self, parameter: &str) -> Result<f64, Error> {
        Ok(self.values[self.program.machine.find_parameter(parameter)?])
    }

    /// Sets a parameter. It steers every blend that uses it, even one that is fading out.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or the value is not finite.
    pub fn set(&mut self, parameter: &str, value: f64) -> Result<(), Error> {
        let value = check_number("the parameter", value, value.abs() <= 1e100, "a finite number")?;
        self.values[self.program.machine.find_parameter(parameter)?] = value;
        Ok(())
    }

    /// Fires a trigger. It waits for as long as a transition from the present state asks for it,
    /// and is otherwise dropped by the next step, so a jump pressed in mid-air does not come late.
    ///
    /// # Errors
    ///
    /// If there is no such trigger.
    pub fn trigger(&mut self, name: &str) -> Result<(), Error> {
        self.fired[self.program.machine.find_trigger(name)?] = true;
        Ok(())
    }

    fn enter(&mut self, state: usize, entry: Entry) -> Result<(), Error> {
        let (data, (source, steering)) =
            (&self.program.machine.states[state], &self.program.sources[state]);
        let mut source = source.clone();
        steering
            .iter()
            .try_for_each(|steering| source.steer(steering.map(|at| self.values[at])))?;
        self.player.deck.start(
            source,
            data.wrap,
            Entry { rate: data.speed, tag: Some(state), ..entry },
        )?;
        let entered = self.player.deck.progress();
        self.now = Now { state, is_locked: false, entered, before: entered };
        Ok(())
    }

    fn leaves_here(&self, edge: &Edge) -> bool {
        edge.from.map_or(edge.to != self.now.state, |from| from == self.now.state)
    }

    fn is_due(&self, exit_time: f64) -> bool {
        let (Now { entered, before, .. }, progress) = (self.now, self.player.deck.progress());
        match self.player.wrap() {
            Wrap::Clamp => progress >= exit_time.min(1.0),
            Wrap::Loop if exit_time >= 1.0 => progress - entered >= exit_time,
            Wrap::Loop => (progress - exit_time).floor() > (before - exit_time).floor(),
        }
    }

    /// The first transition that may be taken now.
    fn open_edge(&self) -> Option<usize> {
        let holds = |test: &Test| match *test {
            Test::Above(parameter, value) => self.values[parameter] > value,
            Test::Below(parameter, value) => self.values[parameter] < value,
            Test::Trigger(trigger) => self.fired[trigger],
        };
        let (deck, edges) = (&self.player.deck, &self.program.edges);
        let is_free = deck.has_room() && !(self.now.is_locked && deck.is_fading());
        edges.iter().zip(&self.program.machine.transitions).position(|(edge, data)| {
            is_free
                && self.leaves_here(edge)
                && edge.tests.iter().all(holds)
                && data.exit_time.is_none_or(|share| self.is_due(share))
        })
    }

    /// Takes the first transition that is open, if one is, then [advances](Player::advance) the
    /// player by `dt` seconds. It never allocates: while four states are fading at once, a
    /// transition waits.
    ///
    /// # Invariants
    ///
    /// - `restored_controllers_replay_exactly`: after `clone_from`, the same inputs give the same
    ///   states, poses and root motion, bit for bit.
    ///
    /// # Errors
    ///
    /// If `dt` is negative, and those of [`Player::advance`].
    pub fn advance(&mut self, dt: f64) -> Result<&mut Pose<T>, Error> {
        seconds("dt", dt)?;
        if let Some(open) = self.open_edge() {
            let (edge, data) = (&self.program.edges[open], &self.program.machine.transitions[open]);
            for test in &edge.tests {
                if let Test::Trigger(trigger) = test {
                    self.fired[*trigger] = false;
                }
            }
            let is_locked = !data.interruptible;
            self.enter(
                edge.to,
                Entry { fade: data.fade, in_phase: data.match_phase, ..Entry::default() },
            )?;
            self.now.is_locked = is_locked;
        }
        for trigger in 0..self.fired.len() {
            let asks = |edge: &Edge| {
                self.leaves_here(edge)
                    && edge
                        .tests
                        .iter()
                        .any(|test| matches!(test, Test::Trigger(own) if *own == trigger))
            };
            self.fired[trigger] = self.fired[trigger] && self.program.edges.iter().any(asks);
        }
        for (state, source) in self.player.deck.tagged() {
            let steering = self.program.sources.get(state).and_then(|(_, steering)| *steering);
            steering
                .iter()
                .try_for_each(|steering| source.steer(steering.map(|at| self.values[at])))?;
        }
        self.now.before = self.player.deck.progress();
        self.player.advance(dt)
    }
}

clone_by_field!(Controller: program, player, values, fired, now);
