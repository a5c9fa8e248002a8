use std::ops::Range;

use osteon::augment::strategy::pipeline;
use osteon::augment::*;
use osteon::motion::strategy::{centering, keypoints, take, take_of};
use osteon::prelude::*;
use osteon::rotation::strategy::representation;
use osteon::rotation::{AxisTurn, slerp_into};
use osteon::skeleton::Node;
use osteon::skeleton::strategy::offset;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{
    gap, largest, matrices, mirror_error, points, rotation_matrices, run, sample,
    with_turned_frames, world,
};

/// A spine of two joints, a pair of limbs of two, and a prop in one hand, all of unrelated lengths.
fn paired(frames: Range<usize>) -> impl Strategy<Value = Take> {
    let tree = [
        ("root", None),
        ("spine", Some(0)),
        ("L_arm", Some(1)),
        ("L_hand", Some(2)),
        ("R_arm", Some(1)),
        ("R_hand", Some(4)),
        ("prop", Some(5)),
    ];
    vec(offset(), 9).prop_flat_map(move |offsets| {
        let joints = tree
            .iter()
            .zip(&offsets)
            .map(|(&(name, parent), &offset)| Node::joint(name, parent, offset));
        let tips =
            [Node::end_site("left tip", 3, offsets[7]), Node::end_site("right tip", 5, offsets[8])];
        take_of(Skeleton::new(joints.chain(tips)).unwrap(), frames.clone())
    })
}

/// The largest difference in any stream, with rotations compared as matrices.
fn difference(a: &Take, b: &Take) -> f64 {
    let (a, b) = (a.arrays(), b.arrays());
    assert_eq!(a.present_streams(), b.present_streams());
    largest(a.streams().zip(b.streams()).map(|((stream, ours), (_, theirs))| match stream {
        Stream::JointRot => gap(&rotation_matrices(a), &rotation_matrices(b)),
        _ => gap(&ours.values(), &theirs.values()),
    }))
}

/// How far stored positions are from FK's, after allowing for the shift of each frame's root vertex.
fn drift_from_fk(take: &Take) -> f64 {
    let from_root = |array: &Array| {
        let all = points(array);
        let frames = all.chunks(array.shape()[1]);
        let moved = frames.flat_map(|frame| frame.iter().map(|point| point - frame[0]));
        moved.flat_map(<[f64; 3]>::from).collect::<Vec<_>>()
    };
    assert!(take.arrays().has_positions());
    let stored = take.arrays().streams().filter(|(stream, _)| stream.is_position());
    largest(stored.map(|(stream, stored)| {
        gap(&from_root(stored), &from_root(&take.world_positions(stream.space().unwrap()).unwrap()))
    }))
}

/// Mirrors across x = 0 as if every joint's frame were the world's.
fn by_the_plain_rule(take: &Take) -> Take {
    let (arrays, joints) = (take.arrays(), take.skeleton().joint_count());
    let quaternions = arrays.joint_rot().unwrap().quaternions().unwrap();
    let mut turns: Vec<_> = quaternions.chunks(4).map(|q| [q[0], q[1], -q[2], -q[3]]).collect();
    for frame in turns.chunks_mut(joints) {
        take.skeleton().pairs(Space::Joint).iter().for_each(|it| frame.swap(it.left, it.right));
    }
    let turns = Array::new(turns.into_flattened(), [take.frame_count(), joints, 4]).unwrap();
    let roots: Vec<_> = points(arrays.root_pos()).iter().map(|at| [-at.x, at.y, at.z]).collect();
    let builder = arrays.to_builder().root_pos(roots).joint_rot(turns, Representation::Quaternion);
    take.with_arrays(builder.build().unwrap()).unwrap()
}

/// Any pipeline, with a last step that changes every clip, so that doing nothing shows.
fn changing() -> impl Strategy<Value = Pipeline> {
    pipeline().prop_map(|pipeline| pipeline.then(RootNoise::new(0.1)))
}

#[track_caller]
fn changed(pipeline: &Pipeline, take: &Take, seed: u64) -> Take {
    let after = pipeline.apply(take, &mut KeyedRng::from_seed(seed)).unwrap();
    assert!(take.frame_count() == 0 || after.arrays().root_pos() != take.arrays().root_pos());
    assert!(world(&after, Space::Node).iter().all(|value| value.is_finite()));
    after
}

/// For each frame, `root_pos` less the root vertex: the frame that the positions are in.
fn origins(take: &Take) -> Vec<f64> {
    let stored = take.arrays().streams().find(|(stream, _)| stream.is_position()).unwrap().1;
    let vertices = points(stored).into_iter().step_by(stored.shape()[1]);
    points(take.arrays().root_pos())
        .iter()
        .zip(vertices)
        .flat_map(|(root, vertex)| <[f64; 3]>::from(root - vertex))
        .collect()
}

fn positioned() -> impl Strategy<Value = Take> {
    (take(1..8, 1..8), select(Space::ALL), centering(), any::<bool>()).prop_map(
        |(take, space, centering, center_root)| {
            let take = take.with_positions(space, centering).unwrap();
            if center_root { take.center_root().unwrap() } else { take }
        },
    )
}

fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn pipelines_keep_the_form_of_a_clip(take in paired(0..8), pipeline in changing(), dtypes in vec(select(Dtype::ALL), 5), seed: u64) {
        let mixed = take.arrays().streams().zip(dtypes).fold(take.arrays().to_builder(), |builder, ((stream, array), dtype)| builder.set(stream, array.cast(dtype)));
        let take = take.with_arrays(mixed.build()?)?;
        let (copy, after) = (take.arrays().deep_copy(), changed(&pipeline, &take, seed));
        let form = |clip: &MotionArrays| {
            let streams: Vec<_> = clip.streams().map(|(stream, array)| (stream, array.dtype(), array.shape()[1..].to_vec())).collect();
            (streams, clip.position_centering(), clip.joint_rot().map(|rotations| rotations.format().clone()))
        };
        prop_assert_eq!((form(after.arrays()), after.fps()), (form(&copy), take.fps()));
        prop_assert_eq!(take.arrays(), &copy);
    }

    #[test]
    fn augmented_poses_ignore_the_representation(take in paired(1..8), pipeline in changing(), other in representation(), seed: u64) {
        let take = take.with_fitted_mirror()?;
        let [a, b] = [&take, &take.with_representation(other)?].map(|take| changed(&pipeline, take, seed));
        prop_assert!(gap(&world(&a, Space::Node), &world(&b, Space::Node)) < 1e-9);
    }

    #[test]
    fn output_depends_only_on_the_key(take in paired(1..8), earlier in paired(0..12), pipeline in changing(), [seed, epoch, index]: [u64; 3]) {
        let mut used = Runner::new();
        used.apply(&pipeline, &earlier, &mut KeyedRng::from_seed(0))?;
        let fresh = pipeline.apply(&take, &mut KeyedRng::new(seed, epoch, index))?;
        for [seed, epoch, index] in [[!seed, epoch, index], [seed, !epoch, index], [seed, epoch, !index]] {
            prop_assert_ne!(&pipeline.apply(&take, &mut KeyedRng::new(seed, epoch, index))?, &fresh);
        }
        prop_assert_eq!(used.apply(&stored(&pipeline), &take, &mut KeyedRng::new(seed, epoch, index))?, fresh);
    }

    #[test]
    fn a_pipeline_equals_its_steps_run_singly(take in paired(1..8), pipeline in changing(), seed: u64) {
        let take = take.with_fitted_mirror()?;
        let (steps, mut rng, mut singly) = (serde_json::to_value(&pipeline)?, KeyedRng::from_seed(seed), take.clone());
        for step in steps["steps"].as_array().unwrap() {
            singly = serde_json::from_value::<Pipeline>(serde_json::json!({ "steps": [step] }))?.apply(&singly, &mut rng)?;
        }
        prop_assert!(difference(&changed(&pipeline, &take, seed), &singly) < 1e-9);
    }

    #[test]
    fn a_trace_replays_exactly(take in paired(1..8), pipeline in changing(), seed: u64) {
        let trace = stored(&pipeline.draw(&mut KeyedRng::from_seed(seed)));
        prop_assert_eq!(pipeline.replay(&take, &trace)?, changed(&pipeline, &take, seed));
    }

    #[test]
    fn unhandled_streams_are_refused_before_any_draw(take in paired(1..4), pipeline in pipeline(), probability in select(&[0.0, 0.5, 1.0][..]), seed: u64) {
        let mut rng = KeyedRng::from_seed(seed);
        let error = pipeline.sometimes(probability, Jitter::new(Space::Joint, 0.1)).apply(&take, &mut rng).unwrap_err();
        prop_assert!(matches!(&error, Error::UnhandledStreams { unhandled, .. } if unhandled.contains(Stream::JointRot)), "{error}");
        prop_assert_eq!(rng, KeyedRng::from_seed(seed));
    }

    #[test]
    fn turns_add_keep_heights_and_commute_with_fk(take in positioned(), a in -7.0..7.0f64, b in -7.0..7.0f64) {
        let (up, turned) = (take.skeleton().axes().up().vector(), run(Rotate::new(a + b), &take));
        prop_assert!(difference(&run(Rotate::new(b), &run(Rotate::new(a), &take)), &turned) < 1e-9);
        prop_assert!(drift_from_fk(&turned) < 1e-9);
        let turn = nalgebra::Rotation3::new(up * (a + b));
        for (before, after) in points(&take.world_positions(Space::Node)?).iter().zip(points(&turned.world_positions(Space::Node)?)) {
            prop_assert!((turn * before - after).norm() < 1e-9 && (before - after).dot(&up).abs() < 1e-9);
        }
    }

    #[test]
    fn mirroring_twice_is_the_identity(take in paired(1..6), bare in keypoints(2..6, 1..4)) {
        let once = run(Mirror::new(), &take);
        prop_assert!(difference(&once, &take) > 1e-6 && difference(&run(Mirror::new(), &stored(&once)), &take) < 1e-9);
        prop_assert_eq!(once.skeleton(), take.skeleton());

        let anatomy = Anatomy::new().axes(Axes::default()).pairs(Space::Joint, [skeleton::Pair { left: 1, right: 0 }]);
        let mirror = Pipeline::new().anatomy(anatomy).then(Mirror::new());
        let once = mirror.apply(&bare, &mut KeyedRng::from_seed(0))?;
        let [before, after] = [&bare, &once].map(|clip| points(clip.joint_pos().unwrap()));
        prop_assert_eq!(<[f64; 3]>::from(after[0]), [-before[1].x, before[1].y, before[1].z]);
        prop_assert_eq!(mirror.apply(&once, &mut KeyedRng::from_seed(0))?, bare);
    }

    #[test]
    fn mirroring_commutes_with_fk(turns in vec(select(AxisTurn::all().collect::<Vec<_>>()), 21), start in 0..100usize, aligned: bool) {
        let walk = run(RotationNoise::new(0.1), &sample("turning/child").slice(start..start + 12)?);
        let take = if aligned { with_turned_frames(&walk, &turns) } else { walk };
        let (plain, mirrored) = (mirror_error(&take, &by_the_plain_rule(&take)), run(Mirror::new(), &take));
        prop_assert!(aligned || plain < 1e-9);
        let limit = if plain <= 0.03 { plain + 1e-9 } else { 1e-9 };
        prop_assert!(mirror_error(&take, &mirrored) < limit);
        prop_assert!((take.mirror_residual()? - mirror_error(&take, &mirrored)).abs() < 1e-9);
    }

    #[test]
    fn scaling_scales_the_world(take in positioned(), factor in 0.1..10.0f64) {
        let (scaled, times) = (run(Scale::new(factor), &take), |values: Vec<f64>| values.iter().map(|value| value * factor).collect::<Vec<_>>());
        prop_assert!(gap(&world(&scaled, Space::Node), &times(world(&take, Space::Node))) < 1e-9);
        prop_assert!(drift_from_fk(&scaled) < 1e-9 && gap(&origins(&scaled), &times(origins(&take))) < 1e-9);
        prop_assert!(scaled.arrays().get(Stream::JointRot).unwrap().shares_storage(take.arrays().get(Stream::JointRot).unwrap()));
    }

    #[test]
    fn noisy_positions_are_fk_in_the_same_frame(take in positioned(), smooth: bool, sigma in 0.01..1.0f64) {
        let noisy = if smooth { run(SmoothNoise::new(sigma), &take) } else { run(RotationNoise::new(sigma), &take) };
        prop_assert!(difference(&noisy, &take) > 1e-7 && drift_from_fk(&noisy) < 1e-9);
        prop_assert!(gap(&origins(&noisy), &origins(&take)) < 1e-9);
    }

    #[test]
    fn no_noise_changes_nothing(take in positioned(), bare in keypoints(1..4, 0..4)) {
        let quiet = Pipeline::new().then(RotationNoise::new(0.0)).then(SmoothNoise::new(0.0)).then(RootNoise::new(0.0));
        prop_assert_eq!(quiet.apply(&take, &mut KeyedRng::from_seed(0))?, take);
        prop_assert_eq!(run(Jitter::new(Space::Joint, 0.0), &bare), bare);
    }

    #[test]
    fn root_noise_moves_the_body_as_one(take in positioned(), sigma in 0.01..1.0f64) {
        let noisy = run(RootNoise::new(sigma), &take);
        prop_assert!(noisy.arrays().root_pos() != take.arrays().root_pos() && drift_from_fk(&noisy) < 1e-9);
        if take.arrays().position_centering() == Some(Centering::Skeleton) {
            prop_assert_eq!((noisy.arrays().joint_pos(), noisy.arrays().node_pos()), (take.arrays().joint_pos(), take.arrays().node_pos()));
        } else {
            prop_assert!(gap(&origins(&noisy), &origins(&take)) < 1e-9);
        }
    }

    #[test]
    fn speed_keeps_both_end_poses(take in take(1..6, 2..12), factor in 0.2..20.0f64) {
        let (played, frames) = (run(Speed::new(factor), &take), take.frame_count());
        prop_assert!((played.frame_count() as f64 - (frames as f64 / factor).max(2.0)).abs() <= 0.5);
        let frame = |take: &Take, at: usize| take.with_arrays(take.arrays().slice(at..=at).unwrap()).unwrap();
        prop_assert!(difference(&frame(&played, 0), &frame(&take, 0)) < 1e-9);
        prop_assert!(difference(&frame(&played, played.frame_count() - 1), &frame(&take, frames - 1)) < 1e-9);
        prop_assert_eq!(run(Speed::new(1.0), &take), take);
    }

    #[test]
    fn dropout_keeps_the_length_and_the_kept_poses(take in take(1..6, 2..14), rate in 0.0..0.9f64, long: bool, joint: Index, seed: u64) {
        let take = Take::concat(vec![&take; if long { 200 / take.frame_count() } else { 1 }])?;
        // A root that accelerates shows which frames were kept.
        let roots: Vec<_> = (0..take.frame_count()).map(|frame| [(frame * frame) as f64, 0.0, 0.0]).collect();
        let take = take.with_arrays(take.arrays().to_builder().root_pos(roots.clone()).build()?)?;
        let after = Pipeline::new().then(Dropout::new(rate)).apply(&take, &mut KeyedRng::from_seed(seed))?;
        let found = points(after.arrays().root_pos());
        let kept: Vec<_> = (0..found.len()).filter(|&frame| found[frame].x == roots[frame][0]).collect();
        prop_assert_eq!((found.len(), kept[0], kept[kept.len() - 1]), (roots.len(), 0, roots.len() - 1));
        // The inner frames that are lost are binomial: within five deviations, and two for rare ones.
        let (inner, lost) = ((roots.len() - 2) as f64, (roots.len() - kept.len()) as f64);
        prop_assert!((lost - inner * rate).abs() <= 5.0 * (inner * rate * (1.0 - rate)).sqrt() + 2.0);

        let (joints, quat) = (take.skeleton().joint_count(), Representation::Quaternion.into());
        let [take, after] = [&take, &after].map(|take| take.arrays().joint_rot().unwrap().quaternions().unwrap());
        let at = |turns: &[f64], frame: usize| turns[(frame * joints + joint.index(joints)) * 4..][..4].to_vec();
        for pair in kept.windows(2) {
            for (frame, root) in found.iter().enumerate().take(pair[1] + 1).skip(pair[0]) {
                let (t, mut expected) = ((frame - pair[0]) as f64 / (pair[1] - pair[0]) as f64, [0.0; 4]);
                slerp_into(&at(&take, pair[0]), &at(&take, pair[1]), t, &mut expected)?;
                prop_assert!(gap(&matrices(&at(&after, frame), &quat), &matrices(&expected, &quat)) < 1e-9);
                prop_assert!((root.x - roots[pair[0]][0] * (1.0 - t) - roots[pair[1]][0] * t).abs() < 1e-9);
            }
        }
    }
}
