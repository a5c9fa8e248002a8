//! The work that is timed. Each job also gives the values that its peer must match.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;

use osteon::augment::{Param, Runner};
use osteon::dataset::{Batches, Dataset, Length, Loader};
use osteon::prelude::*;
use osteon::rotation::convert;
use osteon::skeleton::Frames;
use osteon::structure::Segment;

use crate::{Measured, Result, once, repeatedly, status_kib};

type Outcome = Result<(Measured, Vec<f64>)>;

fn take(file: &Path, options: &Extract) -> Result<Take> {
    Ok(Document::open(file)?.extract(options)?.take)
}

pub fn parse(file: &Path) -> Outcome {
    let bytes = fs::read(file)?;
    Ok((repeatedly(|_| Ok(Document::from_bytes(black_box(&bytes))?))?, Vec::new()))
}

/// Writes a new file each time, since replacing one makes some file systems flush it.
pub fn write(file: &Path, folder: &Path) -> Outcome {
    let (document, path) = (Document::open(file)?, folder.join("written.bvh"));
    let measured = repeatedly(|call| {
        if call > 0 {
            fs::remove_file(&path)?;
        }
        Ok(document.write(File::create(&path)?)?)
    })?;
    Ok((measured, Vec::new()))
}

pub fn six_d(file: &Path) -> Outcome {
    let take = take(file, &Extract::new())?;
    let rotations = take.arrays().require_joint_rot("converting")?;
    let angles = rotations.array().to_vec::<f64>();
    let run = |_| Ok(convert(black_box(&angles), rotations.format(), Representation::SixD)?);
    Ok((repeatedly(run)?, run(0)?))
}

/// The call that benches/peers/package.py makes from Python.
pub fn one_pose() -> Outcome {
    let (pose, from) = ([0.5; 24 * 4], Representation::Quaternion);
    let run = |_| Ok(convert(black_box(&pose), from, Representation::SixD)?);
    Ok((repeatedly(run)?, run(0)?))
}

pub fn forward_kinematics(file: &Path) -> Outcome {
    let take = take(file, &Extract::new())?;
    let root_pos = take.arrays().root_pos().to_vec::<f64>();
    let rotations = take.arrays().require_joint_rot("FK")?.quaternions()?;
    let mut out = vec![0.0; rotations.len() / 4 * 3];
    let frames = Frames::new(&root_pos, &rotations);
    let run = |_| Ok(take.skeleton().positions_into(frames, Space::Joint, black_box(&mut out))?);
    Ok((repeatedly(run)?, Vec::new()))
}

/// The two sides draw differently, so they are compared on a run that draws nothing.
pub fn pipeline(file: &Path, positions: bool, dtype: Dtype) -> Outcome {
    let options = Extract::new().representation(Representation::SixD);
    let take = take(file, &options.positions(positions.then_some(Space::Joint)))?.cast(dtype);
    let pipeline = Standard::new().smooth_noise(false).build(&take)?.pipeline;
    let mut runner = Runner::new();
    let measured = repeatedly(|sample| {
        Ok(runner.apply(&pipeline, black_box(&take), &mut KeyedRng::new(0, 0, sample))?)
    })?;
    let fixed =
        Standard::new().rotate(Param::fixed(0.7)).mirror(1.0).noise(None).speed(Param::fixed(1.1));
    let result = fixed.build(&take)?.pipeline.apply(&take, &mut KeyedRng::from_seed(0))?;
    Ok((measured, result.arrays().streams().flat_map(|(_, array)| array.to_vec::<f64>()).collect()))
}

fn dataset(source: &Path, folder: &Path) -> Result<Dataset> {
    Ok(Prepare::new()
        .drop_calibration(false)
        .center_root(true)
        .threads(2)
        .run(source, folder.join("dataset"))?
        .dataset)
}

/// Compared by the first and last clips.
pub fn prepare(source: &Path, folder: &Path) -> Outcome {
    let (measured, dataset) = once(|| dataset(source, folder))?;
    let mut values = Vec::new();
    for index in [0, dataset.clips().len() - 1] {
        let clip = dataset.clip(index)?;
        values.extend(clip.motion.arrays().streams().flat_map(|(_, array)| array.to_vec::<f64>()));
    }
    Ok((measured, values))
}

fn loader(source: &Path, threads: usize) -> Result<Loader> {
    let options = Batches::new().length(Length::windows(64)).batch_size(32).threads(threads);
    Ok(options.standard(Standard::new().smooth_noise(false)).build(&Dataset::open(source)?)?)
}

/// The most memory of its own that the process has during an epoch. Mapped shards are the
/// operating system's cache, and do not count.
pub fn epoch_memory(source: &Path) -> Outcome {
    let (loader, mut peak_kib) = (loader(source, 2)?, None);
    let (measured, ()) = once(|| {
        loader.epoch::<f32>(0).try_for_each(|batch| {
            peak_kib = peak_kib.max(status_kib("RssAnon:"));
            Ok(batch.map(drop)?)
        })
    })?;
    Ok((Measured { peak_kib, ..measured }, Vec::new()))
}

/// One epoch of a prepared dataset. Compared by each batch's sum.
pub fn batches(source: &Path, threads: usize) -> Outcome {
    let loader = loader(source, threads)?;
    let measured = repeatedly(|epoch| {
        Ok(loader.epoch::<f32>(epoch).try_for_each(|batch| black_box(batch).map(drop))?)
    })?;
    let sums = loader
        .epoch::<f32>(0)
        .map(|batch| Ok(batch?.data.as_slice().iter().copied().map(f64::from).sum()));
    Ok((measured, sums.collect::<Result<_>>()?))
}

/// From a file to the angles along the chain of its points. Compared by every thousandth row's
/// angles and confidences.
pub fn angles(file: &Path) -> Outcome {
    let (measured, angles) = once(|| {
        let mut table = Tracks::open(file)?.table;
        let chain =
            table.point_key().levels().windows(2).map(|ends| Segment::new(&ends[0], &ends[1]));
        table.attach(Structure::builder().segments(chain).joints_where_segments_meet().build()?)?;
        Ok(table.angles()?)
    })?;
    let columns = angles.series().flat_map(|series| series.columns().chain(series.confidence()));
    Ok((measured, columns.flat_map(|column| column.iter().copied().step_by(1000)).collect()))
}
