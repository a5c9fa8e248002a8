//! A state machine as plain data, which names its clips.

use std::collections::BTreeMap;

use crate::Wrap;

/// States, and the transitions between them. [Bind](Self::bind) it to clips to run it.
///
/// With `serde` it reads from a file such as this TOML. The first state is where it starts.
///
/// ```toml
/// parameters = { speed = 0.0 }
/// triggers = ["jump"]
///
/// [[states]]
/// name = "move"
/// play.blend = { parameter = "speed", clips = [[0.0, "idle"], [1.2, "walk"], [3.5, "run"]] }
///
/// [[states]]
/// name = "jump"
/// play.clip = "jump"
/// wrap = "clamp"
///
/// [[transitions]]
/// from = "move"
/// to = "jump"
/// when = [{ trigger = "jump" }]
///
/// [[transitions]]
/// from = "jump"
/// to = "move"
/// exit_time = 0.9
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct StateMachine {
    pub(super) parameters: BTreeMap<String, f64>,
    pub(super) triggers: Vec<String>,
    pub(super) states: Vec<State>,
    pub(super) transitions: Vec<Transition>,
}

impl StateMachine {
    /// With nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a number that the game [sets](crate::Controller::set), with its first value. For a
    /// flag, use 0 and 1.
    pub fn parameter(mut self, name: impl Into<String>, value: f64) -> Self {
        self.parameters.insert(name.into(), value);
        self
    }

    /// Declares a signal that the game [fires](crate::Controller::trigger).
    pub fn trigger(mut self, name: impl Into<String>) -> Self {
        self.triggers.push(name.into());
        self
    }

    /// Adds a state. The first is where the machine starts.
    pub fn state(mut self, state: State) -> Self {
        self.states.push(state);
        self
    }

    /// Adds a transition. Where several may be taken, the first that was added is.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }
}

/// What a [`State`] plays. Clips go by their names.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Play {
    /// One clip.
    Clip(String),
    /// A [`BlendSpace`](crate::BlendSpace).
    Blend {
        /// The parameter that steers it.
        parameter: String,
        /// Each clip, after its position.
        clips: Vec<(f64, String)>,
    },
    /// A [`BlendPlane`](crate::BlendPlane).
    Plane {
        /// The parameters that steer it.
        parameters: [String; 2],
        /// Each clip, after its place.
        clips: Vec<([f64; 2], String)>,
    },
}

/// One state of a [`StateMachine`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct State {
    pub(super) name: String,
    pub(super) play: Play,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) wrap: Wrap,
    #[cfg_attr(feature = "serde", serde(default = "usual_speed"))]
    pub(super) speed: f64,
}

fn usual_speed() -> f64 {
    1.0
}

impl State {
    /// A state that loops `play`.
    pub fn new(name: impl Into<String>, play: Play) -> Self {
        Self { name: name.into(), play, wrap: Wrap::Loop, speed: usual_speed() }
    }

    /// A state that loops one clip.
    pub fn clip(name: impl Into<String>, clip: impl Into<String>) -> Self {
        Self::new(name, Play::Clip(clip.into()))
    }

    /// A state that blends clips along one parameter.
    pub fn blend<'a>(
        name: impl Into<String>,
        parameter: &str,
        clips: impl IntoIterator<Item = (f64, &'a str)>,
    ) -> Self {
        let clips = clips.into_iter().map(|(position, clip)| (position, clip.to_owned())).collect();
        Self::new(name, Play::Blend { parameter: parameter.to_owned(), clips })
    }

    /// A state that blends clips over two parameters.
    pub fn plane<'a>(
        name: impl Into<String>,
        parameters: [&str; 2],
        clips: impl IntoIterator<Item = ([f64; 2], &'a str)>,
    ) -> Self {
        let clips = clips.into_iter().map(|(place, clip)| (place, clip.to_owned())).collect();
        Self::new(name, Play::Plane { parameters: parameters.map(str::to_owned), clips })
    }

    /// Whether it loops (the default) or holds its last pose.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Plays it this many times as fast (default 1). It must be positive.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }
}

/// Something that must hold for a [`Transition`] to be taken.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Condition {
    /// The parameter is over the value.
    Above(String, f64),
    /// The parameter is under the value.
    Below(String, f64),
    /// The trigger has fired. Taking the transition uses it up.
    Trigger(String),
}

/// A way from one state to another, taken as soon as all of its conditions hold.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct Transition {
    pub(super) from: Option<String>,
    pub(super) to: String,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) when: Vec<Condition>,
    pub(super) exit_time: Option<f64>,
    #[cfg_attr(feature = "serde", serde(default = "usual_fade"))]
    pub(super) fade: f64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) match_phase: bool,
    #[cfg_attr(feature = "serde", serde(default = "yes"))]
    pub(super) interruptible: bool,
}

fn usual_fade() -> f64 {
    0.2
}

fn yes() -> bool {
    true
}

impl Transition {
    /// From one state to another, or to itself to start it again.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: Some(from.into()), ..Self::from_any(to) }
    }

    /// From every state but `to` itself. In a file, leave `from` out.
    pub fn from_any(to: impl Into<String>) -> Self {
        let (fade, interruptible) = (usual_fade(), yes());
        Self {
            from: None,
            to: to.into(),
            when: Vec::new(),
            exit_time: None,
            fade,
            match_phase: false,
            interruptible,
        }
    }

    /// Adds a condition.
    pub fn when(mut self, condition: Condition) -> Self {
        self.when.push(condition);
        self
    }

    /// Adds [`Condition::Above`].
    pub fn above(self, parameter: impl Into<String>, value: f64) -> Self {
        self.when(Condition::Above(parameter.into(), value))
    }

    /// Adds [`Condition::Below`].
    pub fn below(self, parameter: impl Into<String>, value: f64) -> Self {
        self.when(Condition::Below(parameter.into(), value))
    }

    /// Adds [`Condition::Trigger`].
    pub fn on(self, trigger: impl Into<String>) -> Self {
        self.when(Condition::Trigger(trigger.into()))
    }

    /// Waits until the state has played this share of its length (default no wait). In a loop, a
    /// share under 1 is a moment of each cycle, and one from 1 up is a number of cycles.
    pub fn exit_time(self, share: f64) -> Self {
        Self { exit_time: Some(share), ..self }
    }

    /// The seconds that the crossfade takes (default 0.2).
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Fades [in phase](crate::Player::crossfade_in_phase), as from a walk to a run (default off).
    pub fn match_phase(self, match_phase: bool) -> Self {
        Self { match_phase, ..self }
    }

    /// Whether another transition may start during its fade (default on).
    pub fn interruptible(self, interruptible: bool) -> Self {
        Self { interruptible, ..self }
    }
}
