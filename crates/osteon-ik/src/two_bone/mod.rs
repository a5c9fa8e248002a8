//! The closed form for an arm or a leg.

mod limb;

use osteon_rotation::Real;
use osteon_skeleton::{Affine, LocalPose, NodeId, Skeleton, Transform};

use self::limb::{Hinge, Limb};
use crate::bones::{Ancestors, carry, check_line, orient, read, turn};
use crate::error::{check_axis, check_tolerance, require};
use crate::geometry::{
    Rotation, TINY, Vector, across, blend, cast, compose, is_usable, normalized, perpendicular,
    rotate, unit, widen,
};
use crate::{Error, Pole, Report, SolvedPose, Target};

/// The closed form for an arm or a leg: the middle joint opens until the tip is as far away as
/// the target, and the base turns the limb onto it. For limits, use a [`Chain`](crate::Chain).
///
/// ```
/// use osteon_ik::{Target, TwoBone};
/// use osteon_ik::skeleton::Skeleton;
///
/// let names = ["hip", "knee", "ankle"];
/// let leg = Skeleton::named_chain(&[[0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [0.0; 3]], &names)?;
/// let solver = TwoBone::new(&leg, names)?;
///
/// let ahead = [0.0, 0.5, 1.0];
/// let solved = solver.solve(&leg.rest_pose::<f64>(), &Target::new([0.0, 0.2, 0.0]), ahead)?;
/// assert!(solved.report.reached);
/// assert!((leg.forward(&solved.pose)?[1].translation.z - 0.3).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TwoBone {
    ancestors: Ancestors,
    nodes: [NodeId; 3],
    /// Both axes are in the middle joint's frame.
    hinge: Option<Vector>,
    rest_hinge: Option<Vector>,
    tolerance: f64,
}

impl TwoBone {
    /// Binds the base, the middle joint and the tip.
    ///
    /// # Errors
    ///
    /// If a name is unknown or repeated, or is not the child of the one before.
    pub fn new(skeleton: &Skeleton, bones: [&str; 3]) -> Result<Self, Error> {
        let [base, middle, tip] = bones.map(|name| skeleton.find_node(name));
        Self::from_nodes(skeleton, [base?, middle?, tip?])
    }

    /// [`Self::new`] by index.
    ///
    /// # Errors
    ///
    /// If a node does not exist, or is not the child of the one before.
    pub fn from_nodes(skeleton: &Skeleton, nodes: [NodeId; 3]) -> Result<Self, Error> {
        check_line(skeleton, &nodes)?;
        let [_, middle, tip] = nodes.map(|node| skeleton.nodes()[node.index()].rest());
        let rest_hinge = Hinge::of_bend(&middle.translation, &carry(middle, &tip.translation))
            .map(|hinge| middle.rotation.inverse() * hinge.axis());
        let ancestors = Ancestors::of(skeleton, nodes[0]);
        Ok(Self { ancestors, nodes, hinge: None, rest_hinge, tolerance: 1e-4 })
    }

    /// Makes the middle joint turn about this axis of its own frame alone, and bend only the
    /// positive way. Set it if the animation straightens the limb or bends it backwards.
    ///
    /// By default the limb bends further the way it is already bent. A straight one bends as in
    /// the rest pose or, if that is straight too, towards the pole.
    ///
    /// # Errors
    ///
    /// If the axis is zero or not finite.
    pub fn hinge(mut self, axis: impl Into<[f64; 3]>) -> Result<Self, Error> {
        self.hinge = Some(check_axis("the hinge axis", widen(axis))?);
        Ok(self)
    }

    /// Sets the distance below which the target counts as reached (default 1e-4).
    #[must_use]
    pub fn tolerance(mut self, distance: f64) -> Self {
        self.tolerance = distance;
        self
    }

    /// The base, the middle joint and the tip.
    pub fn nodes(&self) -> [NodeId; 3] {
        self.nodes
    }

    /// Turns the base and the middle joint, without allocating. With a `pole`, a world position,
    /// the middle joint ends on its side of the line from the base to the target. Without one, or
    /// with one on that line, the limb takes the shortest arc.
    ///
    /// The answer is exact unless the base's own scale is uneven.
    ///
    /// # Invariants
    ///
    /// - `two_bone_comes_as_near_as_the_bones_allow`: at weight 1 the residual is the least
    ///   possible, within 1e-7 at unit scale.
    /// - `two_bone_bends_towards_the_pole`: the middle joint is in the half-plane of the base, the
    ///   target and the pole, within 1e-7 at unit scale.
    ///
    /// # Errors
    ///
    /// As [`Chain::solve_in_place`](crate::Chain::solve_in_place).
    pub fn solve_in_place<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: &Target<T>,
        pole: impl Into<Pole<T>>,
    ) -> Result<Report, Error> {
        let wanted = target.checked_rotation()?;
        let (position, weight, pole) = target.checked_with(pole.into().0, self.tolerance)?;
        let report = self.reach_in_world(pose, position, weight, pole)?;
        if let Some(wanted) = wanted {
            orient(pose, self.ancestors.rotation(pose), &self.nodes, &wanted, weight);
        }
        Ok(report)
    }

    #[inline(always)]
    fn reach_in_world<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: Vector,
        weight: f64,
        pole: Option<Vector>,
    ) -> Result<Report, Error> {
        if let Some(([goal, local_pole], size)) =
            self.ancestors.descend(pose, [target, pole.unwrap_or(target)])
        {
            let end = self.reach_for(pose, goal, pole.map(|_| local_pole), weight)?;
            return Ok(Report::new(
                (goal - end).norm() * size,
                self.tolerance,
                (weight > 0.0).into(),
            ));
        }
        let frame = self.ancestors.frame(pose)?;
        let inward = frame.inward();
        let (goal, weight) = inward(&target).map_or((target, 0.0), |goal| (goal, weight));
        let end = self.reach_for(pose, goal, pole.and_then(|pole| inward(&pole)), weight)?;
        Ok(Report::new(frame.offset(&end, &target).norm(), self.tolerance, (weight > 0.0).into()))
    }

    /// [`Self::solve_in_place`], given the world transform of the base's parent, as after forward
    /// kinematics. It reads no ancestor, so its time does not grow with their number.
    ///
    /// # Invariants
    ///
    /// - `two_bone_under_its_parent_solves_alike`: the tip lands within 1e-7 of the same place, at
    ///   unit scale, with the same residual.
    ///
    /// # Errors
    ///
    /// As [`Self::solve_in_place`], or if `parent` is not finite or flattens space.
    pub fn solve_under<T: Real>(
        &self,
        parent: &Affine<T>,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: &Target<T>,
        pole: impl Into<Pole<T>>,
    ) -> Result<Report, Error> {
        check_tolerance(self.tolerance)?;
        self.ancestors.check_length(pose)?;
        let wanted = target
            .checked_rotation()?
            .map(|wanted| parent.to_transform().map(|it| (cast(&it.rotation), wanted)));
        let (wanted, (target, weight)) = (wanted.transpose()?, target.checked()?);
        let [x, y, z] = [0, 1, 2].map(|axis| widen(parent.linear.column(axis).into_owned()));
        let (origin, rows) = (widen(parent.translation), [y.cross(&z), z.cross(&x), x.cross(&y)]);
        let shrink = x.dot(&rows[0]).recip();
        let inward = |point: Vector| {
            let offset = point - origin;
            Vector::new(rows[0].dot(&offset), rows[1].dot(&offset), rows[2].dot(&offset)) * shrink
        };
        let (goal, pole) = (inward(target), pole.into().0.map(|pole| inward(widen(pole))));
        let usable = is_usable(&goal) & pole.as_ref().is_none_or(is_usable);
        require(usable, "the parent's transform and the pole", "finite, with no scale of zero")?;
        let miss = goal - self.reach_for(pose, goal, pole, weight)?;
        if let Some((above, wanted)) = wanted {
            orient(pose, above, &self.nodes, &wanted, weight);
        }
        Ok(Report::new(
            (x * miss.x + y * miss.y + z * miss.z).norm(),
            self.tolerance,
            (weight > 0.0).into(),
        ))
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

    /// Solves in the frame of the base's parent, and returns where the tip is there.
    #[inline(always)]
    fn reach_for<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        goal: Vector,
        pole: Option<Vector>,
        weight: f64,
    ) -> Result<Vector, Error> {
        let (mut base, mut middle) = (read(pose, self.nodes[0])?, read(pose, self.nodes[1])?);
        let tip = widen(pose.local(self.nodes[2]).translation);
        if !is_usable(&tip) {
            return Err(Error::Pose { node: self.nodes[2].index() });
        }
        if weight > 0.0 {
            let pole = pole.map(|pole| pole - base.translation);
            let mut solved = self.turned(&base, &middle, &tip, &(goal - base.translation), pole);
            if weight < 1.0 {
                solved = [
                    blend(&base.rotation, &solved[0], weight),
                    blend(&middle.rotation, &solved[1], weight),
                ];
            }
            let (upper, lower) = (cast(&solved[0]), cast(&solved[1]));
            turn(pose, self.nodes[0], upper);
            turn(pose, self.nodes[1], lower);
            (base.rotation, middle.rotation) = (cast(&upper), cast(&lower));
        }
        Ok(base.translation + carry(&base, &(middle.translation + carry(&middle, &tip))))
    }

    /// The new rotations of the base and the middle joint. `goal` and `pole` are from the base, in
    /// its parent's frame.
    #[inline(always)]
    fn turned(
        &self,
        base: &Transform,
        middle: &Transform,
        tip: &Vector,
        goal: &Vector,
        pole: Option<Vector>,
    ) -> [Rotation; 2] {
        // Everything is found in the base's own frame.
        let (back, distance_squared) = (base.rotation.inverse(), goal.norm_squared());
        let (goal, pole) = (rotate(&back, goal), pole.map(|pole| rotate(&back, &pole)));
        let (upper, lower) = (middle.translation, carry(middle, tip));
        let hinge = match (self.hinge, Hinge::of_bend(&upper, &lower)) {
            (Some(axis), _) => {
                Hinge::about(rotate(&normalized(*middle.rotation), &axis), &upper, &lower)
            }
            (None, Some(hinge)) => hinge,
            (None, None) => {
                let pole = pole.map(|pole| pole.component_mul(&base.scale));
                Hinge::about(self.axis_when_straight(middle, &lower, pole), &upper, &lower)
            }
        };
        let limb = if base.scale == Vector::repeat(1.0) {
            Limb::bent(&upper, &lower, &hinge, distance_squared)
        } else {
            let squared_scale = base.scale.norm_squared() / 3.0 + TINY;
            Limb::bent(&upper, &lower, &hinge, distance_squared / squared_scale).scaled(&base.scale)
        };
        let turned = limb.swing(&base.rotation, &goal, pole);
        [normalized(turned), normalized(compose(&limb.bend, &middle.rotation))]
    }

    #[cold]
    fn axis_when_straight(
        &self,
        middle: &Transform,
        lower: &Vector,
        pole: Option<Vector>,
    ) -> Vector {
        let line = unit(middle.translation).or(unit(*lower)).unwrap_or(Vector::x());
        (self.rest_hinge.and_then(|axis| unit(across(&(middle.rotation * axis), &line)?)))
            .or_else(|| Hinge::of_bend(&pole?, &line).map(|hinge| hinge.axis()))
            .unwrap_or_else(|| perpendicular(&line).cross(&line))
    }
}
