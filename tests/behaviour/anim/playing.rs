//! Crossfades, layers, events and root motion, on cases that can be worked out by hand.

use osteon::anim::{BlendSpace, Clip, Event, Layer, Mask, Player, Pose, RootMotion, Wrap};
use osteon::skeleton::NodeId;

use super::{close, on_torso, root_x, shoulder_degrees, slide, swing, torso};

fn with_step(clip: Clip, time: f64) -> Clip {
    clip.with_events([Event::new("step", time)]).unwrap()
}

#[test]
fn a_crossfade_is_linear_and_both_sides_keep_playing() {
    let mut player = Player::playing(on_torso(swing(4.0, &[0.0, 80.0])), Wrap::Clamp);
    player.advance(1.0).unwrap();
    player.crossfade(on_torso(swing(1.0, &[0.0, -40.0])), Wrap::Clamp, 2.0).unwrap();
    close(shoulder_degrees(player.advance(0.5).unwrap()), 0.75 * 30.0 - 0.25 * 20.0);
    assert_eq!(player.time(), 0.5);

    player.play(on_torso(slide(1.0, 1.0)), Wrap::Loop).unwrap();
    assert_eq!((player.time(), shoulder_degrees(&player.current_pose().unwrap())), (0.0, 0.0));
    player.stop();
    assert_eq!(player.advance(0.5).unwrap(), &Pose::rest(&torso()));
}

#[test]
fn changing_the_parameter_keeps_the_phase() {
    let gaits = [(1.0, slide(2.0, 1.0)), (3.0, slide(1.0, 1.0)), (6.0, slide(0.5, 1.0))];
    let space = BlendSpace::new(gaits.map(|(speed, clip)| (speed, on_torso(clip)))).unwrap();
    let mut player = Player::playing(space, Wrap::Loop);
    close(root_x(player.advance(20.5).unwrap()), 0.25);
    player.set_parameter(4.5).unwrap();
    close(root_x(&player.current_pose().unwrap()), 0.25);
    close(root_x(player.advance(0.375).unwrap()), 0.75);
    close(player.time(), 10.75 * 0.75);
}

#[test]
fn a_masked_layer_waves_while_the_body_walks() {
    let (rig, mut player) = (torso(), Player::playing(on_torso(slide(1.0, 2.0)), Wrap::Loop));
    let arm = Mask::branch(&rig, rig.find_node("l_shoulder").unwrap()).unwrap();
    let wave = Layer::new(on_torso(with_step(swing(1.0, &[0.0, 80.0]), 0.1)), Wrap::Loop);
    let wave = player.add_layer(wave.with_mask(arm).unwrap()).unwrap();
    let pose = player.advance(0.25).unwrap();
    close(root_x(pose), 0.5);
    close(shoulder_degrees(pose), 20.0);
    assert!(player.events().map(|fired| fired.layer).eq([Some(wave)]));

    player.layer_mut(wave).unwrap().fade_to(0.0, 0.5).unwrap();
    close(shoulder_degrees(player.advance(0.25).unwrap()), 20.0);
    player.advance(0.25).unwrap();
    close(shoulder_degrees(player.advance(1.0).unwrap()), 0.0);
    assert_eq!(player.events().count(), 0);
    assert_eq!(player.remove_layer(wave).unwrap().time(), 1.75);
    assert!(player.remove_layer(wave).is_none());
}

#[test]
fn blended_clips_each_fire_with_their_weight() {
    let clips =
        [0.0, 1.0, 2.0].map(|at| (at, on_torso::<f32>(with_step(slide(1.0 + at, 1.0), 0.5))));
    let mut player = Player::playing(BlendSpace::new(clips).unwrap(), Wrap::Loop);
    player.set_parameter(0.25).unwrap();
    player.advance(1.0).unwrap();
    let fired = player.events().map(|fired| (fired.clip.duration(), fired.weight, fired.count));
    assert!(fired.eq([(1.0, 0.75, 1), (2.0, 0.25, 1)]));
}

#[test]
fn rounding_neither_loses_nor_repeats_an_event() {
    // Each event falls on a frame boundary, and none of these numbers is exact.
    let events = [0.0, 0.1, 0.3].map(|time| Event::new("beat", time));
    let clip = on_torso::<f32>(slide(0.3, 1.0).with_events(events).unwrap());
    let mut player = Player::playing(clip, Wrap::Loop);
    let mut count = |dt: f64| {
        player.advance(dt).unwrap();
        player.events().map(|fired| fired.count).sum::<u64>()
    };
    let forward: u64 = (0..18_001).map(|_| count(1.0 / 60.0)).sum();
    let backward: u64 = (0..18_000).map(|_| count(-1.0 / 60.0)).sum();
    assert_eq!((forward, backward), (3001, 3000));
}

#[test]
fn an_event_in_a_clip_of_no_duration_fires_once() {
    for (wrap, dt) in [(Wrap::Loop, 1.0), (Wrap::Loop, -1.0), (Wrap::Clamp, 1.0)] {
        let mut player = Player::playing(on_torso::<f32>(with_step(swing(0.0, &[0.0]), 0.0)), wrap);
        let counts = [0.0, dt, dt].map(|dt| {
            player.advance(dt).unwrap();
            player.events().map(|fired| fired.count).sum::<u64>()
        });
        assert_eq!(counts, [0, 1, 0]);
    }
}

#[test]
fn only_replacing_layers_that_cover_the_root_move_the_character() {
    let (rig, dash) = (torso(), || Layer::new(on_torso(slide(1.0, 10.0)), Wrap::Loop));
    let travel = |mut layer: Layer| {
        let mut player = Player::playing(on_torso(slide(1.0, 2.0)), Wrap::Loop);
        player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
        layer.set_weight(0.5).unwrap();
        player.add_layer(layer).unwrap();
        player.seek(7.3).unwrap();
        let in_pose = root_x(player.advance(1.5).unwrap());
        [in_pose, player.root_delta().translation.x].map(|x| (x * 1e9).round() / 1e9)
    };
    assert_eq!(travel(dash()), [0.0, 9.0]);
    assert_eq!(
        travel(dash().with_mask(Mask::branch(&rig, NodeId::new(1)).unwrap()).unwrap()),
        [0.0, 3.0]
    );
    assert_eq!(travel(dash().additive(Pose::rest(&rig)).unwrap()), [2.5, 3.0]);
}

#[test]
fn a_loop_can_be_told_to_finish_and_to_go_on() {
    let mut player = Player::playing(on_torso(with_step(slide(1.0, 1.0), 0.0)), Wrap::Loop);
    player.advance(3.25).unwrap();
    player.set_wrap(Wrap::Clamp);
    assert_eq!((player.time(), player.wrap()), (0.25, Wrap::Clamp));
    close(root_x(player.advance(2.0).unwrap()), 1.0);
    assert!(player.is_finished() && player.events().count() == 0);

    player.set_wrap(Wrap::Loop);
    close(root_x(player.advance(0.5).unwrap()), 0.5);
    assert_eq!((player.time(), player.events().count()), (1.5, 1));
}
