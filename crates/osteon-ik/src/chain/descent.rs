//! Damped least squares in the angles that limits bound.

use std::f64::consts::{PI, TAU};

use nalgebra::Matrix3;
use osteon_skeleton::Transform;

use super::tip_of;
use crate::bones::carry;
use crate::geometry::{Rotation, TINY, Vector, perpendicular, unit};
use crate::limit::Angles;
use crate::{Fabrik, Limit};

/// Whatever the settings, so that a target out of reach ends the search.
const MOST_ITERATIONS: u32 = 1000;
/// The poses compared to choose where to start again.
const CANDIDATES: u32 = 16;
/// A tip within this share of the reach of its goal is being corrected, and must not jump.
const SMALL_CORRECTION: f64 = 0.1;
/// The most that one step changes an angle.
const LONGEST_STEP: f64 = 1.0;

/// One angle of a joint, linearised.
#[derive(Clone, Copy, Debug, Default)]
struct Freedom {
    /// How the tip moves with it.
    effect: Vector,
    /// How far it may go down and up.
    room: [f64; 2],
    step: f64,
    blocked: bool,
}

#[derive(Clone, Copy, Debug)]
struct Joint {
    limit: Limit,
    limited: bool,
    angles: Angles,
    trial: Angles,
    /// Where the descent from the input pose ended.
    first: Angles,
    /// The direction of the swing.
    outward: Vector,
    /// Swing outwards, swing sideways and twist.
    freedoms: [Freedom; 3],
}

impl Joint {
    fn new(rotation: &Rotation, limit: Option<Limit>) -> Self {
        let (limited, limit) = (limit.is_some(), limit.unwrap_or(Limit::free(*rotation)));
        let angles = limit.confine(limit.split(rotation));
        let (outward, freedoms) = Default::default();
        Self { limit, limited, angles, trial: angles, first: angles, outward, freedoms }
    }

    /// `arm` runs from the joint to the tip, in the frame that `outer_from_parent` takes.
    fn linearise(&mut self, arm: &Vector, outer_from_parent: &Matrix3<f64>) {
        let (limit, Angles { swing, twist }) = (&self.limit, self.angles);
        let (axis, tilt) = (limit.axis(), swing.norm());
        self.outward = unit(swing).unwrap_or_else(|| perpendicular(&axis));
        let (sideways, (sin, cos)) = (axis.cross(&self.outward), tilt.sin_cos());
        let around =
            if tilt < 1e-6 { sideways } else { (sideways * sin + axis * (1.0 - cos)) / tilt };
        let freedom = |spin: Vector, room: [f64; 2]| Freedom {
            effect: outer_from_parent * (limit.neutral() * spin).cross(arm),
            room,
            step: 0.0,
            blocked: room[0] >= room[1],
        };
        let most = limit.max_swing();
        let [min, max] = limit.twist_bounds().unwrap_or([twist - PI, twist + PI]);
        self.freedoms = [
            freedom(self.outward, [-most - tilt, most - tilt]),
            freedom(around, [-most, most]),
            freedom(axis * cos - sideways * sin, [min - twist, max - twist]),
        ];
    }

    fn stepped(&self, share: f64) -> Angles {
        let [out, aside, twist] = self.freedoms.map(|freedom| freedom.step * share);
        let swing = self.outward * out + self.limit.axis().cross(&self.outward) * aside;
        self.limit
            .confine(Angles { swing: self.angles.swing + swing, twist: self.angles.twist + twist })
    }

    /// The allowed angles at a point of the unit cube.
    fn sample(&self, [tilt, heading, turn]: [f64; 3]) -> Angles {
        let (axis, (min, max)) = (self.limit.axis(), self.limit.twist().into_inner());
        let (side, (sin, cos)) = (perpendicular(&axis), (heading * TAU).sin_cos());
        let swing = (side * cos + axis.cross(&side) * sin) * (self.limit.max_swing() * tilt.sqrt());
        Angles { swing, twist: min + (max - min) * turn }
    }
}

/// The working memory of a chain with limits.
#[derive(Clone, Debug)]
pub(super) struct Descent {
    joints: Vec<Joint>,
}

impl Descent {
    pub fn new(joints: usize) -> Self {
        Self { joints: vec![Joint::new(&Rotation::identity(), None); joints] }
    }

    /// Turns all but the last of `locals` to bring that one to `goal`. Returns the iterations used.
    pub fn run(
        &mut self,
        locals: &mut [Transform],
        limits: impl Iterator<Item = Option<Limit>>,
        goal: Vector,
        reach: f64,
        settings: &Fabrik,
        restarts: bool,
    ) -> u32 {
        for ((joint, local), limit) in self.joints.iter_mut().zip(&*locals).zip(limits) {
            *joint = Joint::new(&local.rotation, limit);
        }
        let mut search = Search {
            joints: &mut self.joints,
            locals,
            goal,
            reach,
            miss: Vector::zeros(),
            // Half the tolerance leaves room for rounding the answer.
            enough: (settings.tolerance / 2.0).max(reach * 1e-14),
            left: settings.max_iterations.min(MOST_ITERATIONS),
        };
        let allowed = search.left;
        search.move_to(|joint| joint.angles);
        if search.miss.norm() >= settings.tolerance && reach * reach > TINY && allowed > 0 {
            let within_reach = (goal - search.locals[0].translation).norm() < reach;
            search.solve(restarts && within_reach && search.miss.norm() > SMALL_CORRECTION * reach);
        }
        allowed - search.left
    }
}

struct Search<'a> {
    joints: &'a mut [Joint],
    locals: &'a mut [Transform],
    goal: Vector,
    reach: f64,
    /// From the tip to the goal, at the joints' `angles`.
    miss: Vector,
    enough: f64,
    /// Iterations.
    left: u32,
}

impl Search<'_> {
    fn solve(&mut self, restarts: bool) {
        self.unlock_hinges();
        self.descend(restarts);
        if self.arrived() || !restarts {
            return;
        }
        self.joints.iter_mut().for_each(|joint| joint.first = joint.angles);
        // Some iterations are kept for finishing the first descent, should no other arrive.
        let kept = self.left / 8;
        self.left -= kept;
        let mut attempt = 0;
        while self.left > 0 && !self.arrived() {
            self.start_again(attempt);
            self.descend(true);
            attempt += 1;
        }
        self.left += kept;
        if self.miss.norm() >= 2.0 * self.enough {
            self.move_to(|joint| joint.first);
            self.descend(false);
        }
    }

    fn arrived(&self) -> bool {
        self.miss.norm() < self.enough
    }

    /// Poses the chain at `angles`, kept as the joints' `trial`, and returns the miss.
    fn attempt(&mut self, mut angles: impl FnMut(&Joint) -> Angles) -> Vector {
        for (joint, local) in self.joints.iter_mut().zip(self.locals.iter_mut()) {
            joint.trial = angles(joint);
            local.rotation = joint.limit.join(&joint.trial);
        }
        self.goal - tip_of(self.locals)
    }

    fn accept(&mut self, miss: Vector) {
        self.miss = miss;
        self.joints.iter_mut().for_each(|joint| joint.angles = joint.trial);
    }

    fn move_to(&mut self, angles: impl FnMut(&Joint) -> Angles) {
        let miss = self.attempt(angles);
        self.accept(miss);
    }

    /// A straight knee at its stop has no slope to follow, so hinges start nearer the middle of
    /// their range, the more so the more that the chain has to shorten.
    fn unlock_hinges(&mut self) {
        let wanted = self.goal - self.locals[0].translation;
        let shortening = ((wanted - self.miss).norm() - wanted.norm()) / self.reach;
        let share = (2.0 * shortening).clamp(0.0, 1.0);
        self.move_to(|joint| match joint.limit.twist_bounds() {
            Some(_) if joint.limit.is_hinge() => {
                let middle = Angles { twist: joint.limit.middle_twist(), ..joint.angles };
                joint.angles.lerp(&middle, share)
            }
            _ => joint.angles,
        });
    }

    /// Moves to the best of some poses spread evenly through the limits.
    fn start_again(&mut self, attempt: u32) {
        let candidate = |number: u32| {
            // An additive recurrence with another irrational step for each angle.
            let mut dimension = 1.0f64;
            move |joint: &Joint| {
                let point = [(); 3].map(|()| {
                    dimension += 1.0;
                    (0.5 + f64::from(number) * (dimension * PI).sqrt()).fract()
                });
                let sample = joint.sample(point);
                if joint.limited { sample } else { Angles::default().lerp(&sample, 0.5) }
            }
        };
        let numbers = attempt * CANDIDATES..(attempt + 1) * CANDIDATES;
        let misses = numbers.map(|number| (self.attempt(candidate(number)).norm(), number));
        let best = misses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
        self.move_to(candidate(best));
    }

    /// Steps until it arrives, is stuck or, if `impatient`, is slow.
    fn descend(&mut self, impatient: bool) {
        let mut damping = 0.05;
        while self.left > 0 && !self.arrived() {
            self.left -= 1;
            self.linearise();
            let before = self.miss.norm();
            for _ in 0..6 {
                let share = self.plan(damping * before * self.reach);
                let miss = self.attempt(|joint| joint.stepped(share));
                if miss.norm() < before {
                    self.accept(miss);
                    damping /= 3.0;
                    break;
                }
                damping *= 6.0;
            }
            let gain = 1.0 - self.miss.norm() / before;
            if gain < if impatient { 0.1 } else { 1e-9 } {
                break;
            }
        }
        self.move_to(|joint| joint.angles);
    }

    fn linearise(&mut self) {
        // The arms come from the tip inwards, and wait in `outward` for the frames.
        let mut arm = Vector::zeros();
        for (index, joint) in self.joints.iter_mut().enumerate().rev() {
            arm = carry(&self.locals[index], &(self.locals[index + 1].translation + arm));
            joint.outward = arm;
        }
        let mut outer_from_parent = Matrix3::identity();
        for (joint, local) in self.joints.iter_mut().zip(&*self.locals) {
            let arm = joint.outward;
            joint.linearise(&arm, &outer_from_parent);
            outer_from_parent *= local.to_affine().linear;
        }
    }

    /// Finds each freedom's step: one that would pass its stop is held there, and the others make
    /// up for it. Returns the share of the steps that is safe to take.
    fn plan(&mut self, damping: f64) -> f64 {
        fn freedoms(joints: &mut [Joint]) -> impl Iterator<Item = &mut Freedom> {
            joints.iter_mut().flat_map(|joint| &mut joint.freedoms)
        }
        for freedom in freedoms(self.joints) {
            (freedom.step, freedom.blocked) = (0.0, freedom.room[0] >= freedom.room[1]);
        }
        let floor = 1e-14 * self.reach * self.reach;
        for _ in 0..6 {
            let (mut normal, mut miss) =
                (Matrix3::from_diagonal_element(damping + floor), self.miss);
            for freedom in freedoms(self.joints) {
                if freedom.blocked {
                    miss -= freedom.effect * freedom.step;
                } else {
                    normal += freedom.effect * freedom.effect.transpose();
                }
            }
            let Some(pull) = normal.cholesky().map(|factors| factors.solve(&miss)) else { break };
            let mut settled = true;
            for freedom in freedoms(self.joints).filter(|it| it.room[0] < it.room[1]) {
                let wanted = freedom.effect.dot(&pull);
                freedom.step = wanted.max(freedom.room[0]).min(freedom.room[1]);
                settled &= freedom.blocked == (freedom.step != wanted);
                freedom.blocked = freedom.step != wanted;
            }
            if settled {
                break;
            }
        }
        LONGEST_STEP / freedoms(self.joints).fold(LONGEST_STEP, |most, it| most.max(it.step.abs()))
    }
}
