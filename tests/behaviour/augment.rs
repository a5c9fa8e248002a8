use osteon::augment::*;
use osteon::motion::StreamSet;
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::rotation::{AxisTurn, from_wxyz, to_axis_angle};
use osteon::skeleton::Node;

use crate::common::{gap, largest, mirror_error, points, run, sample, with_turned_frames, world};
use crate::refused;

fn apply<C: Augmentable>(pipeline: &Pipeline, clip: &C) -> Result<C, Error> {
    pipeline.apply(clip, &mut KeyedRng::from_seed(0))
}

/// A walk's joint positions in `f32`, with a root of zeros and no declared centering.
fn bare_keypoints() -> (MotionArrays, Anatomy) {
    let take = sample("turning/adult");
    let positions = take.world_positions(Space::Joint).unwrap().cast(Dtype::F32);
    (
        MotionArrays::builder().root_pos(vec![[0.0; 3]; 120]).joint_pos(positions).build().unwrap(),
        Anatomy::from(&take),
    )
}

/// Each joint's turn from `before` to `after`, as a rotation vector.
fn turns(before: &Take, after: &Take) -> Vec<Vector3<f64>> {
    let [before, after] = [before, after]
        .map(|take| take.arrays().joint_rot().unwrap().quaternions().unwrap().into_owned());
    let turn = |(a, b): (&[f64; 4], &[f64; 4])| {
        to_axis_angle(&(from_wxyz(*b).unwrap() * from_wxyz(*a).unwrap().inverse())).into()
    };
    before.as_chunks().0.iter().zip(after.as_chunks().0).map(turn).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The Kolmogorov–Smirnov distance from a distribution, times √n: over 1.95 one time in 1,000.
fn misfit(mut values: Vec<f64>, share_below: impl Fn(f64) -> f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let miss =
        |(rank, &value): (usize, &f64)| (share_below(value) - (rank as f64 + 0.5) / count).abs();
    assert!(count >= 100.0, "too few values to tell");
    largest(values.iter().enumerate().map(miss)) * count.sqrt()
}

/// The standard normal distribution, by the midpoint rule.
fn normal_below(x: f64) -> f64 {
    0.5 + x * mean(
        (0..200).map(|step| (-(x * (f64::from(step) + 0.5) / 200.0).powi(2) / 2.0).exp()),
    ) / std::f64::consts::TAU.sqrt()
}

#[test]
fn each_actor_is_refreshed_on_their_own_bones() {
    let (pipeline, mut runner) = (Pipeline::new().then(RotationNoise::new(0.05)), Runner::new());
    for (name, thigh) in [("straight/adult", 42.0), ("straight/child", 28.8)] {
        let take = sample(name).with_positions(Space::Joint, Centering::World).unwrap();
        let noisy = points(
            runner
                .apply(&pipeline, &take, &mut KeyedRng::from_seed(0))
                .unwrap()
                .arrays()
                .joint_pos()
                .unwrap(),
        );
        let hip = take.skeleton().find_joint("LeftUpLeg").unwrap().index();
        assert!(
            noisy.chunks(21).all(|pose| ((pose[hip + 1] - pose[hip]).norm() - thigh).abs() < 1e-9)
        );
    }
}

#[test]
fn a_z_up_rig_stays_upright_in_the_standard_pipeline() {
    let take = crate::common::take_of(
        &Document::from_take(&sample("straight/adult").with_up(SignedAxis::PosZ).unwrap()).unwrap(),
    );
    let pipeline = Standard::new().build(&take).unwrap().pipeline;
    for seed in 0..20 {
        let after = pipeline.apply(&take, &mut KeyedRng::from_seed(seed)).unwrap();
        assert!(
            points(&after.world_positions(Space::Joint).unwrap())
                .chunks(21)
                .all(|pose| pose[4].z > 140.0)
        );
    }
}

#[test]
fn first_centering_then_root_centering_then_noise_does_not_shift_the_body() {
    let take = sample("turning/adult")
        .slice(60..)
        .unwrap()
        .with_positions(Space::Node, Centering::First)
        .unwrap()
        .center_root()
        .unwrap();
    for sigma in [0.0, 1e-13] {
        assert!(approx::abs_diff_eq!(
            run(RotationNoise::new(sigma), &take).arrays().node_pos().unwrap(),
            take.arrays().node_pos().unwrap(),
            epsilon = 1e-9
        ));
    }
}

#[test]
fn mirroring_is_never_dropped_silently() {
    let take = sample("straight/adult");
    let nodes = take.skeleton().nodes().iter().enumerate().map(|(index, node)| {
        match node.parent().map(|parent| parent.index()) {
            Some(parent) if node.is_end_site() => {
                Node::end_site("tip", parent, node.rest().translation.into())
            }
            parent => Node::joint(format!("bone{index}"), parent, *node.rest()),
        }
    });
    let unpaired = Skeleton::new(nodes).unwrap().with_pairs([]).unwrap();
    let nameless = take.with_skeleton(unpaired).unwrap();
    refused(
        apply(&Pipeline::new().sometimes(0.0, Mirror::new()), &nameless),
        "needs left/right pairs",
    );
    let names = |built: &Built| {
        built.pipeline.steps().map(|(_, step)| step.name()).collect::<Vec<_>>().join(" ")
    };
    let (without, with) =
        (Standard::new().build(&nameless).unwrap(), Standard::new().build(&take).unwrap());
    assert_eq!(
        (names(&without), without.warnings),
        ("rotate smooth_noise speed".to_owned(), vec![Warning::MirrorLeftOut])
    );
    assert_eq!(
        (names(&with), with.warnings),
        ("rotate mirror smooth_noise speed".to_owned(), vec![])
    );
}

#[test]
fn on_bone_aligned_frames_the_whole_pose_is_mirrored_twist_included() {
    let (walk, all) = (sample("turning/adult"), AxisTurn::all().collect::<Vec<_>>());
    let frames: Vec<_> = (0..21).map(|joint| all[(joint * 7 + 5) % 24]).collect();
    let aligned = with_turned_frames(&walk, &frames);
    let expected = with_turned_frames(&run(Mirror::new(), &walk), &frames);
    assert!(turns(&expected, &run(Mirror::new(), &aligned)).iter().all(|turn| turn.norm() < 1e-9));

    let plain = apply(
        &Pipeline::new().anatomy(Anatomy::from(&aligned)).then(Mirror::new()),
        aligned.arrays(),
    )
    .unwrap();
    assert!(mirror_error(&aligned, &aligned.with_arrays(plain).unwrap()) > 0.1);
}

#[test]
fn unequal_sides_get_a_warning() {
    let take = sample("straight/adult");
    let mut rest = take.skeleton().rest_pose();
    rest[take.skeleton().find_node("LeftLeg").unwrap().index()].translation *= 2.0;
    let lopsided = take.with_skeleton(take.skeleton().with_rest_pose(&rest).unwrap()).unwrap();
    assert!(matches!(
        Standard::new().build(&lopsided).unwrap().warnings[..],
        [Warning::RoughMirror { residual: 0.03.., .. }]
    ));
}

#[test]
fn bare_keypoints_are_augmented_and_packed() {
    let (clip, anatomy) = bare_keypoints();
    let pipeline = Pipeline::new()
        .anatomy(anatomy.clone())
        .then(Rotate::new(1.0))
        .then(Mirror::new())
        .then(Speed::new(1.5))
        .then(Dropout::new(0.2));
    let after = apply(&pipeline.then(Jitter::new(Space::Joint, 0.01)), &clip).unwrap();
    assert_eq!(
        Packer::new()
            .features([Feature::JointPos])
            .layout(Layout::Ctv)
            .pack::<f32>(&after)
            .unwrap()
            .tensor
            .shape(),
        [3, 80, 21]
    );
    let posed = run(Mirror::new(), &run(Rotate::new(1.0), &sample("turning/adult")));
    assert!(
        gap(&after.joint_pos().unwrap().values()[..63], &world(&posed, Space::Joint)[..63]) < 0.05
    );

    refused(
        apply(&Pipeline::new().then(RootNoise::new(0.1)), &clip),
        "root_noise needs `position_centering`",
    );
    refused(clip.center_root(), "position_centering");
    refused(apply(&Pipeline::new().then(Rotate::new(1.0)), &clip), "needs the axes");
    refused(apply(&Pipeline::new().then(RotationNoise::new(0.1)), &clip), "needs `joint_rot`");
    assert_eq!(
        Standard::new()
            .anatomy(anatomy)
            .jitter(Param::from(0.1))
            .build(&clip)
            .unwrap()
            .pipeline
            .steps()
            .len(),
        4
    );
}

#[test]
fn rotation_noise_has_a_uniform_axis_and_a_normal_angle() {
    let take = sample("straight/adult").resample(120.0).unwrap();
    let turns = turns(&take, &run(RotationNoise::new(0.02), &take));
    assert!(
        misfit(turns.iter().map(|turn| turn.norm() / 0.02).collect(), |angle| 2.0
            * normal_below(angle)
            - 1.0)
            < 1.95
    );
    for direction in [Vector3::x(), Vector3::y(), Vector3::z(), Vector3::repeat(1.0).normalize()] {
        assert!(
            misfit(turns.iter().map(|turn| turn.normalize().dot(&direction)).collect(), |along| {
                (along + 1.0) / 2.0
            }) < 1.95
        );
    }
    let next_frame = mean(turns.iter().zip(&turns[21..]).map(|(a, b)| a.dot(b))) / 0.02f64.powi(2);
    assert!(next_frame.abs() < 0.03, "{next_frame}");
}

#[test]
fn smooth_noise_is_as_large_but_barely_accelerates() {
    let take = sample("straight/adult").resample(120.0).unwrap();
    let long = Take::concat(vec![&take; 8]).unwrap();
    let (white, smooth) = (
        turns(&long, &run(RotationNoise::new(0.02), &long)),
        turns(&long, &run(SmoothNoise::new(0.02), &long)),
    );
    assert!((mean(smooth.iter().map(Vector3::norm_squared)).sqrt() / 0.02 - 1.0).abs() < 0.04);
    // Frames 120 apart share no spline point, so they are independent.
    let apart = smooth
        .chunks(21)
        .step_by(120)
        .flatten()
        .flat_map(|turn| turn.iter().map(|part| part * 3f64.sqrt() / 0.02));
    assert!(misfit(apart.collect(), normal_below) < 1.95);
    let shake = |turns: &[Vector3<f64>]| {
        mean((42..turns.len()).map(|at| (turns[at] - turns[at - 21] * 2.0 + turns[at - 42]).norm()))
    };
    assert!(shake(&smooth) < shake(&white) / 500.0);
}

#[test]
fn position_noise_is_normal_and_dropout_keeps_its_share() {
    let (clip, take) =
        (bare_keypoints().0.cast(Dtype::F64), sample("turning/adult").resample(600.0).unwrap());
    let scaled = |before: &Array, after: &Array| {
        before
            .values::<f64>()
            .iter()
            .zip(&*after.values::<f64>())
            .map(|(a, b)| (b - a) / 0.3)
            .collect::<Vec<_>>()
    };
    let jittered = run(Jitter::new(Space::Joint, 0.3), &clip);
    assert!(
        misfit(scaled(clip.joint_pos().unwrap(), jittered.joint_pos().unwrap()), normal_below)
            < 1.95
    );
    assert_eq!(jittered.root_pos(), clip.root_pos());
    let shaken = run(RootNoise::new(0.3), &take);
    assert!(
        misfit(scaled(take.arrays().root_pos(), shaken.arrays().root_pos()), normal_below) < 1.95
    );
    let changes =
        scaled(shaken.arrays().root_pos(), run(Dropout::new(0.3), &shaken).arrays().root_pos());
    assert!((mean(changes.chunks(3).map(|change| f64::from(change[0] != 0.0))) - 0.3).abs() < 0.03);
}

#[test]
fn the_standard_pipeline_draws_from_its_stated_ranges() {
    let pipeline = Standard::new().build(&sample("straight/child")).unwrap().pipeline;
    let traces: Vec<_> =
        (0..4000).map(|sample| pipeline.draw(&mut KeyedRng::new(3, 0, sample))).collect();
    let values =
        |step: usize| traces.iter().map(|trace| trace.draws()[step].values[0]).collect::<Vec<_>>();
    assert!(
        misfit(values(0), |angle| angle / std::f64::consts::TAU + 0.5) < 1.95
            && misfit(values(3), |factor| (factor - 0.8) / 0.4) < 1.95
    );
    assert!(values(2).iter().all(|&sigma| sigma == 1f64.to_radians()));
    assert!(
        (mean(traces.iter().map(|trace| f64::from(trace.draws()[1].applied))) - 0.5).abs() < 0.03
    );
}

#[test]
fn bad_parameters_and_traces_are_refused() {
    let take = sample("straight/child");
    refused(
        apply(&Pipeline::new().then(RotationNoise::new(-1.0)), &take),
        "`sigma` of step `rotation_noise` is -1; pass finite values, at least 0",
    );
    refused(apply(&Pipeline::new().then(Speed::new(Param::normal(1.0, 0.1))), &take), "above 0");
    refused(apply(&Pipeline::new().then(Speed::new(1e-9)), &take), "beyond the limit");
    refused(apply(&Pipeline::new().then(Dropout::new(0.5..1.0)), &take), "below 1");
    refused(apply(&Pipeline::new().then(Rotate::new(Param::one_of([]))), &take), "`angle`");
    refused(apply(&Pipeline::new().sometimes(1.5, Mirror::new()), &take), "`probability`");
    refused(
        Pipeline::new().then(Mirror::new()).replay(&take, &Trace::default()),
        "does not match the pipeline at step 0",
    );
    let posed = take.with_positions(Space::Joint, Centering::World).unwrap();
    refused(
        apply(&Pipeline::new().then(RotationNoise::new(0.1)), posed.arrays()),
        "augment a `Take`",
    );
    let undeclared = posed
        .with_arrays(posed.arrays().to_builder().position_centering(None).build().unwrap())
        .unwrap();
    refused(
        apply(&Pipeline::new().then(RotationNoise::new(0.0)), &undeclared),
        "position_centering",
    );
}

#[test]
fn stored_pipelines_refuse_what_they_do_not_know() {
    let read = serde_json::from_str::<Pipeline>;
    let manual = include_str!("../../docs/augmentation.md")
        .split("```json")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(
        apply(&read(manual).unwrap(), &sample("straight/child")).unwrap().skeleton().joint_count(),
        21
    );
    refused(read(r#"{"steps": [{"step": "mirror", "prob": 0.5}]}"#), "unknown field `prob`");
    refused(read(r#"{"steps": [{"step": "spin"}]}"#), "unknown variant `spin`");
    refused(read(r#"{"steps": [{"step": "speed", "factor": {"range": [1, 2]}}]}"#), "`uniform`");
    refused(read(r#"{"steps": [], "seed": 1}"#), "unknown field `seed`");
    refused(read(r#"{"version": 2, "stages": []}"#), "format version 2");
}

/// Puts the root on a diagonal for the first two frames.
#[derive(Debug)]
struct Diagonal;

impl Step for Diagonal {
    fn name(&self) -> &str {
        "diagonal"
    }

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }

    fn apply(&self, clip: &mut Draft<'_>, _: &[f64], _: &mut KeyedRng) -> Result<(), Error> {
        clip.move_root(&[[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]]);
        Ok(())
    }
}

#[test]
fn a_step_that_moves_the_root_takes_the_positions_along() {
    for centering in [Centering::World, Centering::Skeleton] {
        let take = sample("turning/adult").slice(..3).unwrap();
        let take = take.with_positions(Space::Node, centering).unwrap();
        let moved = run(Diagonal, &take);
        let roots = [&[1.0, 2.0, 3.0, 2.0, 4.0, 6.0], &take.arrays().root_pos().values()[6..]];
        assert_eq!(moved.arrays().root_pos().to_vec::<f64>(), roots.concat());
        let posed = moved.with_positions(Space::Node, centering).unwrap();
        let [stored, posed] = [moved, posed].map(|it| it.arrays().node_pos().unwrap().to_vec());
        assert!(gap(&stored, &posed) < 1e-9);
    }
}

#[test]
fn keeping_the_view_narrows_only_the_default_turn() {
    assert_eq!(Standard::new().keeping_view(), Standard::new().rotate(Param::uniform(-0.2, 0.2)));
    let chosen = Standard::new().rotate(Param::uniform(-1.0, 1.0));
    assert_eq!(chosen.clone().keeping_view(), chosen);
}

#[test]
fn large_noise_is_as_exact_in_f32_as_small() {
    use osteon::augment::{RotationNoise, SmoothNoise};
    let take = sample("turning/adult").cast(Dtype::F32);
    let steps = [
        Pipeline::new().then(SmoothNoise::new(2.0)),
        Pipeline::new().then(RotationNoise::new(2.0)),
    ];
    for steps in steps {
        let [narrow, wide] = [take.clone(), take.cast(Dtype::F64)].map(|take| {
            let noisy = steps.apply(&take, &mut KeyedRng::from_seed(1)).unwrap();
            crate::common::rotation_matrices(noisy.arrays())
        });
        assert!(gap(&narrow, &wide) < 3e-6);
    }
}
