use osteon::anim::strategy::{curve, rig_with_clips, rotation_curve, time, wrap};
use osteon::anim::{Bake, Clip, Curve, Interpolation, Wrap};
use osteon::motion::strategy::take;
use osteon::nalgebra::SVector;
use osteon::prelude::*;
use osteon::rotation::geodesic_distance;
use osteon::skeleton::strategy::{offset, transform};
use osteon::skeleton::{Node, Transform};
use osteon_simd::on_each_level;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{pose_gap, quaternion, widened};
use crate::common::{gap, world};

/// The formulas of glTF 2.0, appendix C.
fn by_the_specification<const N: usize>(curve: &Curve<N>, time: f64) -> [f64; N] {
    let (times, values) = (curve.times(), curve.values());
    let Some(k) = times.windows(2).position(|pair| pair[0] <= time && time < pair[1]) else {
        return values[if time < times[0] { 0 } else { times.len() - 1 }];
    };
    let span = times[k + 1] - times[k];
    let (t, a, b) =
        ((time - times[k]) / span, SVector::from(values[k]), SVector::from(values[k + 1]));
    let value = match curve.interpolation() {
        Interpolation::Step => a,
        Interpolation::Linear if N == 4 => {
            let angle = a.dot(&b).abs().acos();
            (a * (angle * (1.0 - t)).sin() + b * a.dot(&b).signum() * (angle * t).sin())
                / angle.sin()
        }
        Interpolation::Linear => a * (1.0 - t) + b * t,
        _ => {
            let leaving = SVector::from(curve.out_tangents().unwrap()[k]);
            let arriving = SVector::from(curve.in_tangents().unwrap()[k + 1]);
            let (t2, t3) = (t * t, t * t * t);
            let sum = a * (2.0 * t3 - 3.0 * t2 + 1.0)
                + leaving * span * (t3 - 2.0 * t2 + t)
                + b * (3.0 * t2 - 2.0 * t3)
                + arriving * span * (t3 - t2);
            if N == 4 { sum.normalize() } else { sum }
        }
    };
    value.into()
}

fn joint_positions(rig: &Skeleton, pose: &[Transform]) -> Vec<f64> {
    let world = rig.forward(pose).unwrap();
    rig.joint_nodes().iter().flat_map(|node| world[node.index()].position()).collect()
}

/// The same take with only two names, one of them empty.
fn with_repeated_names(take: &Take) -> Take {
    let nodes = take.skeleton().nodes().iter().enumerate().map(|(index, node)| {
        let (name, parent) = (["", "bone"][index % 2], node.parent().map(|parent| parent.index()));
        match parent.filter(|_| node.is_end_site()) {
            Some(parent) => Node::end_site(name, parent, node.rest().translation.into()),
            None => Node::joint(name, parent, *node.rest()),
        }
    });
    take.with_skeleton(Skeleton::new(nodes).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn curves_follow_their_formulas(shifts in curve(offset()), turns in rotation_curve(), at in -0.5..2.5f64) {
        prop_assert!(gap(&shifts.sample(at)?, &by_the_specification(&shifts, at)) < 1e-9);
        prop_assert!(gap(&turns.sample(at)?, &by_the_specification(&turns, at)) < 1e-9);
    }

    #[test]
    fn rotations_are_unit_and_ignore_signs(
        turns in rotation_curve(), factors in vec(prop_oneof![-3.0..-0.1f64, 0.1..3.0f64], 5), at in -0.5..2.5f64,
    ) {
        prop_assert!((quaternion(turns.sample(at)?).norm() - 1.0).abs() < 1e-12);
        let scaled: Vec<_> = turns.values().iter().zip(factors).map(|(key, factor)| key.map(|n| n * factor)).collect();
        for make in [Curve::<4>::step, Curve::linear, Curve::smooth] {
            let sample = |keys: &[[f64; 4]]| quaternion(make(turns.times(), keys.to_vec()).unwrap().sample(at).unwrap());
            prop_assert!((sample(&scaled).norm() - 1.0).abs() < 1e-12);
            prop_assert!(geodesic_distance(&sample(turns.values()), &sample(&scaled)) < 1e-12);
        }
    }

    #[test]
    fn constant_clips_ignore_time(pose in vec(transform(), 3), duration in time(0.0, 0.25), at in -1e3..1e3f64, wrap in wrap()) {
        let rig = Skeleton::chain(&[[0.0; 3]; 3])?;
        let clip = Clip::constant("still", duration, rig.names(Space::Node).into_iter().zip(pose.clone()))?;
        prop_assert!(pose_gap(&clip.pose(&rig, at, wrap)?, &pose) < 1e-12);
        prop_assert!(pose_gap(&clip.bind(rig)?.sample(at, wrap)?.transforms(), &pose) < 1e-12);
    }

    #[test]
    fn sampling_at_a_key_returns_it((rig, [clip]) in rig_with_clips(1..4)) {
        for track in clip.tracks() {
            let at = |time: f64| clip.pose(&rig, time, Wrap::Clamp).unwrap()[track.node().unwrap().index()];
            let inside = |times: &[f64]| -> Vec<(usize, f64)> {
                times.iter().copied().enumerate().filter(|(_, time)| (0.0..=clip.duration()).contains(time)).collect()
            };
            for (keys, is_scale) in [(track.translation(), false), (track.scale(), true)] {
                for (key, time) in keys.map(|keys| inside(keys.times())).unwrap_or_default() {
                    let found: [f64; 3] = if is_scale { at(time).scale } else { at(time).translation }.into();
                    prop_assert_eq!(found, keys.unwrap().values()[key]);
                }
            }
            for (key, time) in track.rotation().map(|keys| inside(keys.times())).unwrap_or_default() {
                prop_assert_eq!(at(time).rotation, quaternion(track.rotation().unwrap().values()[key]));
            }
        }
    }

    #[test]
    fn looping_is_periodic((rig, [clip]) in rig_with_clips(1..4), at in time(-3.0, 3.0), loops in -1000..1000) {
        let (later, fast) = (at + f64::from(loops) * clip.duration(), clip.bind::<f32>(rig.clone())?);
        prop_assert_eq!(clip.pose(&rig, later, Wrap::Loop)?, clip.pose(&rig, at, Wrap::Loop)?);
        prop_assert_eq!(fast.sample(later, Wrap::Loop)?, fast.sample(at, Wrap::Loop)?);
        if (0.0..clip.duration()).contains(&at) {
            prop_assert_eq!(clip.pose(&rig, later, Wrap::Loop)?, clip.pose(&rig, at, Wrap::Clamp)?);
        }
    }

    #[test]
    fn clamping_holds_the_ends((rig, [clip]) in rig_with_clips(1..4), beyond in prop_oneof![0.0..1.0f64, 0.0..1e300f64]) {
        let fast = clip.bind::<f32>(rig.clone())?;
        for (outside, end) in [(-beyond, 0.0), (clip.duration() + beyond, clip.duration())] {
            prop_assert_eq!(clip.pose(&rig, outside, Wrap::Clamp)?, clip.pose(&rig, end, Wrap::Clamp)?);
            prop_assert_eq!(fast.sample(outside, Wrap::Clamp)?, fast.sample(end, Wrap::Clamp)?);
        }
    }

    #[test]
    fn bound_clips_match_their_clips(
        (rig, [clip]) in rig_with_clips(1..40), times in vec(prop_oneof![time(-1.0, 3.0), -1.0..3.0f64], 6), wrap in wrap(),
    ) {
        let (double, single) = (clip.bind::<f64>(rig.clone())?, clip.bind::<f32>(rig.clone())?);
        on_each_level(|| {
            for &at in &times {
                let expected = clip.pose(&rig, at, wrap)?;
                prop_assert!(pose_gap(&widened(&double.sample(at, wrap)?), &expected) < 1e-12);
                prop_assert!(pose_gap(&widened(&single.sample(at, wrap)?), &expected) < 1e-5);
            }
            Ok(())
        })?;
    }

    #[test]
    fn takes_survive_clips(take in take(1..10, 1..9), names_repeat: bool) {
        let take = if names_repeat { with_repeated_names(&take) } else { take };
        let (rig, clip) = (take.skeleton(), Clip::from_take("take", &take)?);
        for (frame, expected) in world(&take, Space::Joint).chunks(rig.joint_count() * 3).enumerate() {
            let pose = clip.pose(rig, frame as f64 / take.fps(), Wrap::Clamp)?;
            prop_assert!(gap(&joint_positions(rig, &pose), expected) < 1e-9);
        }
        let back = clip.to_take(rig.clone(), &Bake::new())?;
        prop_assert_eq!((back.take.frame_count(), back.take.fps(), back.warnings), (take.frame_count(), take.fps(), vec![]));
        prop_assert!(gap(&world(&back.take, Space::Node), &world(&take, Space::Node)) < 1e-9);
    }

    #[test]
    fn baking_keeps_joint_positions((rig, [clip]) in rig_with_clips(1..10), fps in 1.0..12.0f64, even: bool) {
        let baked = clip.to_take(rig.clone(), &Bake::new().fps(fps).even_scales(even))?;
        let (found, nodes) = (world(&baked.take, Space::Node), baked.take.skeleton().nodes());
        prop_assert!((baked.take.duration() - clip.duration()).abs() * fps < 1.0);
        prop_assert!(!even || nodes.iter().all(|node| node.rest().scale.min() == node.rest().scale.max()));
        for (frame, points) in found.as_chunks::<3>().0.chunks(nodes.len()).enumerate() {
            let joints: Vec<_> = rig.joint_nodes().iter().flat_map(|node| points[baked.nodes[node.index()].index()]).collect();
            let pose = clip.pose(&rig, frame as f64 / fps, Wrap::Clamp)?;
            prop_assert!(gap(&joints, &joint_positions(&rig, &pose)) < 1e-4);
        }
    }
}
