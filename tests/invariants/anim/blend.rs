use osteon::anim::strategy::{rig_with_clips, wrap};
use osteon::anim::{BlendSpace, BlendTree, BoundClip, Clip, Mask, Pose, Wrap};
use osteon::nalgebra::{Matrix3, Vector3};
use osteon::rotation::Real;
use osteon::rotation::strategy::{awkward_rotation, rotation};
use osteon::skeleton::Transform;
use osteon::skeleton::strategy::transform;
use osteon_simd::on_each_level;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{bound, mixed, mixed_pose, narrowed, pose_gap, widened};

fn blended(a: &BoundClip, b: &BoundClip, weight: f64, synced: bool) -> BlendTree {
    let mut tree = BlendTree::new(a.clone(), b.clone()).unwrap().with_phase_sync(synced);
    tree.set_parameter(weight).unwrap();
    tree
}

fn weight() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 1 => Just(0.5), 1 => Just(1.0), 5 => 0.0..1.0f64]
}

/// Two transforms, any angle apart short of a half-turn, where the way round is anyone's choice.
fn pair() -> impl Strategy<Value = (Transform, Transform)> {
    let apart = prop_oneof![rotation(), awkward_rotation()];
    let apart = apart.prop_filter("a half-turn", |turn| turn.w.abs() > 1e-5);
    (transform(), transform(), apart)
        .prop_map(|(a, b, apart)| (a, Transform { rotation: a.rotation * apart, ..b }))
}

fn check_blend<T: Real>(
    nodes: &[((Transform, Transform), f64)],
    overall: f64,
    masked: bool,
    tolerance: f64,
) -> Result<(), TestCaseError> {
    let ((a, b), weights): ((Vec<_>, Vec<_>), Vec<_>) = nodes.iter().copied().unzip();
    let (start, mask) = (narrowed::<T>(&a), Mask::from_weights(&weights)?);
    let mut pose = start.clone();
    pose.blend(&narrowed(&b), overall, masked.then_some(&mask))?;
    for (node, found) in widened(&pose).into_iter().enumerate() {
        let share = overall.clamp(0.0, 1.0) * if masked { weights[node] } else { 1.0 };
        prop_assert!(pose_gap(&[found], &[mixed(&a[node], &b[node], share)]) < tolerance);
        prop_assert!(share > 0.0 || found == widened(&start)[node]);
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn blending_is_lerp_and_slerp(nodes in vec((pair(), weight()), 0..20), overall in -0.2..1.2f64, masked: bool) {
        on_each_level(|| {
            check_blend::<f64>(&nodes, overall, masked, 1e-14)?;
            check_blend::<f32>(&nodes, overall, masked, 1e-6)
        })?;
    }

    #[test]
    fn adding_applies_a_difference(nodes in vec((pair(), (transform(), weight())), 1..20), overall in weight()) {
        let ((reference, pose), (base, weights)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) = nodes.into_iter().unzip();
        let added = |base: &[Transform], overall: f64, mask: Option<&Mask>| {
            let mut sum: Pose = narrowed(base);
            sum.add_difference(&narrowed(&pose), &narrowed(&reference), overall, mask).unwrap();
            sum.transforms()
        };
        on_each_level(|| {
            let (partly, fully) = (added(&reference, overall, Some(&Mask::from_weights(&weights)?)), added(&base, 1.0, None));
            for (node, (from, to)) in reference.iter().zip(&pose).enumerate() {
                let expected = Transform {
                    translation: base[node].translation + to.translation - from.translation,
                    rotation: base[node].rotation * from.rotation.inverse() * to.rotation,
                    scale: base[node].scale.component_mul(&to.scale).component_div(&from.scale),
                };
                prop_assert!(pose_gap(&[partly[node], fully[node]], &[mixed(from, to, overall * weights[node]), expected]) < 1e-12);
            }
            Ok(())
        })?;
    }

    #[test]
    fn blend_ends_are_the_clips((rig, clips) in rig_with_clips(1..6), beyond in weight(), at in -3.0..3.0f64, wrap in wrap()) {
        let [a, b] = bound(&rig, &clips);
        prop_assert_eq!(blended(&a, &b, -beyond, false).sample(at, wrap)?, a.sample(at, wrap)?);
        prop_assert_eq!(blended(&a, &b, 1.0 + beyond, false).sample(at, wrap)?, b.sample(at, wrap)?);
    }

    #[test]
    fn blending_is_symmetric((rig, clips) in rig_with_clips(1..6), w in weight(), at in -3.0..3.0f64, wrap in wrap(), synced: bool) {
        let [a, b] = bound(&rig, &clips);
        let (one_way, other_way) = (blended(&a, &b, w, synced).sample(at, wrap)?, blended(&b, &a, 1.0 - w, synced).sample(at, wrap)?);
        prop_assert!(pose_gap(&one_way.transforms(), &other_way.transforms()) < 1e-9);
        let [from, to] = clips.map(|clip| clip.pose(&rig, at, wrap).unwrap());
        prop_assert!(synced || pose_gap(&one_way.transforms(), &mixed_pose(&from, &to, w)) < 1e-9);
    }

    #[test]
    fn rigid_clips_blend_rigidly((rig, clips) in rig_with_clips::<2>(1..10), w in weight(), at in -3.0..3.0f64) {
        let rest: Vec<_> = rig.rest_pose().into_iter().map(|at| Transform { scale: Vector3::repeat(1.0), ..at }).collect();
        let rig = rig.with_rest_pose(&rest)?;
        let [a, b] = clips.map(|clip| {
            let moving = clip.tracks().iter().filter(|track| track.rotation().is_some());
            let rigid = Clip::new("rigid", clip.duration(), moving.map(|track| track.clone().with_scale(None)));
            rigid.unwrap().bind(rig.clone()).unwrap()
        });
        for matrix in blended(&a, &b, w, false).sample(at, Wrap::Loop)?.world_matrices(&rig)? {
            let linear: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0).into();
            prop_assert!(linear.is_special_orthogonal(1e-12), "{linear}");
        }
    }

    #[test]
    fn blend_spaces_mix_neighbours_in_phase(
        (rig, clips) in rig_with_clips::<4>(1..4), order in Just([0, 1, 2, 3]).prop_shuffle(),
        (low, w) in (0..3usize, 0.01..0.99f64), phase in -2.0..2.0f64,
    ) {
        let (positions, fast) = ([-1.0, 0.5, 0.75, 4.0], bound(&rig, &clips));
        let mut space = BlendSpace::new(order.map(|index: usize| (positions[index], fast[index].clone())))?;
        space.set_parameter(positions[low] * (1.0 - w) + positions[low + 1] * w)?;
        let (a, b) = (&clips[low], &clips[low + 1]);
        let period = match (a.duration(), b.duration()) {
            (0.0, only) | (only, 0.0) => only,
            (first, second) => (1.0 - w) * first + w * second,
        };
        let [from, to] = [a, b].map(|clip| clip.pose(&rig, phase * clip.duration(), Wrap::Loop).unwrap());
        prop_assert!(pose_gap(&space.sample(phase * period, Wrap::Loop)?.transforms(), &mixed_pose(&from, &to, w)) < 1e-9);
    }
}
