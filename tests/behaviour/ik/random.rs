//! Success rates and smoothness on seeded random chains. `--nocapture` prints the figures.
#![allow(clippy::print_stdout)]

use std::f64::consts::TAU;

use osteon::ik::{Chain, Fabrik, Limit, Target, TwoBone};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{NodeId, Transform};

use crate::common::largest;

pub type Point = Vector3<f64>;

pub fn direction(rng: &mut KeyedRng) -> Point {
    Point::from_fn(|_, _| rng.normal()).normalize()
}

pub fn between(rng: &mut KeyedRng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.uniform()
}

/// Links 0.2 to 1 long from the origin.
pub struct Sample {
    pub points: Vec<Point>,
    pub skeleton: Skeleton,
    nearest: f64,
    pub reach: f64,
}

impl Sample {
    pub fn new(rng: &mut KeyedRng, links: usize, straight: bool) -> Self {
        let (mut points, line) = (vec![Point::zeros()], direction(rng));
        let (mut reach, mut longest) = (0.0, 0.0f64);
        for index in 0..links {
            let length = between(rng, 0.2, 1.0);
            points.push(points[index] + if straight { line } else { direction(rng) } * length);
            (reach, longest) = (reach + length, longest.max(length));
        }
        let arrays: Vec<[f64; 3]> = points.iter().map(|&point| point.into()).collect();
        let skeleton = Skeleton::chain(&arrays).unwrap();
        Self { points, skeleton, nearest: (2.0 * longest - reach).max(0.0), reach }
    }

    fn chain(&self) -> Chain {
        let nodes: Vec<_> = (0..self.points.len()).map(NodeId::new).collect();
        Chain::from_nodes(&self.skeleton, &nodes).unwrap()
    }

    pub fn joints(&self, pose: &[Transform]) -> Vec<Point> {
        self.skeleton.forward(pose).unwrap().iter().map(|joint| joint.translation).collect()
    }

    /// A hinge or a cone on every bone, and two poses within them.
    pub fn limited(&self, rng: &mut KeyedRng) -> (Chain, [Vec<Transform>; 2]) {
        let (mut chain, mut poses) = (self.chain(), [(); 2].map(|()| self.skeleton.rest_pose()));
        for (index, ends) in self.points.windows(2).enumerate() {
            let bone = (ends[1] - ends[0]).normalize();
            let side = |rng: &mut KeyedRng| bone.cross(&direction(rng)).normalize();
            let (axis, swing, twist) = match rng.below(3) {
                0 => (side(rng), 0.0, [0.0, between(rng, 0.5, 2.7)]),
                1 => (side(rng), 0.0, [between(rng, -2.0, 0.0), between(rng, 0.3, 2.0)]),
                _ => (bone, between(rng, 0.2, 2.0), [-1.0, 1.0].map(|sign| sign * rng.uniform())),
            };
            for pose in &mut poses {
                pose[index].rotation =
                    UnitQuaternion::new(side(rng) * swing * rng.uniform().sqrt())
                        * UnitQuaternion::new(axis * between(rng, twist[0], twist[1]));
            }
            let limit = Limit::cone(axis, swing).unwrap().with_twist(twist[0]..=twist[1]).unwrap();
            chain = chain.limit_node(NodeId::new(index), limit).unwrap();
        }
        (chain, poses)
    }

    /// A closed curve, for times from 0 to 1, that sweeps from 5% to 95% of the way through the
    /// reach. It stays within `spread` times 90° of the direction of the tip.
    fn path(&self, rng: &mut KeyedRng, spread: f64) -> impl Fn(f64) -> Point + use<> {
        let (ahead, phase) = (self.points.last().unwrap().normalize(), between(rng, 0.0, TAU));
        let (side, nearest, reach) =
            (ahead.cross(&direction(rng)).normalize(), self.nearest, self.reach);
        move |time| {
            let angle = TAU * time;
            let turn = side * angle.cos() + ahead.cross(&side) * (2.0 * angle + phase).sin();
            let depth = 0.5 + 0.45 * (3.0 * angle + phase).sin();
            UnitQuaternion::new(turn * 1.1 * spread) * ahead * (nearest + (reach - nearest) * depth)
        }
    }
}

/// The share of 600 trials that succeed, a third of them on straight chains.
fn rate(links: usize, mut trial: impl FnMut(Sample, &mut KeyedRng) -> bool) -> f64 {
    let succeeds = |&index: &u64| {
        let rng = &mut KeyedRng::new(5, links as u64, index);
        trial(Sample::new(rng, links, index % 3 == 0), rng)
    };
    (0..600).filter(succeeds).count() as f64 / 600.0
}

/// Defect 7: plain FABRIK misses about a third of the second band.
#[test]
fn reachable_targets_are_met_without_limits() {
    for (links, from) in (2..=8).flat_map(|links| [(links, 0.0), (links, 0.9)]) {
        let met = rate(links, |sample, rng| {
            let nearest = sample.nearest.max(from * sample.reach);
            let target = direction(rng) * between(rng, nearest, 0.99 * sample.reach);
            let points = Fabrik::new().solve(&sample.points, target).unwrap().points;
            let (rest, narrow) = (sample.skeleton.rest_pose::<f32>(), Target::new(target.cast()));
            let pose = sample.chain().solve(&rest, &narrow).unwrap().pose;
            let tip = sample.skeleton.forward(&pose).unwrap()[links].translation.cast();
            [points[links], tip].iter().all(|tip| (tip - target).norm() < 1e-4)
        });
        println!("{links} links, from {from} of reach: {met:.3}");
        assert!(met >= 0.99, "{links} links: {met}");
    }
}

#[test]
fn targets_posed_within_limits_are_met() {
    for (links, restarts) in (2..=8).flat_map(|links| [(links, true), (links, false)]) {
        let met = rate(links, |sample, rng| {
            let (chain, [posed, _]) = sample.limited(rng);
            let target = sample.joints(&posed)[links];
            let solved =
                chain.restarts(restarts).solve(&sample.skeleton.rest_pose(), &Target::new(target));
            (sample.joints(&solved.unwrap().pose)[links] - target).norm() < 1e-4
        });
        println!("{links} links, restarts {restarts}: {met:.3}");
        assert!(met >= 0.9, "{links} links: {met}");
    }
}

fn furthest_move(before: &[Point], after: &[Point]) -> f64 {
    largest(before.iter().zip(after).map(|(a, b)| (a - b).norm()))
}

/// The furthest that a joint moves in one of 2,000 frames. `solve` takes a time from 0 to 1.
fn largest_step(mut solve: impl FnMut(f64) -> Vec<Point>) -> f64 {
    let frames: Vec<_> = (0..=2000).map(|frame| solve(f64::from(frame) / 2000.0)).collect();
    largest(frames.windows(2).map(|pair| furthest_move(&pair[0], &pair[1])))
}

/// Runs `trial` on 10 chains of each length, and holds its result, a distance, below this share
/// of the reach.
fn assert_below(
    share: f64,
    links: std::ops::RangeInclusive<usize>,
    mut trial: impl FnMut(&Sample, &mut KeyedRng) -> f64,
) {
    let mut worst = 0.0f64;
    for (links, index) in links.flat_map(|links| (0..10).map(move |index| (links, index))) {
        let rng = &mut KeyedRng::new(6, links as u64, index);
        let sample = Sample::new(rng, links, false);
        let found = trial(&sample, rng) / sample.reach;
        assert!(found < share, "{links} links, chain {index}: {found}");
        worst = worst.max(found);
    }
    println!("at most {worst:.5} of the reach, against {share}");
}

/// The target moves by up to 0.7% of the reach a frame. A flip would move a joint by tens.
#[test]
fn following_a_target_from_the_last_answer_has_no_pops() {
    assert_below(0.03, 2..=8, |sample, rng| {
        let (path, mut chain) = (sample.path(rng, 2.0), sample.chain());
        let mut pose = sample.skeleton.rest_pose();
        largest_step(|time| {
            assert!(chain.solve_in_place(&mut pose, &Target::new(path(time))).unwrap().reached);
            sample.joints(&pose)
        })
    });
}

#[test]
fn following_a_target_within_limits_has_no_pops() {
    let (mut frames, mut missed) = (0, 0);
    assert_below(0.03, 2..=8, |sample, rng| {
        let (mut chain, [start, end]) = sample.limited(rng);
        let mut pose = start.clone();
        largest_step(|time| {
            let mut moving = start.clone();
            for (local, end) in moving.iter_mut().zip(&end) {
                local.rotation = local.rotation.slerp(&end.rotation, time);
            }
            let target = Target::new(*sample.joints(&moving).last().unwrap());
            frames += 1;
            missed += usize::from(!chain.solve_in_place(&mut pose, &target).unwrap().reached);
            sample.joints(&pose)
        })
    });
    assert!(missed * 100 < frames, "{missed} of {frames} frames were missed");
}

/// From one pose, a joint can move fast, but halving a step must halve the move: a pop would stay.
#[test]
fn solving_from_one_pose_is_continuous_in_the_target() {
    assert_below(1e-3, 2..=8, |sample, rng| {
        let path = sample.path(rng, 1.0);
        let solve = |time| Fabrik::new().solve(&sample.points, path(time)).unwrap().points;
        let moved = |[from, to]: [f64; 2]| furthest_move(&solve(from), &solve(to));
        let worse = |a, b| if moved(a) > moved(b) { a } else { b };
        let frames = (0..500).map(|frame| [frame, frame + 1].map(|at| f64::from(at) / 500.0));
        let halve =
            |[from, to]: [f64; 2], _| worse([from, from.midpoint(to)], [from.midpoint(to), to]);
        moved((0..20).fold(frames.reduce(worse).unwrap(), halve))
    });
}

#[test]
fn two_bones_with_a_pole_have_no_pops() {
    assert_below(0.03, 2..=2, |sample, rng| {
        let solver = TwoBone::new(&sample.skeleton, ["bone_0", "bone_1", "bone_2"]).unwrap();
        let (path, behind) = (sample.path(rng, 1.0), -sample.points[2]);
        let pole = behind + behind.cross(&direction(rng)).normalize() * behind.norm() * 10.0;
        let axis = pole.normalize();
        largest_step(|time| {
            // The path is squashed so that it keeps clear of the pole's line.
            let free = path(time);
            let target = (free - axis * free.dot(&axis) * 0.8).normalize() * free.norm();
            let solved =
                solver.solve(&sample.skeleton.rest_pose(), &Target::new(target), Some(pole));
            sample.joints(&solved.unwrap().pose)
        })
    });
}
