//! Blend planes, state machines, loops and feet on slopes.

use osteon::anim::{BlendPlane, RootMotion};
use osteon::ik::{FootPlacement, Ground};
use osteon::nalgebra::{Vector2, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{Role, Side};
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::bodies::{axes, build, turned};
use crate::common::humanoid::{Build, Rotation, character, path_of};
use crate::common::points;

proptest! {
    #![proptest_config(Config { cases: crate::config().cases / 4, ..crate::config() })]

    #[test]
    fn blend_planes_weigh_clips_to_their_parameters(
        places in proptest::collection::btree_set([-3..4i32, -3..4], 1..12),
        shares in proptest::collection::vec(0.01..1.0, 12),
    ) {
        let places: Vec<_> = places.into_iter().map(|place| Vector2::from(place.map(f64::from))).collect();
        let clip = Clip::new("", 1.0, [])?.bind::<f64>(Skeleton::chain(&[[0.0; 3]])?)?;
        let mut plane = BlendPlane::new(places.iter().map(|&place| (place.into(), clip.clone())))?;
        let total: f64 = shares[..places.len()].iter().sum();
        let among: Vector2<f64> = places.iter().zip(&shares).map(|(place, share)| place * *share / total).sum();
        plane.set_parameters(among.into())?;
        prop_assert!((plane.weights().map(|(clip, weight)| places[clip] * weight).sum::<Vector2<f64>>() - among).norm() < 1e-9);
        for parameters in [among.into(), [9.0, among.y]] {
            plane.set_parameters(parameters)?;
            prop_assert!((plane.weights().map(|(_, weight)| weight).sum::<f64>() - 1.0).abs() < 1e-9);
            prop_assert!(plane.weights().all(|(_, weight)| weight > 0.0));
        }
    }

    #[test]
    fn restored_controllers_replay_exactly(
        inputs in proptest::collection::vec((0.0..3.0, any::<bool>(), 0.0..0.3), 2..30), share in 0.0..1.0,
    ) {
        let mut live = character();
        live.player_mut().set_root_motion(RootMotion::new(osteon::skeleton::NodeId::new(0)))?;
        let play = |controller: &mut osteon::anim::Controller, inputs: &[(f64, bool, f64)]| {
            let step = |&(speed, jumps, dt): &(f64, bool, f64)| {
                controller.set("speed", speed).unwrap();
                jumps.then(|| controller.trigger("jump").unwrap());
                (controller.advance(dt).unwrap().transforms(), controller.state().to_owned(), controller.player().root_total())
            };
            inputs.iter().map(step).collect::<Vec<_>>()
        };
        let (before, after) = inputs.split_at((share * inputs.len() as f64) as usize);
        play(&mut live, before);
        let (saved, first) = (live.clone(), play(&mut live, after));
        prop_assert!(live.player().time() != saved.player().time());
        live.clone_from(&saved);
        prop_assert!(play(&mut live, after) == first);
    }

    #[test]
    fn closed_loops_end_as_they_start(build in build(), axes in axes(), frames in 2..40usize, turning in -2.0..2.0) {
        let pose = |time: f64, role| match role {
            Role::Hips => [0.1 * time, turning * time, 0.0],
            Role::Thigh(Side::Left) => [(5.0 * time).sin(), 0.0, 0.0],
            _ => [0.1 * time; 3],
        };
        let take = turned(&build.moving(frames, 30.0, pose, |time| [time, 1.0 + 0.1 * time, time * time]), &axes, true);
        let closed = take.close_loop()?;
        prop_assert_eq!(closed.frame_count(), frames);
        // A body that stood still would end as it starts too.
        let travel = |take: &Take| path_of(take, Role::Hips).windows(2).map(|step| (step[1] - step[0]).xz().norm()).sum::<f64>();
        prop_assert!((travel(&closed) - travel(&take)).abs() < 1e-9);
        let (all, body) = (points(&closed.world_positions(Space::Joint)?), take.skeleton().body_joints());
        let (first, last) = (&all[..body.len()], &all[all.len() - body.len()..]);
        for a in (0..body.len()).filter(|&joint| body[joint]) {
            prop_assert!((first[a].y - last[a].y).abs() < 1e-9);
            let same = |b: usize| ((first[a] - first[b]).norm() - (last[a] - last[b]).norm()).abs() < 1e-9;
            prop_assert!((0..a).filter(|&joint| body[joint]).all(same));
        }
    }

    #[test]
    fn placed_feet_follow_the_ground(
        build in build(), axes in axes(), frame in 0..60usize, steep in 0.0..25.0f64, way in 0.0..6.3f64, height in -0.3..0.3f64,
    ) {
        let take = turned(&Build { ground: true, ..build }.walking(0.0).slice(frame..=frame)?, &axes, true);
        let rig = take.skeleton();
        let (feet, pose) = (FootPlacement::new(rig)?, Clip::from_take("", &take)?.pose(rig, 0.0, Wrap::Clamp)?);
        let (before, mut flat) = (rig.forward(&pose)?, pose.clone());
        feet.solve_in_place(&mut flat, |_| Ground::new(0.0, [0.0, 1.0, 0.0]))?;
        prop_assert!(rig.forward(&flat)?.iter().zip(&before).all(|(a, b)| (a.translation - b.translation).norm() < 1e-6));

        let slope = Rotation::new(Vector3::new(way.cos(), 0.0, way.sin()) * steep.to_radians());
        let (normal, mut placed) = (slope * Vector3::y(), pose);
        let ground = |at: Vector3<f64>| Ground::new(height - normal.xz().dot(&at.xz()) / normal.y, normal);
        prop_assert!(feet.solve_in_place(&mut placed, ground)?.reached);
        let after = rig.forward(&placed)?;
        for side in [Side::Left, Side::Right] {
            let foot = rig.joint_nodes()[rig.roles().find(Role::Foot(side)).unwrap()];
            prop_assert!(((after[foot].translation - Vector3::y() * height).dot(&normal) - before[foot].translation.y).abs() < 1e-6);
            let is_planted = before[foot].translation.y < 0.081;
            prop_assert!(!is_planted || (slope.to_rotation_matrix() * before[foot].linear - after[foot].linear).norm() < 1e-6);
        }
    }
}
