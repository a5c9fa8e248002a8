//! Taking a character's travel out of its pose.

use std::sync::Arc;

use osteon_rotation::Real;
use osteon_rotation::nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use osteon_skeleton::{Affine, NodeId, Skeleton, Transform};

use crate::error::check_node;
use crate::wrap::Place;
use crate::{BoundClip, Error, Pose};

/// Which part of a node's motion [moves the character](crate::Player::set_root_motion) instead of
/// the pose: by default, its travel over the ground and its turning about the skeleton's
/// [up axis](Skeleton::axes).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct RootMotion {
    node: NodeId,
    turning: bool,
    vertical: bool,
}

impl RootMotion {
    /// Follows `node`, usually the [hips](Skeleton::body_root), whether the clips move it or a node
    /// above it.
    pub fn new(node: NodeId) -> Self {
        Self { node, turning: true, vertical: false }
    }

    /// Whether turning about the up axis moves the character (default on).
    ///
    /// The sway of [hips](osteon_skeleton::Role::Hips) stays in the pose: the character turns with
    /// their heading over a whole stride, and not at all in a clip that goes straight. It faces
    /// exactly as any other node does.
    pub fn turning(mut self, turning: bool) -> Self {
        self.turning = turning;
        self
    }

    /// Whether rising and falling moves the character, as on stairs (default off).
    pub fn vertical(mut self, vertical: bool) -> Self {
        self.vertical = vertical;
        self
    }
}

/// A move in the character's own frame, in a form that can be weighted and summed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    shift: Vector3<f64>,
    /// The axis times the angle.
    turn: Vector3<f64>,
}

impl Travel {
    pub(crate) fn plus(self, other: Self, weight: f64) -> Self {
        Self { shift: self.shift + other.shift * weight, turn: self.turn + other.turn * weight }
    }

    pub(crate) fn to_isometry(self) -> Isometry3<f64> {
        Isometry3::new(self.shift, self.turn)
    }
}

/// `a * b`, with no drift from unit length however often it is repeated.
pub(crate) fn compose(a: &Isometry3<f64>, b: &Isometry3<f64>) -> Isometry3<f64> {
    let mut product = a * b;
    product.rotation.renormalize_fast();
    product
}

/// A [`RootMotion`] worked out for one skeleton.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    options: RootMotion,
    /// From the parent up, each with its rest transform.
    ancestors: Arc<[(usize, Transform)]>,
    model_from_parent: Affine,
    parent_from_model: Affine,
    up: Vector3<f64>,
    /// The axis in the parent's frame that turns the node about `up`.
    pivot: Vector3<f64>,
    rest_position: Vector3<f64>,
    rest_rotation: UnitQuaternion<f64>,
}

impl Ground {
    pub(crate) fn new(skeleton: &Skeleton, options: RootMotion) -> Result<Self, Error> {
        let index = check_node(options.node, skeleton.node_count())?;
        let (node, world) = (&skeleton.nodes()[index], skeleton.forward(&skeleton.rest_pose())?);
        let model_from_parent = node.parent().map_or(Affine::identity(), |up| world[up.index()]);
        let is_even = |parent: Transform| parent.scale.amax() <= parent.scale.amin() * (1.0 + 1e-4);
        let usable = !options.turning || model_from_parent.to_transform().is_ok_and(is_even);
        let parent_from_model =
            model_from_parent.inverse().filter(|_| usable).ok_or_else(|| {
                let problem =
                    "is under a zero or uneven scale; take root motion from a node above that";
                Error::of_node(skeleton, index, problem)
            })?;
        let up = skeleton.axes().up().vector();
        let handedness = model_from_parent.linear.determinant().signum();
        let ancestors = std::iter::successors(node.parent(), |&up| skeleton.nodes()[up].parent());
        Ok(Self {
            options,
            ancestors: ancestors.map(|up| (up.index(), *skeleton.nodes()[up].rest())).collect(),
            model_from_parent,
            parent_from_model,
            up,
            pivot: (parent_from_model.linear * up).normalize() * handedness,
            rest_position: world[index].translation,
            rest_rotation: node.rest().rotation,
        })
    }

    pub(crate) fn node(&self) -> usize {
        self.options.node.index()
    }

    /// The transform that puts the node where `local` has it, once its ancestors rest.
    fn under_rest(&self, local: impl Fn(usize) -> Transform) -> Transform {
        let mut own = local(self.node());
        let Some(highest) = self.ancestors.iter().rposition(|(node, rest)| local(*node) != *rest)
        else {
            return own;
        };
        for (node, _) in &self.ancestors[..=highest] {
            let above = local(*node);
            (own.translation, own.rotation) =
                (above.to_affine().apply(&own.translation), above.rotation * own.rotation);
            own.scale.component_mul_assign(&above.scale);
        }
        for (_, rest) in self.ancestors[..=highest].iter().rev() {
            let back = rest.rotation.inverse();
            own.translation =
                (back * (own.translation - rest.translation)).component_div(&rest.scale);
            own.rotation = back * own.rotation;
            own.scale.component_div_assign(&rest.scale);
        }
        own
    }

    /// Where the character stands when the node has this transform, and the same turn in the
    /// parent's frame. In the rest pose it stands at the origin.
    fn stance(
        &self,
        local: &Transform,
        course: Option<f64>,
    ) -> (Isometry3<f64>, UnitQuaternion<f64>) {
        let turned = local.rotation * self.rest_rotation.inverse();
        let own = (turned.vector().dot(&self.pivot), turned.w);
        let (sine, cosine) = course.map_or(own, |heading| (heading / 2.0).sin_cos());
        // Upside down, no heading is nearer than any other.
        let has_heading = self.options.turning && cosine * cosine + sine * sine > 1e-12;
        let about = |axis: Vector3<f64>| match has_heading {
            true => UnitQuaternion::new_normalize(Quaternion::from_parts(cosine, axis * sine)),
            false => UnitQuaternion::identity(),
        };
        let heading = about(self.up);
        let mut shift =
            self.model_from_parent.apply(&local.translation) - heading * self.rest_position;
        if !self.options.vertical {
            shift -= self.up * shift.dot(&self.up);
        }
        (Isometry3::from_parts(shift.into(), heading), about(self.pivot))
    }

    /// Takes the stance out of the pose, which is the clip's at `time`.
    pub(crate) fn hold_in_place<T: Real>(
        &self,
        clip: &BoundClip<T>,
        time: f64,
        pose: &mut Pose<T>,
    ) {
        let mut local = self.under_rest(|node| {
            if clip.moves(node) || node == self.node() {
                pose.read(node).cast()
            } else {
                clip.node_at(node, time)
            }
        });
        self.ancestors.iter().for_each(|(node, rest)| pose.write(*node, &rest.cast()));
        let (stance, turn) = self.stance(&local, clip.heading(self.node(), time));
        let position = Point3::from(self.model_from_parent.apply(&local.translation));
        local.translation =
            self.parent_from_model.apply(&stance.inverse_transform_point(&position).coords);
        local.rotation = turn.inverse() * local.rotation;
        pose.write(self.node(), &local.cast());
    }

    /// The move between two places in a clip. Each loop starts where the last one ended.
    pub(crate) fn travel<T: Real>(&self, clip: &BoundClip<T>, from: Place, to: Place) -> Travel {
        let stance = |time| {
            let local = self.under_rest(|node| clip.node_at(node, time));
            self.stance(&local, clip.heading(self.node(), time)).0
        };
        let mut moved = stance(from.time).inverse();
        let mut loops = to.cycle.abs_diff(from.cycle);
        if loops > 0 {
            let forward = stance(clip.duration()) * stance(0.0).inverse();
            let mut lap = if to.cycle > from.cycle { forward } else { forward.inverse() };
            while loops > 0 {
                if loops % 2 == 1 {
                    moved = compose(&moved, &lap);
                }
                (lap, loops) = (compose(&lap, &lap), loops / 2);
            }
        }
        moved *= stance(to.time);
        Travel { shift: moved.translation.vector, turn: moved.rotation.scaled_axis() }
    }
}
