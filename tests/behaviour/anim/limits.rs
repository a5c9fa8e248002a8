//! Numbers that are not finite, or are huge, and things of the wrong size.

use std::sync::Arc;

use osteon::anim::{
    Bake, BlendSpace, BlendTree, Clip, Curve, Event, Layer, Mask, Player, Pose, RootMotion, Skin,
    Track, Wrap,
};
use osteon::nalgebra::Matrix4;
use osteon::skeleton::{Node, NodeId, Skeleton, Transform};

use super::{NO_TURN, about_z, on_torso, slide, swing, torso};
use crate::refused;

fn tree() -> BlendTree {
    BlendTree::new(on_torso(slide(1.0, 1.0)), on_torso(swing(2.0, &[0.0, 90.0]))).unwrap()
}

#[test]
fn numbers_that_are_not_finite_are_refused_and_change_nothing() {
    let mut player = Player::playing(tree(), Wrap::Loop);
    let before = player.advance(0.5).unwrap().clone();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        refused(player.advance(bad), "dt is");
        refused(player.seek(bad), "the time is");
        refused(player.set_speed(bad), "the speed is");
        refused(player.set_parameter(bad), "the parameter is");
        refused(player.crossfade(tree(), Wrap::Loop, bad), "the fade is");
        refused(Layer::new(tree(), Wrap::Loop).set_weight(bad), "the weight is");
        refused(Mask::<f32>::from_weights(&[bad]), "the weight is");
        refused(before.clone().blend(&before, bad, None), "the weight is");
        refused(tree().sample(bad, Wrap::Loop), "the time is");
        refused(slide(1.0, 1.0).pose(&torso(), bad, Wrap::Clamp), "the time is");
        refused(on_torso::<f32>(slide(1.0, 1.0)).sample(bad, Wrap::Clamp), "the time is");
        refused(BlendSpace::new([(bad, on_torso::<f32>(slide(1.0, 1.0)))]), "position is");
    }
    assert_eq!((player.time(), player.current_pose().unwrap()), (0.5, before));
}

#[test]
fn things_for_another_skeleton_are_refused() {
    let other = Arc::new(Skeleton::named_chain(&[[0.0; 3]; 2], &["root", "tip"]).unwrap());
    let (foreign, small) = (slide(1.0, 1.0).bind(other.clone()).unwrap(), Pose::rest(&other));
    let (own, mut player) = (on_torso(slide(1.0, 1.0)), Player::<f64>::new(torso()));
    let layer = || Layer::new(&own, Wrap::Loop);
    refused(player.play(&foreign, Wrap::Loop), "`slide` is bound to another skeleton");
    refused(player.add_layer(Layer::new(&foreign, Wrap::Loop)), "another skeleton");
    refused(BlendTree::new(own.clone(), foreign.clone()), "another skeleton");
    refused(layer().additive(small.clone()), "`reference` has 2 entries; pass 6");
    refused(layer().with_mask(Mask::from_weights(&[1.0]).unwrap()), "`mask` has 1");
    refused(own.sample_into(0.0, Wrap::Loop, &mut small.clone()), "`out` has 2");
    refused(small.world_matrices(&torso()), "`pose` has 2");
    refused(Pose::rest(&torso()).blend(&small, 0.5, None), "`other` has 2");
    let one = [Matrix4::zeros()];
    refused(Skin::<f32>::from_rest(&torso()).unwrap().matrices(&one), "`world` has 1");
    refused(Skin::new(&other, [(NodeId::new(1), Matrix4::<f32>::zeros())]), "inverse bind");
    refused(player.set_root_motion(RootMotion::new(NodeId::new(6))), "no node 6");
    refused(player.set_parameter(0.5), "no blend is playing");
    refused(BlendSpace::<f32>::new([]), "at least one clip");
    refused(BlendSpace::new([(0.0, own.clone()), (-0.0, own.clone())]), "one of its own");

    player.add_layer(layer()).unwrap();
    *player.layer_mut(0).unwrap() = Layer::new(foreign, Wrap::Loop);
    refused(player.advance(0.1), "another skeleton");
    refused(player.current_pose(), "another skeleton");
}

#[test]
fn root_motion_and_skins_refuse_scales_that_they_cannot_undo() {
    let under = |scale: [f64; 3]| {
        let above = Transform { scale: scale.into(), ..Transform::identity() };
        Skeleton::new([Node::joint("above", None, above), Node::joint("hips", Some(0), [0.0; 3])])
            .unwrap()
    };
    let hips = || RootMotion::new(NodeId::new(1));
    let mut stretched = Player::<f32>::new(under([1.0, 2.0, 1.0]));
    refused(stretched.set_root_motion(hips()), "`hips`) is under a zero or uneven scale");
    stretched.set_root_motion(hips().turning(false)).unwrap();
    refused(Player::<f32>::new(under([0.0; 3])).set_root_motion(hips().turning(false)), "zero");
    refused(Skin::<f32>::from_rest(&under([0.0; 3])), "rests at a scale of zero");
}

#[test]
fn huge_and_tiny_times_give_finite_answers_at_once() {
    let extremes = [f64::MAX, -f64::MAX, 1e18, -1e9, 5e-324, 0.0, 1.0];
    for (duration, synced, wrap) in
        [0.0, 5e-324, 1e-9, 1.0, f64::MAX].into_iter().flat_map(|duration| {
            [(false, Wrap::Loop), (true, Wrap::Loop), (true, Wrap::Clamp)]
                .map(|(s, w)| (duration, s, w))
        })
    {
        let turn = Curve::linear([0.0, 1.0], [NO_TURN, about_z(10.0)]).unwrap();
        let root = slide(1.0, 1.0).tracks()[0].clone().with_rotation(turn);
        let clip = Clip::new("", duration, [root]).unwrap();
        let clip = on_torso::<f32>(clip.with_events([Event::new("end", duration)]).unwrap());
        let tree = BlendTree::new(clip.clone(), clip.clone()).unwrap().with_phase_sync(synced);
        for speed in extremes {
            let mut player = Player::playing(&tree, wrap);
            player.set_parameter(0.5).unwrap();
            player.set_speed(speed).unwrap();
            player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
            player.add_layer(Layer::new(&clip, wrap)).unwrap();
            player.layer_mut(0).unwrap().set_speed(speed).unwrap();
            for dt in extremes {
                let world = player.advance(dt).unwrap().world_matrices(&torso()).unwrap();
                let travel = player.root_total().to_matrix();
                assert!(world.iter().flatten().all(|n| n.is_finite()), "{duration} {speed} {dt}");
                assert!(travel.iter().all(|n| n.is_finite()), "{duration} {speed} {dt}");
                assert!(player.time().is_finite() && player.events().count() <= 20);
                player.crossfade(&tree, wrap, dt.abs()).unwrap();
            }
        }
    }
}

#[test]
fn a_step_of_a_billion_loops_counts_them() {
    let clip = slide(1.0, 2.0).with_events([Event::new("step", 0.5)]).unwrap();
    let mut player = Player::playing(on_torso::<f32>(clip), Wrap::Loop);
    player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
    player.advance(1e9).unwrap();
    assert!(player.events().map(|fired| fired.count).eq([1_000_000_000]));
    assert_eq!(player.root_delta().translation.x, 2e9);
}

#[test]
fn a_chain_of_100_000_joints_plays() {
    const JOINTS: usize = 100_000;
    let rig = Arc::new(Skeleton::chain(&vec![[0.0; 3]; JOINTS]).unwrap());
    // Every track has times of its own.
    let tracks = (0..JOINTS).map(|joint| {
        let keys = Curve::linear([-1.0 - joint as f64, 1.0], [[0.0; 3], [1.0, 0.0, 0.0]]).unwrap();
        Track::new(format!("bone_{joint}")).with_translation(keys)
    });
    let clip = Clip::from_tracks("stretch", tracks).unwrap();
    let mut player = Player::<f64>::playing(clip.bind(rig.clone()).unwrap(), Wrap::Clamp);
    assert_eq!(player.advance(1.0).unwrap().world_matrices(&rig).unwrap()[JOINTS - 1][(0, 3)], 1e5);
    assert_eq!(
        rig.joint_positions(&clip.local_matrices(&rig, 1.0, Wrap::Clamp).unwrap()).unwrap()
            [JOINTS - 1][0],
        1e5
    );
    let take = clip.to_take(rig, &Bake::new().fps(1.0)).unwrap().take;
    assert_eq!(Clip::from_take("", &take).unwrap().tracks().len(), JOINTS);
}

#[test]
fn binding_refuses_what_memory_or_the_float_type_cannot_hold() {
    let times: Vec<_> = (0..100_000).map(f64::from).collect();
    let values: Vec<_> = times.iter().map(|&time| [time; 3]).collect();
    let shared = Curve::linear(times, values).unwrap();
    let rig = Arc::new(Skeleton::chain(&vec![[0.0; 3]; 20_000]).unwrap());
    // The second has few enough keys, but each track is alone in its block of eight.
    for (count, apart) in [(20_000, 1), (200, 8)] {
        let track = |nth| Track::new(format!("bone_{}", nth * apart)).with_scale(shared.clone());
        let clip = Clip::from_tracks("", (0..count).map(track)).unwrap();
        refused(clip.bind::<f32>(rig.clone()), "beyond the limit");
    }
    let vast = Skeleton::named_chain(&[[0.0; 3], [1e39; 3]], &["root", "tip"]).unwrap();
    refused(slide(1.0, 1.0).bind::<f32>(vast), "node 1 is not finite");
}
