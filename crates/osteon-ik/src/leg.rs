//! A limb that may have twist bones, and whose end keeps its orientation.

use nalgebra::Vector3;
use osteon_rotation::Real;
use osteon_skeleton::{LocalPose, NodeId, Skeleton, Transform, check_index, check_length};

use crate::bones::{carry, read, turn, upwards};
use crate::error::check_axis;
use crate::geometry::{Rotation, Vector, blend, cast, widen};
use crate::{Error, Report, Target, TwoBone};

/// The sine of the bend from which a leg's own plane alone is its hinge.
const SHOWS_PLANE: f64 = 0.6;

/// `local` under `parent`, which is exact for even scales.
fn under(parent: &Transform, local: &Transform) -> Transform {
    Transform {
        translation: parent.translation + carry(parent, &local.translation),
        rotation: parent.rotation * local.rotation,
        scale: parent.scale.component_mul(&local.scale),
    }
}

/// The product of the local transforms of `nodes`.
pub(crate) fn along<T: Real>(
    pose: &(impl LocalPose<T> + ?Sized),
    nodes: &[NodeId],
) -> Result<Transform, Error> {
    nodes
        .iter()
        .try_fold(Transform::identity(), |above, &node| Ok(under(&above, &read(pose, node)?)))
}

/// A [`TwoBone`] for the legs of real rigs: there may be twist bones between its three joints, and
/// the foot keeps its rotation in the world unless the [target](Target::with_rotation) has one.
/// Scales must be even.
#[derive(Clone, Debug)]
pub struct Leg {
    /// From the root to the foot.
    path: Vec<NodeId>,
    /// The places of the three joints in that.
    places: [usize; 3],
    node_count: usize,
    /// For the three joints alone.
    solver: TwoBone,
    /// In the knee's frame.
    hinge: Option<Vector>,
}

impl Leg {
    /// Binds the hip, the knee and the ankle.
    ///
    /// # Errors
    ///
    /// If a node does not exist, or does not hang from the one before.
    pub fn new(skeleton: &Skeleton, nodes: [NodeId; 3]) -> Result<Self, Error> {
        nodes
            .iter()
            .try_for_each(|node| check_index("node", node.index(), skeleton.node_count()))?;
        if let Some(pair) = nodes
            .windows(2)
            .find(|pair| !upwards(skeleton, pair[1]).skip(1).any(|up| up == pair[0]))
        {
            let [base, tip] =
                [pair[0], pair[1]].map(|node| skeleton.nodes()[node].name().to_owned());
            return Err(Error::NotADescendant { base, tip });
        }
        let mut path: Vec<_> = upwards(skeleton, nodes[2]).collect();
        path.reverse();
        let places = nodes.map(|node| path.partition_point(|&other| other < node));
        let rest = Self::joints(&path, places, &skeleton.rest_pose::<f64>())?;
        let links = rest.into_iter().enumerate();
        let links =
            links.map(|(at, rest)| osteon_skeleton::Node::joint("", at.checked_sub(1), rest));
        let solver = TwoBone::from_nodes(&Skeleton::new(links)?, [0, 1, 2].map(NodeId::new))?;
        Ok(Self { path, places, node_count: skeleton.node_count(), solver, hinge: None })
    }

    /// Gives the axis, in the knee's own frame, about which it bends the positive way. A leg that
    /// is nearly straight or a little past it then bends that way. One that is well bent keeps its
    /// plane.
    ///
    /// # Errors
    ///
    /// If the axis is zero or not finite.
    pub fn hinge(self, axis: impl Into<[f64; 3]>) -> Result<Self, Error> {
        Ok(Self { hinge: Some(check_axis("the hinge axis", widen(axis))?), ..self })
    }

    /// Sets the distance below which the target counts as reached (default 1e-4).
    #[must_use]
    pub fn tolerance(self, distance: f64) -> Self {
        Self { solver: self.solver.tolerance(distance), ..self }
    }

    /// The hip, the knee and the ankle.
    pub fn nodes(&self) -> [NodeId; 3] {
        self.places.map(|place| self.path[place])
    }

    /// The hip in the world, the knee under the hip, and the ankle under the knee.
    fn joints<T: Real>(
        path: &[NodeId],
        [hip, knee, _]: [usize; 3],
        pose: &(impl LocalPose<T> + ?Sized),
    ) -> Result<[Transform; 3], Error> {
        let mut joints = [
            along(pose, &path[..=hip])?,
            along(pose, &path[hip + 1..=knee])?,
            along(pose, &path[knee + 1..])?,
        ];
        // An exporter's rounding would cost the closed form its exactness.
        joints.iter_mut().for_each(|joint| joint.scale = Vector3::repeat(joint.scale.mean()));
        Ok(joints)
    }

    /// The three joints in the world.
    pub(crate) fn placed<T: Real>(
        &self,
        pose: &(impl LocalPose<T> + ?Sized),
    ) -> Result<[Transform; 3], Error> {
        check_length("pose", pose.node_count(), self.node_count, "one per node")?;
        let [hip, knee, ankle] = Self::joints(&self.path, self.places, pose)?;
        let knee = under(&hip, &knee);
        Ok([hip, knee, under(&knee, &ankle)])
    }

    /// Turns the hip, the knee and the ankle, without allocating.
    ///
    /// # Errors
    ///
    /// As [`TwoBone::solve_in_place`].
    pub fn solve_in_place<T: Real>(
        &self,
        pose: &mut (impl LocalPose<T> + ?Sized),
        target: &Target<T>,
    ) -> Result<Report, Error> {
        check_length("pose", pose.node_count(), self.node_count, "one per node")?;
        let (before, (position, weight)) =
            (Self::joints(&self.path, self.places, pose)?, target.checked()?);
        let foot = before[0].rotation * before[1].rotation * before[2].rotation;
        let foot = target.checked_rotation()?.map_or(foot, |wanted| blend(&foot, &wanted, weight));
        let mut after = before;
        // It has no ancestors, so the copy does not allocate.
        let mut solver = self.solver.clone();
        if let Some(hinge) = self.hinge {
            let [upper, lower] =
                [before[1].rotation.inverse() * before[1].translation, before[2].translation];
            let normal = upper.cross(&lower) / (upper.norm() * lower.norm()).max(f64::MIN_POSITIVE);
            let axis = normal + hinge * (1.0 - normal.norm() / SHOWS_PLANE).max(0.0);
            solver = solver.hinge(axis.try_normalize(1e-9).unwrap_or(hinge))?;
        }
        let report = solver.solve_in_place(
            &mut after,
            &Target::new(widen(position)).with_weight(weight),
            None,
        )?;
        after[2].rotation = (after[0].rotation * after[1].rotation).inverse() * foot;
        for ((node, before), after) in
            self.nodes().into_iter().zip(before).zip(after).filter(|_| weight > 0.0)
        {
            let turned =
                cast(&pose.local(node).rotation) * before.rotation.inverse() * after.rotation;
            turn(pose, node, cast(&Rotation::new_normalize(*turned)));
        }
        Ok(report)
    }
}
