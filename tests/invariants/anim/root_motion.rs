use std::sync::Arc;

use osteon::anim::{BlendTree, Clip, Curve, Player, RootMotion, Track, Wrap};
use osteon::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::strategy::signed_axis;
use osteon::rotation::to_wxyz;
use osteon::skeleton::strategy::{offset, transform};
use osteon::skeleton::{Node, NodeId, Transform};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::gap;

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn root_motion_accumulates_through_loops(
        (mut above, hips, up, mirrored) in (transform(), transform(), signed_axis(), any::<bool>()),
        keys in vec((offset(), -3.0..3.0f64, offset()), 2..5), steps in vec(-4.0..4.0f64, 1..8), turning: bool,
    ) {
        above.scale = Vector3::repeat(if mirrored { -above.scale.x } else { above.scale.x });
        let nodes = [Node::joint("armature", None, above), Node::joint("hips", Some(0), hips)];
        let rig = Arc::new(Skeleton::new(nodes)?.with_axes(Axes::from_up(up)));
        let (up, parent) = (up.vector(), above.to_matrix());
        let (level, rest) = (|v: [f64; 3]| Vector3::from(v) - up * up.dot(&Vector3::from(v)), parent.transform_point(&hips.translation.into()));

        // Each key stands somewhere on the ground, facing some way, and then bobs and leans.
        let stances: Vec<_> = keys.iter().map(|&(at, yaw, _)| Isometry3::new(level(at), up * if turning { yaw } else { 0.0 })).collect();
        let (shifts, turns): (Vec<[f64; 3]>, Vec<_>) = keys.iter().zip(&stances).map(|(&(at, _, lean), stance)| {
            let position: Point3<f64> = stance * (rest + up * at[0]);
            let turn = above.rotation.inverse() * stance.rotation * UnitQuaternion::new(level(lean)) * above.rotation;
            (<[f64; 3]>::from(parent.try_inverse().unwrap().transform_point(&position)), to_wxyz(&(turn * hips.rotation)))
        }).unzip();
        let times: Vec<_> = (0..keys.len()).map(|key| key as f64 * 0.4).collect();
        let track = Track::new("hips").with_translation(Curve::linear(&times[..], shifts)?).with_rotation(Curve::linear(&times[..], turns)?);
        let clip = Clip::from_tracks("stroll", [track])?;
        let lap = stances[keys.len() - 1] * stances[0].inverse();

        let mut player = Player::<f64>::playing(clip.bind(rig.clone())?, Wrap::Loop);
        player.set_root_motion(RootMotion::new(NodeId::new(1)).turning(turning))?;
        let mut time = 0.0;
        for dt in steps {
            time += dt;
            let in_place = player.advance(dt)?.world_matrices(&rig)?[1];
            prop_assert!(level((in_place.column(3).xyz() - rest.coords).into()).norm() < 1e-9);
            let loops = (time / clip.duration()).floor() as i32;
            let laps = (0..loops.abs()).fold(Isometry3::identity(), |sum, _| sum * if loops > 0 { lap } else { lap.inverse() });
            let own = rig.world_matrices(&clip.local_matrices(&rig, time, Wrap::Loop)?)?[1];
            let (found, expected) = ((stances[0] * player.root_total()).to_matrix() * in_place, laps.to_matrix() * own);
            prop_assert!(gap(found.as_slice(), expected.as_slice()) < 1e-8);
        }
    }

    #[test]
    fn root_motion_blends_by_weight(
        strides in [(offset(), 0.3..2.0f64), (offset(), 0.3..2.0f64)], weight in 0.0..1.0f64, fade in 0.1..3.0f64,
        steps in vec(0.0..1.5f64, 1..8),
    ) {
        let rig = Arc::new(Skeleton::new([Node::joint("hips", None, Transform::identity())])?);
        let [a, b] = strides.map(|(stride, seconds)| {
            let track = Track::new("hips").with_translation(Curve::linear([0.0, seconds], [[0.0; 3], stride]).unwrap());
            Clip::from_tracks("straight", [track]).unwrap().bind::<f64>(rig.clone()).unwrap()
        });
        let (mut tree, mut fading) = (BlendTree::new(a.clone(), b.clone())?, Player::playing(a, Wrap::Loop));
        tree.set_parameter(weight)?;
        fading.crossfade(b, Wrap::Loop, fade)?;

        let ([(first, first_seconds), (second, second_seconds)], total) = (strides.map(|(v, s)| (Vector3::from(v), s)), steps.iter().sum::<f64>());
        let covered = if total < fade { total * total / (2.0 * fade) } else { total - fade / 2.0 };
        let by_speed = |share: f64| first / first_seconds * (total - share) + second / second_seconds * share;
        let cycles = total / ((1.0 - weight) * first_seconds + weight * second_seconds);
        for (mut player, expected) in [
            (Player::playing(&tree, Wrap::Loop), by_speed(total * weight)),
            (Player::playing(tree.with_phase_sync(true), Wrap::Loop), first.lerp(&second, weight) * cycles),
            (fading, by_speed(covered)),
        ] {
            player.set_root_motion(RootMotion::new(NodeId::new(0)).vertical(true))?;
            steps.iter().try_for_each(|&dt| player.advance(dt).map(drop))?;
            prop_assert!((player.root_total().translation.vector - expected).norm() < 1e-9);
        }
    }
}
