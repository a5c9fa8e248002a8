//! Feet on uneven ground.

use nalgebra::Vector3;
use osteon_rotation::Real;
use osteon_skeleton::{LocalPose, NodeId, Role, Side, Skeleton};
use smallvec::SmallVec;

use crate::bones::upwards;
use crate::error::{check_axis, check_point, require};
use crate::geometry::{Rotation, Vector, arc, cast, widen};
use crate::leg::along;
use crate::{Error, Leg, Report, Target};

/// No leg is made straighter than this share of its length, where a knee would snap.
const STRAIGHTEST: f64 = 0.995;
/// The pelvis sinks by at most this share of a leg. A foot over a cliff is left hanging.
const DEEPEST: f64 = 0.6;
/// A foot turns to the ground fully while its ankle is within the first share of a leg of its
/// standing height, and not at all beyond the second.
const LIFTED: [f64; 2] = [0.1, 0.3];

/// The ground under a point, in the skeleton's world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground<T: Real = f64> {
    height: T,
    normal: Vector3<T>,
}

impl<T: Real> Ground<T> {
    /// Its height along the up axis, and its normal, of any length.
    pub fn new(height: T, normal: impl Into<[T; 3]>) -> Self {
        Self { height, normal: normal.into().into() }
    }
}

/// Fits a pose that was animated on a flat floor, at height zero, to uneven ground.
///
/// Each foot stays as far above the ground as it was above the floor, and turns with the slope. The
/// pelvis follows the lowest foot, and sinks further if a leg would not reach.
///
/// ```
/// use osteon_ik::skeleton::{NodeId, Skeleton};
/// use osteon_ik::{FootPlacement, Ground, Leg};
///
/// let points = [[0.0, 1.0, 0.0], [0.0, 0.9, 0.0], [0.0, 0.5, 0.1], [0.0, 0.1, 0.0]];
/// let rig = Skeleton::named_chain(&points, &["pelvis", "hip", "knee", "ankle"])?;
/// let leg = Leg::new(&rig, [1, 2, 3].map(NodeId::new))?;
/// let feet = FootPlacement::with_legs(&rig, NodeId::new(0), [leg])?;
///
/// let mut pose = rig.rest_pose::<f64>();
/// assert!(feet.solve_in_place(&mut pose, |_| Ground::new(-0.2, [0.0, 1.0, 0.0]))?.reached);
/// assert!((rig.forward(&pose)?[3].translation.y + 0.1).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FootPlacement {
    /// Each with its ankle's height when standing.
    legs: Vec<(Leg, f64)>,
    pelvis: NodeId,
    above_pelvis: Vec<NodeId>,
    up: Vector,
}

impl FootPlacement {
    /// For the hips and the two legs that the skeleton's [roles](Skeleton::roles) give.
    ///
    /// # Errors
    ///
    /// [`Error::NoRole`] if it lacks one of them.
    pub fn new(skeleton: &Skeleton) -> Result<Self, Error> {
        let node = |role| {
            let joint = skeleton.roles().find(role).ok_or(Error::NoRole { role })?;
            Ok::<_, Error>(skeleton.joint_nodes()[joint])
        };
        let standing = skeleton.forward(&skeleton.stance())?;
        let at = |role| Ok::<_, Error>(standing[node(role)?.index()].translation);
        let left = at(Role::Thigh(Side::Left))? - at(Role::Thigh(Side::Right))?;
        let leg = |side| {
            let [hip, knee, ankle] = Role::leg(side);
            let leg = Leg::new(skeleton, [node(hip)?, node(knee)?, node(ankle)?])?;
            let down = at(ankle)? - at(hip)?;
            let hinge =
                standing[node(knee)?.index()].linear.tr_mul(&down.cross(&left).cross(&down));
            // A person's knee bends one way, even where the animation has it straight.
            if skeleton.stands_upright() == Some(true) { leg.hinge(hinge) } else { Ok(leg) }
        };
        Self::with_legs(skeleton, node(Role::Hips)?, [leg(Side::Left)?, leg(Side::Right)?])
    }

    /// For any legs that hang from `pelvis`, such as an animal's four.
    ///
    /// # Errors
    ///
    /// If a leg is for another skeleton, or does not hang from `pelvis`.
    pub fn with_legs(
        skeleton: &Skeleton,
        pelvis: NodeId,
        legs: impl IntoIterator<Item = Leg>,
    ) -> Result<Self, Error> {
        let (stance, up) = (skeleton.stance(), skeleton.axes().up().vector());
        let bound = |leg: Leg| {
            let [hip, knee, ankle] = leg.placed(&stance)?.map(|joint| joint.translation);
            let hangs = upwards(skeleton, leg.nodes()[0]).skip(1).any(|node| node == pelvis);
            require(hangs, "the pelvis", "a node that every leg hangs from")?;
            // A rest pose need not stand on the floor, as when its hips are at the origin.
            let length = (knee - hip).norm() + (ankle - knee).norm();
            Ok((leg.tolerance(1e-4 * length), ankle.dot(&up).clamp(0.05 * length, 0.2 * length)))
        };
        let legs = legs.into_iter().map(bound).collect::<Result<Vec<_>, Error>>()?;
        require(!legs.is_empty(), "the number of legs", "at least one")?;
        let mut above_pelvis: Vec<_> = upwards(skeleton, pelvis).skip(1).collect();
        above_pelvis.reverse();
        Ok(Self { legs, pelvis, above_pelvis, up })
    }

    /// Moves the pelvis and turns the legs, without allocating for up to eight. `ground` is asked
    /// once for each ankle's position. The report is that of the foot that is furthest from its
    /// place, which counts as reached within 1e-4 of its leg's length.
    ///
    /// # Invariants
    ///
    /// - `placed_feet_follow_the_ground`: on any slope of up to 25°, every foot is reached, as far
    ///   from the slope as it was from the floor, and a planted one is turned by the slope alone.
    ///   On the flat floor no joint moves by over 1e-6 at unit scale.
    ///
    /// # Errors
    ///
    /// As [`Leg::solve_in_place`], or if the ground is not finite or its normal is zero.
    pub fn solve_in_place<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        mut ground: impl FnMut(Vector3<T>) -> Ground<T>,
    ) -> Result<Report, Error> {
        let (up, mut goals) = (self.up, SmallVec::<[(Vector, Rotation); 8]>::new());
        let mut rise = f64::INFINITY;
        let mut least = f64::NEG_INFINITY;
        for (leg, standing) in &self.legs {
            let [hip, knee, ankle] = leg.placed(pose)?;
            let (hip, knee, turn, ankle) =
                (hip.translation, knee.translation, ankle.rotation, ankle.translation);
            let Ground { height, normal } = ground(ankle.map(T::narrow));
            let (floor, normal) = (
                check_point("the ground", up * height.widen())?,
                check_axis("the ground's normal", widen(normal))?,
            );
            let length = (knee - hip).norm() + (ankle - knee).norm();
            let lifted =
                ((ankle.dot(&up) - standing) / length - LIFTED[0]) / (LIFTED[1] - LIFTED[0]);
            let slope =
                Rotation::new(arc(&up, &normal).scaled_axis() * (1.0 - lifted.clamp(0.0, 1.0)));
            // Straight above its place, so that the foot does not slide down the slope.
            let goal =
                ankle + floor + up * ankle.dot(&up) * (normal.dot(&up).max(0.5).recip() - 1.0);
            let (reach, span) = ((ankle - hip).norm().max(STRAIGHTEST * length), hip - goal);
            let aside = span.norm_squared() - span.dot(&up).powi(2);
            let room = (reach * reach - aside).max(0.0).sqrt() - span.dot(&up);
            rise = rise.min(height.widen()).min(if span.dot(&up) > 0.0 { room } else { rise });
            least = least.max(height.widen() - DEEPEST * length);
            goals.push((goal, slope * turn));
        }
        let parent = along(pose, &self.above_pelvis)?;
        let shift = (parent.rotation.inverse() * up * rise.max(least)).component_div(&parent.scale);
        let shift = check_point("the pelvis", shift)?.map(T::narrow);
        pose.edit_local(self.pelvis, |pelvis| pelvis.translation += shift);
        let mut worst = Report::new(0.0, 1.0, 1);
        for ((leg, _), (goal, turn)) in self.legs.iter().zip(goals) {
            let target = Target::new(goal.map(T::narrow)).with_rotation(cast(&turn));
            let report = leg.solve_in_place(pose, &target)?;
            (worst.reached, worst.residual) =
                (worst.reached && report.reached, worst.residual.max(report.residual));
        }
        Ok(worst)
    }
}
