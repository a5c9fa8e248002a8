//! What a character controller needs: gaits, state machines, loops and IK on a player's pose.

use std::f64::consts::TAU;

use osteon::anim::{BlendSpace, BoundClip, RootMotion, State, StateMachine, Transition};
use osteon::ik::{Chain, Target, TwoBone};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::{Role, Side};

use crate::common::humanoid::{Build, Rotation, character, gait, path_of};
use crate::{assert_close, refused};

fn gaits() -> BlendSpace {
    BlendSpace::new([
        (0.0, gait("idle", 3.4, 0.0)),
        (1.0, gait("walk", 0.7, 0.5)),
        (3.0, gait("run", 0.5, 0.8)),
    ])
    .unwrap()
}

#[test]
fn seeking_to_the_present_time_changes_nothing_and_an_idle_keeps_its_own_pace() {
    let mut player = Player::playing(gaits(), Wrap::Loop);
    assert_close(&[player.source().unwrap().duration()], &[3.4], 1e-9);
    player.advance(100.0 / 60.0).unwrap();
    player.set_parameter(2.0).unwrap();
    let before = player.advance(20.0 / 60.0).unwrap().clone();
    player.seek(player.time()).unwrap();
    assert_eq!(player.current_pose().unwrap(), before);

    player.set_parameter(0.5).unwrap();
    assert_close(&[player.source().unwrap().duration()], &[0.7], 1e-9);
    let twice = gaits().with_cycles(1.0, 2.0).unwrap();
    assert_eq!(twice.clips().len(), 3);
    refused(twice.with_cycles(2.0, 1.0), "that of a clip");
}

#[test]
fn a_blend_is_steered_while_it_fades_out_and_after() {
    let mut player = Player::playing(gaits(), Wrap::Loop);
    player.crossfade(gait("jump", 1.0, 0.3), Wrap::Clamp, 0.5).unwrap();
    let before = player.advance(0.2).unwrap().clone();
    player.set_parameter(3.0).unwrap();
    assert_ne!(player.current_pose().unwrap(), before);
    player.advance(1.0).unwrap();
    player.set_parameter(1.0).unwrap();
}

#[test]
fn a_fade_in_phase_keeps_two_gaits_in_step() {
    let mut player = Player::playing(gait("walk", 1.0, 0.5), Wrap::Loop);
    player.advance(2.3).unwrap();
    player.crossfade_in_phase(gait("run", 0.5, 0.5), Wrap::Loop, 1.0).unwrap();
    assert_close(&[player.time()], &[0.15], 1e-9);
    // Both swing the thigh alike, so any difference in phase would shrink the swing.
    let thigh = player.skeleton().find_node("LeftUpLeg").unwrap();
    for _ in 0..50 {
        let swing = player.advance(0.02).unwrap().get(thigh).unwrap().rotation.scaled_axis().x;
        assert_close(&[swing], &[0.5 * (TAU * player.time() / 0.5).sin()], 0.02);
    }
}

#[test]
fn root_motion_holds_a_straight_course_and_follows_a_turn() {
    let sway = |time: f64| 0.15 * (TAU * time + 1.0).sin();
    let played = |take: &Take| {
        let clip = Clip::from_take("", take).unwrap().bind::<f64>(take.skeleton()).unwrap();
        let mut player = Player::playing(clip, Wrap::Loop);
        player
            .set_root_motion(RootMotion::new(take.skeleton().find_node("Hips").unwrap()))
            .unwrap();
        let hips = take.skeleton().find_node("Hips").unwrap();
        let pose = player.advance(2.0 * take.duration()).unwrap().transforms();
        assert!(take.skeleton().forward(&pose).unwrap()[hips].translation.xz().norm() < 1e-9);
        player.root_total()
    };
    let yaw = |yaw: f64, role| [0.0, if role == Role::Hips { yaw } else { 0.0 }, 0.0];
    let build = Build { ground: true, ..Build::default() };
    let straight =
        build.moving(73, 30.0, |time, role| yaw(sway(time), role), |time| [0.0, 1.0, time]);
    // The travel is on the hips, and then on the node above them.
    for take in [straight.rooted_at_body().unwrap(), straight] {
        let total = played(&take);
        assert_close(total.translation.vector.as_slice(), &[0.0, 0.0, 4.8], 1e-9);
        assert_close(&[total.rotation.angle()], &[0.0], 1e-9);
    }
    let arc = |time: f64| [2.0 - 2.0 * (time / 2.0).cos(), 1.0, 2.0 * (time / 2.0).sin()];
    let turning = build.moving(61, 30.0, |time, role| yaw(sway(time) + time / 2.0, role), arc);
    let total = played(&turning);
    assert_close(&[total.rotation.angle()], &[2.0], 1e-6);
    assert_close(total.translation.vector.as_slice(), &[arc(4.0)[0], 0.0, arc(4.0)[2]], 0.02);
}

#[test]
fn a_machine_follows_its_conditions_and_allocates_nothing() {
    let mut live = character();
    let saved = live.clone();
    let counted = allocation_counter::measure(|| {
        for frame in 0..400 {
            live.set("speed", f64::from(frame % 90) / 30.0).unwrap();
            live.trigger("jump").unwrap();
            live.advance(1.0 / 60.0).unwrap();
        }
        live.clone_from(&saved);
    });
    assert_eq!(counted.count_total, 0);

    let mut step = |jumps: bool, dt: f64| {
        jumps.then(|| live.trigger("jump").unwrap());
        live.advance(dt).unwrap();
        live.state().to_owned()
    };
    // A second press in mid-air is dropped, and the jump ends at nine tenths of its second.
    let states =
        [(false, 0.5), (true, 0.5), (true, 0.3), (false, 0.15), (false, 0.1), (false, 0.1)];
    assert_eq!(
        states.map(|(jumps, dt)| step(jumps, dt)),
        ["move", "jump", "jump", "jump", "move", "move"]
    );
    refused(live.set("sped", 1.0), "no parameter `sped`; there are `speed`");
}

#[test]
fn exit_times_and_locked_fades_make_a_transition_wait() {
    let clips: [BoundClip; 1] = [gait("walk", 1.0, 0.5)];
    let states =
        StateMachine::new().parameter("go", 0.0).state(State::clip("a", "walk").speed(2.0));
    let states = states.state(State::clip("b", "walk")).state(State::clip("c", "walk"));
    let leaving =
        Transition::new("a", "b").above("go", 0.5).exit_time(0.25).fade(0.35).interruptible(false);
    let machine = states.clone().transition(leaving).transition(Transition::new("b", "c"));
    let text = serde_json::to_string(&machine).unwrap();
    let mut live = serde_json::from_str::<StateMachine>(&text).unwrap().bind(&clips).unwrap();
    let mut seen = String::new();
    for frame in 0..13 {
        live.set("go", f64::from(frame >= 3)).unwrap();
        live.advance(0.1).unwrap();
        seen += live.state();
    }
    assert_eq!(seen, "aaaaaaabbbbcc");
    refused(states.clone().transition(Transition::from_any("d")).bind(&clips), "no state `d`");
    refused(states.clone().state(State::clip("a", "walk")).bind(&clips), "more than one state");
    refused(
        states.state(State::clip("d", "swim")).bind(&clips),
        "no clip `swim`; there are `walk`",
    );
    refused(StateMachine::new().bind(&clips), "at least one");
}

#[test]
fn the_best_loop_is_one_stride_and_starts_on_the_left_foot() {
    let walk = Build::default().walking(0.0);
    let standing = Take::concat([&walk.slice(..1).unwrap(); 30]).unwrap();
    let take = Take::concat([&standing, &walk]).unwrap();
    let frames = take.find_loop(0.4).unwrap();
    assert!(frames.end() - frames.start() == 30 && *frames.start() >= 30, "{frames:?}");
    let closed = take.slice(frames).unwrap().close_loop().unwrap();
    let [left, right] = [Side::Left, Side::Right].map(|side| path_of(&closed, Role::Foot(side)));
    assert!((0..31).all(|frame| left[frame].z - right[frame].z <= left[0].z - right[0].z + 1e-9));
    assert_eq!(take.trim(1.0, 1.5).unwrap(), take.slice(30..=45).unwrap());
    refused(take.trim(9.0, 10.0), "the span from 9 s");
    refused(take.find_loop(60.0), "a loop of 60 s");
}

#[test]
fn ik_turns_the_tip_of_a_player_s_own_pose() {
    let mut player = Player::playing(gait("walk", 1.0, 0.5), Wrap::Loop);
    let (rig, names) = (player.skeleton().clone(), ["LeftArm", "LeftForeArm", "LeftHand"]);
    let (grip, hand) =
        (Rotation::new(Vector3::new(0.3, 1.0, -0.5)), rig.find_node("LeftHand").unwrap());
    let target = Target::new([0.3, 1.3, 0.3]).with_rotation(grip);
    for is_chain in [false, true] {
        let pose = player.advance(0.0).unwrap();
        let report = match is_chain {
            true => Chain::new(&rig, &names).unwrap().solve_in_place(pose, &target),
            false => {
                TwoBone::new(&rig, names).unwrap().solve_in_place(pose, &target, [0.5, 0.0, -1.0])
            }
        };
        let world = rig.forward(&pose.transforms()).unwrap();
        assert!(
            report.unwrap().reached
                && world[hand].to_transform().unwrap().rotation.angle_to(&grip) < 1e-7
        );
    }
}
