//! A training loader with a step of its own: `own_step FOLDER`.

use std::error::Error;
use std::path::Path;

use osteon_dataset::augment::{self, Context, Draft, Param, Pipeline, Standard, Step};
use osteon_dataset::motion::{KeyedRng, Stream, StreamSet};
use osteon_dataset::pack::{Feature, Packer};
use osteon_dataset::rotation::Representation;
use osteon_dataset::{Batches, Length, Prepare};

/// Raises the whole body, as if it stood on a platform.
#[derive(Debug)]
struct Raise {
    height: Param,
}

impl Step for Raise {
    fn name(&self) -> &str {
        "raise"
    }

    fn streams(&self) -> StreamSet {
        StreamSet::of(&[Stream::RootPos, Stream::JointRot, Stream::JointPos])
    }

    fn parameters(&self) -> Vec<&Param> {
        vec![&self.height]
    }

    fn check(&self, clip: &Context<'_>) -> Result<(), augment::Error> {
        clip.check_param("height", &self.height, 0.0..)?;
        clip.axes().map(drop)
    }

    fn apply(
        &self,
        clip: &mut Draft<'_>,
        values: &[f64],
        _: &mut KeyedRng,
    ) -> Result<(), augment::Error> {
        let up = clip.context().axes()?.up();
        for stream in [Stream::RootPos, Stream::JointPos] {
            for point in clip.values_mut(stream).chunks_mut(3) {
                point[up.axis().index()] += up.sign() * values[0];
            }
        }
        Ok(())
    }
}

fn run(folder: &Path) -> Result<(), Box<dyn Error>> {
    let prepared = Prepare::new().representation(Representation::SixD).fps(30.0).read(folder)?;
    let dataset = prepared.dataset;
    let features = [Feature::RootPos, Feature::JointRot, Feature::JointPos];
    let options = Batches::new()
        .packer(Packer::new().features(features))
        .length(Length::Sample(32))
        .batch_size(2)
        .standard(Standard::new())
        .seed(7);
    let raise = Pipeline::new().then(Raise { height: (100.0..200.0).into() });
    let (level, raised) = (options.build(&dataset)?, options.pipeline(raise).build(&dataset)?);

    let joints = dataset.skeleton().ok_or("the folder has no rigs")?.joint_count();
    let statistics = raised.statistics(2)?;
    let mut samples = 0;
    for batch in raised.epoch::<f32>(0) {
        let mut batch = batch?;
        statistics.normalize(&mut batch.data)?;
        assert_eq!(batch.data.shape()[1..], [32, 3 + 9 * joints]);
        assert!(batch.data.as_slice().iter().all(|value| value.abs() < 100.0));
        samples += batch.names.len();
    }
    assert_eq!(samples, dataset.clips().len());

    let rise = statistics.mean()[1] - level.statistics(2)?.mean()[1];
    assert!((100.0..200.0).contains(&rise), "the root rose by {rise}");

    // A clip of the dataset can also be augmented and packed on its own.
    let clip = dataset.clip(0)?.motion;
    let augmented = raised.pipeline().apply(&clip, &mut KeyedRng::new(7, 0, 0))?;
    let packed = Packer::new().pack::<f32>(&augmented)?;
    assert_eq!(packed.tensor.shape(), [augmented.arrays().frame_count(), 3 + 6 * joints]);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(std::env::args().nth(1).ok_or("pass a folder of y-up BVH files")?.as_ref())
}

#[test]
fn it_runs() {
    run("tests/data/samples".as_ref()).unwrap();
}
