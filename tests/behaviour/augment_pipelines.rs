//! Parameters, the options of the standard pipeline, and what a step of one's own is given.

use osteon::augment::{Anatomy, Context, Draft, Error, FrameBlend, Param, Step, Trace, Warning};
use osteon::augment::{
    Dropout, Jitter, Mirror, RootNoise, Rotate, RotationNoise, SmoothNoise, Speed,
};
use osteon::motion::{KeypointSet, Motion, StreamSet};
use osteon::prelude::*;
use osteon::skeleton::Pair;

use crate::common::{run, sample};
use crate::{assert_close, refused};

fn roots(xs: &[f64]) -> MotionArrays {
    MotionArrays::builder()
        .root_pos(xs.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>())
        .build()
        .unwrap()
}

fn xs(clip: &MotionArrays) -> Vec<f64> {
    clip.root_pos().values().iter().step_by(3).copied().collect()
}

fn hands() -> MotionArrays {
    roots(&[1.0]).to_builder().joint_pos(vec![[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]).build().unwrap()
}

#[test]
fn each_distribution_follows_its_formula() {
    for seed in 0..20 {
        let rng = || KeyedRng::from_seed(seed);
        let (uniform, normal) = (rng().uniform(), rng().normal());
        let params = [
            (2.0..=7.0).into(),
            Param::log_uniform(0.5, 8.0),
            Param::normal(3.0, 2.0),
            Param::one_of([5.0, 6.0, 7.0]),
        ];
        let expected = [
            2.0 + 5.0 * uniform,
            (4.0 * uniform - 1.0).exp2(),
            3.0 + 2.0 * normal,
            5.0 + (3.0 * uniform).floor(),
        ];
        assert_close(&params.map(|param| param.draw(&mut rng())), &expected, 1e-12);
    }
}

#[test]
fn a_distribution_must_make_sense_and_stay_in_bounds() {
    let passes = |param: Param| {
        Pipeline::new()
            .anatomy(Anatomy::new().axes(Axes::default()))
            .then(Rotate::new(param))
            .check(&hands())
            .is_ok()
    };
    assert!(
        [
            Param::log_uniform(0.1, 1.0),
            Param::normal(-5.0, 2.0),
            Param::normal(5.0, 0.0),
            Param::uniform(1e308, 1e308)
        ]
        .map(passes)
            == [true; 4]
    );
    for bad in [
        Param::uniform(1.0, 0.0),
        Param::uniform(-1e308, 1e308),
        Param::log_uniform(0.0, 1.0),
        Param::normal(0.0, -1.0),
        Param::one_of([1.0, f64::NAN]),
    ] {
        assert!(!passes(bad.clone()), "{bad:?}");
    }
    refused(
        Pipeline::new().then(Dropout::new(Param::one_of([0.5, 3.0]))).check(&hands()),
        "pass finite values, at least 0, below 1",
    );
}

#[test]
fn each_option_of_the_standard_pipeline_sets_its_own_step() {
    let take = sample("straight/child").slice(..2).unwrap();
    let standard = Standard::new()
        .rotate(Param::from(0.25))
        .mirror(0.75)
        .noise(Param::from(0.5))
        .speed(Param::from(2.0));
    let expected = Pipeline::new()
        .then(Rotate::new(0.25))
        .sometimes(0.75, Mirror::new())
        .then(SmoothNoise::new(0.5))
        .then(Speed::new(2.0));
    let built = standard.smooth_noise(true).build(&take).unwrap().pipeline;
    assert_eq!(serde_json::to_value(built).unwrap(), serde_json::to_value(expected).unwrap());
    let off = Standard::new().rotate(None).mirror(0.0).noise(None).speed(None);
    assert_eq!(off.build(&take).unwrap().pipeline.steps().len(), 0);
}

#[test]
fn a_pipeline_handles_the_streams_that_all_its_steps_do() {
    use Stream::{JointPos, NodePos, RootPos};
    let pipeline = Pipeline::new().then(Mirror::new()).then(Jitter::new(Space::Node, 0.1));
    assert_eq!(pipeline.streams(), StreamSet::of(&[RootPos, NodePos]));
    assert_eq!(Standard::new().streams(), StreamSet::of(Stream::ALL));
    assert_eq!(
        Standard::new().jitter(Param::from(0.1)).streams(),
        StreamSet::of(&[RootPos, JointPos, NodePos])
    );
}

#[test]
fn a_step_that_never_runs_is_still_checked() {
    let check = |pipeline: Pipeline| pipeline.check(&hands());
    let never = Pipeline::new;
    refused(check(never().sometimes(0.0, Rotate::new(1.0))), "needs the axes");
    refused(check(never().sometimes(0.0, RootNoise::new(1.0))), "needs `position_centering`");
    refused(check(never().sometimes(0.0, RotationNoise::new(1.0))), "needs `joint_rot`");
    refused(
        never().sometimes(0.0, Jitter::new(Space::Joint, 1.0)).check(&roots(&[0.0])),
        "needs `joint_pos`",
    );
    for fps in [0.0, f64::INFINITY] {
        let timed = never().anatomy(Anatomy::new().fps(fps));
        refused(check(timed.sometimes(0.0, SmoothNoise::new(1.0))), "needs a positive frame rate");
    }
    let timed = || never().anatomy(Anatomy::new().fps(30.0));
    refused(check(timed().sometimes(0.0, SmoothNoise::new(1.0))), "needs `joint_rot`");
    refused(check(timed().sometimes(0.0, SmoothNoise::new(1.0).seconds(0.0))), "`seconds`");
    let outside =
        Anatomy::new().axes(Axes::default()).pairs(Space::Joint, [Pair { left: 0, right: 2 }]);
    refused(check(never().anatomy(outside).sometimes(0.0, Mirror::new())), "there is no joint 2");
    let posed = sample("straight/child")
        .slice(..1)
        .unwrap()
        .with_positions(Space::Joint, Centering::World)
        .unwrap();
    refused(
        never().sometimes(0.0, RotationNoise::new(1.0)).check(posed.arrays()),
        "augment a `Take`",
    );
}

#[test]
fn bare_points_are_mirrored_by_an_anatomy_and_keypoints_by_their_set() {
    let axes = Axes::new(SignedAxis::PosY, SignedAxis::PosZ).unwrap();
    let expected = Array::from(vec![[[4.0, 5.0, -6.0], [1.0, 2.0, -3.0]]]);
    for &space in Space::ALL {
        let stream = Stream::positions(space);
        let clip =
            roots(&[1.0]).to_builder().set(stream, hands().joint_pos().unwrap()).build().unwrap();
        let anatomy = Anatomy::new().axes(axes).pairs(space, [Pair { left: 0, right: 1 }]);
        let stored =
            serde_json::to_string(&Pipeline::new().anatomy(anatomy).then(Mirror::new())).unwrap();
        let pipeline: Pipeline = serde_json::from_str(&stored).unwrap();
        assert_eq!(
            pipeline.apply(&clip, &mut KeyedRng::from_seed(0)).unwrap().get(stream),
            Some(&expected)
        );
    }
    let set = KeypointSet::new(["left_hand", "right_hand"], []).unwrap().with_axes(axes);
    let keypoints = Keypoints::new(set, hands(), None).unwrap();
    let take = sample("straight/child").slice(..2).unwrap();
    assert_eq!(run(Mirror::new(), &Motion::from(take.clone())), run(Mirror::new(), &take).into());
    let mirrored = run(Mirror::new(), &keypoints);
    assert_eq!(run(Mirror::new(), &Motion::from(keypoints)).arrays(), mirrored.arrays());
    assert_eq!(mirrored.arrays().joint_pos(), Some(&expected));
}

#[test]
fn unequal_sides_are_warned_of_only_by_a_pipeline_that_mirrors() {
    let take = sample("straight/adult").slice(..2).unwrap();
    let mut rest = take.skeleton().rest_pose();
    rest[take.skeleton().find_node("LeftLeg").unwrap().index()].translation *= 2.0;
    let take = take.with_skeleton(take.skeleton().with_rest_pose(&rest).unwrap()).unwrap();
    assert_eq!(Pipeline::new().then(Rotate::new(1.0)).warnings(&take).unwrap(), []);
    let warnings = Pipeline::new().then(Mirror::new()).warnings(&take).unwrap();
    let percent = 100.0 * take.mirror_residual().unwrap();
    assert!(
        warnings[0]
            .to_string()
            .starts_with(&format!("mirroring is off by {percent:.1}% of body size"))
    );
    assert!(Warning::MirrorLeftOut.to_string().contains("no left/right pairs"));
}

#[test]
fn a_stored_step_may_leave_out_what_is_usual() {
    let read: Pipeline =
        serde_json::from_str(r#"{"steps": [{"step": "smooth_noise", "sigma": 0.5}]}"#).unwrap();
    let expected = Pipeline::new().sometimes(1.0, SmoothNoise::new(0.5).seconds(0.25));
    assert_eq!(serde_json::to_value(read).unwrap(), serde_json::to_value(expected).unwrap());
}

#[test]
fn a_trace_must_have_the_pipeline_s_steps_and_values() {
    let pipeline = Pipeline::new().then(Speed::new(1.0)).then(Dropout::new(0.0));
    let mut draws = pipeline.draw(&mut KeyedRng::from_seed(0)).draws().to_vec();
    let replay =
        |draws: &[_]| pipeline.replay(&roots(&[0.0]), &draws.iter().cloned().collect::<Trace>());
    refused(replay(&[draws[0].clone(), draws[0].clone()]), "at step 1");
    draws[1].values.clear();
    refused(replay(&draws), "at step 1");
    draws[1].applied = false;
    assert!(replay(&draws).is_ok());
}

#[test]
fn speed_blends_evenly_between_the_end_frames() {
    assert_close(
        &xs(&run(Speed::new(0.6), &roots(&[2.0, 10.0, 6.0]))),
        &[2.0, 6.0, 10.0, 8.0, 6.0],
        1e-12,
    );
    assert_close(&xs(&run(Speed::new(0.5), &roots(&[3.0, 9.0]))), &[3.0, 5.0, 7.0, 9.0], 1e-12);
    assert_eq!(xs(&run(Speed::new(0.5), &roots(&[3.0]))), [3.0]);
}

#[test]
fn one_pipeline_follows_another_and_lends_its_anatomy_if_that_has_none() {
    let timed = |fps: f64| Pipeline::new().anatomy(Anatomy::new().fps(fps));
    let stored = |pipeline: Pipeline| serde_json::to_value(pipeline).unwrap();
    for (first, fps) in [(Pipeline::new(), 25.0), (timed(50.0), 50.0)] {
        let joined = first.then(Mirror::new()).followed_by(timed(25.0).then(Speed::new(2.0)));
        assert_eq!(stored(joined), stored(timed(fps).then(Mirror::new()).then(Speed::new(2.0))));
    }
}

/// Puts this one blend in place of the clip.
#[derive(Debug)]
struct Freeze(FrameBlend);

impl Step for Freeze {
    fn name(&self) -> &str {
        "freeze"
    }

    fn check(&self, clip: &Context<'_>) -> Result<(), Error> {
        clip.fps().map(|fps| assert_eq!(fps, 25.0))
    }

    fn apply(&self, clip: &mut Draft<'_>, values: &[f64], _: &mut KeyedRng) -> Result<(), Error> {
        assert!(values.is_empty() && clip.values(Stream::JointRot).is_empty());
        clip.retime([self.0].into_iter())
    }
}

#[test]
fn a_step_of_one_s_own_can_retime_a_clip() {
    let frozen = |from, to, t| {
        let pipeline = Pipeline::new()
            .anatomy(Anatomy::new().fps(25.0))
            .then(Freeze(FrameBlend::new(from, to, t)));
        pipeline.apply(&roots(&[2.0, 10.0, f64::NAN]), &mut KeyedRng::from_seed(0))
    };
    let found = [(0, 1, 0.25), (1, 2, 0.0), (2, 1, 1.0)]
        .map(|(from, to, t)| xs(&frozen(from, to, t).unwrap()));
    assert_eq!(found, [[4.0], [10.0], [10.0]], "a gap beside a whole frame does not spread");
    refused(frozen(0, 3, 0.5), "pass frames below 3");
    refused(frozen(0, 1, f64::NAN), "NaN of the way from 0 to 1");
}

/// The correlation of a cubic B-spline through independent points, one point apart, is
/// (1·4 + 4·1) / (1 + 16 + 1) at the points, and (23 + 529 + 23) / 1060 halfway between them.
#[test]
fn smooth_noise_is_a_cubic_b_spline_with_points_the_given_time_apart() {
    const JOINTS: usize = 3000;
    let still = Array::new(vec![0.0; 13 * JOINTS * 3], [13, JOINTS, 3]).unwrap();
    let clip =
        roots(&[0.0; 13]).to_builder().joint_rot(still, Representation::AxisAngle).build().unwrap();
    let pipeline =
        Pipeline::new().anatomy(Anatomy::new().fps(8.0)).then(SmoothNoise::new(0.1).seconds(0.5));
    let noisy = pipeline.apply(&clip, &mut KeyedRng::from_seed(0)).unwrap();
    let errors = noisy.joint_rot().unwrap().array().to_vec::<f64>();
    let frames: Vec<_> = errors.chunks(JOINTS * 3).collect();
    let correlation = |(a, b): (usize, usize)| {
        frames[a].iter().zip(frames[b]).map(|(a, b)| a * b).sum::<f64>() / JOINTS as f64 / 0.01
    };
    let found = [(0, 0), (5, 5), (12, 12), (4, 8), (2, 6), (0, 12)].map(correlation);
    assert_close(&found, &[1.0, 1.0, 1.0, 8.0 / 18.0, 575.0 / 1060.0, 0.0], 0.04);

    // Undo the scaling to one deviation, and a span is a cubic, which has no fourth difference.
    let basis = |t: f64| {
        let piece =
            |x: f64| (2.0 - x.abs()).max(0.0).powi(3) - 4.0 * (1.0 - x.abs()).max(0.0).powi(3);
        [-1.0, 0.0, 1.0, 2.0].map(|point| piece(t - point).powi(2)).iter().sum::<f64>().sqrt()
    };
    let terms = [1.0, -4.0, 6.0, -4.0, 1.0].into_iter().enumerate();
    let difference =
        terms.map(|(step, weight)| weight * frames[4 + step][7] * basis(step as f64 / 4.0));
    assert_close(&[difference.sum()], &[0.0], 1e-12);
}
