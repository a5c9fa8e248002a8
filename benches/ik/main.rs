//! Inverse kinematics beside plain code in the same run: `cargo bench --bench ik`.
//!
//! The sides take turns in short rounds, and each figure is a median over the rounds, so that
//! other load on the machine falls on both alike. G is the time per joint of a plain glam FK
//! loop, with the faster of `Affine3A` and `Mat4`.
#![allow(clippy::print_stdout)]

mod baselines;
#[path = "../common/race.rs"]
mod race;

use std::hint::black_box;

use glam::{Affine3A, Mat4};
use osteon::ik::{Fabrik, Target, TwoBone};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::{Node, NodeId, Transform};

use crate::baselines::{glam_forward, plain_fabrik};
use crate::race::{nanoseconds, race};

type Point = Vector3<f64>;

const ROUNDS: usize = 301;
const CASES: usize = 256;

fn direction(rng: &mut KeyedRng) -> Point {
    Vector3::from_fn(|_, _| rng.normal()).normalize()
}

/// A root with seven limbs of nine bent joints each.
fn rig(rng: &mut KeyedRng) -> Skeleton {
    let nodes = (0..64usize).map(|index| {
        let parent = index.checked_sub(1).map(|before| if before % 9 == 0 { 0 } else { before });
        let rest = Transform::rigid(direction(rng) * 0.4, UnitQuaternion::new(direction(rng)));
        Node::joint(format!("joint{index}"), parent, rest)
    });
    Skeleton::new(nodes).expect("parents come first")
}

fn two_bone(rng: &mut KeyedRng) {
    let skeleton = rig(rng);
    let mut by_affine = glam_forward(&skeleton, Affine3A::from_scale_rotation_translation);
    let mut by_mat4 = glam_forward(&skeleton, Mat4::from_scale_rotation_translation);
    println!("Two-bone in f32, with a pole, on a pose of 64 joints (the aim is at most 19 G)");
    for (limb, base, given) in [
        ("given its parent", 5, true),
        ("under 1 ancestor", 1, false),
        ("under 5 ancestors", 5, false),
    ] {
        let solver = TwoBone::from_nodes(&skeleton, [0, 1, 2].map(|at| NodeId::new(base + at)));
        let (solver, rest) = (solver.expect("a line of bones"), skeleton.rest_pose::<f32>());
        let origin = Vector3::from(skeleton.rest_positions(Space::Node)[base]);
        let mut near = || (origin + direction(rng) * (0.1 + 0.65 * rng.uniform())).cast::<f32>();
        let cases: Vec<_> = (0..CASES).map(|_| (Target::new(near()), near())).collect();
        let (mut pose, parent) =
            (rest.clone(), skeleton.forward(&rest).expect("a whole pose")[base - 1]);
        let [ours, plain, ratio] = race(ROUNDS, || {
            let ours = nanoseconds(|| {
                for (target, pole) in &cases {
                    pose[base..base + 2].copy_from_slice(&rest[base..base + 2]);
                    let report = match given {
                        true => solver.solve_under(
                            black_box(&parent),
                            black_box(&mut pose),
                            target,
                            Some(*pole),
                        ),
                        false => solver.solve_in_place(black_box(&mut pose), target, Some(*pole)),
                    };
                    assert!(report.is_ok_and(|report| report.reached));
                }
            });
            let affine = nanoseconds(|| (0..CASES).for_each(|_| by_affine()));
            (ours, affine.min(nanoseconds(|| (0..CASES).for_each(|_| by_mat4()))))
        });
        let (ours, unit) = (ours / CASES as f64, plain / (CASES * 64) as f64);
        println!("  {limb:<17} {ours:6.1} ns   G = {unit:.2} ns   {:5.1} G", ratio * 64.0);
    }
}

fn fabrik(rng: &mut KeyedRng) {
    println!("FABRIK in f64, to 1e-4 in 20 iterations, on targets at up to 99% of reach");
    for links in [2, 3, 4, 6, 8] {
        let case = |_| {
            let lengths: Vec<_> = (0..links).map(|_| 0.2 + 0.8 * rng.uniform()).collect();
            let mut points = vec![Vector3::zeros()];
            for (index, length) in lengths.iter().enumerate() {
                points.push(points[index] + direction(rng) * *length);
            }
            let reach: f64 = lengths.iter().sum();
            let nearest = lengths.iter().fold(0.0, |most, length| (2.0 * length - reach).max(most));
            (points, direction(rng) * (nearest + (0.99 * reach - nearest) * rng.uniform()))
        };
        let cases: Vec<_> = (0..CASES).map(case).collect();
        let met = |solve: &mut dyn FnMut(&mut [Point], Point)| {
            let mut points = [Vector3::zeros(); 9];
            let meets = |(start, target): &&(Vec<_>, Point)| {
                points[..=links].copy_from_slice(start);
                solve(black_box(&mut points[..=links]), *target);
                (points[links] - target).norm() < 1e-4
            };
            100.0 * cases.iter().filter(meets).count() as f64 / CASES as f64
        };
        let (mut plain_met, mut ours_met, mut lengths) = (0.0, 0.0, Vec::new());
        let [plain, ours, ratio] = race(ROUNDS, || {
            let mut plain = |points: &mut [_], target| plain_fabrik(points, target, &mut lengths);
            let mut ours =
                |points: &mut [_], target| _ = Fabrik::new().solve_in_place(points, target);
            (nanoseconds(|| plain_met = met(&mut plain)), nanoseconds(|| ours_met = met(&mut ours)))
        });
        let [plain, ours] = [plain, ours].map(|time| time / CASES as f64);
        println!(
            "  {links} links   plain {plain:5.0} ns, {plain_met:3.0}% met   \
             ours {ours:4.0} ns, {ours_met:3.0}% met   {ratio:.2}x"
        );
    }
}

fn main() {
    let mut rng = KeyedRng::from_seed(5);
    two_bone(&mut rng);
    fabrik(&mut rng);
}
