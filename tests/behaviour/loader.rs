use osteon::augment::{Draft, Error, Jitter, Rotate, Step};
use osteon::prelude::*;

use crate::common::{gap, own_data, run, sample};
use crate::refused;

fn samples() -> Dataset {
    Prepare::new().dtype(Dtype::F64).read(own_data("samples")).unwrap().dataset
}

fn first(options: Batches) -> Tensor<f64> {
    options.build(&samples()).unwrap().batch(0, &[3]).unwrap().data
}

#[test]
fn a_sample_is_augmented_cropped_centred_converted_and_differenced() {
    let packer = Packer::new()
        .features([Feature::RootPos, Feature::JointRot, Feature::JointAcc])
        .layout(Layout::Ctv);
    let options = Batches::new()
        .packer(packer.clone())
        .center_root(true)
        .representation(Representation::AxisAngle)
        .centering(Centering::First);
    let found =
        first(options.pipeline(Pipeline::new().then(Rotate::new(1.0))).length(Length::Crop(50)));

    let take = run(
        Rotate::new(1.0),
        &sample("turning/child").slice(35..85).unwrap().center_root().unwrap(),
    );
    let expected =
        packer.representation(Representation::AxisAngle).pack::<f64>(&take).unwrap().tensor;
    assert_eq!(found.shape(), [1, 6, 50, 22]);
    assert!(gap(found.as_slice(), expected.as_slice()) < 1e-9);
}

#[test]
fn rotations_are_dropped_for_jitter_when_they_are_not_packed() {
    let options = Batches::new().pipeline(Pipeline::new().then(Jitter::new(Space::Node, 0.1)));
    assert_eq!(
        first(options.clone().packer(Packer::new().features([Feature::NodeBone]))).shape(),
        [1, 120, 78]
    );
    refused(options.build(&samples()), "also carries joint_rot");
}

#[test]
fn epochs_and_seeds_differ_but_test_sampling_does_not() {
    let dataset = samples();
    let data = |length, seed, epoch| {
        Batches::new()
            .length(length)
            .seed(seed)
            .build(&dataset)
            .unwrap()
            .batch::<f32>(epoch, &[0])
            .unwrap()
            .data
    };
    for length in [Length::Window(8), Length::Sample(8)] {
        assert!(
            data(length, 0, 0) != data(length, 0, 1) && data(length, 0, 0) != data(length, 1, 0)
        );
    }
    assert_eq!(data(Length::SampleTest(8), 0, 0), data(Length::SampleTest(8), 1, 1));
    let loader = Batches::new().build(&dataset).unwrap();
    assert_eq!(
        (0..300).map(|epoch| loader.order(epoch)).collect::<std::collections::BTreeSet<_>>().len(),
        24
    );
    assert_eq!(
        Batches::new()
            .batch_size(3)
            .drop_last(true)
            .build(&dataset)
            .unwrap()
            .epoch::<f32>(0)
            .count(),
        1
    );
}

#[test]
fn statistics_through_the_pipeline_tame_what_stored_ones_blow_up() {
    let dataset = samples();
    let loader =
        Batches::new().standard(Standard::new()).length(Length::Crop(64)).build(&dataset).unwrap();
    let largest = |statistics: &Statistics| {
        let mut data = loader.batch::<f64>(99, &[0, 1, 2, 3]).unwrap().data;
        statistics.normalize(&mut data).unwrap();
        crate::common::largest(data.as_slice().iter().map(|value| value.abs()))
    };
    assert!(
        largest(dataset.statistics()) > 100.0 && largest(&loader.statistics(8).unwrap()) < 25.0
    );
    let padded =
        Batches::new().length(Length::Pad(200)).build(&dataset).unwrap().statistics(1).unwrap();
    assert!(padded.frame_count() == 480 && gap(&padded.std(), &dataset.statistics().std()) < 1e-9);
}

#[test]
fn bad_options_are_refused() {
    let dataset = samples();
    refused(Batches::new().batch_size(0).build(&dataset), "at least 1");
    refused(Batches::new().length(Length::Pad(usize::MAX)).build(&dataset), "beyond the limit");
    refused(Batches::new().rank(2, 2).build(&dataset), "rank 2 is not in a world of 2");
    refused(Batches::new().build(&dataset).unwrap().batch::<f32>(0, &[4]), "no sample 4");
}

#[derive(Debug)]
struct Broken;

impl Step for Broken {
    fn name(&self) -> &str {
        "broken"
    }

    fn apply(&self, _: &mut Draft<'_>, _: &[f64], _: &mut KeyedRng) -> Result<(), Error> {
        panic!("a bug in a step")
    }
}

#[test]
fn a_step_that_panics_is_an_error_and_cannot_be_stored() {
    let pipeline = Pipeline::new().then(Broken);
    refused(serde_json::to_string(&pipeline), "`broken` is not built in");
    refused(
        Batches::new()
            .pipeline(pipeline)
            .build(&samples())
            .unwrap()
            .epoch::<f32>(0)
            .next()
            .unwrap(),
        "a step panicked",
    );
}

#[test]
fn a_pipeline_runs_after_the_standard_steps_in_whichever_order_they_are_given() {
    let (standard, own) = (Standard::new().rotate(None), Pipeline::new().then(Rotate::new(1.0)));
    for options in [
        Batches::new().standard(standard.clone()).pipeline(own.clone()),
        Batches::new().pipeline(own).standard(standard),
    ] {
        let loader = options.build(&samples()).unwrap();
        let names: Vec<_> = loader.pipeline().steps().map(|(_, step)| step.name()).collect();
        assert_eq!(names, ["mirror", "smooth_noise", "speed", "rotate"]);
    }
}

#[test]
fn a_subset_gives_its_clips_alone_with_the_samples_and_statistics_of_those() {
    let options = Batches::new().standard(Standard::new()).length(Length::Sample(8)).shuffle(false);
    let all = options.build(&samples()).unwrap();
    let some = options.clone().subset([3, 1]).build(&samples()).unwrap();
    let batches: Vec<_> = some.epoch::<f64>(0).map(Result::unwrap).collect();
    assert_eq!(batches, [all.batch(0, &[3, 1]).unwrap()]);
    let pooled = Statistics::of(&batches[0].data).unwrap();
    assert!(gap(some.statistics(1).unwrap().mean(), pooled.mean()) < 1e-9);

    refused(options.clone().subset([4]).build(&samples()), "no clip 4; pass indices below 4");
    refused(options.clone().subset([]).build(&samples()), "the subset is empty");
    assert_eq!(options.subset([2]).rank(1, 2).build(&samples()).unwrap().order(0), [2]);
}
