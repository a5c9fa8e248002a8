//! Nodes in the world, with their rotations kept as quaternions.

use osteon_rotation::Real;
use osteon_rotation::nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};
use osteon_skeleton::{LocalPose, NodeId, Skeleton, Transform};

pub(crate) type Vector = Vector3<f64>;
pub(crate) type Rotation = UnitQuaternion<f64>;

/// `local` under `parent`. It is exact for even scales, which is what rigs of bodies have.
#[inline]
pub(crate) fn under(parent: &Transform, local: &Transform) -> Transform {
    Transform {
        translation: parent.translation
            + parent.rotation * parent.scale.component_mul(&local.translation),
        rotation: parent.rotation * local.rotation,
        scale: parent.scale.component_mul(&local.scale),
    }
}

/// A direction of the world, in the frame of `parent`.
pub(crate) fn inward(parent: &Transform, vector: &Vector) -> Vector {
    (parent.rotation.inverse() * vector).component_div(&parent.scale)
}

/// The world transform of the parent of `node`, from those of the nodes before it.
#[inline]
pub(crate) fn parent_of(skeleton: &Skeleton, world: &[Transform], node: usize) -> Transform {
    skeleton.nodes()[node].parent().map_or(Transform::identity(), |parent| world[parent.index()])
}

pub(crate) fn place<T: Real>(
    skeleton: &Skeleton,
    pose: &(impl LocalPose<T> + ?Sized),
    world: &mut [Transform],
) {
    for node in 0..pose.node_count() {
        let local = pose.local(NodeId::new(node));
        world[node] = under(&parent_of(skeleton, world, node), &local.cast());
    }
}

/// The shortest turn from one direction to another; none if either is zero.
pub(crate) fn arc(from: &Vector, to: &Vector) -> Rotation {
    let Some((from, to)) = from.try_normalize(0.0).zip(to.try_normalize(0.0)) else {
        return Rotation::identity();
    };
    let across = || from.cross(&Vector::ith(from.iamin(), 1.0)).normalize();
    let halfway = (from + to).try_normalize(1e-9).unwrap_or_else(across);
    let turn =
        osteon_rotation::nalgebra::Quaternion::from_parts(from.dot(&halfway), from.cross(&halfway));
    Rotation::new_normalize(turn)
}

/// The turn about the unit `axis` that brings `from` nearest to `to`.
pub(crate) fn swivel(axis: &Vector, from: &Vector, to: &Vector) -> Rotation {
    let cosine = from.dot(to) - from.dot(axis) * to.dot(axis);
    Rotation::new(axis * from.cross(to).dot(axis).atan2(cosine))
}

/// The rotation that takes +y to `up`, and +x as near to `left` as it can.
pub(crate) fn facing(up: &Vector, left: &Vector) -> Option<Rotation> {
    let (up, forward) = (up.try_normalize(0.0)?, left.cross(up).try_normalize(0.0)?);
    let axes = Matrix3::from_columns(&[up.cross(&forward), up, forward]);
    Some(Rotation3::from_matrix_unchecked(axes).into())
}
