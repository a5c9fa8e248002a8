//! State machines: the data, and a controller that runs it.

mod controller;
mod data;
mod program;

pub use controller::Controller;
pub use data::{Condition, Play, State, StateMachine, Transition};
