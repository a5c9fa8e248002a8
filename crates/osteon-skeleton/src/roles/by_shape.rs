//! Checks and completes the roles that names suggest, against the tree and its bones' lengths.
//!
//! Only lengths are read, since many zero poses are not a human pose.

use super::words::{Reading, Term};
use super::{Role, by_name};
use crate::{Side, Skeleton, Space};

/// A limb's three main joints lie within this many joints of the trunk.
const LONGEST_LIMB: usize = 12;
/// The least ratio of a limb's two bones.
const LEAST_BALANCE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limb {
    Arm,
    Leg,
}

pub(super) struct Tree {
    pub(super) parents: Vec<Option<usize>>,
    pub(super) children: Vec<Vec<usize>>,
    /// The length of the bones from the root to each joint.
    pub(super) reach: Vec<f64>,
}

impl Tree {
    pub(super) fn new(skeleton: &Skeleton) -> Self {
        let (parents, rest) = (skeleton.parents(Space::Joint), skeleton.rest_points());
        let (mut children, mut reach) = (vec![Vec::new(); parents.len()], Vec::<f64>::new());
        for (joint, parent) in parents.iter().enumerate() {
            parent.iter().for_each(|&parent| children[parent].push(joint));
            reach.push(parent.map_or(0.0, |up| reach[up] + (rest[joint] - rest[up]).norm()));
        }
        Self { parents, children, reach }
    }

    /// The joint, its parent, and so on.
    pub(super) fn upward(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parents[joint])
    }

    /// The lowest joint that all of these are at or below.
    fn meeting(&self, joints: impl IntoIterator<Item = usize>) -> Option<usize> {
        let meet = |a: Option<usize>, b: Option<usize>| {
            let (mut a, mut b) = (a?, b?);
            while a != b {
                (a, b) = (a.min(b), self.parents[a.max(b)]?);
            }
            Some(a)
        };
        joints.into_iter().map(Some).reduce(meet)?
    }

    /// Whether each joint is `top` or hangs from it.
    pub(super) fn below(&self, top: usize) -> Vec<bool> {
        let mut below = Vec::with_capacity(self.parents.len());
        for (joint, parent) in self.parents.iter().enumerate() {
            below.push(joint == top || parent.is_some_and(|parent| below[parent]));
        }
        below
    }
}

/// How well a term suits a limb's upper, middle and end joint.
fn suits(limb: Limb, term: Option<Term>) -> [f64; 3] {
    use Term as T;
    const NO: f64 = -4.0;
    match (limb, term) {
        (_, None) => [0.0; 3],
        (Limb::Arm, Some(T::UpperArm)) | (Limb::Leg, Some(T::Thigh)) => [3.0, NO, NO],
        (Limb::Arm, Some(T::Shoulder)) | (Limb::Leg, Some(T::Hip)) => [1.5, NO, NO],
        (Limb::Arm, Some(T::Arm)) | (Limb::Leg, Some(T::Leg)) => [2.0, 2.0, 0.5],
        (Limb::Arm, Some(T::Elbow | T::Forearm)) | (Limb::Leg, Some(T::Knee | T::Shin)) => {
            [NO, 3.0, 0.0]
        }
        (Limb::Arm, Some(T::Wrist)) | (Limb::Leg, Some(T::Ankle)) => [NO, NO, 4.0],
        (Limb::Arm, Some(T::Hand)) | (Limb::Leg, Some(T::Foot)) => [NO, NO, 3.0],
        (Limb::Arm, Some(T::Palm)) | (Limb::Leg, Some(T::Heel)) => [NO, NO, 1.0],
        (Limb::Arm, Some(T::Collar)) | (Limb::Leg, Some(T::Buttock | T::Pelvis)) => [-1.0, NO, NO],
        _ => [NO; 3],
    }
}

struct Rig<'a> {
    tree: &'a Tree,
    readings: &'a [Reading],
    roles: Vec<Option<Role>>,
}

impl Rig<'_> {
    fn find(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|own| *own == Some(role))
    }

    /// Gives `role` to these joints and takes it from the others.
    fn give(&mut self, role: Role, joints: impl IntoIterator<Item = usize>) {
        self.roles.iter_mut().filter(|own| **own == Some(role)).for_each(|own| *own = None);
        joints.into_iter().for_each(|joint| self.roles[joint] = Some(role));
    }

    /// How well three joints of the branch from `top` make a limb, by names and proportions.
    fn score(&self, limb: Limb, joints: [usize; 3], top: usize, skipped: usize) -> Option<f64> {
        let [upper, middle, end] = joints.map(|joint| self.tree.reach[joint]);
        let (short, long) =
            ((middle - upper).min(end - middle), (middle - upper).max(end - middle));
        let mut score = if long > 0.0 { short / long } else { 1.0 };
        if score < LEAST_BALANCE {
            return None;
        }
        // A finger's bones are as alike as an arm's, but far from the trunk for their length.
        score += if long > 0.0 { short / (end - self.tree.reach[top]) } else { 0.0 };
        for (place, joint) in joints.into_iter().enumerate() {
            let (own, parent) = (&self.readings[joint], self.tree.parents[joint]);
            score += suits(limb, own.term)[place];
            score -= if own.is_helper { 4.0 } else { f64::from(own.is_tip) * 2.0 };
            // The second half of a split bone, such as `upperarm02`.
            let repeats = parent.is_some_and(|parent| {
                let above = &self.readings[parent];
                above.link() == own.term && above.side == own.side && above.number != own.number
            });
            score -= f64::from(repeats && (place == 0 || parent != Some(joints[place - 1])));
        }
        Some(score - 0.5 * skipped as f64).filter(|&score| score >= 3.5)
    }

    fn best_limb(&self, limb: Limb, side: Side) -> Option<[usize; 3]> {
        let mut best = None;
        let is_own = |joint: &usize| self.readings[*joint].side == Some(side);
        for end in (0..self.roles.len()).filter(is_own) {
            if suits(limb, self.readings[end].term)[2] < 0.0 {
                continue;
            }
            let above: Vec<_> =
                self.tree.upward(end).skip(1).take(LONGEST_LIMB).filter(is_own).collect();
            for (between, &middle) in above.iter().enumerate() {
                for (further, &upper) in above[between + 1..].iter().enumerate() {
                    let joints = [upper, middle, end];
                    let passed = above[..=between + further].iter();
                    let skipped =
                        passed.filter(|&&at| at != middle && !self.readings[at].is_helper).count();
                    let score = self.score(limb, joints, above[above.len() - 1], skipped);
                    if score > best.map(|(score, _)| score) {
                        best = score.map(|score| (score, joints));
                    }
                }
            }
        }
        best.map(|(_, joints)| joints)
    }

    fn place_arm(&mut self, side: Side) -> Option<usize> {
        let joints @ [upper, _, hand] = self.best_limb(Limb::Arm, side)?;
        let sided = self.tree.upward(upper).skip(1).take(LONGEST_LIMB);
        let collar = sided
            .take_while(|&joint| self.readings[joint].side == Some(side))
            .filter(|&joint| !self.readings[joint].is_helper)
            .last();
        self.give(Role::Collar(side), collar);
        Role::arm(side).into_iter().zip(joints).for_each(|(role, joint)| self.give(role, [joint]));
        for (role, on_hand) in self.roles.iter_mut().zip(self.tree.below(hand)) {
            role.take_if(|role| matches!(role, Role::Finger(own, _) if *own == side && !on_hand));
        }
        Some(upper)
    }

    fn place_leg(&mut self, side: Side) -> Option<usize> {
        let joints @ [thigh, _, foot] = self.best_limb(Limb::Leg, side)?;
        let on_foot = self.tree.below(foot);
        let links = || {
            (foot + 1..on_foot.len()).filter(|&joint| {
                let own = &self.readings[joint];
                on_foot[joint] && !own.is_helper && !own.is_tip && own.term != Some(Term::Heel)
            })
        };
        let toes = links()
            .find(|&joint| self.readings[joint].term == Some(Term::Toe))
            .or_else(|| links().find(|&joint| self.tree.reach[joint] > self.tree.reach[foot]));
        let heel = self.find(Role::Heel(side)).filter(|&heel| on_foot[heel]);
        self.give(Role::Toes(side), toes);
        self.give(Role::Heel(side), heel);
        Role::leg(side).into_iter().zip(joints).for_each(|(role, joint)| self.give(role, [joint]));
        Some(thigh)
    }

    /// The first joint named so, or else the end of the longest sideless branch from the chest.
    fn head(&self, body: &[bool], chest: Option<usize>) -> Option<usize> {
        let is_head = |&joint: &usize| {
            let own = &self.readings[joint];
            body[joint] && own.link() == Some(Term::Head) && own.side.is_none()
        };
        let next = |&joint: &usize| {
            let mut links = self.tree.children[joint].iter().copied().filter(|&child| {
                let own = &self.readings[child];
                let suits = matches!(own.term, None | Some(Term::Spine | Term::Neck));
                suits && own.side.is_none() && !own.is_helper && !own.is_tip
            });
            let named = links.clone().find(|&child| self.readings[child].term.is_some());
            named.or(links.next().filter(|_| links.next().is_none()))
        };
        let by_shape = || std::iter::successors(chest, next).skip(1).last();
        (0..body.len()).find(is_head).or_else(by_shape)
    }

    fn place_trunk(&mut self, thighs: [usize; 2], arms: Option<[usize; 2]>) -> Option<()> {
        let chest = arms.and_then(|arms| self.tree.meeting(arms));
        let fork = self.tree.meeting(thighs.into_iter().chain(chest))?;
        let is_pelvis =
            |&joint: &usize| matches!(self.readings[joint].link(), Some(Term::Pelvis | Term::Hip));
        // A 3ds Max biped hangs its legs from the first joint of the spine.
        let is_spine = self.readings[fork].link() == Some(Term::Spine);
        let hips = self.tree.parents[fork].filter(|up| is_spine && is_pelvis(up)).unwrap_or(fork);
        let head = self.head(&self.tree.below(hips), chest).filter(|&head| head != hips);
        if let Some(top) = head.or(chest) {
            let mut path: Vec<_> = self.tree.upward(top).take_while(|&up| up != hips).collect();
            path.reverse();
            path.truncate(path.len() - usize::from(head.is_some()));
            let branch = chest.and_then(|chest| self.tree.meeting([chest, top]));
            let is_neck = |&joint: &usize| {
                self.readings[joint].term == Some(Term::Neck) || branch.is_some_and(|at| joint > at)
            };
            let (spine, neck) = path.split_at(path.iter().position(is_neck).unwrap_or(path.len()));
            self.give(Role::Spine, spine.iter().copied());
            self.give(Role::Neck, neck.iter().copied());
            self.give(Role::Head, head);
        }
        self.give(Role::Hips, [hips]);
        Some(())
    }
}

pub(super) fn roles(tree: &Tree, readings: &[Reading]) -> Vec<Option<Role>> {
    let mut rig = Rig { tree, readings, roles: by_name::roles(readings) };
    let both = |[left, right]: [Option<usize>; 2]| Some([left?, right?]);
    let arms = both([Side::Left, Side::Right].map(|side| rig.place_arm(side)));
    if let Some(thighs) = both([Side::Left, Side::Right].map(|side| rig.place_leg(side))) {
        rig.place_trunk(thighs, arms);
    }
    rig.roles
}
