//! Playback on 64 joints in `f32`, in units of G: the time per joint of a plain glam FK loop.
//!
//! Each case alternates with G in rounds of about a millisecond, so that other load falls on both,
//! and its figure is the median of the rounds' ratios. G is the faster of `Affine3A` and `Mat4`.
#![allow(clippy::print_stdout)]

mod plain;
mod scene;

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Affine3A, Mat4};
use osteon::anim::nalgebra::Matrix4;
use osteon::anim::{BlendTree, Player, Pose, Wrap};
use osteon::skeleton::{Skeleton, Space};
use plain::{Local, PlainClip, forward_affine, forward_mat4};
use scene::Keys;

const ROUNDS: usize = 201;
const ROUND: Duration = Duration::from_millis(1);
/// Calls between looks at the clock.
const BATCH: usize = 128;
const DT: f64 = 1.0 / 61.0;
const WEIGHT: f64 = 0.4;

/// Nanoseconds a call. Every round lasts as long, so that none is likelier to be interrupted.
fn timed(mut call: impl FnMut(usize)) -> f64 {
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < ROUND {
        (calls..calls + BATCH).for_each(&mut call);
        calls += BATCH;
    }
    start.elapsed().as_secs_f64() * 1e9 / calls as f64
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

struct Bench {
    skeleton: Arc<Skeleton>,
    parents: Vec<Option<usize>>,
    /// What G works on.
    pose: Vec<Local>,
}

impl Bench {
    fn report(&self, name: &str, mut call: impl FnMut(usize)) {
        let joints = self.parents.len();
        let (mut affine, mut mat4) =
            (vec![Affine3A::IDENTITY; joints], vec![Mat4::IDENTITY; joints]);
        let (mut ratios, mut own, mut unit) = (Vec::new(), Vec::new(), Vec::new());
        let pose = || black_box(&self.pose[..]);
        for _ in 0..ROUNDS {
            let by_affine =
                timed(|_| forward_affine(&self.parents, pose(), black_box(&mut affine)));
            let by_mat4 = timed(|_| forward_mat4(&self.parents, pose(), black_box(&mut mat4)));
            let (g, time) = (by_affine.min(by_mat4), timed(&mut call));
            ratios.push(time / g);
            own.push(time / joints as f64);
            unit.push(g / joints as f64);
        }
        println!("{name:<58} {:>6.2} {:>9.2} {:>7.2}", median(ratios), median(own), median(unit));
    }

    /// Panics unless both of glam's loops take `pose` to `world`.
    fn check(&self, pose: &[Local], world: &[Matrix4<f32>]) {
        let (mut affine, mut mat4) =
            (vec![Affine3A::IDENTITY; world.len()], vec![Mat4::IDENTITY; world.len()]);
        forward_affine(&self.parents, pose, &mut affine);
        forward_mat4(&self.parents, pose, &mut mat4);
        for ((ours, affine), mat4) in world.iter().zip(affine).zip(mat4) {
            let ours = Mat4::from_cols_slice(ours.as_slice());
            let alike = ours.abs_diff_eq(affine.into(), 1e-4) && ours.abs_diff_eq(mat4, 1e-4);
            assert!(alike, "{ours} is not {mat4}");
        }
    }

    /// A whole frame through a player: two samples, a blend and FK.
    fn frame(&self, name: &str, keys: Keys) {
        let clips = [1.2, 0.8].map(|seconds| scene::clip(&self.skeleton, seconds, 30.0, keys));
        let [a, b] = clips.each_ref().map(|clip| clip.bind(self.skeleton.clone()).unwrap());
        let mut player = Player::playing(BlendTree::new(a, b).unwrap(), Wrap::Loop);
        player.set_parameter(WEIGHT).unwrap();
        let mut world = player.world_matrices().unwrap();
        let mut ours = |world: &mut [Matrix4<f32>]| {
            player.advance(DT).unwrap().world_matrices_into(&self.skeleton, world).unwrap();
            player.time()
        };

        let [a, b] = clips.map(|clip| PlainClip::new(&clip, &self.skeleton));
        let mut pose = self.pose.clone();
        let plain = |time: f64, pose: &mut Vec<Local>| {
            pose.clear();
            pose.extend(
                a.sample(time).zip(b.sample(time)).map(|(a, b)| a.blend(&b, WEIGHT as f32)),
            );
        };
        for _ in 0..200 {
            plain(ours(&mut world), &mut pose);
            self.check(&pose, &world);
        }
        self.report(&format!("two samples, blend and FK: {name}"), |_| {
            _ = ours(black_box(&mut world))
        });
        if keys == Keys::Captured {
            let mut world = vec![Affine3A::IDENTITY; pose.len()];
            self.report("  the same with glam, a joint at a time", |call| {
                plain(call as f64 * DT, &mut pose);
                forward_affine(&self.parents, &pose, black_box(&mut world));
            });
        }
    }

    fn random_times(&self, name: &str, fps: f64, keys: Keys) {
        let clip = scene::clip(&self.skeleton, 15.0, fps, keys);
        let (bound, plain) =
            (clip.bind(self.skeleton.clone()).unwrap(), PlainClip::new(&clip, &self.skeleton));
        // Too many for a branch predictor to learn.
        let times: Vec<_> = (0..1 << 18).map(|index| 15.0 * scene::noise(index)).collect();
        let mut pose = Pose::<f32>::rest(&self.skeleton);
        for &time in &times[..200] {
            bound.sample_into(time, Wrap::Loop, &mut pose).unwrap();
            let world = pose.world_matrices(&self.skeleton).unwrap();
            self.check(&plain.sample(time).collect::<Vec<_>>(), &world);
        }
        let mut times = times.iter().cycle();
        self.report(&format!("15 s clip at random times: {name}, {fps} fps"), |_| {
            bound.sample_into(*times.next().unwrap(), Wrap::Loop, black_box(&mut pose)).unwrap();
        });
    }
}

/// The heap that a bound clip keeps once its source is dropped, over its keys' values in `f32`.
fn memory(skeleton: &Arc<Skeleton>, name: &str, keys: Keys) {
    let (mut bound, mut numbers) = (None, 0);
    let kept = allocation_counter::measure(|| {
        let clip = scene::clip(skeleton, 15.0, 30.0, keys);
        for track in clip.tracks() {
            let vectors = track.translation().into_iter().chain(track.scale());
            numbers += vectors.map(|curve| 3 * curve.values().len()).sum::<usize>();
            numbers += track.rotation().map_or(0, |curve| 4 * curve.values().len());
        }
        bound = Some(clip.bind::<f32>(skeleton).unwrap());
    });
    let ratio = kept.bytes_current as f64 / (numbers * size_of::<f32>()) as f64;
    println!("{:<58} {ratio:>6.2}x its keys", format!("a bound clip's memory: {name}"));
}

fn main() {
    let skeleton = Arc::new(scene::humanoid());
    let clip = scene::clip(&skeleton, 1.0, 30.0, Keys::Full);
    let pose = PlainClip::new(&clip, &skeleton).sample(0.3).collect();
    let bench = Bench { parents: skeleton.parents(Space::Node), skeleton: skeleton.clone(), pose };

    let heading = format!("{} joints, f32", skeleton.node_count());
    println!("{heading:<58} {:>6} {:>9} {:>7}", "G", "ns/joint", "G in ns");
    let kinds = [
        ("captured keys", Keys::Captured),
        ("every channel", Keys::Full),
        ("uneven keys", Keys::Reduced),
    ];
    for (name, keys) in kinds {
        bench.frame(name, keys);
    }
    for (name, keys) in kinds {
        bench.random_times(name, 30.0, keys);
        bench.random_times(name, 120.0, keys);
    }

    let bound = clip.bind::<f32>(skeleton.clone()).unwrap();
    let [pose, mut other] = [0.3, 0.8].map(|time| bound.sample(time, Wrap::Loop).unwrap());
    let mut world = pose.world_matrices(&skeleton).unwrap();
    bench.check(&bench.pose, &world);
    bench.report("FK alone", |_| {
        black_box(&pose).world_matrices_into(&skeleton, black_box(&mut world)).unwrap();
    });
    bench.report("blend alone", |_| black_box(&mut other).blend(&pose, WEIGHT, None).unwrap());
    for (name, keys) in kinds {
        memory(&skeleton, name, keys);
    }
}
