//! Bones bound to indices, and the frame in which they are solved.

use nalgebra::{Matrix3, UnitQuaternion};
use osteon_rotation::Real;
use osteon_skeleton::{Affine, LocalPose, NodeId, Skeleton, Transform, check_index, check_length};

use crate::Error;
use crate::geometry::{Rotation, Vector, blend, cast, compose, is_unit, is_usable, rotate, widen};

/// Checks that `nodes` exist, and that each is the child of the one before.
pub(crate) fn check_line(skeleton: &Skeleton, nodes: &[NodeId]) -> Result<(), Error> {
    nodes.iter().try_for_each(|node| check_index("node", node.index(), skeleton.node_count()))?;
    for pair in nodes.windows(2) {
        let [previous, bone] = [0, 1].map(|at| &skeleton.nodes()[pair[at].index()]);
        if bone.parent() != Some(pair[0]) {
            let [bone, previous] = [bone, previous].map(|node| node.name().to_owned());
            return Err(Error::NotAChild { bone, previous });
        }
    }
    Ok(())
}

/// `node`, then its parent, and so on to its root.
pub(crate) fn upwards(skeleton: &Skeleton, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |node| skeleton.nodes()[node.index()].parent())
}

/// One local transform, widened and checked.
#[inline(always)]
pub(crate) fn read<T: Real>(
    pose: &(impl LocalPose<T> + ?Sized),
    node: NodeId,
) -> Result<Transform, Error> {
    let local = pose.local(node);
    let (translation, scale) = (widen(local.translation), widen(local.scale));
    let rotation = cast(&local.rotation);
    if is_usable(&translation) & is_usable(&scale) & is_unit(&rotation) {
        Ok(Transform { translation, rotation, scale })
    } else {
        Err(Error::Pose { node: node.index() })
    }
}

/// Sets one node's local rotation.
#[inline(always)]
pub(crate) fn turn<T: Real>(
    pose: &mut (impl LocalPose<T> + ?Sized),
    node: NodeId,
    to: UnitQuaternion<T>,
) {
    pose.edit_local(node, |local| local.rotation = to);
}

/// Turns the last of `nodes`, each the child of the one before, this share of the way to a world
/// rotation. `above` is that of the first one's parent.
#[cold]
pub(crate) fn orient<T: Real>(
    pose: &mut (impl LocalPose<T> + ?Sized),
    above: Rotation,
    nodes: &[NodeId],
    wanted: &Rotation,
    weight: f64,
) {
    let Some((&tip, before)) = nodes.split_last().filter(|_| weight > 0.0) else { return };
    let parent = before.iter().fold(above, |above, &node| above * cast(&pose.local(node).rotation));
    let turned = blend(&cast(&pose.local(tip).rotation), &(parent.inverse() * wanted), weight);
    turn(pose, tip, cast(&Rotation::new_normalize(*turned)));
}

/// Where `local` puts a point of its own frame, relative to its origin.
#[inline(always)]
pub(crate) fn carry(local: &Transform, point: &Vector) -> Vector {
    rotate(&local.rotation, &local.scale.component_mul(point))
}

/// The nodes above a solver's first bone.
#[derive(Clone, Debug)]
pub(crate) struct Ancestors {
    /// The root first.
    nodes: Vec<NodeId>,
    node_count: usize,
}

impl Ancestors {
    pub fn of(skeleton: &Skeleton, base: NodeId) -> Self {
        let mut nodes: Vec<_> = upwards(skeleton, base).skip(1).collect();
        nodes.reverse();
        Self { nodes, node_count: skeleton.node_count() }
    }

    /// The short way into the frame of the first bone's parent: the `points` there, and the world
    /// length of its unit. `None` for an uneven scale, or anything that [`Self::frame`] must judge.
    #[inline(always)]
    pub fn descend<T: Real>(
        &self,
        pose: &(impl LocalPose<T> + ?Sized),
        [first, second]: [Vector; 2],
    ) -> Option<([Vector; 2], f64)> {
        let pose = (pose.node_count() == self.node_count).then_some(pose)?;
        let (mut origin, mut turn, mut size) = (Vector::zeros(), Rotation::identity(), 1.0);
        for (depth, node) in self.nodes.iter().enumerate() {
            let Transform { translation, rotation, scale } = &pose.local(*node);
            if (scale.x != scale.y) | (scale.x != scale.z) {
                return None;
            }
            let (translation, rotation) = (widen(*translation), cast(rotation));
            if depth == 0 {
                (origin, turn) = (translation, rotation);
            } else {
                origin += rotate(&turn, &(translation * size));
                turn = Rotation::new_unchecked(compose(&turn, &rotation));
            }
            size *= scale.x.widen();
        }
        let (back, shrink) = (turn.inverse(), size.recip());
        let first = rotate(&back, &((first - origin) * shrink));
        let second = rotate(&back, &((second - origin) * shrink));
        let usable = is_unit(&turn) & is_usable(&first) & is_usable(&second) & (size.abs() <= 1e20);
        usable.then_some(([first, second], size.abs()))
    }

    #[inline(always)]
    pub fn check_length<T: Real>(&self, pose: &(impl LocalPose<T> + ?Sized)) -> Result<(), Error> {
        Ok(check_length("pose", pose.node_count(), self.node_count, "one per node")?)
    }

    /// The world rotation of the first bone's parent, in a pose of the right length.
    pub fn rotation<T: Real>(&self, pose: &(impl LocalPose<T> + ?Sized)) -> Rotation {
        self.nodes
            .iter()
            .fold(Rotation::identity(), |above, &node| above * cast(&pose.local(node).rotation))
    }

    /// Checks the length of `pose`, and gives the frame of the first bone's parent.
    #[inline]
    pub fn frame<T: Real>(&self, pose: &(impl LocalPose<T> + ?Sized)) -> Result<Frame, Error> {
        self.check_length(pose)?;
        let Some((&root, below)) = self.nodes.split_first() else {
            return Ok(Frame(Affine::identity()));
        };
        let mut world = read(pose, root)?.to_affine();
        for &node in below {
            world = world * read(pose, node)?.to_affine();
        }
        if world.linear.norm_squared() <= 1e60 && is_usable(&world.translation) {
            Ok(Frame(world))
        } else {
            Err(Error::Pose { node: below.last().unwrap_or(&root).index() })
        }
    }
}

/// The world transform of the first bone's parent. Solving inside it is exact whatever the scale
/// or shear above.
pub(crate) struct Frame(Affine);

impl Frame {
    /// Takes world points into the frame; to `None` if it flattens space or they end up too far.
    #[inline]
    pub fn inward(&self) -> impl Fn(&Vector) -> Option<Vector> {
        let (inverse, origin) = (self.0.linear.try_inverse(), self.0.translation);
        move |point| {
            inverse.map(|inverse: Matrix3<f64>| inverse * (point - origin)).filter(is_usable)
        }
    }

    /// From a point of the frame to one of the world, in the world.
    #[inline]
    pub fn offset(&self, local: &Vector, world: &Vector) -> Vector {
        world - self.0.apply(local)
    }

    pub fn outward(&self, direction: &Vector) -> Vector {
        self.0.linear * direction
    }

    /// At least the most that it lengthens any vector, and exactly that for an even scale.
    pub fn stretch(&self) -> f64 {
        self.0.linear.tr_mul(&self.0.linear).abs().row_sum().max().sqrt()
    }
}
