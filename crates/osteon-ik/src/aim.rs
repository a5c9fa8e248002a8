//! Pointing one bone at a target.

use osteon_rotation::Real;
use osteon_skeleton::{LocalPose, NodeId, Skeleton, Transform};

use crate::bones::{Ancestors, carry, check_line, read, turn};
use crate::error::{check_axis, require};
use crate::geometry::{
    Rotation, Vector, across, arc, blend, cast, normalized, swivel, unit, widen,
};
use crate::{Error, Limit, Pole, Report, SolvedPose, Target};

/// Turns one bone so that an axis of it points at a target: a head, an eye or a turret.
///
/// ```
/// use osteon_ik::{Aim, Target};
/// use osteon_ik::skeleton::Skeleton;
///
/// let body = Skeleton::named_chain(&[[0.0; 3], [0.0, 1.6, 0.0]], &["hips", "head"])?;
/// let look = Aim::new(&body, "head", [0.0, 0.0, 1.0])?;
/// let solved = look.solve(&body.rest_pose(), &Target::new([2.0, 1.6, 0.0]), None)?;
/// assert!((solved.pose[1].rotation.angle() - 90f64.to_radians()).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Aim {
    ancestors: Ancestors,
    node: NodeId,
    rest: Rotation,
    forward: Vector,
    up: Option<Vector>,
    limit: Option<Limit>,
    tolerance: f64,
}

impl Aim {
    /// Aims the axis `forward`, in the frame of the bone with this name.
    ///
    /// # Errors
    ///
    /// If the name is unknown or repeated, or the axis is zero or not finite.
    pub fn new(
        skeleton: &Skeleton,
        bone: &str,
        forward: impl Into<[f64; 3]>,
    ) -> Result<Self, Error> {
        Self::from_node(skeleton, skeleton.find_node(bone)?, forward)
    }

    /// [`Self::new`] by index.
    ///
    /// # Errors
    ///
    /// If there is no such node, or the axis is zero or not finite.
    pub fn from_node(
        skeleton: &Skeleton,
        node: NodeId,
        forward: impl Into<[f64; 3]>,
    ) -> Result<Self, Error> {
        check_line(skeleton, &[node])?;
        Ok(Self {
            ancestors: Ancestors::of(skeleton, node),
            node,
            rest: skeleton.nodes()[node.index()].rest().rotation,
            forward: check_axis("the forward axis", widen(forward))?,
            up: None,
            limit: None,
            tolerance: 1e-4,
        })
    }

    /// Names the bone's axis that leans towards a pole.
    ///
    /// # Errors
    ///
    /// If it is zero, not finite, or along the forward axis.
    pub fn up(mut self, axis: impl Into<[f64; 3]>) -> Result<Self, Error> {
        let axis = check_axis("the up axis", widen(axis))?;
        require(across(&axis, &self.forward).is_some(), "the up axis", "off the forward axis")?;
        self.up = Some(axis);
        Ok(self)
    }

    /// Keeps the bone within `limit`, measured from its rest rotation. A hinge turns to the
    /// allowed angle that aims best.
    #[must_use]
    pub fn limit(mut self, limit: Limit) -> Self {
        self.limit = Some(limit.under(&self.rest));
        self
    }

    /// Sets the angle below which the target counts as reached (default 1e-4).
    #[must_use]
    pub fn tolerance(mut self, angle: f64) -> Self {
        self.tolerance = angle;
        self
    }

    /// Turns the bone by the shortest arc, without allocating. With a `pole`, a world position,
    /// it then rolls so that its [up axis](Self::up) is on the pole's side. The residual is an
    /// angle. A target on the bone itself has no direction: it turns nothing, and is reached.
    ///
    /// # Invariants
    ///
    /// - `aim_points_at_the_target`: at weight 1 and without a limit, the forward axis passes
    ///   through the target and the up axis is on the pole's side, within 1e-9, under any scale.
    ///
    /// # Errors
    ///
    /// If there is a pole but no up axis, or as
    /// [`Chain::solve_in_place`](crate::Chain::solve_in_place).
    pub fn solve_in_place<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: &Target<T>,
        pole: impl Into<Pole<T>>,
    ) -> Result<Report, Error> {
        require(target.rotation().is_none(), "the target of an aim", "a position alone")?;
        let (target, weight, pole) = target.checked_with(pole.into().0, self.tolerance)?;
        require(pole.is_none() || self.up.is_some(), "the up axis", "set with `up` to use a pole")?;
        let frame = self.ancestors.frame(pose)?;
        let mut bone = read(pose, self.node)?;
        let inward = frame.inward();
        let goal = inward(&target).filter(|_| weight > 0.0);
        if let Some(goal) = goal {
            let pole = pole.and_then(|pole| inward(&pole)).map(|pole| pole - bone.translation);
            let solved = self.turned(&bone, &(goal - bone.translation), pole);
            let turned = cast(&match &self.limit {
                Some(limit) => limit.blend(&bone.rotation, &solved, weight),
                None => blend(&bone.rotation, &solved, weight),
            });
            turn(pose, self.node, turned);
            bone.rotation = cast(&turned);
        }
        let facing = unit(frame.outward(&carry(&bone, &self.forward)));
        let residual = match (facing, unit(frame.offset(&bone.translation, &target))) {
            (Some(facing), Some(wanted)) => facing.cross(&wanted).norm().atan2(facing.dot(&wanted)),
            // A bone scaled to nothing points nowhere.
            (None, Some(_)) => std::f64::consts::PI,
            (_, None) => 0.0,
        };
        Ok(Report::new(residual, self.tolerance, goal.is_some().into()))
    }

    /// Allocating form of [`Self::solve_in_place`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::solve_in_place`].
    pub fn solve<T: Real>(
        &self,
        pose: &[Transform<T>],
        target: &Target<T>,
        pole: impl Into<Pole<T>>,
    ) -> Result<SolvedPose<T>, Error> {
        SolvedPose::from_copy(pose, |pose| self.solve_in_place(pose, target, pole))
    }

    /// `goal` and `pole` are from the bone, in its parent's frame.
    fn turned(&self, bone: &Transform, goal: &Vector, pole: Option<Vector>) -> Rotation {
        let mut bone = *bone;
        if let Some(hinge) = self.limit.filter(Limit::is_hinge) {
            bone.rotation = hinge.clamp(&bone.rotation);
            let axis = hinge.neutral() * hinge.axis();
            return swivel(&axis, &carry(&bone, &self.forward), goal) * bone.rotation;
        }
        bone.rotation = arc(&carry(&bone, &self.forward), goal) * bone.rotation;
        if let (Some(axis), Some(up), Some(pole)) = (unit(*goal), self.up, pole) {
            bone.rotation = swivel(&axis, &carry(&bone, &up), &pole) * bone.rotation;
        }
        normalized(bone.rotation.into_inner())
    }
}
