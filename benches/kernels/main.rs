//! Each kernel beside its baseline, which is first checked to give the same result.
//!
//! `OSTEON_BENCH_FOLDER` holds the BVH files to use; the default is the samples. Criterion does
//! the timing, unless `--table` asks for the rows of `cargo xtask bench`.
#![allow(clippy::print_stdout)]

mod baselines;
mod judge;
#[path = "../common/race.rs"]
mod race;

use std::hint::black_box;

use judge::Judge;
use osteon::prelude::*;
use osteon::rotation::{Real, convert_into};
use osteon::skeleton::Frames;
use walkdir::WalkDir;

/// In the order of their paths.
fn files() -> Vec<Vec<u8>> {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/samples");
    let folder = std::env::var_os("OSTEON_BENCH_FOLDER").unwrap_or(samples.into());
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.expect("the folder can be listed").into_path());
    let clips = paths.filter(|path| path.extension().is_some_and(|extension| extension == "bvh"));
    clips.map(|path| std::fs::read(path).expect("the file can be read")).collect()
}

/// The motion, repeated or cut to this many frames.
fn lengthened(take: &Take, frames: usize) -> Take {
    Take::concat(vec![take; frames.div_ceil(take.frame_count())]).unwrap().slice(..frames).unwrap()
}

fn assert_same(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance * a.abs().max(1.0)));
}

fn parse(judge: &mut Judge, files: &[Vec<u8>]) {
    for bytes in files {
        let theirs = bvh_anim::from_bytes(bytes).expect("`bvh_anim` reads the file");
        let theirs = theirs.frames().flat_map(|frame| frame.as_slice());
        let theirs: Vec<_> = theirs.map(|&value| f64::from(value)).collect();
        assert_same(Document::from_bytes(bytes).unwrap().values(), &theirs, 1e-6);
    }
    judge.compare(
        &format!("parse {} BVH files", files.len()),
        || files.iter().for_each(|bytes| drop(black_box(Document::from_bytes(bytes)))),
        "bvh_anim",
        || files.iter().for_each(|bytes| drop(black_box(bvh_anim::from_bytes(bytes)))),
    );
}

/// Both sides work in `T`. They agree within `tolerance` of the clip's extent.
fn forward_kinematics<T: Real>(judge: &mut Judge, take: &Take, frames: usize, tolerance: f64) {
    let take = lengthened(take, frames);
    let (skeleton, root_pos) = (take.skeleton(), take.arrays().root_pos().to_vec::<T>());
    let rotations = take.arrays().joint_rot().unwrap().convert(Representation::Quaternion);
    let rotations = rotations.unwrap().array().to_vec::<T>();
    let mut plain = baselines::PlainFk::new(skeleton);
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![T::default(); rotations.len() / 4 * 3]);
    let run = |out: &mut [T]| {
        let frames = Frames::new(&root_pos, black_box(&rotations));
        skeleton.positions_into(frames, Space::Joint, out).unwrap()
    };
    run(&mut ours);
    plain.run(&root_pos, &rotations, &mut theirs);
    let extent = theirs.iter().fold(0.0, |most: f64, value| most.max(value.widen().abs()));
    assert!(ours.iter().zip(&theirs).all(|(&a, &b)| (a - b).widen().abs() <= tolerance * extent));

    let work = format!("FK, {}, {frames} frames", std::any::type_name::<T>());
    let ours = || run(black_box(&mut ours));
    match frames {
        1000 => judge.compare(&work, ours, "a nalgebra loop", || {
            plain.run(&root_pos, black_box(&rotations), black_box(&mut theirs))
        }),
        _ => judge.compare(&work, ours, "streaming its bytes", || {
            baselines::stream(black_box(&rotations), black_box(&mut theirs))
        }),
    }
}

fn euler_to_quaternion(judge: &mut Judge, take: &Take) {
    let take = lengthened(take, 1000);
    let rotations = take.arrays().joint_rot().unwrap();
    let (angles, format) = (rotations.array().to_vec::<f64>(), rotations.format());
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; angles.len() / 3 * 4]);
    let run = |out: &mut [f64]| {
        convert_into(black_box(&angles), format, Representation::Quaternion, out).unwrap()
    };
    let plain = |out: &mut [f64]| {
        baselines::euler_to_quaternion(black_box(&angles), format.euler_orders(), out)
    };
    run(&mut ours);
    plain(&mut theirs);
    assert_same(&ours, &theirs, 1e-12);
    judge.compare(
        "Euler to quaternion, 1000 frames",
        || run(black_box(&mut ours)),
        "std's sin_cos",
        || plain(black_box(&mut theirs)),
    );
}

fn fit(judge: &mut Judge, take: &Take) {
    let take = take.resample(120.0).unwrap();
    let (size, mut rng) = (take.body_size().unwrap(), KeyedRng::from_seed(0));
    for (name, noise) in [("exact points", 0.0), ("noise of 1%", 0.01)] {
        let mut points = osteon::fit::point_table(&take, Space::Joint).unwrap();
        points.series_mut().for_each(|mut series| {
            series.columns_mut().flatten().for_each(|value| *value += noise * size * rng.normal())
        });
        let run =
            || osteon::fit::Fitter::new().fit_rig(black_box(&points), take.skeleton()).unwrap();
        assert!(run().mean_residual < (2.0 * noise + 1e-3) * size);
        let work = format!("fit a rig at 120 fps, {name}");
        judge.beside_real_time(&work, || drop(black_box(run())), take.duration());
    }
}

fn main() {
    let (mut judge, files) = (Judge::from_arguments(), files());
    let first = Document::from_bytes(files.first().expect("the folder holds BVH files")).unwrap();
    let take = first.extract(&Extract::new()).unwrap().take;
    parse(&mut judge, &files);
    forward_kinematics::<f64>(&mut judge, &take, 1000, 1e-13);
    forward_kinematics::<f32>(&mut judge, &take, 1000, 1e-5);
    forward_kinematics::<f64>(&mut judge, &take, 100_000, 1e-13);
    euler_to_quaternion(&mut judge, &take);
    fit(&mut judge, &take);
}
