//! Extreme options, numbers that are not finite, and clips of no frames or one.

use osteon::anim::Bake;
use osteon::augment::{Dropout, Rotate, Scale, SmoothNoise, Speed};
use osteon::fit::Fitter;
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::ik::{Chain, Fabrik, Target};
use osteon::prelude::*;
use osteon::structure::Gather;

use crate::bodies::WALKER;
use crate::caps::{Scratch, capped};
use crate::common::{gap, run, world};
use crate::refused;
use crate::seeds::walker;

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

fn apply(step: impl osteon::augment::Step, take: &Take) -> Result<Take, osteon::augment::Error> {
    Pipeline::new().then(step).apply(take, &mut KeyedRng::from_seed(0))
}

fn at_rate(take: &Take, fps: f64) -> Result<Take, osteon::motion::Error> {
    Take::new(take.skeleton().clone(), take.arrays().clone(), fps)
}

#[test]
fn an_extreme_speed_is_refused_or_leaves_the_ends() {
    capped(|| {
        // The last of these is within the limit on arrays, and would take gigabytes.
        for factor in [f64::MIN_POSITIVE, 1e-9, 3e-7] {
            refused(apply(Speed::new(factor), &walker()), "frames");
        }
        assert_eq!(run(Speed::new(1e-4), &walker()).frame_count(), 40_000);
        let ends = run(Speed::new(1e9), &walker()).arrays().root_pos().to_vec::<f64>();
        assert_eq!(ends, [0.0, 4.0, 0.0, 0.0, 4.0, 3.0]);
    });
}

#[test]
fn an_extreme_rate_to_sample_at_is_refused_or_leaves_the_first_frame() {
    capped(|| {
        let take = walker();
        let table = osteon::fit::point_table(&take, Space::Joint).unwrap();
        let keypoints = Gather::new().run(&table).unwrap().keypoints;
        let clip = Clip::from_take("a", &take).unwrap();
        let asset =
            Asset::from_bytes(&Writer::new().write_take("a", &take).unwrap().bytes).unwrap();
        let frames = |fps: f64| {
            let (sampling, bake) = (Sampling::new().fps(fps), Bake::new().fps(fps));
            [
                take.resample(fps).ok().map(|take| take.frame_count()),
                keypoints.resample(fps).ok().map(|keypoints| keypoints.arrays().frame_count()),
                table.clone().resample(fps).ok().map(|table| table.times().len()),
                clip.to_take(take.skeleton().clone(), &bake).ok().map(|it| it.take.frame_count()),
                asset.to_take(&sampling).ok().map(|sampled| sampled.take.frame_count()),
                asset.positions(&sampling, Space::Joint).ok().map(|it| it.positions.frame_count()),
            ]
        };
        for fps in [5e7, 1e9, f64::MAX, 0.0, -1.0].into_iter().chain(NOT_FINITE) {
            assert_eq!(frames(fps), [None; 6], "{fps}");
        }
        assert_eq!(frames(1e-9), [Some(1); 6]);
        assert_eq!(frames(1e5), [Some(12_001); 6]);
        refused(take.resample(5e7), "4 frames or keys would become 6000001");
    });
}

#[test]
fn a_clip_at_an_extreme_rate_keeps_its_poses() {
    capped(|| {
        for fps in [1e-9, 1e9] {
            let take = at_rate(&walker(), fps).unwrap();
            let expected = world(&take, Space::Joint);
            let bvh = crate::common::take_of(&Document::from_take(&take).unwrap());
            let glb = Asset::from_bytes(&Writer::new().write_take("a", &take).unwrap().bytes);
            let glb = glb.unwrap().to_take(&Sampling::new()).unwrap().take;
            let table = osteon::fit::point_table(&take, Space::Node).unwrap();
            let fitted = Fitter::new().fit_rig(&table, take.skeleton()).unwrap().take;
            for again in [bvh, glb, fitted, run(SmoothNoise::new(1e-9), &take)] {
                assert!(gap(&world(&again, Space::Joint), &expected) < 1e-4, "{fps}");
                assert!((again.fps() / fps - 1.0).abs() < 1e-9);
            }
            assert_eq!(take.foot_contacts(&take.skeleton().feet()).unwrap().shape(), [4, 2]);
        }
        refused(at_rate(&walker(), 1e-9).unwrap().resample(30.0), "frames");
    });
}

#[test]
fn a_huge_length_is_refused_and_a_huge_batch_holds_what_there_is() {
    capped(|| {
        let scratch = Scratch::with([("a.bvh", WALKER), ("b.bvh", WALKER)]);
        let dataset = Prepare::new().threads(usize::MAX).read(scratch.0.path()).unwrap().dataset;
        let tensor = Packer::new().pack::<f32>(&walker()).unwrap().tensor;
        for length in [1 << 28, 1_000_000_000, usize::MAX] {
            for fit in [Length::Pad, Length::Crop, Length::Window, Length::Sample] {
                refused(Batches::new().length(fit(length)).build(&dataset), "beyond the limit");
            }
            for fit in [Resize::Pad, Resize::Crop, Resize::ResampleLinear] {
                refused(tensor.standardize_length(length, fit), "beyond the limit");
            }
            let (mode, mut rng) = (osteon::pack::SampleMode::Train, KeyedRng::from_seed(0));
            refused(tensor.sample(length, mode, &mut rng), "beyond the limit");
            refused(tensor.windows(length, 1), "the clip has 4");
            assert_eq!(tensor.windows(2, length).unwrap().shape(), [1, 2, 27]);

            let loader =
                Batches::new().batch_size(length).prefetch(length).build(&dataset).unwrap();
            let sizes: Vec<_> =
                loader.epoch::<f32>(u64::MAX).map(|it| it.unwrap().lengths).collect();
            assert_eq!(sizes, [[4, 4]]);
        }
    });
}

#[test]
fn an_option_that_is_not_finite_is_refused() {
    let take = walker();
    let mut player = Player::<f64>::playing(
        Clip::from_take("a", &take).unwrap().bind(take.skeleton().clone()).unwrap(),
        Wrap::Loop,
    );
    let mut chain = Chain::between(take.skeleton(), "Hips", "Head").unwrap();
    for value in NOT_FINITE {
        refused(apply(Speed::new(value), &take), "finite");
        refused(apply(Scale::new(value), &take), "finite");
        refused(apply(Rotate::new(value), &take), "finite");
        refused(apply(Dropout::new(value), &take), "finite");
        refused(apply(SmoothNoise::new(0.1).seconds(value), &take), "finite");
        refused(at_rate(&take, value), "positive");
        refused(take.skeleton().scaled(value), "not finite");
        refused(take.arrays().interpolate(&[value]), "outside");
        refused(Writer::new().scale(value).write_take("a", &take), "positive");
        refused(player.advance(value), "finite");
        refused(chain.solve(&take.skeleton().rest_pose(), &Target::new([value; 3])), "finite");
        refused(Fabrik::new().solve(&[[0.0; 3], [value; 3]], [1.0; 3]), "finite");
    }
    for seconds in [1e-9, 1e9, 1e300] {
        player.advance(seconds).unwrap();
        assert!(player.world_matrices().unwrap().iter().flatten().all(|value| value.is_finite()));
    }
}

#[test]
fn motion_that_is_not_finite_reaches_no_file_and_no_statistics() {
    for (value, stream) in
        NOT_FINITE.map(|it| [(it, Stream::RootPos), (it, Stream::JointRot)]).concat()
    {
        let sound = walker();
        let array = sound.arrays().get(stream).unwrap();
        let mut values = array.to_vec::<f64>();
        values[array.frame_len()] = value;
        let builder =
            sound.arrays().to_builder().set(stream, Array::new(values, array.shape()).unwrap());
        let take = sound.with_arrays(builder.build().unwrap()).unwrap();

        refused(Document::from_take(&take), "not finite");
        refused(Writer::new().write_take("a", &take), "not finite");
        match Packer::new().pack::<f32>(&take) {
            Ok(packed) if stream == Stream::RootPos => {
                refused(Statistics::of(&packed.tensor), "not finite")
            }
            packed => {
                let message = packed.map(drop).unwrap_err().to_string();
                let is_too_large = value.is_infinite() && message.contains("too large");
                assert!(message.contains("finite") || is_too_large, "{message}");
            }
        }
        // A position may be a gap, which passes through; a rotation may not.
        let pipeline = Standard::new().build(&sound).unwrap().pipeline;
        let augmented = pipeline.apply(&take, &mut KeyedRng::from_seed(0));
        assert_eq!(augmented.is_ok(), stream == Stream::RootPos);
        assert_eq!(take.resample(50.0).is_ok(), stream == Stream::RootPos);
        assert_eq!(take.foot_contacts(&take.skeleton().feet()).is_ok(), stream == Stream::RootPos);
    }
}

#[test]
fn a_clip_of_no_frames_or_one_keeps_that_many() {
    for frames in [0, 1] {
        let take = walker().slice(..frames).unwrap();
        let posed = take.with_positions(Space::Joint, Centering::First).unwrap();
        let pipeline = Standard::new().smooth_noise(true).build(&posed).unwrap().pipeline;
        let pipeline = pipeline.then(Speed::new(1e-9)).then(Dropout::new(0.9));
        let glb = Asset::from_bytes(&Writer::new().write_take("a", &take).unwrap().bytes).unwrap();
        for again in [
            pipeline.apply(&posed, &mut KeyedRng::from_seed(0)).unwrap(),
            take.resample(1e9).unwrap(),
            take.retarget(take.skeleton()).unwrap(),
            take.center_root().unwrap().with_up(SignedAxis::PosZ).unwrap(),
            crate::common::take_of(
                &Document::from_take(&take).unwrap().to_string().parse().unwrap(),
            ),
            glb.to_take(&Sampling::new()).unwrap().take,
        ] {
            assert_eq!(again.frame_count(), frames);
        }
        let packed = Packer::new().features([Feature::JointAcc]).pack::<f64>(&posed).unwrap();
        assert_eq!(packed.tensor.as_slice(), vec![0.0; 12 * frames]);
        assert_eq!(take.foot_contacts(&take.skeleton().feet()).unwrap().shape(), [frames, 2]);

        let table = osteon::fit::point_table(&take, Space::Node).unwrap();
        assert_eq!(table.segments().unwrap().row_count(), 6 * frames);
        assert_eq!(table.clean(&Cleaning::new().fill(usize::MAX)).unwrap().filled, 0);
        match Fitter::new().fit_rig(&table, take.skeleton()) {
            Ok(fitted) => assert!(frames == 1 && fitted.mean_residual < 1e-6),
            error => refused(error, ["every point is missing", "no error"][frames]),
        }
    }
}
