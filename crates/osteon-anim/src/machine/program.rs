//! A state machine with its names looked up.

use osteon_rotation::Real;

use super::data::{Condition, Play, StateMachine, Transition};
use crate::error::{check_number, finite, seconds};
use crate::{BlendPlane, BlendSpace, BoundClip, Error, Source};

#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Above(usize, f64),
    Below(usize, f64),
    Trigger(usize),
}

#[derive(Debug)]
pub(super) struct Edge {
    pub(super) from: Option<usize>,
    pub(super) to: usize,
    pub(super) tests: Vec<Test>,
}

/// Its lists run beside those of the machine.
#[derive(Debug)]
pub(super) struct Program<T: Real> {
    pub(super) machine: StateMachine,
    /// Each state's source, and the parameters that steer it.
    pub(super) sources: Vec<(Source<T>, Option<[usize; 2]>)>,
    pub(super) edges: Vec<Edge>,
}

/// The place of the only one of `names` that is `name`.
fn find<'a>(
    what: &'static str,
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Result<usize, Error> {
    let mut found = names.clone().enumerate().filter(|(_, own)| *own == name);
    match (found.next(), found.next()) {
        (Some((index, _)), None) => Ok(index),
        (None, _) => Err(Error::UnknownName {
            what,
            name: name.to_owned(),
            known: names.map(str::to_owned).collect(),
        }),
        _ => Err(Error::RepeatedName { what, name: name.to_owned() }),
    }
}

impl StateMachine {
    pub(super) fn find_parameter(&self, name: &str) -> Result<usize, Error> {
        find("parameter", self.parameters.keys().map(String::as_str), name)
    }

    pub(super) fn find_trigger(&self, name: &str) -> Result<usize, Error> {
        find("trigger", self.triggers.iter().map(String::as_str), name)
    }

    fn find_state(&self, name: &str) -> Result<usize, Error> {
        find("state", self.states.iter().map(|state| state.name.as_str()), name)
    }

    fn source<T: Real>(
        &self,
        play: &Play,
        all: &[BoundClip<T>],
    ) -> Result<(Source<T>, Option<[usize; 2]>), Error> {
        fn placed<P: Copy, T: Real>(
            names: &[(P, String)],
            all: &[BoundClip<T>],
        ) -> Result<Vec<(P, BoundClip<T>)>, Error> {
            names.iter().map(|(place, name)| Ok((*place, clip(name, all)?))).collect()
        }
        fn clip<T: Real>(name: &str, all: &[BoundClip<T>]) -> Result<BoundClip<T>, Error> {
            let found = &all[find("clip", all.iter().map(|clip| clip.name()), name)?];
            found.check_skeleton(all[0].skeleton()).map(|()| found.clone())
        }
        Ok(match play {
            Play::Clip(name) => (clip(name, all)?.into(), None),
            Play::Blend { parameter, clips } => (
                BlendSpace::new(placed(clips, all)?)?.into(),
                Some([self.find_parameter(parameter)?; 2]),
            ),
            Play::Plane { parameters: [x, y], clips } => (
                BlendPlane::new(placed(clips, all)?)?.into(),
                Some([self.find_parameter(x)?, self.find_parameter(y)?]),
            ),
        })
    }

    fn edge(&self, transition: &Transition) -> Result<Edge, Error> {
        seconds("a fade", transition.fade)?;
        let share = transition.exit_time.unwrap_or(0.0);
        check_number(
            "an exit time",
            share,
            share >= 0.0,
            "a share of the state's length, zero or more",
        )?;
        let test = |condition: &Condition| {
            Ok(match condition {
                Condition::Above(name, value) => {
                    Test::Above(self.find_parameter(name)?, finite("a condition's value", *value)?)
                }
                Condition::Below(name, value) => {
                    Test::Below(self.find_parameter(name)?, finite("a condition's value", *value)?)
                }
                Condition::Trigger(name) => Test::Trigger(self.find_trigger(name)?),
            })
        };
        Ok(Edge {
            from: transition.from.as_deref().map(|name| self.find_state(name)).transpose()?,
            to: self.find_state(&transition.to)?,
            tests: transition.when.iter().map(test).collect::<Result<_, Error>>()?,
        })
    }

    pub(super) fn program<T: Real>(&self, clips: &[BoundClip<T>]) -> Result<Program<T>, Error> {
        check_number("the number of states", 0.0, !self.states.is_empty(), "at least one")?;
        self.parameters.values().try_for_each(|&value| finite("a parameter", value).map(drop))?;
        let mut sources = Vec::new();
        for state in &self.states {
            self.find_state(&state.name)?;
            check_number("a state's speed", state.speed, state.speed > 0.0, "a positive number")?;
            sources.push(self.source(&state.play, clips)?);
        }
        let edges = self
            .transitions
            .iter()
            .map(|transition| self.edge(transition))
            .collect::<Result<_, _>>()?;
        Ok(Program { machine: self.clone(), sources, edges })
    }
}
