//! One rig, as retargeting sees it: its roles, and where its nodes are when it stands.

use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::{Role, Side, Skeleton, Space, Transform};

use crate::Error;
use crate::placed::{Rotation, Vector, arc, facing, place};

pub(crate) const SIDES: [Side; 2] = [Side::Left, Side::Right];
/// A body that stands within this many degrees of the axes was built on them.
const ON_AXES: f64 = 20.0;
/// The least angle between the trunk and the legs of a body that stands, in degrees.
const UPRIGHT: f64 = 125.0;

/// Everything is indexed by node.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub(crate) skeleton: Skeleton,
    pub(crate) parents: Vec<Option<usize>>,
    pub(crate) roles: Vec<Option<Role>>,
    /// Whether it is at or below the body's root.
    pub(crate) is_own: Vec<bool>,
    pub(crate) stance: Vec<Transform>,
    pub(crate) standing: Vec<Transform>,
}

impl Body {
    pub(crate) fn new(skeleton: &Skeleton) -> Self {
        let (stance, parents) = (skeleton.stance(), skeleton.parents(Space::Node));
        let (mut standing, joints, mut is_own) =
            (stance.clone(), skeleton.body_joints(), Vec::new());
        place(skeleton, &stance, &mut standing);
        for (joint, parent) in skeleton.node_joints().iter().zip(&parents) {
            let inherited = parent.is_some_and(|parent| is_own[parent]);
            is_own.push(joint.map_or(inherited, |joint| joints[joint.index()]));
        }
        let roles =
            skeleton.node_joints().iter().map(|joint| skeleton.roles().get((*joint)?.index()));
        Self {
            skeleton: skeleton.clone(),
            parents,
            roles: roles.collect(),
            is_own,
            stance,
            standing,
        }
    }

    pub(crate) fn name(&self, node: usize) -> &str {
        self.skeleton.nodes()[node].name()
    }

    pub(crate) fn joints(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.skeleton.joint_nodes().iter().map(|node| node.index())
    }

    pub(crate) fn all(&self, role: Role) -> Vec<usize> {
        self.joints().filter(|&node| self.roles[node] == Some(role)).collect()
    }

    pub(crate) fn find(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|own| *own == Some(role))
    }

    pub(crate) fn limb(&self, [upper, middle, end]: [Role; 3]) -> Option<[usize; 3]> {
        Some([self.find(upper)?, self.find(middle)?, self.find(end)?])
    }

    pub(crate) fn at(&self, node: usize) -> Vector {
        self.standing[node].translation
    }

    /// The length of the bone that ends at `node`.
    pub(crate) fn length(&self, node: usize) -> f64 {
        self.parents[node].map_or(0.0, |parent| (self.at(node) - self.at(parent)).norm())
    }

    /// The parent, its parent, and so on.
    pub(crate) fn above(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[node], |&node| self.parents[node])
    }

    /// The mean length of its legs, from hip to ankle.
    pub(crate) fn leg_length(&self) -> Option<f64> {
        let length = |side| {
            let [hip, knee, ankle] = self.limb(Role::leg(side))?.map(|node| self.at(node));
            Some((knee - hip).norm() + (ankle - knee).norm())
        };
        Some(length(Side::Left)?.midpoint(length(Side::Right)?)).filter(|length| length.is_normal())
    }

    /// The sum of a role's left and right positions, and their difference.
    fn both(&self, role: fn(Side) -> Role) -> Option<[Vector; 2]> {
        let (left, right) =
            (self.at(self.find(role(Side::Left))?), self.at(self.find(role(Side::Right))?));
        Some([left + right, left - right])
    }

    /// What it lacks to be a humanoid.
    pub(crate) fn missing(&self) -> Vec<String> {
        let mut missing =
            Vec::from_iter(self.find(Role::Hips).is_none().then(|| "hips".to_owned()));
        for limb in SIDES.into_iter().flat_map(|side| [Role::arm(side), Role::leg(side)]) {
            for (role, above) in limb.into_iter().zip([Role::Hips, limb[0], limb[1]]) {
                match (self.find(role), self.find(above)) {
                    (None, _) => missing.push(role.to_string()),
                    (Some(own), Some(top)) if !self.above(own).any(|node| node == top) => {
                        missing.push(format!("a {role} that hangs from the {above}"));
                    }
                    _ => {}
                }
            }
        }
        let is_upright = || {
            let ([hips, _], [feet, _]) = (self.both(Role::Thigh)?, self.both(Role::Foot)?);
            let angle = (self.both(Role::UpperArm)?[0] - hips).angle(&(feet - hips));
            self.leg_length().map(|_| angle > UPRIGHT.to_radians())
        };
        if missing.is_empty() && is_upright() != Some(true) {
            missing.push("a trunk that stands upright on two legs".to_owned());
        }
        missing
    }

    pub(crate) fn refusal(&self, which: &'static str) -> Error {
        let matched = |node: usize| Some(format!("{} = `{}`", self.roles[node]?, self.name(node)));
        let left_over = self.joints().filter(|&node| self.roles[node].is_none());
        Error::NotHumanoid {
            which,
            matched: self.joints().filter_map(matched).collect(),
            missing: self.missing(),
            left_over: left_over.map(|node| format!("`{}`", self.name(node))).collect(),
        }
    }

    /// From the body's axes (+x left, +y up, +z forward) to those that it stands in.
    pub(crate) fn frame(&self, is_humanoid: bool) -> Rotation {
        let of_humanoid = || {
            let ([shoulders, wide], [_, hips]) =
                (self.both(Role::UpperArm)?, self.both(Role::Thigh)?);
            let found = facing(&(shoulders - self.both(Role::Foot)?[0]), &(wide + hips))?;
            let mut square = AxisTurn::all().map(AxisTurn::to_quaternion);
            Some(square.find(|turn| turn.angle_to(&found) < ON_AXES.to_radians()).unwrap_or(found))
        };
        let of_any = || {
            let (up, forward) = (self.skeleton.rest_up()?, self.skeleton.rest_forward()?);
            facing(&up.vector(), &up.vector().cross(&forward.vector()))
        };
        let unknown = AxisTurn::between(SignedAxis::PosY, self.skeleton.axes().up());
        is_humanoid.then(of_humanoid).flatten().or_else(of_any).unwrap_or(unknown.to_quaternion())
    }

    /// From the body's axes to those of the world that it moves in, whose up need not be the rest
    /// pose's.
    pub(crate) fn world_frame(&self, frame: &Rotation) -> Rotation {
        arc(&(frame * Vector::y()), &self.skeleton.axes().up().vector()) * frame
    }
}
