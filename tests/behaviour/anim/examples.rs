//! The usage examples of forge3d's animation page. Its ECS example is in `bevy.rs`.

use osteon::anim::{BlendTree, Clip, Player, Track, Wrap};
use osteon::ik::{Chain, Target};
use osteon::skeleton::Transform;

use super::{NO_TURN, close, on_torso, shoulder_degrees, swing, torso};
use crate::common::gap;

#[test]
fn define_a_skeleton() {
    let positions = torso().joint_positions(&[]).unwrap();
    assert!(gap(&positions[3], &[-0.3, 0.0, 1.4]) < 1e-15);
    assert!(gap(&positions[5], &[-0.83, 0.0, 1.4]) < 1e-15);
}

#[test]
fn load_and_play_a_clip() {
    let keys = [
        [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
        [0.5, 0.0, 0.0, 0.0, 0.707, 0.0, 0.0, 0.707],
        [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
    ];
    let wave = Clip::new("wave", 1.0, [Track::from_rows("l_shoulder", keys).unwrap()]).unwrap();
    let (skeleton, mut player) = (torso(), Player::new(torso()));
    player.play(wave.bind(skeleton.clone()).unwrap(), Wrap::Loop).unwrap();
    player.advance(1.0 / 60.0).unwrap();

    let pose = player.current_pose().unwrap();
    close(shoulder_degrees(&pose), 3.0);
    let shoulder = pose.get(skeleton.find_node("l_shoulder").unwrap()).unwrap();
    assert_eq!((shoulder.translation.into(), shoulder.scale.into()), ([0.0; 3], [1.0; 3]));

    // The same through names and matrices. Only the tracked bone is sampled.
    let overrides = wave.local_matrices(&skeleton, 1.0 / 60.0, Wrap::Loop).unwrap();
    assert_eq!(overrides.iter().map(|(name, _)| *name).collect::<Vec<_>>(), ["l_shoulder"]);
    let by_name = skeleton.world_matrices(&overrides).unwrap();
    assert!(gap(by_name[5].as_slice(), player.world_matrices().unwrap()[5].as_slice()) < 1e-14);
}

#[test]
fn blend_tree_for_locomotion() {
    let idle =
        Clip::constant("idle", 2.0, [("l_shoulder", Transform::from([-0.3, 0.0, 0.2]))]).unwrap();
    let keys = idle.tracks()[0].rotation().unwrap();
    assert_eq!(
        (idle.fps(), keys.times(), keys.values()),
        (Some(24.0), &[0.0, 2.0][..], &[NO_TURN; 2][..])
    );

    let mut blend = BlendTree::new(on_torso(idle), on_torso(swing(1.0, &[0.0, 60.0]))).unwrap();
    assert_eq!(blend.parameter(), 0.0);
    blend.set_parameter(0.6).unwrap();
    let mut player = Player::playing(blend, Wrap::Loop);
    close(shoulder_degrees(player.advance(1.0 / 60.0).unwrap()), 0.6);
}

#[test]
fn fabrik_on_the_played_pose() {
    let skeleton = torso();
    let chain = Chain::new(&skeleton, &["l_shoulder", "l_elbow", "l_wrist"]).unwrap();
    let mut solver = chain.max_iterations(10).tolerance(0.001);
    let mut player = Player::<f64>::playing(on_torso(swing(1.0, &[0.0, 90.0, 0.0])), Wrap::Loop);
    let pose = player.advance(1.0 / 60.0).unwrap().transforms();

    // The page's target is out of reach, and that is reported.
    let missed =
        solver.solve(&pose, &Target::new([0.4, 0.1, 1.2]).with_weight(1.0)).unwrap().report;
    assert!(!missed.reached);
    close(missed.residual, 0.54f64.sqrt() - 0.53);

    let solved = solver.solve(&pose, &Target::new([-0.4, 0.1, 1.2])).unwrap();
    assert!(solved.report.reached);
    assert!(gap(&skeleton.forward(&solved.pose).unwrap()[5].position(), &[-0.4, 0.1, 1.2]) < 0.001);
}
