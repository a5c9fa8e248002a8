//! What forge3d's skeletons, clips, blends and players get wrong. Its ECS faults are in `bevy.rs`.

use osteon::anim::{BlendTree, Clip, Curve, Player, Track, Wrap};
use osteon::nalgebra::{Matrix4, Vector3};
use osteon::skeleton::{Node, Skeleton};

use super::{NO_TURN, close, on_torso, root_x, shoulder_degrees, slide, swing, torso};
use crate::common::gap;
use crate::refused;

fn halfway(a: Clip, b: Clip) -> BlendTree {
    let mut tree = BlendTree::new(on_torso(a), on_torso(b)).unwrap();
    tree.set_parameter(0.5).unwrap();
    tree
}

#[test]
fn blending_turns_bones_without_shrinking_them() {
    for degrees in [90.0, 180.0] {
        let pose =
            halfway(swing(1.0, &[0.0]), swing(1.0, &[degrees])).sample(0.0, Wrap::Loop).unwrap();
        close(pose.world_matrices(&torso()).unwrap()[3].determinant(), 1.0);
        close(shoulder_degrees(&pose).abs(), degrees / 2.0);
    }
}

#[test]
fn a_bone_missing_from_one_clip_blends_with_its_bind_pose() {
    let raised = Clip::constant("raised", 1.0, [("hip", [0.0, 0.0, 1.1].into())]).unwrap();
    let pose = halfway(raised, swing(1.0, &[40.0])).sample(0.3, Wrap::Loop).unwrap();
    close(pose.transforms()[1].translation.z, 1.0);
    close(shoulder_degrees(&pose), 20.0);
    assert!(gap(pose.transforms()[3].translation.as_slice(), &[-0.3, 0.0, 0.2]) < 1e-15);
}

#[test]
fn a_one_shot_holds_its_ends() {
    let mut player = Player::playing(on_torso(slide(1.0, 5.0)), Wrap::Clamp);
    for (dt, x, finished) in
        [(1.0, 5.0, true), (0.25, 5.0, true), (-0.5, 2.5, false), (-0.75, 0.0, false)]
    {
        close(root_x(player.advance(dt).unwrap()), x);
        assert_eq!((player.time(), player.is_finished()), (x / 5.0, finished));
    }
}

#[test]
fn a_tree_obeys_its_wrap_and_each_clips_own_duration() {
    let tree = halfway(slide(1.0, 0.0), slide(3.0, 6.0));
    let mut looped = Player::playing(&tree, Wrap::Loop);
    close(root_x(looped.advance(1.5).unwrap()), 1.5);
    close(root_x(looped.advance(2.0).unwrap()), 0.5);
    assert_eq!(looped.time(), 3.5);

    let mut clamped = Player::playing(&tree, Wrap::Clamp);
    close(root_x(clamped.advance(10.0).unwrap()), 3.0);
    assert_eq!(clamped.time(), 3.0);

    for synced in [false, true] {
        let after_a_still = halfway(swing(0.0, &[0.0]), slide(3.0, 6.0)).with_phase_sync(synced);
        close(root_x(Player::playing(after_a_still, Wrap::Loop).advance(1.5).unwrap()), 1.5);
    }
}

#[test]
fn keys_are_eleven_numbers_wide() {
    let key = [0.5, 1.0, 2.0, 3.0, 1.0, 0.0, 0.0, 0.0, 4.0, 5.0, 6.0];
    let track = Track::from_rows("hip", [key]).unwrap();
    assert_eq!(track.translation().unwrap().values(), [[1.0, 2.0, 3.0]]);
    assert_eq!(track.rotation().unwrap().values(), [NO_TURN]);
    assert_eq!(track.scale().unwrap().values(), [[4.0, 5.0, 6.0]]);
    refused(
        Track::from_rows("hip", [&key[..10]]),
        "`hip` is refused: key 0 has 10 numbers; pass 11",
    );
}

#[test]
fn skeletons_and_keys_are_validated() {
    let bone = |parent| Node::from_matrix("bone", parent, &Matrix4::identity()).unwrap();
    refused(Skeleton::new([bone(Some(1)), bone(None)]), "list parents first");
    refused(Skeleton::named_chain(&[[0.0; 3]; 3], &["a", "b"]), "`names` has 2 entries; pass 3");
    refused(Curve::linear([0.0, 1.0], [NO_TURN, [0.0; 4]]), "key 1 is a zero quaternion");

    let by_rows = Matrix4::new_translation(&Vector3::x()).transpose();
    refused(Node::from_matrix("bone", None, &by_rows), "put the translation in the last column");
    refused(torso().world_matrices(&[("hip", Matrix4::repeat(f64::NAN))]), "not finite");
    let twins = Skeleton::new([bone(None), bone(Some(0))]).unwrap();
    refused(twins.world_matrices(&[("bone", Matrix4::identity())]), "more than one node is named");
}

#[test]
fn a_wave_of_rotations_alone_leaves_the_shoulder_in_place() {
    let (skeleton, wave) = (torso(), swing(1.0, &[0.0, 90.0, 0.0]));
    let positions = skeleton
        .joint_positions(&wave.local_matrices(&skeleton, 0.5, Wrap::Loop).unwrap())
        .unwrap();
    assert!(gap(&positions[3], &[-0.3, 0.0, 1.4]) < 1e-15);
    assert!(gap(&positions[5], &[-0.3, -0.53, 1.4]) < 1e-15);
}
