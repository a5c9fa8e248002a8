//! The closed form for an arm or a leg.

use nalgebra::Vector3;
use osteon_rotation::Real;
use osteon_skeleton::{NodeId, Skeleton, Transform};

use crate::bones::{Ancestors, carry, check_line, read};
use crate::error::{check_axis, check_point, check_tolerance};
use crate::geometry::{
    IN_LINE, Rotation, TINY, Vector, arc, blend, cast, normalized, perpendicular, swivel,
    turn_about, unit, widen,
};
use crate::{Error, Report, SolvedPose, Target};

/// The closed form for an arm or a leg: the middle joint opens until the tip is as far away as
/// the target, and the base turns the limb onto it. For limits, use a [`Chain`](crate::Chain).
///
/// ```
/// use osteon_ik::{Target, TwoBone};
/// use osteon_skeleton::Skeleton;
///
/// let names = ["hip", "knee", "ankle"];
/// let leg = Skeleton::named_chain(&[[0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [0.0; 3]], &names)?;
/// let solver = TwoBone::new(&leg, names)?;
///
/// let ahead = [0.0, 0.5, 1.0].into();
/// let solved = solver.solve(&leg.rest_pose::<f64>(), &Target::new([0.0, 0.2, 0.0]), Some(ahead))?;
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
        let rest_hinge = bend_axis(&middle.translation, &carry(middle, &tip.translation))
            .map(|axis| middle.rotation.inverse() * axis);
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
        pose: &mut [Transform<T>],
        target: &Target<T>,
        pole: Option<Vector3<T>>,
    ) -> Result<Report, Error> {
        check_tolerance(self.tolerance)?;
        let (target, weight) = target.checked()?;
        let pole = pole.map(|pole| check_point("the pole", widen(pole))).transpose()?;
        let frame = self.ancestors.frame(pose)?;
        let (mut base, mut middle) = (read(pose, self.nodes[0])?, read(pose, self.nodes[1])?);
        let tip = read(pose, self.nodes[2])?.translation;
        let inward = frame.inward();
        let goal = inward(&target).filter(|_| weight > 0.0);
        if let Some(goal) = goal {
            let pole = pole.and_then(|pole| inward(&pole)).map(|pole| pole - base.translation);
            let solved = self.turned(&base, &middle, &tip, &(goal - base.translation), pole);
            for ((bone, node), solved) in
                [&mut base, &mut middle].into_iter().zip(self.nodes).zip(solved)
            {
                let rotation = cast(&blend(&bone.rotation, &solved, weight));
                pose[node.index()].rotation = rotation;
                bone.rotation = cast(&rotation);
            }
        }
        let end = base.translation + carry(&base, &(middle.translation + carry(&middle, &tip)));
        Ok(Report::new(frame.offset(&end, &target).norm(), self.tolerance, goal.is_some().into()))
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
        pole: Option<Vector3<T>>,
    ) -> Result<SolvedPose<T>, Error> {
        SolvedPose::from_copy(pose, |pose| self.solve_in_place(pose, target, pole))
    }

    /// The new rotations of the base and the middle joint. `goal` and `pole` are from the base, in
    /// its parent's frame.
    fn turned(
        &self,
        base: &Transform,
        middle: &Transform,
        tip: &Vector,
        goal: &Vector,
        pole: Option<Vector>,
    ) -> [Rotation; 2] {
        // The bend is found in the base's own frame.
        let (upper, lower) = (middle.translation, carry(middle, tip));
        let own = |axis: Vector| (middle.rotation * axis).normalize();
        let axis = self.hinge.map(own).or_else(|| bend_axis(&upper, &lower)).unwrap_or_else(|| {
            let pole = pole.map(|pole| (base.rotation.inverse() * pole).component_mul(&base.scale));
            (self.rest_hinge.map(own))
                .or_else(|| bend_axis(&pole?, &upper))
                .unwrap_or_else(|| perpendicular(&(upper + lower * upper.dot(&lower).signum())))
        });
        let distance_squared = goal.norm_squared() / (base.scale.norm_squared() / 3.0 + TINY);
        let bend = bend(&upper, &lower, &axis, distance_squared);
        let chord = upper + bend * lower;
        // Unlike the middle joint's own offset, this shows which side it is on when straight too.
        let straight = upper.cross(&chord).norm_squared()
            <= IN_LINE * upper.norm_squared() * chord.norm_squared();
        let side = if straight { chord.cross(&axis) } else { upper };

        let mut turn = arc(&carry(base, &chord), goal);
        if let (Some(pole), Some(line)) = (pole, unit(*goal)) {
            turn = swivel(&line, &(turn * carry(base, &side)), &pole) * turn;
        }
        [turn * base.rotation, bend * middle.rotation].map(|turn| normalized(turn.into_inner()))
    }
}

/// The unit axis about which `upper` turns into `lower`, unless they are in line.
#[inline]
fn bend_axis(upper: &Vector, lower: &Vector) -> Option<Vector> {
    let normal = upper.cross(lower);
    unit(normal)
        .filter(|_| normal.norm_squared() > IN_LINE * upper.norm_squared() * lower.norm_squared())
}

/// The turn of `lower` about `axis` that brings its end nearest to this squared distance from the
/// start of `upper`.
#[inline]
fn bend(upper: &Vector, lower: &Vector, axis: &Vector, distance_squared: f64) -> Rotation {
    // Cosines and sines of the angle about the axis, times the lengths at right angles to it.
    let fixed = upper.dot(axis) * lower.dot(axis);
    let (cos, sin) = (upper.dot(lower) - fixed, upper.cross(lower).dot(axis));
    let most = (cos * cos + sin * sin).sqrt();
    let wanted = (distance_squared - upper.norm_squared() - lower.norm_squared()) / 2.0 - fixed;
    let new_cos = wanted.min(most).max(-most);
    let new_sin = ((most - new_cos) * (most + new_cos)).sqrt();
    turn_about(axis, new_cos * cos + new_sin * sin, new_sin * cos - new_cos * sin)
}
