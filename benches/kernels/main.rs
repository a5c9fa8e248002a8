//! Each kernel beside its baseline, which is first checked to give the same result.
//!
//! `OSTEON_BENCH_FILE` names the BVH file to use; the default is one of the samples.

mod baselines;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use osteon::prelude::*;
use osteon::rotation::convert_into;
use osteon::skeleton::Frames;

const FRAMES: usize = 1000;

fn file() -> Vec<u8> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/samples/turning/adult.bvh");
    std::fs::read(std::env::var_os("OSTEON_BENCH_FILE").unwrap_or(sample.into()))
        .expect("the file can be read")
}

/// The file's motion, repeated or cut to `FRAMES` frames.
fn take() -> Take {
    let take = Document::from_bytes(&file()).unwrap().extract(&Extract::new()).unwrap().take;
    Take::concat(vec![&take; FRAMES.div_ceil(take.frame_count())]).unwrap().slice(..FRAMES).unwrap()
}

fn assert_same(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance * a.abs().max(1.0)));
}

fn parse(criterion: &mut Criterion) {
    let bytes = file();
    let theirs = bvh_anim::from_bytes(&bytes).unwrap();
    let theirs: Vec<_> =
        theirs.frames().flat_map(|frame| frame.as_slice()).map(|&value| f64::from(value)).collect();
    assert_same(Document::from_bytes(&bytes).unwrap().values(), &theirs, 1e-6);

    let mut group = criterion.benchmark_group("parse");
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    group.bench_function("osteon", |b| b.iter(|| Document::from_bytes(black_box(&bytes)).unwrap()));
    group.bench_function("bvh_anim", |b| {
        b.iter(|| bvh_anim::from_bytes(black_box(&bytes)).unwrap())
    });
}

fn forward_kinematics(criterion: &mut Criterion) {
    let take = take();
    let (skeleton, root_pos) = (take.skeleton(), take.arrays().root_pos().to_vec::<f64>());
    let rotations = take.arrays().joint_rot().unwrap().quaternions().unwrap();
    let mut plain = baselines::PlainFk::new(skeleton);
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; FRAMES * skeleton.joint_count() * 3]);

    let mut group = criterion.benchmark_group("fk_1000_frames");
    group.throughput(Throughput::Elements((FRAMES * skeleton.joint_count()) as u64));
    let run = |out: &mut [f64]| {
        skeleton
            .positions_into(Frames::new(&root_pos, black_box(&rotations)), Space::Joint, out)
            .unwrap()
    };
    run(&mut ours);
    plain.run(&root_pos, &rotations, &mut theirs);
    assert_same(&ours, &theirs, 1e-10);
    group.bench_function("osteon", |b| b.iter(|| run(black_box(&mut ours))));
    group.bench_function("nalgebra", |b| {
        b.iter(|| plain.run(&root_pos, black_box(&rotations), black_box(&mut theirs)))
    });
}

fn euler_to_quaternion(criterion: &mut Criterion) {
    let take = take();
    let rotations = take.arrays().joint_rot().unwrap();
    let (angles, format) = (rotations.array().to_vec::<f64>(), rotations.format());
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; angles.len() / 3 * 4]);

    let mut group = criterion.benchmark_group("euler_to_quaternion");
    group.throughput(Throughput::Elements(angles.len() as u64 / 3));
    let run = |out: &mut [f64]| {
        convert_into(black_box(&angles), format, Representation::Quaternion, out).unwrap()
    };
    run(&mut ours);
    baselines::euler_to_quaternion(&angles, format.euler_orders(), &mut theirs);
    assert_same(&ours, &theirs, 1e-12);
    group.bench_function("osteon", |b| b.iter(|| run(black_box(&mut ours))));
    group.bench_function("std_sin_cos", |b| {
        b.iter(|| {
            baselines::euler_to_quaternion(
                black_box(&angles),
                format.euler_orders(),
                black_box(&mut theirs),
            )
        });
    });
}

/// The throughput is in seconds of motion, and so is the multiple of real time.
fn fit(criterion: &mut Criterion) {
    let whole =
        Document::from_bytes(&file()).unwrap().extract(&Extract::new().fps(120.0)).unwrap().take;
    let seconds = (whole.duration() as usize).max(1);
    let take = whole.slice(..whole.frame_count().min(120 * seconds)).unwrap();
    let (size, mut rng) = (take.body_size().unwrap(), KeyedRng::from_seed(0));

    let mut group = criterion.benchmark_group("fit_seconds_at_120_fps");
    group.throughput(Throughput::Elements(seconds as u64));
    for (name, noise) in [("exact", 0.0), ("noise_of_1_percent", 0.01)] {
        let mut points = osteon::fit::point_table(&take, Space::Joint).unwrap();
        points.series_mut().for_each(|mut series| {
            series.columns_mut().flatten().for_each(|value| *value += noise * size * rng.normal())
        });
        let run =
            || osteon::fit::Fitter::new().to_rig(black_box(&points), take.skeleton()).unwrap();
        assert!(run().mean_error < (2.0 * noise + 1e-3) * size);
        group.bench_function(name, |b| b.iter(run));
    }
}

criterion_group!(benches, parse, forward_kinematics, euler_to_quaternion, fit);
criterion_main!(benches);
