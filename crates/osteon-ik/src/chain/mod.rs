//! A named chain of bones.

mod descent;

use nalgebra::Matrix3;
use osteon_rotation::Real;
use osteon_skeleton::{LocalPose, NodeId, Skeleton, Transform};

use self::descent::Descent;
use crate::bones::{Ancestors, carry, check_line, orient, read, turn, upwards};
use crate::error::check_tolerance;
use crate::fabrik::{Link, reach_for};
use crate::geometry::{Rotation, Vector, arc, blend, cast, is_usable, normalized};
use crate::{Error, Fabrik, Limit, Report, SolvedPose, Target};

/// A bone that the chain turns.
#[derive(Clone, Debug)]
struct Bone {
    name: String,
    rest: Rotation,
    limit: Option<Limit>,
}

/// Turns a chain of bones so that its tip is on a target.
///
/// Without limits it runs [`Fabrik`] on the posed joints and turns each bone onto its new link by
/// the shortest arc. With [limits](Self::limit) it takes damped least-squares steps inside them.
/// It owns its working memory, so solving needs `&mut self`; no solve affects the next.
///
/// ```
/// use osteon_ik::{Chain, Limit, Target};
/// use osteon_ik::skeleton::Skeleton;
///
/// let names = ["hip", "knee", "ankle"];
/// let leg = Skeleton::named_chain(&[[0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [0.0; 3]], &names)?;
/// let mut solver = Chain::between(&leg, "hip", "ankle")?
///     .limit("hip", Limit::cone([0.0, -1.0, 0.0], 1.5)?.with_twist(-0.5..=0.5)?)?
///     .limit("knee", Limit::hinge([1.0, 0.0, 0.0], 0.0..=2.5)?)?;
///
/// let solved = solver.solve(&leg.rest_pose::<f64>(), &Target::new([0.0, 0.3, 0.0]))?;
/// assert!(solved.report.reached);
/// assert!(leg.forward(&solved.pose)?[1].translation.z > 0.3, "the knee goes forwards");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chain {
    ancestors: Ancestors,
    nodes: Vec<NodeId>,
    /// All but the tip.
    bones: Vec<Bone>,
    settings: Fabrik,
    restarts: bool,
    /// The local transforms being solved, the tip's too.
    locals: Vec<Transform>,
    links: Vec<Link>,
    descent: Descent,
}

impl Chain {
    /// Binds `bones`, listed from the base to the tip. The tip may be an end site.
    ///
    /// # Errors
    ///
    /// If there are fewer than two, a name is unknown or repeated, or one is not the child of the
    /// one before.
    pub fn new(skeleton: &Skeleton, bones: &[impl AsRef<str>]) -> Result<Self, Error> {
        let nodes = bones.iter().map(|name| skeleton.find_node(name.as_ref()));
        Self::from_nodes(skeleton, &nodes.collect::<Result<Vec<_>, _>>()?)
    }

    /// Binds `base`, `tip` and every bone between them.
    ///
    /// # Errors
    ///
    /// If a name is unknown or repeated, or the tip does not descend from the base.
    pub fn between(skeleton: &Skeleton, base: &str, tip: &str) -> Result<Self, Error> {
        let first = skeleton.find_node(base)?;
        let mut nodes: Vec<_> =
            upwards(skeleton, skeleton.find_node(tip)?).take_while(|&node| node >= first).collect();
        nodes.reverse();
        if nodes.first() != Some(&first) {
            return Err(Error::NotADescendant { base: base.to_owned(), tip: tip.to_owned() });
        }
        Self::from_nodes(skeleton, &nodes)
    }

    /// [`Self::new`] by index.
    ///
    /// # Errors
    ///
    /// If there are fewer than two, a node does not exist, or one is not the child of the one
    /// before.
    pub fn from_nodes(skeleton: &Skeleton, nodes: &[NodeId]) -> Result<Self, Error> {
        if nodes.len() < 2 {
            return Err(Error::TooFewBones { found: nodes.len() });
        }
        check_line(skeleton, nodes)?;
        let links = nodes.len() - 1;
        let bone = |id: &NodeId| {
            let node = &skeleton.nodes()[id.index()];
            Bone { name: node.name().to_owned(), rest: node.rest().rotation, limit: None }
        };
        Ok(Self {
            ancestors: Ancestors::of(skeleton, nodes[0]),
            nodes: nodes.to_vec(),
            bones: nodes[..links].iter().map(bone).collect(),
            settings: Fabrik::default(),
            restarts: true,
            locals: vec![Transform::identity(); nodes.len()],
            links: vec![Link::default(); links],
            descent: Descent::new(links),
        })
    }

    /// Caps the iterations (default 20). Running out is reported, not an error.
    #[must_use]
    pub fn max_iterations(mut self, limit: u32) -> Self {
        self.settings.max_iterations = limit;
        self
    }

    /// Sets the world distance below which the target counts as reached (default 1e-4).
    #[must_use]
    pub fn tolerance(mut self, distance: f64) -> Self {
        self.settings.tolerance = distance;
        self
    }

    /// Whether a chain that is stuck against its limits starts again from other poses (default
    /// yes), within the same iterations. That happens only if the tip began more than a tenth of
    /// the reach from the target, and is used only if it arrives. The answer can still be far from
    /// the input: turn this off where a jump is worse than a miss.
    #[must_use]
    pub fn restarts(mut self, allowed: bool) -> Self {
        self.restarts = allowed;
        self
    }

    /// Keeps the bone with this name within `limit`, measured from its rest rotation.
    ///
    /// # Invariants
    ///
    /// - `limits_are_never_exceeded`: after any solve of a weight above 0, reached or not, every
    ///   limited bone is within its limit, even if it began outside: by 1e-9 in `f64`, and 1e-5
    ///   in `f32`.
    ///
    /// # Errors
    ///
    /// If the chain turns no such bone.
    pub fn limit(self, bone: &str, limit: Limit) -> Result<Self, Error> {
        let mut named = self.bones.iter().zip(&self.nodes).filter(|(own, _)| own.name == bone);
        match (named.next(), named.next()) {
            (Some((_, &node)), None) => self.limit_node(node, limit),
            (None, _) => Err(Error::NotTurned { bone: bone.to_owned() }),
            _ => Err(Error::Argument {
                what: "a name that repeats in the chain",
                rule: "limited by index, with `limit_node`",
            }),
        }
    }

    /// [`Self::limit`] by index.
    ///
    /// # Errors
    ///
    /// If the chain does not turn that node.
    pub fn limit_node(mut self, node: NodeId, limit: Limit) -> Result<Self, Error> {
        let (bone, _) = (self.bones.iter_mut().zip(&self.nodes).find(|(_, own)| **own == node))
            .ok_or_else(|| Error::NotTurned { bone: format!("node {}", node.index()) })?;
        bone.limit = Some(limit.under(&bone.rest));
        Ok(self)
    }

    /// The bones, from the base to the tip.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Turns the bones of `pose`, without allocating. Under a parent that is scaled to nothing
    /// they stay as they are, limits or not, because no turn would show.
    ///
    /// # Invariants
    ///
    /// - `chain_matches_the_point_solution`: at weight 1, without limits and with even scales, the
    ///   joints are where [`Fabrik`] puts them, within 1e-6 at unit scale.
    /// - `solvers_change_only_their_own_rotations`: of the whole pose, only the rotations of the
    ///   solver's bones change, and not that of a tip unless the target has a rotation.
    ///
    /// # Errors
    ///
    /// If the pose has not one transform per node, a number that the solver reads is not finite
    /// or is beyond 1e30, or the tolerance is negative. The pose then stays untouched.
    pub fn solve_in_place<T: Real>(
        &mut self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: &Target<T>,
    ) -> Result<Report, Error> {
        check_tolerance(self.settings.tolerance)?;
        let (wanted, (target, weight)) = (target.checked_rotation()?, target.checked()?);
        let frame = self.ancestors.frame(pose)?;
        for (local, &node) in self.locals.iter_mut().zip(&self.nodes) {
            *local = read(pose, node)?;
        }
        let reach = self.reach()?;
        let mut iterations = 0;
        if let Some(goal) = frame.inward()(&target).filter(|_| weight > 0.0) {
            let settings = self.settings.tolerance(self.settings.tolerance / frame.stretch());
            iterations = self.turn_towards(goal, reach, settings);
            for ((local, bone), node) in self.locals.iter_mut().zip(&self.bones).zip(&self.nodes) {
                let rotation = &mut pose.local(*node).rotation;
                *rotation = match &bone.limit {
                    _ if iterations == 0 => bone.limit.map_or(*rotation, |it| it.clamp(rotation)),
                    Some(limit) => cast(&limit.blend(&cast(rotation), &local.rotation, weight)),
                    None => cast(&blend(&cast(rotation), &local.rotation, weight)),
                };
                local.rotation = cast(rotation);
                turn(pose, *node, *rotation);
            }
        }
        if let Some(wanted) = wanted {
            orient(pose, self.ancestors.rotation(pose), &self.nodes, &wanted, weight);
        }
        let residual = frame.offset(&tip_of(&self.locals), &target).norm();
        Ok(Report::new(residual, self.settings.tolerance, iterations))
    }

    /// Allocating form of [`Self::solve_in_place`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::solve_in_place`].
    pub fn solve<T: Real>(
        &mut self,
        pose: &[Transform<T>],
        target: &Target<T>,
    ) -> Result<SolvedPose<T>, Error> {
        SolvedPose::from_copy(pose, |pose| self.solve_in_place(pose, target))
    }

    /// The furthest that the tip can be from the base; no nearer if scales are uneven.
    fn reach(&self) -> Result<f64, Error> {
        let (mut scale, mut reach) = (1.0, 0.0);
        for (pair, node) in self.locals.windows(2).zip(&self.nodes) {
            scale *= pair[0].scale.amax();
            reach += scale * pair[1].translation.norm();
            if scale.max(reach) > 1e30 {
                return Err(Error::Pose { node: node.index() });
            }
        }
        Ok(reach)
    }

    /// Solves `self.locals` for a goal in the base's parent's frame. Returns the iterations used.
    fn turn_towards(&mut self, goal: Vector, reach: f64, mut settings: Fabrik) -> u32 {
        let mut iterations = 0;
        if self.bones.iter().all(|bone| bone.limit.is_none()) {
            if (tip_of(&self.locals) - goal).norm() < settings.tolerance {
                return 0;
            }
            iterations = self.follow_fabrik(goal, &settings);
            // An uneven scale changes the lengths of the links below it as they turn.
            let even = |local: &Transform| local.scale.amin() >= local.scale.amax() * (1.0 - 1e-12);
            if self.locals[..self.bones.len() - 1].iter().all(even) {
                return iterations;
            }
            settings.max_iterations -= iterations;
        }
        let limits = self.bones.iter().map(|bone| bone.limit);
        iterations
            + self.descent.run(&mut self.locals, limits, goal, reach, &settings, self.restarts)
    }

    fn follow_fabrik(&mut self, goal: Vector, settings: &Fabrik) -> u32 {
        let mut outer_from_bone = Matrix3::identity();
        for (link, pair) in self.links.iter_mut().zip(self.locals.windows(2)) {
            outer_from_bone *= pair[0].to_affine().linear;
            *link = Link::new(outer_from_bone * pair[1].translation);
        }
        let iterations = reach_for(&mut self.links, goal - self.locals[0].translation, settings);
        let mut parent_from_outer = Matrix3::identity();
        for (index, link) in self.links.iter().enumerate() {
            let child = self.locals[index + 1].translation;
            let (local, wanted) = (&mut self.locals[index], parent_from_outer * link.vector());
            // Nothing below a bone scaled to nothing can move.
            if iterations == 0 || !is_usable(&wanted) {
                break;
            }
            let turned = arc(&carry(local, &child), &wanted) * local.rotation;
            local.rotation = normalized(turned.into_inner());
            parent_from_outer = Matrix3::from_diagonal(&local.scale.map(f64::recip))
                * (local.rotation.inverse().to_rotation_matrix() * parent_from_outer);
        }
        iterations
    }
}

/// The last of `locals`, in the frame of the first one's parent.
fn tip_of(locals: &[Transform]) -> Vector {
    locals.iter().rev().fold(Vector::zeros(), |tip, local| local.translation + carry(local, &tip))
}
