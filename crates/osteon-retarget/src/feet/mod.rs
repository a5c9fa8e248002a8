//! Keeps the target's feet planted where the source's are.

mod contacts;

use std::ops::Range;

use contacts::{Contacts, Path, eased, quantile};
use osteon_ik::{Leg, Target};
use osteon_skeleton::{NodeId, Role, Side, Transform};

use crate::body::{Body, SIDES};
use crate::placed::{Rotation, Vector, arc, inward, parent_of, place};
use crate::t_pose::TPose;
use crate::{Error, Retargeter};

/// The lower foot may be under the floor in the first share of the frames, but by over the margin
/// only in the second, as at the foot of a stair.
const UNDER_FLOOR: [f64; 2] = [0.1, 0.01];
const MARGIN: f64 = 0.04;
/// A foot that is tilted by less than this many degrees whenever it is still is meant to be flat.
const MISCALIBRATED: f64 = 32.0;
/// No leg is made straighter than this share of its length, where a knee would snap.
const STRAIGHTEST: f64 = 0.99;
/// The hips sink by at most this share of a leg, over about this many seconds.
const DEEPEST: f64 = 0.2;
const SINKING: f64 = 0.15;

struct Foot {
    solver: Leg,
    /// The ankle and toes of the source, and of the target.
    nodes: [[usize; 2]; 2],
    paths: [Path; 2],
    /// The target's hip and the rotation of its foot, in each frame.
    hips: Vec<Vector>,
    turns: Vec<Rotation>,
    /// The sole's normal, in the axes of the target's foot.
    normal: Vector,
    length: f64,
}

/// Lengths are in those of the target's legs.
pub(crate) struct Feet {
    feet: Vec<Foot>,
    leg: f64,
    up: Vector,
    fps: f64,
}

fn ankle_and_toes(body: &Body, side: Side) -> [usize; 2] {
    let ankle = body.find(Role::Foot(side)).unwrap_or(0);
    let tip = || body.parents.iter().position(|parent| *parent == Some(ankle));
    [ankle, body.find(Role::Toes(side)).or_else(tip).unwrap_or(ankle)]
}

impl Foot {
    /// Takes out the tilt that the source's foot has whenever it is flat on the floor.
    fn level(&mut self, flat: impl Iterator<Item = usize>, up: &Vector) {
        let ups: Vec<_> = flat.map(|frame| self.turns[frame].inverse() * up).collect();
        let median = |axis: usize| quantile(ups.iter().map(|up| up[axis]), 0.5).unwrap_or(0.0);
        let tilt = arc(&self.normal, &Vector::new(median(0), median(1), median(2)));
        if tilt.angle() < MISCALIBRATED.to_radians() {
            for (turn, [ankle, toes]) in self.turns.iter_mut().zip(&mut self.paths[1].points) {
                *toes = *ankle + *turn * tilt * turn.inverse() * (*toes - *ankle);
                *turn *= tilt;
            }
        }
    }

    /// How far the hip must sink, once raised by `lift`, for the ankle to reach `goal`.
    fn shortfall(&self, frame: usize, goal: &Vector, lift: &Vector, up: &Vector) -> f64 {
        let reach = (self.hips[frame] - self.paths[1].points[frame][0])
            .norm()
            .max(STRAIGHTEST * self.length);
        let leg = self.hips[frame] + lift - goal;
        let height = leg.dot(up);
        let aside = leg.norm_squared() - height * height;
        if height > 0.0 { height - (reach * reach - aside).max(0.0).sqrt() } else { 0.0 }
    }
}

/// The frames within `reach` of one, among `count`.
fn around(frame: usize, reach: usize, count: usize) -> Range<usize> {
    frame.saturating_sub(reach)..count.min(frame + reach + 1)
}

fn smoothed(values: &[f64], reach: usize) -> Vec<f64> {
    let mean = |at: usize| {
        let weights = around(at, reach, values.len())
            .map(|other| (other, (reach + 1 - other.abs_diff(at)) as f64));
        let (sum, total) = weights.fold((0.0, 0.0), |(sum, total), (other, weight)| {
            (sum + values[other] * weight, total + weight)
        });
        sum / total
    };
    (0..values.len()).map(mean).collect()
}

/// A smooth curve that is nowhere below `values`: their running greatest, averaged as widely.
fn envelope(values: &[f64], reach: usize) -> Vec<f64> {
    let most = |at| values[around(at, reach, values.len())].iter().copied().fold(0.0, f64::max);
    smoothed(&(0..values.len()).map(most).collect::<Vec<_>>(), reach)
}

impl Feet {
    /// `None` if the feet are not to be planted.
    pub(crate) fn new(retargeter: &Retargeter, fps: f64) -> Result<Option<Self>, Error> {
        let (source, target) = (&retargeter.source, &retargeter.target);
        let (Some(poses), Some(leg)) = (&retargeter.t_poses, target.leg_length()) else {
            return Ok(None);
        };
        let (up, mut feet) = (target.skeleton.axes().up().vector(), Vec::new());
        for (side, limb) in
            SIDES.into_iter().filter_map(|side| Some((side, target.limb(Role::leg(side))?)))
        {
            let nodes = [source, target].map(|body| ankle_and_toes(body, side));
            let path = |pose: &TPose, [ankle, toes]: [usize; 2], scale: f64| {
                let drop = pose.world[ankle].translation.y - pose.world[toes].translation.y;
                Path {
                    points: Vec::new(),
                    flat: [pose.ankle, pose.ankle - drop].map(|it| it * scale / leg),
                    up,
                }
            };
            let [hip, knee, ankle] = limb.map(|node| target.at(node));
            let foot = poses[1].world[limb[2]].rotation;
            let hinge = poses[1].world[limb[1]].rotation.inverse() * Vector::x();
            feet.push(Foot {
                solver: Leg::new(&target.skeleton, limb.map(NodeId::new))?.hinge(hinge)?,
                paths: [
                    path(&poses[0], nodes[0], retargeter.scale),
                    path(&poses[1], nodes[1], 1.0),
                ],
                nodes,
                hips: Vec::new(),
                turns: Vec::new(),
                normal: foot.inverse() * Vector::y(),
                length: ((knee - hip).norm() + (ankle - knee).norm()) / leg,
            });
        }
        Ok(Some(Self { feet, leg, up, fps }))
    }

    /// Notes the next frame, which `retargeter` has just made.
    pub(crate) fn watch(&mut self, retargeter: &mut Retargeter, pose: &[Transform]) {
        place(&retargeter.target.skeleton, pose, &mut retargeter.target_world);
        let own = |node: usize| retargeter.target_world[node].translation / self.leg;
        let theirs = |node: usize| {
            retargeter.turn * retargeter.source_world[node].translation * retargeter.scale
                / self.leg
        };
        for foot in &mut self.feet {
            foot.paths[0].points.push(foot.nodes[0].map(theirs));
            foot.paths[1].points.push(foot.nodes[1].map(own));
            foot.hips.push(own(foot.solver.nodes()[0].index()));
            foot.turns.push(retargeter.target_world[foot.nodes[1][0]].rotation);
        }
    }

    /// The height of the lower foot of one rig at its usual lowest.
    fn floor(&self, rig: usize, frames: usize) -> f64 {
        let lower = |frame| {
            self.feet
                .iter()
                .map(|foot| foot.paths[rig].clearance(frame))
                .fold(f64::INFINITY, f64::min)
        };
        let [usual, lowest] =
            UNDER_FLOOR.map(|share| quantile((0..frames).map(lower), share).unwrap_or(0.0));
        usual.min(lowest + MARGIN)
    }

    /// The whole body moves as its planted feet must, so that the knees keep their bend.
    fn lifts(&self, shifts: &[Vec<Option<Vector>>], reach: usize) -> Vec<Vector> {
        let (frames, up) = (self.feet[0].hips.len(), self.up);
        let least = |frame: usize| {
            shifts.iter().filter_map(|foot| Some(foot[frame]?.dot(&up))).reduce(f64::min)
        };
        let usual =
            quantile((0..frames).filter_map(least), 0.5).unwrap_or_else(|| -self.floor(1, frames));
        let departures: Vec<_> =
            (0..frames).map(|frame| Some(up * (least(frame)? - usual))).collect();
        let heights: Vec<_> =
            eased(&departures, self.fps).iter().map(|lift| usual + lift.dot(&up)).collect();
        smoothed(&heights, reach).into_iter().map(|height| up * height).collect()
    }

    /// Changes the poses that were watched, (F, nodes).
    pub(crate) fn plant(
        mut self,
        retargeter: &mut Retargeter,
        poses: &mut [Transform],
    ) -> Result<(), Error> {
        let (rig, up, fps) = (&retargeter.target.skeleton, self.up, self.fps);
        let frames = poses.len() / rig.node_count();
        let (floor, mut shifts) = (self.floor(0, frames), Vec::new());
        for foot in &mut self.feet {
            let source =
                Path { points: std::mem::take(&mut foot.paths[0].points), ..foot.paths[0] };
            let contacts = Contacts::new(&source, floor, fps);
            foot.level(contacts.flat_frames(), &up);
            shifts.push(contacts.shifts(&foot.paths[1]));
        }
        let reach = (SINKING * fps).min(200.0) as usize;
        let lifts = self.lifts(&shifts, reach);
        let goals = |(foot, shifts): (&Foot, &Vec<Option<Vector>>)| {
            let goal = |(frame, own): (usize, Vector)| {
                let shift = lifts[frame] + own;
                let sunk = (foot.paths[1].clearance(frame) + shift.dot(&up)).min(0.0);
                foot.paths[1].points[frame][0] + shift - up * sunk.max(-DEEPEST)
            };
            let own: Vec<_> =
                shifts.iter().zip(&lifts).map(|(shift, lift)| Some((*shift)? - lift)).collect();
            eased(&own, fps).into_iter().enumerate().map(goal).collect()
        };
        let goals: Vec<Vec<_>> = self.feet.iter().zip(&shifts).map(goals).collect();
        let shortfall = |frame: usize| {
            let planted = (0..self.feet.len()).filter(|&foot| shifts[foot][frame].is_some());
            let needs = planted.map(|foot| {
                self.feet[foot].shortfall(frame, &goals[foot][frame], &lifts[frame], &up)
            });
            needs.fold(0.0, f64::max).min(DEEPEST)
        };
        let sinking = envelope(&(0..frames).map(shortfall).collect::<Vec<_>>(), reach);

        let (mover, world) = (retargeter.mover, &mut retargeter.target_world);
        for (frame, pose) in poses.chunks_mut(rig.node_count()).enumerate() {
            place(rig, &pose[..mover], world);
            let raised = lifts[frame] - up * sinking[frame];
            pose[mover].translation += inward(&parent_of(rig, world, mover), &(raised * self.leg));
            for (foot, goals) in self.feet.iter().zip(&goals) {
                // A foot in the air gives way before its knee locks.
                let short = foot.shortfall(frame, &goals[frame], &raised, &up).clamp(0.0, DEEPEST);
                let target = Target::new((goals[frame] + up * short) * self.leg)
                    .with_rotation(foot.turns[frame]);
                foot.solver.solve_in_place(pose, &target)?;
            }
        }
        Ok(())
    }
}
