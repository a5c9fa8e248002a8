//! A standing pose for rigs whose zero pose is not one, such as those with every bone along +x.
//!
//! Such a rig does not say which way its knees bend or its chest faces, but its motion does. Its
//! joints' axes follow their bones, so a rough answer from the mean pose is rounded to an exact one
//! that is the same for every clip.

use nalgebra::{Matrix3, Quaternion, Rotation3, UnitQuaternion, Vector3};
use osteon_rotation::AxisTurn;

use crate::frames::rotation_at;
use crate::{Error, Frames, Role, Side, Skeleton, Space, Transform};

type Rotation = UnitQuaternion<f64>;
type Vector = Vector3<f64>;

/// The least angle between the legs and the trunk of a body that stands, in degrees.
const UPRIGHT: f64 = 135.0;
/// A trunk or limb that is usually this many degrees from its rest was not built in that pose.
const FAR_FROM_REST: f64 = 60.0;
/// The sine of the least bend that shows a hinge, and of the most that a bone is off its axis.
const CLEAR: f64 = 0.2;

fn nearest_axis_turn(rotation: Rotation) -> Rotation {
    let nearness = |turn: &Rotation| turn.dot(&rotation).abs();
    let turns = AxisTurn::all().map(AxisTurn::to_quaternion);
    turns.max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(rotation)
}

/// The rotation that takes +x to `x`, and +y as near to `y` as it can.
fn frame(x: Vector, y: Vector) -> Option<Rotation> {
    let (x, z) = (x.try_normalize(0.0)?, x.cross(&y).try_normalize(0.0)?);
    Some(Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, z.cross(&x), z])).into())
}

fn outward(side: Side) -> Vector {
    Vector::x() * if side == Side::Left { 1.0 } else { -1.0 }
}

impl Skeleton {
    /// The pose in which the rig stands: its rest pose or, where that is not a human pose, a T-pose
    /// that was [fitted](Self::with_fitted_stance) to its motion. A fitted one is not serialised.
    pub fn stance(&self) -> Vec<Transform> {
        let mut pose = self.rest_pose();
        let fitted = pose.iter_mut().zip(self.stance.iter().flatten());
        fitted.for_each(|(local, rotation)| local.rotation = *rotation);
        pose
    }

    /// Whether the [stance](Self::stance) is that of a person on their feet: the legs point away
    /// from the trunk, and the arms hang from the same sides as the legs. `None` without the
    /// [roles](Self::roles) of both arms and legs.
    pub fn stands_upright(&self) -> Option<bool> {
        let world = self.forward(&self.stance()).ok()?;
        let at = |role| Some(world[self.node_of(role)?].translation);
        let both = |role: fn(Side) -> Role| Some([at(role(Side::Left))?, at(role(Side::Right))?]);
        let (hips, feet) = (both(Role::Thigh)?, both(Role::Foot)?);
        let (shoulders, hands) = (both(Role::UpperArm)?, both(Role::Hand)?);
        let (trunk, left) = (shoulders[0] + shoulders[1] - hips[0] - hips[1], hips[0] - hips[1]);
        let holds = |(side, sign): (usize, f64)| {
            (feet[side] - hips[side]).angle(&trunk) > UPRIGHT.to_radians()
                && (hands[side] - shoulders[side]).angle(&(left * sign)) < UPRIGHT.to_radians()
        };
        let is_square = left.angle(&(shoulders[0] - shoulders[1])) < 45f64.to_radians();
        Some(is_square && [(0, 1.0), (1, -1.0)].into_iter().all(holds))
    }

    fn node_of(&self, role: Role) -> Option<usize> {
        Some(self.joint_nodes()[self.roles().find(role)?].index())
    }

    /// Works out a [stance](Self::stance) from a sample of the rig's motion, if it is a humanoid
    /// whose rest pose neither [stands upright](Self::stands_upright) nor is like that motion.
    ///
    /// # Errors
    ///
    /// Those of [`Self::positions`].
    pub fn with_fitted_stance(mut self, sample: Frames<'_, f64>) -> Result<Self, Error> {
        if self.stands_upright() != Some(false) || sample.count() == 0 {
            return Ok(self);
        }
        let (positions, mut mean) = (self.positions(sample, Space::Node)?, self.rest_pose());
        let mut is_far = false;
        for (joint, node) in self.joint_nodes().iter().enumerate() {
            let mut sum = Quaternion::default();
            for frame in 0..sample.count() {
                let own = *rotation_at(sample.rotations, self.joint_count(), frame, joint)?;
                sum += own * 1f64.copysign(own.dot(&sum));
            }
            let rest =
                std::mem::replace(&mut mean[node.index()].rotation, Rotation::new_normalize(sum));
            let role = self.roles().get(joint);
            is_far |= matches!(
                role,
                Some(Role::Spine | Role::Thigh(_) | Role::Collar(_) | Role::UpperArm(_))
            ) && rest.angle_to(&mean[node.index()].rotation) > FAR_FROM_REST.to_radians();
        }
        if is_far {
            self.stance = self.straightened(&mean, self.foot_pitch(&positions).unwrap_or(0.0));
        }
        Ok(self)
    }

    /// How far a flat foot points down, from the lowest that the ankles and toes get.
    fn foot_pitch(&self, positions: &[f64]) -> Option<f64> {
        let (up, points) = (self.axes.up().vector(), positions.as_chunks::<3>().0);
        let path = |node: usize| {
            points[node..].iter().step_by(self.node_count()).map(|at| Vector::from(*at))
        };
        let lowest = |node| path(node).map(|at| at.dot(&up)).fold(f64::INFINITY, f64::min);
        let pitch = |side| {
            let (foot, toes) = (self.node_of(Role::Foot(side))?, self.node_of(Role::Toes(side))?);
            let length = (path(foot).next()? - path(toes).next()?).norm();
            Some(((lowest(foot) - lowest(toes)) / length).clamp(0.0, 0.8).asin())
        };
        Some(pitch(Side::Left)?.midpoint(pitch(Side::Right)?)).filter(|pitch| pitch.is_finite())
    }

    /// The local rotations of a T-pose near `mean`, with +y up and +x to the left.
    fn straightened(&self, mean: &[Transform], foot_pitch: f64) -> Option<Vec<Rotation>> {
        let (posed, nodes) = (self.forward(mean).ok()?, self.nodes());
        let at = |role| Some(posed[self.node_of(role)?].translation);
        let between = |from, to| Some(at(to)? - at(from)?);
        let mut mean_world = Vec::<Rotation>::new();
        for (node, local) in nodes.iter().zip(mean) {
            let above = node.parent().map_or(Rotation::identity(), |up| mean_world[up.index()]);
            mean_world.push(above * local.rotation);
        }
        let trunk = |side| between(Role::Thigh(side), Role::UpperArm(side));
        let left = between(Role::Thigh(Side::Right), Role::Thigh(Side::Left))?;
        let body = frame(left, trunk(Side::Left)? + trunk(Side::Right)?)?;

        let (mut world, mut locals) = (Vec::<Rotation>::new(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            let above = node.parent().map_or(Rotation::identity(), |up| world[up.index()]);
            let role = self.node_joints()[index].and_then(|joint| self.roles().get(joint.index()));
            let (carried, own) = (above * mean[index].rotation, mean_world[index].inverse());
            // Points the bone that ends at `next` along `to`, with the bend there toward `bends`.
            let aim = |next: Role, to: Vector, hinge: Option<(Role, Vector)>| {
                let bone = (own * between(role?, next)?).try_normalize(0.0)?;
                let hinged = hinge.and_then(|(end, bends)| {
                    let lower = (own * between(next, end)?).try_normalize(0.0)?;
                    let is_bent = bone.cross(&lower).norm() > CLEAR;
                    Some(frame(to, bends)? * frame(bone, lower).filter(|_| is_bent)?.inverse())
                });
                let swung = Rotation::rotation_between(&(carried * bone), &to);
                let aimed = hinged.or(swung.map(|swing| swing * carried))?;
                let is_on_axis = 1.0 - bone.amax().powi(2) < CLEAR.powi(2);
                Some(if is_on_axis { nearest_axis_turn(aimed) } else { aimed })
            };
            let (down, forward) = (-Vector::y(), Vector::z());
            let standing = match role {
                Some(Role::Hips) => Some(nearest_axis_turn(body.inverse() * mean_world[index])),
                Some(Role::Spine | Role::Neck | Role::Head | Role::Hand(_)) => {
                    Some(nearest_axis_turn(carried))
                }
                Some(Role::Collar(side)) => aim(Role::UpperArm(side), outward(side), None),
                Some(Role::UpperArm(side)) => {
                    aim(Role::Forearm(side), outward(side), Some((Role::Hand(side), forward)))
                }
                Some(Role::Forearm(side)) => aim(Role::Hand(side), outward(side), None),
                Some(Role::Thigh(side)) => {
                    aim(Role::Shin(side), down, Some((Role::Foot(side), -forward)))
                }
                Some(Role::Shin(side)) => aim(Role::Foot(side), down, None),
                Some(Role::Foot(side)) => aim(Role::Toes(side), forward, None)
                    .map(|level| Rotation::from_scaled_axis(Vector::x() * foot_pitch) * level),
                _ => None,
            };
            world.push(standing.unwrap_or(carried));
            locals.push(above.inverse() * world[index]);
        }
        Some(locals)
    }
}
