//! When a state machine's transitions are taken, and how its states keep in step.

use osteon::anim::{BlendPlane, BlendSpace, Controller, State, StateMachine, Transition};
use osteon::prelude::*;

use super::{close, on_torso, root_x, slide};
use crate::refused;

/// `far` slides 100 times as far as `near`, in twice the time.
fn machine(far: State, transition: Transition) -> Controller {
    let clips = [slide(1.0, 1.0).with_name("near"), slide(2.0, 100.0).with_name("far")];
    let states =
        StateMachine::new().parameter("x", 0.25).state(State::clip("a", "near")).state(far);
    states.transition(transition).bind(&clips.map(on_torso)).unwrap()
}

#[test]
fn a_threshold_must_be_passed_and_not_only_met() {
    let (above, below) =
        (Transition::new("a", "b").above("x", 2.0), Transition::new("a", "b").below("x", 2.0));
    for (transition, expected) in [(above, ["a", "a", "b"]), (below, ["b", "a", "a"])] {
        let reached = [1.5, 2.0, 2.5].map(|x| {
            let mut controller = machine(State::clip("b", "far"), transition.clone());
            assert_eq!(controller.get("x").unwrap(), 0.25);
            controller.set("x", x).unwrap();
            controller.advance(0.1).unwrap();
            assert_eq!(controller.get("x").unwrap(), x);
            refused(controller.get("y"), "`y`");
            controller.state().to_owned()
        });
        assert_eq!(reached, expected);
    }
}

#[test]
fn states_that_match_phase_share_a_cycle_between_their_own() {
    let transition = Transition::new("a", "b").fade(1.0).match_phase(true);
    // At its speed, `far` takes half a second. Over a tenth of the fade it covers 5% on average.
    let mut controller = machine(State::clip("b", "far").speed(4.0), transition.clone());
    let phase = 0.1 / (0.95 * 1.0 + 0.05 * 0.5);
    close(root_x(controller.advance(0.1).unwrap()), phase * (0.9 * 1.0 + 0.1 * 100.0));

    // A blend's cycle is the weighted mean of its clips': 1.25 s, for a slide of 25.75.
    let mut controller = machine(State::blend("b", "x", [(0.0, "near"), (1.0, "far")]), transition);
    let phase = 0.1 / (0.95 * 1.0 + 0.05 * 1.25);
    close(root_x(controller.advance(0.1).unwrap()), phase * (0.9 * 1.0 + 0.1 * 25.75));
}

#[test]
fn a_plane_plays_its_three_nearest_clips_in_phase() {
    let places = [([0.0, 0.0], 1.0, 1.0), ([1.0, 0.0], 2.0, 10.0), ([0.0, 1.0], 4.0, 100.0)];
    let clips = places.map(|(place, seconds, x)| (place, on_torso::<f64>(slide(seconds, x))));
    let space = BlendSpace::new([(0.0, clips[0].1.clone()), (1.0, clips[1].1.clone())]).unwrap();
    assert!(space.phase_sync() && !space.with_phase_sync(false).phase_sync());
    let mut plane = BlendPlane::new(clips).unwrap();
    plane.set_parameters([0.2, 0.3]).unwrap();
    assert_eq!(plane.parameters(), [0.2, 0.3]);
    let (cycle, slide) = (0.5 * 1.0 + 0.2 * 2.0 + 0.3 * 4.0, 0.5 * 1.0 + 0.2 * 10.0 + 0.3 * 100.0);
    close(root_x(Player::playing(plane, Wrap::Loop).advance(0.7).unwrap()), slide * 0.7 / cycle);
}
